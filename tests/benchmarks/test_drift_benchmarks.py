"""The benchmarks run as scripts, on small real repositories."""

import json
import shlex
import subprocess
import sys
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
