"""Lint says why a page is withheld, and quotes none of it."""

import pytest
from samples import kb

PRIVATE = "---\nvisibility: private\n---\n# Merger\n\nThe price is agreed.\n"


@pytest.mark.parametrize(
    ("head", "line", "why"),
    [
        ("---\nvisibility: privte\n---\n", 2, "its `visibility` is not a value that mem knows"),
        (
            "---\ntags: [a]\nvisiblity: private\n---\n",
            3,
            "a key looks like a misspelt `visibility`",
        ),
        (
            "<!-- c -->\n---\nvisibility: private\n---\n",
            3,
            "this line seems to say that it is private",
        ),
    ],
)
def test_a_slip_is_explained_at_its_line(repo, head, line, why):
    [finding] = repo.write(kb({"a.md": f"{head}# A\n"})).findings()
    assert (finding["rule"], finding["line"]) == ("unclear-visibility", line)
    assert finding["message"].startswith(f"the page is withheld: {why};")


def test_a_clear_word_needs_no_explanation(repo):
    assert repo.write(kb({"a.md": PRIVATE})).lint() == []


def test_a_pattern_that_matches_nothing(repo):
    config = "memory:\n  withhold: [hr/, staff/, local/]"
    repo.write(kb({"hr/a.md": "# A"}, config) | {".gitignore": "local/"})
    [finding] = repo.findings()
    assert (finding["rule"], finding["line"]) == ("bad-config", 5)
    assert finding["message"].startswith("pattern 2 of `memory.withhold` matches no file")


@pytest.mark.parametrize("command", [["lint", "--fix"], ["index"]])
def test_an_index_line_loses_the_words_of_a_page_that_was_withheld_since(repo, command):
    index = "# Index\n\n- [Merger](plan.md): The price is agreed.\n- [Open](b.md): Stays.\n"
    repo.write({"MEM/MEM.index.md": index, "MEM/plan.md": PRIVATE, "MEM/b.md": "# Open"})
    assert repo.lint() == ["MEM/MEM.index.md:3:12 withheld-in-index"]
    repo.mem(*command)
    assert repo.read("MEM/MEM.index.md") == "# Index\n\n- [plan](plan.md)\n- [Open](b.md): Stays.\n"
    assert repo.lint() == []


def test_a_withheld_page_is_checked_but_quoted_only_on_request(repo):
    repo.write(kb({"a.md": f"{PRIVATE}\n[x](acme.md)\n"}))
    assert repo.lint() == ["MEM/a.md:8:5 broken-link"]
    assert "acme" not in repo.mem("lint", "--json").out
    assert repo.findings("--all")[0]["subject"] == "acme.md"
    repo.write_with("lint", "--write-baseline")
    assert ("acme" in repo.read("MEM/.mem/baseline.txt"), repo.lint()) == (False, [])


@pytest.mark.parametrize("new", ["MEM/cuts.md", "notes/cuts.md"])
def test_a_page_moved_out_of_its_pattern_by_hand(repo, new):
    def told(*options):
        found = repo.findings("--select", "unclear-visibility", *options)
        return [(finding["path"], finding["severity"]) for finding in found]

    text = "# Cuts\n\n" + "The plan has many lines.\n" * 9
    config = "scope: repo\nmemory:\n  withhold: [hr/]"
    base = repo.commit(kb({"hr/plan.md": text}, config) | {"notes/a.txt": ""})
    repo.git("mv", "MEM/hr/plan.md", "MEM/hr/cuts.md")
    assert told() == []
    repo.commit()
    repo.write({"MEM/hr/cuts.md": None, new: text})
    assert told() == [(new, "warning")]
    repo.git("add", "-A")
    assert told("--staged") == [(new, "error")]
    repo.commit()
    assert (told("--since", base), told()) == ([(new, "error")], [(new, "info")])
    for value, code in [("private", 2), ("public", 0)]:
        repo.write({new: f"---\nvisibility: {value}\n---\n{text}"})
        assert (told("--since", base), repo.mem("show", new).code) == ([], code)
