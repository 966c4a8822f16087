"""What GitHub and GitLab are given to show beside a diff."""

import re
from collections import Counter

import pytest

FUNCTIONS = """\
import os


def first_step():
    return os.sep


def charge_card(order, *, retry_count=3):
    return order.total


class Basket:
    def total_due(self):
        return 1


class Invoice:
    def send_mail(self):
        return 2

    def total_due(self):
        return 3

    def print_out(self):
        return 4
"""
CHARGE = "def charge_card(order, *, retry_count=3):\n    return order.total\n\n\n"
RENAMED = FUNCTIONS.replace("charge_card", "take_payment")
MAKEFILE = "build:\n\tcc a.c\n\nunit-test:\n\t./a.out\n\nclean:\n\trm a.out\n"
SOURCE = {"src/pay.py": FUNCTIONS, "src/limits.py": "\nMAX_ITEMS = 50\n", "Makefile": MAKEFILE}


def annotations(repo, *arguments):
    out = repo.mem("lint", "--repo", "--format=github", *arguments).out
    return re.findall(r"(?m)^::(\w+) (?:file=([^,]+),line=(\d+))?.*?::(.*)", out)


def places(repo, *arguments):
    found = annotations(repo, "--ignore=changed-code", *arguments)
    return [f"{path}:{line}" for _, path, line, _ in found if path]


CAUSES = {
    "a rename": ("`charge_card()`", {"src/pay.py": "# New\n" + RENAMED}, ["src/pay.py:9"]),
    "a removal": (
        "`charge_card()`",
        {"src/pay.py": "# New\n" + FUNCTIONS.replace(CHARGE, "")},
        ["src/pay.py:9"],
    ),
    "a removal at the end": (
        "`Invoice.print_out()`",
        {"src/pay.py": FUNCTIONS.partition("\n    def print_out")[0]},
        ["src/pay.py:22"],
    ),
    "a method with a namesake": (
        "`Invoice.total_due()`",
        {"src/pay.py": FUNCTIONS.replace("    def total_due(self):\n        return 3\n\n", "")},
        ["src/pay.py:21"],
    ),
    "a parameter": (
        "`charge_card(order, retry_count=1)`",
        {"src/pay.py": FUNCTIONS.replace(", *, retry_count=3", "")},
        ["src/pay.py:8"],
    ),
    "a move to another file": (
        "`src/pay.py::charge_card`",
        {"src/pay.py": FUNCTIONS.replace(CHARGE, ""), "src/cards.py": "\n\n" + CHARGE},
        ["src/cards.py:3"],
    ),
    "a rename in a renamed file": (
        "`charge_card()`",
        {"src/pay.py": None, "src/bill.py": RENAMED},
        ["src/bill.py:8"],
    ),
    "a renamed file": (
        "`src/pay.py`",
        {"src/pay.py": None, "src/bill.py": FUNCTIONS},
        ["src/bill.py:1"],
    ),
    "a deleted file": ("`charge_card()`", {"src/pay.py": None}, []),
    "a value": ("`MAX_ITEMS` is 50", {"src/limits.py": "\nMAX_ITEMS = 70\n"}, ["src/limits.py:2"]),
    "a target": (
        "`make unit-test`",
        {"Makefile": MAKEFILE.replace("unit-test:\n\t./a.out\n\n", "")},
        ["Makefile:4"],
    ),
}


@pytest.mark.parametrize(("words", "change", "marked"), CAUSES.values(), ids=CAUSES)
def test_drift_is_also_marked_where_the_source_shows_its_cause(repo, words, change, marked):
    start = repo.commit(SOURCE | {"AGENTS.md": f"# Notes\n\nRemember: {words}.\n"})
    repo.write(change)
    assert places(repo, "--since", start) == ["AGENTS.md:3", *marked]
    repo.commit()
    assert places(repo, "--since", start) == ["AGENTS.md:3", *marked]


def test_the_mark_follows_later_edits(repo):
    repo.commit(SOURCE | {"AGENTS.md": "Call `charge_card()`.\n"})
    repo.commit({"src/pay.py": FUNCTIONS.replace(CHARGE, "")})
    later = "# One\n# Two\n" + FUNCTIONS.replace(CHARGE, "")
    repo.commit({"src/pay.py": None, "src/bill.py": later})
    assert places(repo) == ["AGENTS.md:1", "src/bill.py:10"]


@pytest.fixture
def renamed(repo):
    """Twelve pages name a function that the last commit renamed."""
    pages = {f"p{number:02}/AGENTS.md": "Call `charge_card()`.\n" for number in range(12)}
    repo.commit(SOURCE | pages)
    repo.commit({"src/pay.py": RENAMED})
    return repo


def test_pages_share_one_mark(renamed):
    [mark] = [each for each in annotations(renamed, "--since=HEAD~") if each[1] == "src/pay.py"]
    first, *_, more, evidence = mark[3].split("%0A")
    assert (mark[0], first) == ("error", "p00/AGENTS.md:1: charge_card is no longer in the source")
    assert (more, evidence[:26]) == ("and 2 more findings", "renamed to take_payment in")


def test_errors_come_first_and_what_github_would_drop_is_in_the_log(renamed):
    notes = "".join(f"[a][label{n}] Seen yesterday.\n\n" for n in range(11))
    renamed.write({"a/MEM.index.md": notes, "z.md": "[x](gone.md)\n"})
    arguments = "--since=HEAD~", "--only-new"
    found = annotations(renamed, *arguments)
    assert [each[0] for each in found] == ["error"] * 10 + ["warning"] * 10 + ["notice"] * 10
    # Every cause has an annotation before any has two.
    assert {"src/pay.py", "z.md"} <= {each[1] for each in found}
    assert found[-1][3].endswith("lists 4 more errors, 1 more warning and 2 more infos.")
    out = renamed.mem("lint", "--repo", "--format=github", *arguments).out
    assert Counter(re.findall(r"(?m)^\S+ (\w+)\[", out)) == {"error": 4, "warning": 1, "info": 2}


def test_gitlab_gets_the_source_line_only_of_the_change(renamed):
    assert len(renamed.mem("lint", "--repo", "--format=gitlab").json) == 12
    issues = renamed.mem("lint", "--repo", "--format=gitlab", "--since=HEAD~").json
    assert len({issue["fingerprint"] for issue in issues}) == len(issues) == 13
    assert issues[-1]["location"] == {"path": "src/pay.py", "lines": {"begin": 8}}
    assert issues[-1]["description"].startswith("p00/AGENTS.md:1: charge_card is no longer")


def test_sarif_relates_the_source_line(renamed):
    [run] = renamed.mem("lint", "--repo", "--format=sarif").json["runs"]
    [related] = run["results"][0]["relatedLocations"]
    place = {"artifactLocation": {"uri": "src/pay.py"}, "region": {"startLine": 8}}
    assert related["physicalLocation"] == place


@pytest.mark.parametrize("form", ["github", "gitlab", "sarif", "markdown"])
def test_no_source_line_tells_what_a_withheld_page_names(repo, form):
    page = "---\nvisibility: private\n---\nCall `charge_card()`.\n"
    repo.commit(SOURCE | {"AGENTS.md": page})
    repo.commit({"src/pay.py": RENAMED})
    out = repo.mem("lint", "--repo", "--since=HEAD~", "--only-new", "--format", form).out
    out = out.rpartition('"results"')[2]  # SARIF's rules have examples
    assert ("AGENTS.md" in out, "src/pay.py" in out) == (True, False)
