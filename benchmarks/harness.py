"""What the drift benchmarks share: scratch clones, `mem` as a process, and what counts as a hit."""

import argparse
import csv
import hashlib
import io
import json
import os
import posixpath
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

PARTS = ("tuning", "held-out")

# They are named like drift rules, but prove nothing about the code.
NOT_DRIFT = {"changed-code", "missing-core-file", "missing-section", "missing-status"}

WORD = re.compile(
    r"""
      v?(?P<version> [0-9]+ (?:\.[0-9]+)+ )               # v1.12.0
    | (?P<name> [A-Za-z0-9_]+ (?:-[A-Za-z][A-Za-z0-9_]*)* )  # theme_dir, ssl-keyfile
    | (?P<letter> \w )                                    # scripts that put no space between words
    """,
    re.VERBOSE,
)


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def part_of(repo: str) -> str:
    """By the first byte of the SHA-256 of `owner/name`: even is tuning, odd is held out."""
    return PARTS[hashlib.sha256(repo.encode()).digest()[0] % 2]


def words(text: str) -> set[str]:
    return {match[match.lastgroup or 0] for match in WORD.finditer(text)}


class Finding(NamedTuple):
    rule: str
    severity: str
    path: str
    line: int
    subject: str
    message: str
    related: tuple[tuple[str, int | None], ...] = ()

    @classmethod
    def load(cls, found: dict[str, Any]) -> "Finding":
        return cls(
            rule=found["rule"],
            severity=found["severity"],
            path=found["path"],
            line=found["line"],
            subject=found.get("subject") or "",
            message=found["message"],
            related=tuple((place["path"], place.get("line")) for place in found.get("related", ())),
        )

    @property
    def grade(self) -> str | None:
        """`warning` or `suspect`, if it is about drift."""
        if not self.rule.startswith(("missing-", "changed-")) or self.rule in NOT_DRIFT:
            return None
        return "suspect" if self.severity == "info" else "warning"

    def stands_on(self, page: str, line: int) -> bool:
        return (page, line) in ((self.path, self.line), *self.related)

    def names(self, stale: str, corrected: str = "") -> bool:
        """By the rule that `fixes.py` states."""
        struck = words(stale) - words(corrected)
        needed = struck or words(stale)
        subject = words(self.subject)
        if needed and needed <= subject | words(self.message):
            return True
        return subject <= words(stale) and bool(subject & struck)


class Report(NamedTuple):
    findings: list[Finding]
    pages: int


class LintFailed(Exception):
    pass


