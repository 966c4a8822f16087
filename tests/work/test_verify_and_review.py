"""Living with drift: the baseline, `mem verify` and `mem review`."""

import pytest
from samples import kb

CODE = "def is_fraud(order):\n    return order.total > {}\n".format
PAGE = "# Fraud\n\n`is_fraud` in `src/fraud.py` stops big orders.\n"


@pytest.fixture
def changed(repo):
    repo.commit({"src/fraud.py": CODE(500)} | kb({"fraud.md": PAGE}), day="2020-01-01")
    repo.commit({"src/fraud.py": CODE(800)}, day="2020-01-02")
    return repo


def rules(project):
    return sorted(f["rule"] for f in project.findings())


def test_verify_clears_the_page_until_the_code_changes_again(changed):
    assert rules(changed) == ["changed-code", "stale-page"]
    assert changed.mem("verify", "fraud", "--json").json["action"] == "revised"
    text = changed.read("MEM/fraud.md")
    assert text.endswith(f"---\n{PAGE}") and text.count("\n") == PAGE.count("\n") + 4
    assert rules(changed) == []
    assert changed.mem("verify", "fraud", "--json").json["action"] == "unchanged"
    changed.write({"src/fraud.py": CODE("800  # euros")})
    assert rules(changed) == []
    changed.write({"src/fraud.py": CODE(900)})
    assert rules(changed) == ["changed-code"]
    changed.commit()  # page and code in one commit, as after a squash
    assert rules(changed) == ["changed-code"]
    changed.commit({"MEM/fraud.md": changed.read("MEM/fraud.md") + "\nAsk Finance.\n"})
    assert rules(changed) == ["changed-code"]
    changed.commit({"MEM/fraud.md": changed.read("MEM/fraud.md").replace("big", "very big")})
    assert rules(changed) == []


def test_the_stamp_outlives_the_order_of_commits(changed, tmp_path):
    changed.write({"src/fraud.py": CODE(900)}).mem("verify", "MEM/fraud.md")
    changed.git("commit", "-qm", "The page first", "MEM/fraud.md")
    changed.commit()
    assert rules(changed.clone(tmp_path / "fresh")) == []


def test_verify_hides_nothing_that_is_gone(changed):
    changed.commit({"src/fraud.py": None})
    changed.mem("verify", "fraud")
    assert rules(changed) == ["missing-path", "missing-symbol"]


def test_a_baseline_accepts_old_findings_wherever_they_move(repo):
    repo.commit(kb({"b.md": "[x](gone.md)\n", "a.md": "[x](lost.md)\n"}))
    assert repo.mem("lint", "--write-baseline").code == 0
    lines = repo.read("MEM/.mem/baseline.txt").splitlines()[1:]
    assert lines == ["a.md\tbroken-link\tlost.md", "b.md\tbroken-link\tgone.md"]
    repo.write({"MEM/b.md": "# B\n\nMoved down: [x](gone.md)\n"})
    assert repo.mem("lint").out == "Checked 3 pages: no findings (2 suppressed).\n"
    repo.write({"MEM/a.md": "[x](lost.md)\n\n[again](lost.md) [new](new.md)\n"})
    assert repo.lint() == ["MEM/a.md:3:9 broken-link", "MEM/a.md:3:24 broken-link"]


def test_review_ranks_what_needs_judgement_within_its_limit(changed):
    for number in range(3):
        changed.commit({"lib/queue/jobs.py": f"N = {number}\n"})
    pages = {
        "fraud.md": PAGE,
        "risk.md": "> Unverified\n\n`is_fraud` and `src/fraud.py`. `MAX_TRIES` is 3.\n",
        "jobs.md": "`MAX_TRIES` is 5.\n\n> TODO: why\n",
        "secret.md": "---\nvisibility: private\n---\n> TODO: hush. `MAX_TRIES` is 7.\n",
    }
    changed.write(kb(pages))
    result = changed.mem("review", "--json", "--limit=1")
    sections = {
        s["name"]: (s["items"][0]["paths"], s["omitted"])
        for s in result.json["sections"]
        if s["items"]
    }
    assert sections == {
        "changed-code": (["MEM/fraud.md"], 0),
        "contradictions": (["MEM/risk.md", "MEM/jobs.md"], 0),
        "cross-references": (["MEM/fraud.md", "MEM/risk.md"], 0),
        "loose-ends": (["MEM/jobs.md"], 1),
        "undocumented": (["lib/queue"], 0),
    }
    text = changed.mem("review").out
    assert "    -    return order.total > 500\n    +    return order.total > 800\n" in text
    assert "secret" not in text
