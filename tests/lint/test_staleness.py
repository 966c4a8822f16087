import os

import pytest
from samples import DECISION, kb

PAGES = {
    "docs/a.md": "# A\n\n> Unverified: it is shared.\n\nIt is fast.\n",
    "drafts/d.md": "# D\n",
    "tasks/index.md": "- [[t]]\n- [[old]]\n",
    "tasks/current/t.md": "Status: Open\n",
    "tasks/done/old.md": "Status: Done\n\n> TODO: never mind\n",
    "decisions/1-x.md": DECISION,
}


def stale(project, today):
    return sorted(f["rule"] for f in project.findings("--today", today))


@pytest.mark.parametrize(
    ("today", "expected"),
    [
        ("2024-01-31", []),
        ("2024-02-01", ["stale-draft"]),
        ("2024-03-02", ["stale-draft", "stale-item"]),
        ("2024-04-01", ["stale-draft", "stale-item", "stale-marker"]),
        ("2034-01-01", ["stale-draft", "stale-item", "stale-marker", "stale-page"]),
    ],
)
def test_each_kind_has_its_limit_and_records_have_none(repo, today, expected):
    repo.commit(kb(PAGES), day="2024-01-01")
    assert stale(repo, today) == expected


def test_an_edit_elsewhere_renews_neither_a_marker_nor_the_page(repo):
    repo.commit(kb({"docs/a.md": PAGES["docs/a.md"]}), day="2024-01-01")
    repo.commit({"MEM/docs/a.md": PAGES["docs/a.md"] + "\nMore.\n"}, day="2024-08-01")
    expected = ["MEM/docs/a.md:1:1 stale-page", "MEM/docs/a.md:3:3 stale-marker"]
    assert repo.lint("--today=2024-08-02") == expected


def test_verified_renews_a_page_but_moving_it_does_not(repo):
    repo.commit(kb({"a.md": "# A\n", "b.md": "---\nverified: 2024-07-01\n---\n"}), day="2024-01-01")
    moved = {"MEM/a.md": None, "MEM/c.md": "# A\n", "MEM/MEM.index.md": "[[b]] [[c]]"}
    repo.commit(moved, day="2024-07-30")
    assert repo.lint("--today=2024-08-01") == ["MEM/c.md:1:1 stale-page"]


def test_the_answer_follows_the_branch(repo):
    repo.commit(kb({"a.md": "# A\n"}), day="2024-01-01")
    repo.git("switch", "-qc", "work")
    repo.commit({"MEM/a.md": "# A, checked\n"}, day="2024-12-01")
    assert stale(repo, "2025-01-01") == []
    repo.git("switch", "-q", "main")
    assert stale(repo, "2025-01-01") == ["stale-page"]
    repo.git("merge", "-q", "--no-ff", "work")
    assert stale(repo, "2025-01-01") == []


def test_file_times_count_only_outside_git(folder):
    folder.write(kb({"a.md": "# A\n"}))
    os.utime(folder.root / "MEM/a.md", (0, 0))
    assert folder.lint() == ["a.md:1:1 stale-page"]
    folder.init().commit()
    assert folder.lint() == []


def test_a_shallow_clone_says_what_it_could_not_check(repo, tmp_path):
    repo.commit(kb({"a.md": "# A\n"}), day="2020-01-01")
    repo.commit({"other.txt": ""})
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    assert "stale-page" in clone.mem("lint", "--json").json["summary"]["not_checked"]
    assert "could not run in full: this is a shallow clone" in clone.mem("lint").out
    clone.git("fetch", "-q", "--unshallow")
    assert clone.lint() == ["MEM/a.md:1:1 stale-page"]
    assert clone.mem("lint", "--json").json["summary"]["not_checked"] == []