class Mem:
    """A command that runs `mem`, of this version or an older one."""

    def __init__(self, command: Sequence[str]) -> None:
        self.command = command
        try:
            done = self._lint(Path.cwd(), "--help")
        except OSError as error:
            sys.exit(f"cannot run {shlex.join(command)}: {error}")
        if done.returncode:
            sys.exit(f"cannot run {shlex.join(command)}: {done.stderr}")
        self.has_repo_scope = "--repo" in done.stdout.split()

    def _lint(self, root: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [*self.command, "lint", *arguments]
        return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")

    def lint(self, root: Path, *arguments: str) -> Report:
        done = self._lint(root, "--json", *arguments)
        try:
            answer = json.loads(done.stdout)
        except ValueError:
            answer = {}
        if answer.get("error", {}).get("code") == "no-pages":
            return Report(findings=[], pages=0)
        if "findings" not in answer:
            raise LintFailed(f"{done.stdout}{done.stderr}".strip())
        findings = [Finding.load(found) for found in answer["findings"]]
        return Report(findings=findings, pages=answer["summary"]["pages"])

    def lint_pages(self, root: Path, pages: Iterable[str]) -> list[Finding]:
        """Without `--repo`, each page's own folder is taken for the knowledge base."""
        if self.has_repo_scope:
            return self.lint(root, "--repo", "--", *sorted(pages)).findings
        folders = defaultdict(list)
        for page in sorted(pages):
            folders[posixpath.dirname(page) or "."].append(page)
        findings = []
        for folder, within in folders.items():
            findings += self.lint(root, "--kb", folder, "--", *within).findings
        return findings


def git(root: Path, *arguments: str, stdin: str = "", **environment: str) -> str:
    return git_bytes(root, *arguments, stdin=stdin, **environment).decode(errors="surrogateescape")


def git_bytes(root: Path, *arguments: str, stdin: str = "", **environment: str) -> bytes:
    done = subprocess.run(
        ["git", *arguments],
        cwd=root,
        input=stdin.encode("utf-8", "surrogateescape"),
        env=os.environ | environment,
        capture_output=True,
    )
    if done.returncode:
        sys.exit(f"git {arguments[0]} failed in {root}: {done.stderr.decode(errors='replace')}")
    return done.stdout


class Scratch:
    """A repository that borrows a clone's objects, so that the clone itself is only read."""

    def __init__(self, clone: Path, root: Path) -> None:
        self.clone, self.root = clone, root
        if not (root / ".git/HEAD").exists():
            root.mkdir(exist_ok=True)
            git(root, "init", "-q")
            git(root, "config", "core.sparseCheckout", "true")
            git(root, "config", "core.autocrlf", "false")
            git(root, "config", "gc.auto", "0")
        source = clone / git(clone, "rev-parse", "--git-common-dir").strip()
        (root / ".git/objects/info/alternates").write_bytes(bytes(source / "objects") + b"\n")
        if (source / "shallow").exists():
            shutil.copyfile(source / "shallow", root / ".git/shallow")

    def tip(self) -> str:
        """The commit that the clone is at."""
        return git(self.clone, "rev-parse", "HEAD").strip()

    def blobs(self, commit: str) -> dict[str, str]:
        """The id of each file's content, by path."""
        listing = {}
        for entry in git(self.root, "ls-tree", "-rz", commit).split("\0")[:-1]:
            details, _, path = entry.partition("\t")
            _, kind, blob = details.split()
            if kind == "blob":
                listing[path] = blob
        return listing

    def absent(self, blobs: Iterable[str]) -> set[str]:
        asked = "".join(f"{blob}\n" for blob in blobs)
        answers = git(self.root, "cat-file", "--batch-check", stdin=asked).splitlines()
        return {answer.split()[0] for answer in answers if answer.endswith(" missing")}

    def texts(self, blobs: Iterable[str]) -> dict[str, str]:
        """The content of those that are there, and are not binary."""
        asked = "".join(f"{blob}\n" for blob in set(blobs))
        answers = io.BytesIO(git_bytes(self.root, "cat-file", "--batch", stdin=asked))
        texts = {}
        while header := answers.readline().split():
            if header[-1] == b"missing":
                continue
            content = answers.read(int(header[-1]) + 1)[:-1]
            if b"\0" not in content:
                texts[header[0].decode()] = content.decode(errors="replace")
        return texts

    def check_out(self, commit: str) -> None:
        """Leaves out the files whose content the clone lacks."""
        blobs = self.blobs(commit)
        absent = self.absent(blobs.values())
        patterns = ["/*"]
        for path, blob in blobs.items():
            if blob in absent:
                patterns.append("!/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", path))
        (self.root / ".git/info").mkdir(exist_ok=True)
        (self.root / ".git/info/sparse-checkout").write_bytes(os.fsencode("\n".join(patterns)))
        git(self.root, "checkout", "-q", "--force", "--detach", commit)
        git(self.root, "clean", "-qffdx")
        self._copy_tags()

    def _copy_tags(self) -> None:
        """Only those that the commit descends from: a later one would give away the future."""
        history = set(git(self.root, "rev-list", "HEAD").split())
        fields = "--format=%(refname) %(objectname) %(*objectname)"
        lines = []
        for tag in git(self.clone, "for-each-ref", fields, "refs/tags").splitlines():
            name, *objects = tag.split()
            if objects[-1] in history:
                lines.append(f"{objects[0]} {name}\n")
        # One file, where `git update-ref` would write and delete hundreds for each checkout.
        (self.root / ".git/packed-refs").write_bytes(os.fsencode("".join(lines)))

    def line(self, page: str, number: int) -> str:
        lines = (self.root / page).read_bytes().decode(errors="replace").split("\n")
        return "".join(lines[number - 1 : number]).strip()


@contextmanager
def scratch_of(clones: Path, repo: str, work: Path) -> Iterator[Scratch]:
    """It stays in `work` for the next run, and with it the caches of `mem`."""
    name = repo.replace("/", "+")
    places = (clones / name, clones / repo, clones / repo.rpartition("/")[2])
    clone = next((place.resolve() for place in places if place.is_dir()), None)
    if not clone:
        sys.exit(f"{clones} holds no clone of {repo}")
    root = work.resolve() / name
    # A checkout is forced, so it must never happen in a repository that somebody else made.
    mark = root.with_name(f"{name}.scratch")
    if root.exists() and not mark.exists():
        sys.exit(f"{root} is not a scratch clone; give --work a folder of its own")
    root.parent.mkdir(parents=True, exist_ok=True)
    mark.touch()
    with FileLock(root.with_name(f"{name}.lock")):
        yield Scratch(clone, root)


