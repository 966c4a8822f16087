"""Partial clones and sparse checkouts: what git has is checked, and what it lacks is told."""

import pytest

from mem.base.git import diffs
from mem.kb.knowledge_base import KnowledgeBase

PAGE = "# Cart\n\n`apply_coupon()`, `src/old.py`, `total_price()`.\n\n> Unverified: they stack.\n"
BODY = "".join(f"print({number})\n" for number in range(20))


@pytest.fixture
def origin(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    files = {
        "docs/README.md": "# Docs\n\n[Cart](cart.md), [far](far/page.md#far), [b](far/link.md)\n",
        "docs/cart.md": PAGE,
        "docs/far/page.md": "# Far\n\n[gone](nothing.md), [built](out/a.html), [n](../near.md)\n",
        "docs/far/.gitignore": "out/\n",
        "docs/near.md": "# Near\n",
        "src/cart.py": "def apply_coupon(x):\n    return x\n",
        "src/price.py": "def total_price():\n    return 1\n",
        "src/old.py": BODY,
    }
    repo.write(files)
    (repo.root / "docs/far/link.md").symlink_to("../near.md")
    repo.commit(day="2020-01-01")
    repo.commit({"docs/cart.md": PAGE + "\nMore.\n"})
    repo.commit({"src/old.py": None, "src/new.py": BODY + "pass\n"})
    repo.commit({"src/price.py": "def total_price():\n    return 2\n"})
    repo.commit({"src/cart.py": "def apply_discount(x):\n    return x\n"})
    return repo


def report(project, *options):
    result = project.mem("--kb", "docs", "lint", "--json", *options).json
    return result["findings"], result["summary"]["not_checked"]


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0", "tree:1"])
def test_what_a_partial_clone_lacked_is_read_once_git_has_it(origin, lacking, tmp_path):
    clone = origin.clone(tmp_path / "clone", f"--filter={lacking}")
    objects = clone.git("count-objects", "-v")
    cold = report(clone)
    assert cold[1]
    assert report(clone) == report(clone, "--no-cache") == cold
    assert clone.git("count-objects", "-v") == objects  # nothing was fetched

    clone.git("show", "HEAD", GIT_NO_LAZY_FETCH="0")
    assert report(clone) == report(clone, "--no-cache")
    assert "apply_coupon()" in [finding["subject"] for finding in report(clone)[0]]

    clone.git("fetch", "-q", "--refetch", "--no-filter")
    assert report(clone) == report(origin)


def test_a_partial_clone_reads_no_commit_twice(origin, tmp_path, monkeypatch):
    clone = origin.clone(tmp_path / "clone", "--filter=blob:none")
    report(clone)
    read = []
    for name in ("changes", "patches"):
        real = getattr(diffs, name)
        monkeypatch.setattr(diffs, name, lambda o, ids, real=real: read.extend(ids) or real(o, ids))
    report(clone)
    latest = clone.commit({"notes.txt": ""})
    report(clone)
    assert [commit[:7] for commit in read] == [latest]


@pytest.mark.parametrize("options", [(), ("--staged",)])
@pytest.mark.parametrize(
    "patterns",
    [
        ("--cone", "docs/other"),
        ("--cone", "--sparse-index", "docs/other"),
        ("--no-cone", "/docs/cart.md", "/docs/far/link.md"),
    ],
)
def test_a_sparse_checkout_gives_the_same_findings(origin, patterns, options):
    whole = report(origin, "--no-cache", *options)
    assert "docs/far/page.md" in [finding["path"] for finding in whole[0]]
    origin.git("sparse-checkout", "set", *patterns)
    assert not (origin.root / "docs/far/page.md").exists()
    assert report(origin, *options) == report(origin, *options) == whole


def test_a_knowledge_base_may_lie_wholly_outside_the_checkout(started):
    started.commit({"MEM/docs/a.md": "# A\n\n[gone](nothing.md)\n", "src/a.py": ""})
    whole = started.lint("--no-cache")
    assert "MEM/docs/a.md:3:8 broken-link" in whole
    started.git("sparse-checkout", "set", "src")
    assert (started.lint(), (started.root / "MEM").exists()) == (whole, False)


def test_a_file_outside_the_checkout_is_part_of_the_tree(origin):
    origin.git("update-index", "--skip-worktree", "docs/near.md")
    origin.write({"docs/near.md": None})
    tree = KnowledgeBase.open(origin.root / "docs").tree
    assert (tree.has_file("docs/near.md"), tree.read("docs/near.md")) == (True, b"# Near\n")


@pytest.mark.parametrize("options", [(), ("--staged",)])
def test_a_page_that_git_lacks_is_a_gap_and_no_error(origin, options, tmp_path):
    clone = origin.clone(tmp_path / "clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "docs/other")
    findings, not_checked = report(clone, *options)
    assert [finding["rule"] for finding in findings if finding["severity"] == "error"] == []
    assert not_checked
    assert report(clone, *options) == (findings, not_checked)
    clone.git("fetch", "-q", "--refetch", "--no-filter")
    assert report(clone, *options) == report(origin, *options)


def test_one_scan_does_not_leak_into_the_next(origin):
    tree = KnowledgeBase.open(origin.root / "docs").tree
    assert len(tree.scan("docs/")) == 5
    assert sorted(tree.scan("docs/far/")) == ["docs/far/link.md", "docs/far/page.md"]
    assert tree.scan("src/") == {}


@pytest.mark.parametrize("option", ["--depth=1", "--filter=tree:0"])
def test_readers_are_told_that_history_is_lacking(started, option, tmp_path):
    started.git("config", "uploadpack.allowFilter", "true")
    started.commit({"pay.py": "def charge_card():\n    pass\n"})
    started.write_with("new", "doc", "Payments", "--body", "Call `charge_card()` to pay.")
    started.commit()
    started.commit({"pay.py": "X = 1\n"})
    clone = started.clone(tmp_path / "clone", option)
    for command in (["show", "payments"], ["search", "pay"], ["context", "pay"]):
        assert "may be missing" not in started.mem(*command).err
        for _ in ("cold", "warm"):
            assert "warnings about drift may be missing" in clone.mem(*command).err
    assert "could not run in full" in clone.mem("prime").out
    assert "could not run in full" not in started.mem("prime").out
