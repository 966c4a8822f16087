"""What lint keeps of one page for the findings of another changes with that page."""

import pytest

LINKING = "# A\n\nSee [it](b.md#time-to-lives).\n\n`MAX_TRIES` is 3.\n"
TARGET = "# B\n\n## Time to live\n\n`MAX_TRIES` is 5.\n"
INDEX = "# Index\n\n- [A](a.md)\n- [B](b.md)\n- [Gone](gone.md)\n"
CHANGES = {
    "the nearest heading": {"b.md": TARGET.replace("live", "lie")},
    "a fence around it": {"b.md": "# B\n\n```\n## Time to lives\n```\n"},
    "the anchor": {"a.md": LINKING.replace("time-to-lives", "zzzz-zz-zzzzz")},
    "the form of the link": {"a.md": "# A\n\nSee [[b#time-to-lives]].\n"},
    "the lines before a finding": {"a.md": LINKING.replace("See [", "Se\n\n[")},
    "a number": {"b.md": TARGET.replace("5", "4")},
    "an index line": {"MEM.index.md": INDEX.replace("- [Gone", "> [Gone")},
    "a page's visibility": {"b.md": "---\nvisibility: private\n---\n" + TARGET},
}


@pytest.mark.parametrize("name", ["a", "b"])
def test_the_likeness_of_two_pages_follows_either(repo, name):
    text = "# Words\n\n" + " ".join(f"word{number}" for number in range(200))
    repo.commit({"MEM/a.md": text, "MEM/b.md": text, "MEM/MEM.index.md": INDEX})
    asked = "--select", "duplicate-page"
    assert repo.findings(*asked)[0]["message"].startswith("100%")
    repo.write({f"MEM/{name}.md": text + " and some ten more words that the other one lacks"})
    assert repo.findings(*asked)[0]["message"].startswith("95%")


def test_staging_an_edit_leaves_the_drift_of_other_pages_as_it_was_kept(repo, monkeypatch):
    pages = {"MEM/a.md": "# A\n\nCall `charge_card()`.\n", "MEM/b.md": "# B\n"}
    repo.commit(pages | {"pay.py": "def charge_card():\n    pass\n", "MEM/MEM.index.md": INDEX})
    repo.write({"pay.py": "def bill():\n    pass\n", "MEM/b.md": "# B\n\nMore.\n"})
    asked = "--select", "missing-symbol"
    assert repo.lint(*asked) == ["MEM/a.md:3:7 missing-symbol"]
    assert repo.lint("--staged", *asked) == []
    assert repo.lint(*asked) == ["MEM/a.md:3:7 missing-symbol"]
    repo.git("add", "--update")
    monkeypatch.delattr("mem.drift.evidence.Evidence.verdicts")
    assert repo.lint("--staged", *asked) == ["MEM/a.md:3:7 missing-symbol"]


@pytest.mark.parametrize("change", CHANGES)
def test_a_finding_follows(repo, change):
    pages = {"a.md": LINKING, "b.md": TARGET, "MEM.index.md": INDEX}
    repo.commit({f"MEM/{name}": text for name, text in pages.items()})
    before = repo.findings()
    repo.write({f"MEM/{name}": text for name, text in CHANGES[change].items()})
    assert before != repo.findings() == repo.findings("--no-cache")