class Case(NamedTuple):
    """A line that is known to be stale."""

    repo: str
    commit: str  # where to look at it
    page: str
    line: int
    kind: str
    stale: Sequence[str]  # to name one of them is enough
    corrected: str


class Outcome(StrEnum):
    WARNING = auto()
    SUSPECT = auto()
    LINK = auto()  # only a rule for links names it
    MISSED = auto()
    FAILED = auto()


def outcome_of(case: Case, findings: Iterable[Finding]) -> Outcome:
    naming = [
        finding
        for finding in findings
        if finding.stands_on(case.page, case.line)
        and any(finding.names(token, case.corrected) for token in case.stale)
    ]
    for outcome in (Outcome.WARNING, Outcome.SUSPECT):
        if any(finding.grade == outcome for finding in naming):
            return outcome
    if any(finding.rule.startswith("broken-") for finding in naming):
        return Outcome.LINK
    return Outcome.MISSED


class Recall:
    """Judges cases and counts the outcomes. Of a held-out case, nothing else is ever shown."""

    def __init__(self, mem: Mem) -> None:
        self.mem = mem
        self.counts: dict[tuple[str, str], Counter[Outcome]] = defaultdict(Counter)
        self.misses: list[tuple[object, ...]] = []

    def judge(self, scratch: Scratch, cases: Sequence[Case]) -> None:
        """The cases are all of the commit that is checked out."""
        repo, commit = cases[0].repo, cases[0].commit[:10]
        part = part_of(repo)
        try:
            findings = self.mem.lint_pages(scratch.root, {case.page for case in cases})
        except LintFailed as failure:
            findings = None
            if part == "tuning":
                print(f"mem lint failed in {repo} at {commit}: {failure}", file=sys.stderr)
        for case in cases:
            outcome = Outcome.FAILED if findings is None else outcome_of(case, findings)
            self.counts[part, case.kind][outcome] += 1
            if part == "tuning" and outcome not in (Outcome.WARNING, Outcome.FAILED):
                place, stale = f"{case.page}:{case.line}", " ".join(case.stale)
                text = scratch.line(case.page, case.line)
                self.misses.append((outcome, repo, commit, place, stale, case.kind, text))

    def report(self, with_misses: bool) -> int:
        """Prints the table, and gives the exit code."""
        if with_misses:
            for miss in sorted(self.misses):
                print(*miss, sep="\t")
        print(f"{'':20}{'cases':>6}{'as warnings':>14}{'with suspects':>15}{'links only':>12}")
        total: Counter[Outcome] = Counter()
        for part in PARTS:
            kinds = {kind: self.counts[of, kind] for of, kind in sorted(self.counts) if of == part}
            if not kinds:
                continue
            whole = sum(kinds.values(), Counter[Outcome]())
            total += whole
            print(_table_row(part, whole))
            for kind, counts in kinds.items():
                print(_table_row(f"  {kind}", counts))
        print(_table_row("all", total))
        if failed := total[Outcome.FAILED]:
            print(f"mem lint failed for {failed} of the cases, which count as missed")
            return 1
        return 0


def _table_row(label: str, counts: Counter[Outcome]) -> str:
    cases, warned = counts.total(), counts[Outcome.WARNING]
    found = warned + counts[Outcome.SUSPECT]
    first, second = (f"{hits} {hits / max(cases, 1):6.1%}" for hits in (warned, found))
    return f"{label:20}{cases:6}{first:>14}{second:>15}{counts[Outcome.LINK]:12}"


def add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "clones", type=Path, metavar="CLONES", help="holds each clone as OWNER+NAME; only read"
    )
    parser.add_argument(
        "--mem",
        type=shlex.split,
        # Without -P, Python would import from the repository that is linted.
        default=[sys.executable, "-P", "-m", "mem"],
        metavar="COMMAND",
        help="how to run mem; by default, the one that this Python imports",
    )
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(tempfile.gettempdir(), "mem-benchmarks"),
        metavar="DIR",
        help="for scratch clones, kept between runs; use one for each build of mem",
    )


def add_recall_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--part", choices=(*PARTS, "all"), default="all")
    parser.add_argument("--only", default="", metavar="TEXT", help="tuning repositories so named")
    parser.add_argument(
        "--misses", action="store_true", help="list the tuning cases that got no warning"
    )


def is_chosen(repo: str, options: argparse.Namespace) -> bool:
    if options.only and (options.only not in repo or part_of(repo) != "tuning"):
        return False
    return options.part in ("all", part_of(repo))
