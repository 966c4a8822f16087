"""Times `mem` beside the last release, on the documentation of real repositories.

CLONES holds a full clone of each, which is only read. WORK keeps the checkouts between runs.
Needs a system with `wait4`. A ratio is that of CPU times, which include those of child processes.
"""

import argparse
import compileall
import io
import json
import shutil
import sys
import tarfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median

from harness import Scratch, git, git_bytes, scratch_of
from speed import MEM, Cost, run

RELEASE = "3c5d7c4"
# Each one's folder of pages.
REPOSITORIES = {
    "kubernetes/enhancements": "keps",
    "astral-sh/uv": "docs",
    "go-task/task": "website/src",
    "mkdocs/mkdocs": "docs",
    "vuejs/vitepress": "docs",
}
ROWS = ("first", "since", "warm", "search", "hooks")
PROJECT = Path(__file__).resolve().parents[1]
SETTLING = 2  # seconds for which git and `mem` read a new file again
Command = Sequence[str]


def unpacked(revision: str, work: Path) -> Command:
    """The command that runs that version of `mem`, with today's dependencies."""
    folder = work / f"mem-{revision}"
    if not folder.exists():
        with tarfile.open(fileobj=io.BytesIO(git_bytes(PROJECT, "archive", revision))) as archive:
            archive.extractall(folder, filter="data")
    (folder / "run.py").write_text("import mem.__main__\n")
    compileall.compile_dir(folder / "mem", quiet=1)
    return [sys.executable, str(folder / "run.py")]


def typical(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def show(label: str, ours: Cost, release: Cost) -> None:
    print(f"  {label:26} {ours} | {release}  ratio {ours.cpu / release.cpu:.2f}", flush=True)


class Trial:
    """One version of `mem` on one checkout. Versions take turns, as they share a cache folder."""

    def __init__(self, command: Command, scratch: Scratch, folder: str, runs: int) -> None:
        self.command, self.scratch, self.folder, self.runs = command, scratch, folder, runs
        self.root = scratch.root
        pages = sorted((self.root / folder).rglob("*.md"), key=lambda p: (p.stat().st_size, p))
        self.page = pages[len(pages) // 2]

    def mem(self, *arguments: str, stdin: str = "") -> Cost:
        return run([*self.command, *arguments, "--kb", self.folder], self.root, stdin)

    def forget(self) -> None:
        shutil.rmtree(self.root / ".git/mem", ignore_errors=True)

    def first(self, *arguments: str) -> Cost:
        self.forget()
        return self.mem(*arguments)

    def edit(self) -> None:
        git(self.root, "reset", "-q", "--hard")
        with self.page.open("a") as page:
            page.write(f"\nEdit {time.time_ns()}.\n")

    def stage(self) -> None:
        self.edit()
        git(self.root, "add", "--update")

    def warm(self, prepare: Callable[[], None], measure: Callable[[], Cost]) -> Cost:
        """The first run only warms up."""
        costs = []
        for _ in range(self.runs + 1):
            prepare()
            costs.append(measure())
        git(self.root, "reset", "-q", "--hard")
        return typical(costs[1:])

    def hook(self, event: str) -> Cost:
        fields = {"cwd": str(self.root), "session_id": str(time.time_ns())}
        edit = {"tool_name": "Edit", "tool_input": {"file_path": str(self.page)}}
        return self.mem("hook", event, stdin=json.dumps(fields | edit))

    def costs(self, rows: Sequence[str]) -> dict[str, Cost]:
        costs = {}
        if "search" in rows:
            costs["first search"] = self.first("search", "how to configure the default version")
        if "hooks" in rows:
            for event in ("session-start", "post-edit", "stop"):
                self.forget()
                self.edit()
                costs[f"first {event} hook"] = self.hook(event)
            git(self.root, "reset", "-q", "--hard")
        if set(rows) != {"search"}:  # the rest needs its cache, or is compared with it
            costs["first lint"] = self.first("lint")
        if "warm" in rows:
            costs["lint after one edit"] = self.warm(self.edit, lambda: self.mem("lint"))
            costs["lint --staged"] = self.warm(self.stage, lambda: self.mem("lint", "--staged"))
        if "hooks" in rows:
            for event in ("session-start", "post-edit", "stop"):
                costs[f"{event} hook"] = self.warm(self.edit, lambda event=event: self.hook(event))
        return costs

    def first_of_changes(self) -> list[Cost]:
        """Each of the latest commits as a pull request, in a job that has no cache."""
        latest = ("rev-list", "--first-parent", f"--max-count={self.runs}", self.scratch.tip())
        costs = []
        for commit in git(self.root, *latest).split():
            check_out(self.scratch, commit)
            costs.append(self.first("lint", "--since", "HEAD^", "--only-new"))
        return costs


def check_out(scratch: Scratch, commit: str) -> None:
    scratch.check_out(commit)
    time.sleep(SETTLING)
    git(scratch.root, "status", "--short")  # which brings the index up to date


def measure(repo: str, release: Command, options: argparse.Namespace) -> None:
    folder = REPOSITORIES[repo]
    with scratch_of(options.clones, repo, options.work) as scratch:
        check_out(scratch, scratch.tip())
        print(f"{repo} at {scratch.tip()[:7]}, {folder}/: this version | {options.release}")
        theirs = Trial(release, scratch, folder, options.runs).costs(options.rows)
        ours = Trial([MEM], scratch, folder, options.runs)
        for label, cost in ours.costs(options.rows).items():
            show(label, cost, theirs[label])
        if "since" in options.rows:  # the release has no `--only-new`
            costs = ours.first_of_changes()
            show("first --since --only-new", typical(costs), theirs["first lint"])
            show("  the slowest of those", max(costs), theirs["first lint"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("--work", type=Path, default=PROJECT / "build/real")
    parser.add_argument("--repos", nargs="+", choices=REPOSITORIES, default=list(REPOSITORIES))
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--runs", type=int, default=5, help="for each median")
    parser.add_argument("--release", default=RELEASE, help="the commit to compare with")
    parser.add_argument("--clone", action="store_true", help="first clone those that are absent")
    options = parser.parse_args()
    options.work = options.work.resolve()
    release = unpacked(options.release, options.work)
    compileall.compile_dir(PROJECT / "mem", quiet=1)
    for repo in options.repos:
        clone = options.clones.resolve() / repo.replace("/", "+")
        if options.clone and not clone.exists():
            git(PROJECT, "clone", "--no-checkout", f"https://github.com/{repo}", str(clone))
        measure(repo, release, options)


if __name__ == "__main__":
    main()
