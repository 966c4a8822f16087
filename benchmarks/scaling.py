"""Runs each command on an input and on one ten times its size, and fails if the cost grows faster.

Usage: python benchmarks/scaling.py [SHAPE]...

A shape is a kind of input that grows; the default is all of them. Exits with 1 if the larger input
takes over 12 times the CPU time or the peak memory. Start-up is part of both figures, so each size
is one at which the larger run is mostly work. Needs a system with `wait4`.

`site serve` and `mcp` never end, and are left out: the commands here do the same work.
"""

import compileall
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from speed import MEM, Cost, generated, run

import mem

FACTOR = 10
MOST_GROWTH = 12
SITE = "site build --out ../site"
ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "Dev",
    "GIT_AUTHOR_EMAIL": "dev@example.com",
    "GIT_COMMITTER_NAME": "Dev",
    "GIT_COMMITTER_EMAIL": "dev@example.com",
}


class Shape(NamedTuple):
    make: Callable[[Path, int], None]
    size: int  # of the smaller input
    commands: Sequence[str]  # run in this order, each on what those before it left


def git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def commit(folder: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    git(folder, "add", "--all")
    git(folder, "commit", "--message=Change")


def start(folder: Path, files: dict[str, str]) -> None:
    git(folder.parent, "init", folder.name)
    run([MEM, "init", "--no-agents"], folder)
    commit(folder, files)


def pages(folder: Path, count: int) -> None:
    """Pages of every kind, with code that has drifted from them, and issues to import."""
    generated(folder, str(count), "--drift")
    issues = ({"id": f"shop-{n}", "title": f"Issue {n}", "status": "open"} for n in range(count))
    (folder.parent / "issues.jsonl").write_text("\n".join(map(json.dumps, issues)))


def renamed_folder(folder: Path, count: int) -> None:
    """Every page needs a fix."""
    files = {}
    for n in range(count):
        links = ", ".join(f"[a](p{(n + step) % count}.md)" for step in (1, 7, 11))
        files[f"src/m{n}.py"] = f"def f{n}():\n    return {n}\n"
        files[f"MEM/docs/p{n}.md"] = f"# P{n}\n\nIt is in `src/m{n}.py`. See {links}.\n"
    start(folder, files)
    git(folder, "mv", "src", "code")
    commit(folder, {})


def task_chain(folder: Path, count: int) -> None:
    """Each task waits for the one before."""
    files = {}
    for n in range(count):
        waits = f"depends_on: [t{n - 1}]\n" if n else ""
        files[f"MEM/tasks/current/t{n}.md"] = f"---\nstatus: Open\n{waits}---\n# T{n}\n"
    start(folder, files)


def code_spans(folder: Path, count: int) -> None:
    """All in one paragraph."""
    forms = ("`load_{}()`", "`src/m{}.py`", "`--flag-{}`", "`LIMIT_{}`")
    spans = " and ".join(forms[n % len(forms)].format(n) for n in range(count))
    start(folder, {"src/m1.py": "def load_0(): ...\n", "MEM/docs/a.md": f"# Spans\n\n{spans}\n"})


def withheld_links(folder: Path, count: int) -> None:
    """Each has a definition of its own, and all lead to one private page."""
    uses = "".join(f"See [the plan][r{n}].\n\n" for n in range(count))
    definitions = "".join(f"[r{n}]: plan.md\n" for n in range(count))
    files = {
        "MEM/docs/a.md": f"# Links\n\n{uses}{definitions}",
        "MEM/docs/plan.md": "---\nprivate: true\n---\n# Plan\n",
    }
    start(folder, files)


ON_ONE_PAGE = ("lint", "search 'spans links'", "show docs/a.md", "context 'spans links'", SITE)
ON_PAGES = (
    "lint",
    "lint --no-cache --repo",
    "lint --since HEAD~1 --only-new",
    "lint --staged",
    "rules",
    "status",
    "review",
    "search 'overview details'",
    "show MEM.index.md",
    "context 'overview details'",
    "prime",
    "hook session-start",
    "hook stop",
    "usage",
    SITE,
    "new doc Prices",
    "new doc Costs",
    "new task Ship",
    "new task Pack",
    "verify docs/prices.md",
    "log 'Prices changed.'",
    "remember 'Prices are whole cents.' --kind convention --topic money",
    "task dep ship pack",
    "task claim pack",
    "task comment pack 'Half done.'",
    "task list",
    "task ready",
    "close pack",
    "supersede docs/costs.md docs/prices.md",
    "archive docs/prices.md --reason Obsolete",
    "session start Shipping",
    "session checkpoint Packed",
    "session list",
    "session close",
    "inbox list",
    "mv docs guides",
    "index",
    "lint --fix --yes",
    "init kb",
    "install claude",
    "update",
    "import beads ../issues.jsonl",
)
SHAPES = {
    "pages": Shape(pages, 200, ON_PAGES),
    "renamed-folder": Shape(renamed_folder, 200, ["lint --fix --yes"]),
    "task-chain": Shape(task_chain, 200, ["lint", "task list", "task ready", "prime", SITE]),
    "code-spans": Shape(code_spans, 2000, ON_ONE_PAGE),
    "withheld-links": Shape(withheld_links, 2000, ON_ONE_PAGE),
}


def growth(small: Cost, large: Cost) -> float:
    return max(large.cpu / small.cpu, large.megabytes / small.megabytes)


def too_steep(name: str, shape: Shape, home: Path) -> list[str]:
    """Measures the shape, and gives the commands whose cost grew too fast."""
    sizes = shape.size, shape.size * FACTOR
    folders = [home / f"{name}-{size}" / "repository" for size in sizes]
    for folder, size in zip(folders, sizes, strict=True):
        folder.parent.mkdir()
        shape.make(folder, size)
    print(f"{name}: {sizes[0]:,} | {sizes[1]:,}")
    steep = []
    for command in shape.commands:
        arguments = [MEM, *shlex.split(command)]
        event = json.dumps({"cwd": "."}) if command.startswith("hook") else ""
        small, large = (run(arguments, folder, event) for folder in folders)
        print(f"  {command:32.32} {small} | {large}  {growth(small, large):4.1f} times", flush=True)
        if growth(small, large) > MOST_GROWTH:
            steep.append(f"{name}: mem {command}")
    return steep


def main() -> None:
    names = sys.argv[1:] or list(SHAPES)
    if not SHAPES.keys() >= set(names):
        sys.exit(f"{__doc__}\nThe shapes are {', '.join(SHAPES)}.")
    os.environ.update(ENVIRONMENT)
    compileall.compile_dir(Path(mem.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as home:
        steep = [each for name in names for each in too_steep(name, SHAPES[name], Path(home))]
    if steep:
        sys.exit("\n  ".join([f"These grew more than {MOST_GROWTH} times:", *steep]))


if __name__ == "__main__":
    main()
