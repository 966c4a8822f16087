"""The benchmarks run as scripts, on small real repositories."""

import json
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from conftest import Project

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
TUNING, HELD_OUT = "acme/shop", "acme/market"
FIXES = "repo parent_commit page line stale_token corrected_token kind"
GUIDE = """\
# Guide

Charges are made in `src/billing.py`.

It is quick.

See [the notes](notes.md).
"""


class Bench:
    def __init__(self, root):
        self.root = root

    def clone(self, repo):
        return Project(self.root / "clones" / repo.replace("/", "+")).init()

    def shop(self, repo):
        """Its guide names a file that is gone."""
        shop = self.clone(repo)
        shop.commit({"docs/guide.md": GUIDE, "src/billing.py": "def charge():\n    pass\n"})
        shop.commit({"src/billing.py": None, "src/cart.py": "ITEMS = []\n"})
        return shop

    def table(self, header, *rows):
        lines = ["\t".join(map(str, row)) + "\n" for row in (header.split(), *rows)]
        (self.root / "table.tsv").write_text("".join(lines), encoding="utf-8")

    def script(self, name, *arguments):
        command = [sys.executable, BENCHMARKS / name, *arguments]
        return subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8")

    def attempt(self, command, *options):
        return self.script(*command.split(), "clones", "table.tsv", "--work", "work", *options)

    def run(self, command, *options):
        """The lines that it prints, with single spaces."""
        done = self.attempt(command, *options)
        assert done.returncode == 0, done.stderr
        return [" ".join(line.split()) for line in done.stdout.splitlines()]

    def other_mem(self, *findings, usage="--repo", pages=4):
        """Options for a `mem` that always reports these, and notes how it was called."""
        plain = {
            "rule": "missing-symbol",
            "severity": "warning",
            "path": "docs/guide.md",
            "line": 3,
            "message": "is gone",
        }
        answer = {"findings": [plain | found for found in findings], "summary": {"pages": pages}}
        (self.root / "other.py").write_text(
            "import sys, pathlib\n"
            "pathlib.Path(__file__).with_name('call').write_text(' '.join(sys.argv[1:]))\n"
            f"print({usage!r} if '--help' in sys.argv else {json.dumps(answer)!r})\n"
        )
        return "--mem", shlex.join([sys.executable, str(self.root / "other.py")])


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def head(project):
    return project.git("rev-parse", "HEAD")


def everything_in(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


def test_fixes_counts_by_part_and_kind_and_lists_only_tuning_misses(bench):
    shops = {repo: bench.shop(repo) for repo in (TUNING, HELD_OUT)}
    lines = [
        (3, "src/billing.py", "", "path"),
        (5, "quick", "slow", "prose"),
        (7, "notes.md", "", "path"),
    ]
    bench.table(
        FIXES,
        *((repo, head(shops[repo]), "docs/guide.md", *line) for repo in shops for line in lines),
    )
    before = everything_in(shops[TUNING])
    commit = head(shops[TUNING])[:10]

    assert bench.run("fixes.py", "--misses") == [
        f"link {TUNING} {commit} docs/guide.md:7 notes.md path See [the notes](notes.md).",
        f"missed {TUNING} {commit} docs/guide.md:5 quick prose It is quick.",
        "cases as warnings with suspects links only",
        "tuning 3 1 33.3% 1 33.3% 1",
        "path 2 1 50.0% 1 50.0% 1",
        "prose 1 0 0.0% 0 0.0% 0",
        "held-out 3 1 33.3% 1 33.3% 1",
        "path 2 1 50.0% 1 50.0% 1",
        "prose 1 0 0.0% 0 0.0% 0",
        "all 6 2 33.3% 2 33.3% 2",
    ]
    assert (
        bench.run("fixes.py", "--misses", "--part", "held-out")[1] == "held-out 3 1 33.3% 1 33.3% 1"
    )
    assert bench.run("fixes.py", "--only", HELD_OUT)[1:] == ["all 0 0 0.0% 0 0.0% 0"]
    assert everything_in(shops[TUNING]) == before


WARNING, SUSPECT, MISSED = "1 100.0% 1 100.0%", "0 0.0% 1 100.0%", "0 0.0% 0 0.0%"


@pytest.mark.parametrize(
    ("stale", "corrected", "finding", "expected"),
    [
        ("Cart.total", "Cart.due", {"subject": "total()"}, WARNING),
        ("Cart.total", "Cart.due", {"subject": "Cart"}, MISSED),
        ("Cart.total", "Cart.due", {"subject": "subtotal"}, MISSED),
        ("Cart.total", "", {"subject": "Order.total"}, MISSED),
        ("jobs/a.rb", "jobs/new/a.rb", {"subject": "jobs/a.rb"}, WARNING),
        ("jobs/a.rb", "jobs/new/a.rb", {"subject": "jobs/"}, MISSED),
        ("Rust 1.12", "Rust 1.13", {"rule": "changed-version", "message": "1.13, not v1.12"}, WARNING),
        ("Rust 1.12", "Rust 1.13", {"rule": "changed-version", "message": "not 1.12.4"}, MISSED),
        ("--keyfile", "", {"subject": "--ssl-keyfile"}, MISSED),
        ("=>", "", {"subject": ""}, MISSED),
        ("total", "", {"subject": "total", "severity": "error"}, WARNING),
        ("total", "", {"subject": "total", "severity": "info"}, SUSPECT),
        ("total", "", {"subject": "total", "rule": "changed-code"}, MISSED),
        ("total", "", {"subject": "total", "rule": "missing-section"}, MISSED),
        ("total", "", {"subject": "total", "line": 1}, MISSED),
        ("total", "", {"subject": "total", "line": 1, "related": [{"path": "docs/guide.md", "line": 3}]}, WARNING),
        ("total", "", {"subject": "total", "line": 1, "related": [{"path": "src/cart.py", "line": 3}]}, MISSED),
    ],
)  # fmt: skip
def test_a_hit_stands_on_the_line_and_names_what_the_fix_struck(
    bench, stale, corrected, finding, expected
):
    bench.table(
        FIXES, (TUNING, head(bench.shop(TUNING)), "docs/guide.md", 3, stale, corrected, "symbol")
    )
    assert bench.run("fixes.py", *bench.other_mem(finding))[-1] == f"all 1 {expected} 0"


def test_a_mem_without_the_repository_scope_is_given_the_folder_of_the_page(bench):
    bench.table(
        FIXES, (TUNING, head(bench.shop(TUNING)), "docs/guide.md", 3, "total", "", "symbol")
    )
    bench.run("fixes.py", *bench.other_mem(usage="--kb DIR"))
    assert (bench.root / "call").read_text() == "lint --json --kb docs -- docs/guide.md"


def test_a_lint_that_fails_is_not_taken_for_a_plain_miss(bench):
    bench.table(
        FIXES, (HELD_OUT, head(bench.shop(HELD_OUT)), "docs/none.md", 3, "total", "", "symbol")
    )
    done = bench.attempt("fixes.py", "--misses")
    assert done.returncode == 1
    assert (
        done.stdout.splitlines()[-1] == "mem lint failed for 1 of the cases, which count as missed"
    )
    assert "none.md" not in done.stdout + done.stderr


def test_the_scratch_clone_has_no_later_tags_and_does_without_lost_blobs(bench):
    shop = bench.shop(TUNING)
    shop.commit({"art/logo [1].png": b"\0logo"})
    shop.git("tag", "-a", "-m", "First", "v1")
    parent, blob = head(shop), shop.git("rev-parse", "HEAD:art/logo [1].png")
    shop.commit()
    shop.git("tag", "v2")
    lost = shop.root / ".git/objects" / blob[:2] / blob[2:]
    lost.chmod(0o600)
    lost.unlink()
    bench.table(FIXES, (TUNING, parent, "docs/guide.md", 3, "src/billing.py", "", "path"))

    assert bench.run("fixes.py")[-1] == f"all 1 {WARNING} 0"
    assert Project(bench.root / "work" / shop.root.name).git("tag") == "v1"


def test_the_clones_are_refused_as_the_work_folder(bench):
    shop = bench.shop(TUNING).write({"draft.md": "Not committed.\n"})
    bench.table(FIXES, (TUNING, head(shop), "docs/guide.md", 3, "total", "", "symbol"))
    before = everything_in(shop)
    assert "is not a scratch clone" in bench.attempt("fixes.py", "--work", "clones").stderr
    assert everything_in(shop) == before


OLD_PAGE = """\
# Cart

Call `total_due()` for the sum.
The sum is rounded by `round_up()`.
Pass `--dry-run` to try it.
Charges are made in `src/billing.py`.
It needs version 1.12 of the engine.
A `made_up` name is in no source.

Items are counted by `count_items()`.
"""
NEW_PAGE = """\
# Cart

Call `amount_due()` for the sum.
The sum is rounded by `round_off()`.
Pass `--preview` to try it.
Charges are made in `src/payments.py`.
It needs version 1.13 of the engine.
A `thought_up` name is in no source.

"""


def renaming(shop):
    """`round_up` lives on in another file, and the line about `count_items` is only deleted."""
    shop.commit({
        "docs/cart.md": OLD_PAGE,
        "docs/old.md": "# Old\n",
        "src/cart.py": "def total_due():\n    pass\ndef round_up():\n    pass\ndef count_items():\n    pass\n",
        "src/cli.txt": "--dry-run\nengine 1.12\n",
        "src/tax.py": "def round_up():\n    pass\n",
        "src/billing.py": "def charge():\n    pass\n",
    })  # fmt: skip
    shop.commit({
        "docs/cart.md": NEW_PAGE,
        "docs/old.md": None,
        "docs/new.md": "# New\n",
        "src/cart.py": "def amount_due():\n    pass\ndef round_off():\n    pass\n",
        "src/cli.txt": "--preview\n--dry-run-all\nengine 1.13\nother 1.12.4\n",
        "src/billing.py": None,
        "src/payments.py": "def charge():\n    pass\n",
    })  # fmt: skip
    return shop


def test_replay_takes_the_lines_whose_token_the_commit_removed_from_the_source(bench):
    shop = renaming(bench.clone(TUNING))
    bench.table("repo commit", (TUNING, head(shop)))
    before = everything_in(shop)

    printed = bench.run("replay.py", "--misses", *bench.other_mem())

    assert [line.split()[3:6] for line in printed if line.startswith("missed")] == [
        ["docs/cart.md:3", "total_due", "name"],
        ["docs/cart.md:5", "--dry-run", "flag"],
        ["docs/cart.md:6", "src/billing.py", "path"],
        ["docs/cart.md:7", "1.12", "version"],
    ]
    assert everything_in(shop) == before


def test_replay_lints_the_source_of_the_commit_with_the_markdown_of_its_parent(bench):
    shop = renaming(bench.clone(HELD_OUT))
    bench.table("repo commit", (HELD_OUT, head(shop)))

    printed = bench.run("replay.py", "--misses")

    assert f"path 1 {WARNING} 0" in printed
    assert not any("cart.md" in line for line in printed)
    scratch = Project(bench.root / "work" / shop.root.name)
    assert scratch.git("rev-parse", "HEAD^", "HEAD:docs", "HEAD:src") == shop.git(
        "rev-parse", "HEAD^", "HEAD^:docs", "HEAD:src"
    )
    first = head(scratch)
    assert (bench.run("replay.py", "--misses"), head(scratch)) == (printed, first)


def test_replay_caps_commits_and_cases(bench):
    shop = bench.clone(TUNING)
    for turn in range(5):
        shop.commit(
            {"README.md": f"Call `step_{turn}` first.\n" * 4, "run.py": f"step_{turn} = 1\n"}
        )
    bench.table("repo commit", (TUNING, head(shop)))
    silent = bench.other_mem()
    assert bench.run("replay.py", *silent)[-1] == f"all 16 {MISSED} 0"
    assert (
        bench.run("replay.py", "--commits", "2", "--cases", "3", *silent)[-1] == f"all 6 {MISSED} 0"
    )


def test_replay_takes_only_one_of_many_releases(bench):
    shop = bench.clone(TUNING)
    for turn in range(4):
        shop.commit({"README.md": f"Install version 1.{turn}.\n", "VERSION": f"1.{turn}\n"})
    bench.table("repo commit", (TUNING, head(shop)))
    assert bench.run("replay.py", *bench.other_mem())[-1] == f"all 1 {MISSED} 0"


def test_labels_are_scored_for_both_grades(bench):
    bench.shop(TUNING)
    labels = [
        (3, "total", "true"),
        (5, "total", "true"),
        (7, "due", "true"),
        (9, "due", "false"),
        (11, "tax", "true"),
    ]
    bench.table(
        "repo page line reference is_drift",
        *((TUNING, "docs/guide.md", *label) for label in labels),
    )
    other = bench.other_mem(
        {"subject": "total", "related": [{"path": "docs/guide.md", "line": 5}]},
        {
            "subject": "due",
            "severity": "info",
            "line": 7,
            "related": [{"path": "docs/guide.md", "line": 9}],
        },
    )
    assert bench.run("drift.py", *other) == [
        f"only a suspect {TUNING} docs/guide.md 7 due",
        f"false suspect {TUNING} docs/guide.md 9 due",
        f"missed {TUNING} docs/guide.md 11 tax",
        "as warnings precision 100.0% (2 of 2 flagged)",
        "as warnings recall 50.0% (2 of 4 drifts)",
        "with suspects precision 75.0% (3 of 4 flagged)",
        "with suspects recall 75.0% (3 of 4 drifts)",
    ]


def test_a_sample_has_one_grade_and_an_equal_share_of_each_sort(bench):
    sorts = {"acme/a": "known", "acme/b": "agent", "acme/c": "agent"}
    bench.table(
        "repo commit sort", *((repo, head(bench.shop(repo)), sort) for repo, sort in sorts.items())
    )
    other = bench.other_mem(
        *({"subject": "sure", "line": line} for line in range(1, 11)),
        *({"subject": "unsure", "line": line, "severity": "info"} for line in range(1, 3)),
        {"subject": "aged", "rule": "changed-code", "severity": "info"},
        {"subject": "link", "rule": "broken-link"},
    )

    def draw(grade, count):
        done = bench.attempt(
            "sample.py draw", "--seed", "1", "--drift", grade, "--count", count, *other
        )
        rows = [line.split("\t") for line in done.stdout.splitlines()[1:]]
        return Counter((row[2], row[6]) for row in rows), done

    assert draw("warning", "12")[0] == {("known", "sure"): 6, ("agent", "sure"): 6}
    assert draw("warning", "12")[1].stdout == draw("warning", "12")[1].stdout
    drawn, done = draw("warning", "20")
    assert drawn == {("known", "sure"): 8, ("agent", "sure"): 10}
    assert "sort known gives only 8 of 10" in done.stderr
    drawn, done = draw("suspect", "4")
    assert drawn == {("known", "unsure"): 2, ("agent", "unsure"): 2}
    assert "6 on 12 pages, 0.50 a page: all" in " ".join(done.stderr.split())


def test_a_judged_sample_is_scored_by_sort(bench):
    bench.table(
        "repo sort is_right",
        ("acme/a", "known", "false"),
        ("acme/b", "agent", "true"),
        ("acme/c", "agent", "false"),
    )
    assert bench.script("sample.py", "score", "table.tsv").stdout.splitlines()[-3:] == [
        "  1 of 2    50.0% right: sort agent",
        "  0 of 1     0.0% right: sort known",
        "  1 of 3    33.3% right: in 3 repositories",
    ]
    bench.table("repo sort is_right", ("acme/a", "known", ""))
    assert bench.script("sample.py", "score", "table.tsv").returncode == 1
