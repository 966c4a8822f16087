"""Runs each command on an input and on one ten times its size, and fails if the cost grows faster.

Usage: python benchmarks/scaling.py [SHAPE [COMMAND]...]

A shape is a kind of input that grows; the default is all of them, each with all its commands.
Exits with 1 if the larger input takes over 12 times the CPU time or the peak memory.

Start-up is part of both figures, and could hide work that grows with the square of the size. So a
third input, of a tenth of the size, shows what each step up adds. The second step adds 10 times as
much as the first if the work is linear, and 100 times if it is quadratic; over 40 fails too.

Needs a system with `wait4`, and the `mcp` and `site` extras.
"""

import compileall
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from speed import CODE, MEM, Cost, awaited, generated, run

import mem

FACTOR = 10
MOST_GROWTH = 12
MOST_STEEPENING = 40
NOISE = 0.15  # of a run's CPU time: a smaller difference between two runs says nothing
SITE = "site build --out ../site"
SERVE = "site serve --port 0"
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
    # One thing to fix at every size, since a run that fixes anything lints twice more.
    page = "# Till\n\nIt is in `src/till.py`.\n"
    commit(folder, {"kb/architecture/till.md": page, "src/till.py": "DRAWERS = 2\n"})
    git(folder, "mv", "src/till.py", "src/register.py")
    commit(folder, {})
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


def tasks(folder: Path, relations: list[str]) -> None:
    """A task for each line of frontmatter."""
    texts = (f"---\nstatus: Open\n{line}\n---\n# T{n}\n" for n, line in enumerate(relations))
    start(folder, {f"MEM/tasks/current/t{n}.md": text for n, text in enumerate(texts)})


def task_chain(folder: Path, count: int) -> None:
    """Each task waits for the one before."""
    tasks(folder, ["", *(f"depends_on: [t{n}]" for n in range(count - 1))])


def task_circle(folder: Path, count: int) -> None:
    """Each task waits for the next, and the last for the first."""
    tasks(folder, [f"depends_on: [t{(n + 1) % count}]" for n in range(count)])


def nested_tasks(folder: Path, count: int) -> None:
    """Each task is a part of the one before."""
    tasks(folder, ["", *(f"parent: t{n}" for n in range(count - 1))])


def epic(folder: Path, count: int) -> None:
    """All tasks are parts of the first, which waits for them."""
    parts = [f"t{n}" for n in range(1, count)]
    tasks(folder, [f"depends_on: [{', '.join(parts)}]", *["parent: t0"] * len(parts)])


def index_pages(folder: Path, count: int) -> None:
    """Each folder's index lacks one page, lists one twice, and lists one that is gone."""
    files = {}
    for n in range(count):
        entries = "- [Kept](kept.md)\n- [Kept](kept.md)\n- [Gone](gone.md)\n"
        files[f"MEM/docs/f{n}/index.md"] = f"# Folder {n}\n\n{entries}"
        files[f"MEM/docs/f{n}/kept.md"] = "# Kept\n"
        files[f"MEM/docs/f{n}/new.md"] = "# New\n"
    start(folder, files)


def categories(folder: Path, count: int) -> None:
    """Folders that have no index, and are too many for the main one at every size."""
    paths = (f"MEM/f{n}/{name}.md" for n in range(count) for name in "abc")
    files = {path: f"# Page {n}\n\nIt is number {n}.\n" for n, path in enumerate(paths)}
    start(folder, files | {"MEM/MEM.config.md": "```yaml\nlint:\n  index_tokens: 200\n```\n"})


def proposals(folder: Path, count: int) -> None:
    """Each would add a page, to an index that has changed since."""
    start(folder, {})
    run([MEM, "remember", "It is so.", "--title=Original", "--propose"], folder)
    [first] = (folder / "MEM/drafts/inbox").glob("*.md")
    text = first.read_text()
    copies = {
        f"MEM/drafts/inbox/p{n}.md": text.replace("original", f"copy-{n}") for n in range(count)
    }
    run([MEM, "new", "doc", "Later"], folder)
    commit(folder, copies)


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
    "hook post-edit",
    "hook stop",
    "usage",
    SITE,
    SERVE,
    "mcp",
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
    "hook pre-compact",
    "session list",
    "session close",
    "remember 'Tax is added last.' --propose",
    "inbox list",
    "inbox show PROPOSAL",
    "inbox accept PROPOSAL",
    "remember 'Carts expire.' --propose",
    "inbox reject PROPOSAL",
    "mv docs guides --yes",
    "index",
    "lint --fix --yes",
    "init kb",
    "install claude",
    "update",
    "import beads ../issues.jsonl",
)
ON_TASKS = ("lint", "task list", "task ready", "prime", SITE)
SHAPES = {
    "pages": Shape(pages, 250, ON_PAGES),
    "renamed-folder": Shape(renamed_folder, 200, ["lint --fix --yes"]),
    "task-chain": Shape(task_chain, 200, ON_TASKS),
    "task-circle": Shape(task_circle, 200, ON_TASKS),
    "nested-tasks": Shape(nested_tasks, 200, ON_TASKS),
    "epic": Shape(epic, 200, ON_TASKS),
    "index-pages": Shape(index_pages, 200, ["lint", "lint --fix --dry-run", "index"]),
    "categories": Shape(categories, 100, ["lint", "index"]),
    "proposals": Shape(proposals, 100, ["inbox list", "prime", "status"]),
    "code-spans": Shape(code_spans, 2000, ON_ONE_PAGE),
    "withheld-links": Shape(withheld_links, 2000, ON_ONE_PAGE),
}
MCP_CALLS = {
    "mem_prime": {},
    "mem_search": {"query": "overview details"},
    "mem_tasks": {},
    "mem_lint": {},
    "mem_log": {"text": "An agent was here."},
}


def cost_of(command: str, folder: Path) -> Cost:
    """A command that fails has done no work worth timing, so that ends the benchmark."""
    arguments = shlex.split(command)
    if arguments[-1] == "PROPOSAL":
        arguments[-1] = min(folder.glob("*/drafts/inbox/*.md")).name
    began, pipe = time.perf_counter(), subprocess.PIPE
    with tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            [MEM, *arguments], cwd=folder, stdin=pipe, stdout=pipe, stderr=errors, text=True
        )
        with process.stdout:
            with process.stdin:
                expected = attend(arguments, process, folder)
            while process.stdout.read(65536):
                pass
        cost = awaited(process, began)
        if process.returncode not in expected:
            errors.seek(0)
            sys.exit(f"mem {command} exited with {process.returncode}:\n{errors.read()}")
    return cost


def attend(arguments: list[str], process: subprocess.Popen, folder: Path) -> tuple[int, ...]:
    """Plays the other side of a command that has one, and gives the exit codes that are right."""
    match arguments:
        case ["lint", *_]:
            return (0, 1)
        case ["site", "serve", *_]:
            process.stdout.readline()  # it has built the site
            process.terminate()
            return (130,)
        case ["hook", _]:
            edit = {"tool_name": "Edit", "tool_input": {"file_path": str(min(folder.glob(CODE)))}}
            json.dump({"cwd": ".", "session_id": "scaling", **edit}, process.stdin)
        case ["mcp"]:
            call_tools(process)
    return (0,)


def call_tools(server: subprocess.Popen) -> None:
    """Not through the SDK: on Linux, a child's peak memory starts at that of its parent."""

    def send(**message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

    def ask(method: str, **params: object) -> None:
        send(id=time.time_ns(), method=method, params=params)
        answer = json.loads(server.stdout.readline())
        if "error" in answer or answer["result"].get("isError"):
            sys.exit(f"mem mcp answered {params} with {answer}")

    client = {"name": "scaling", "version": "1"}
    ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
    send(method="notifications/initialized")
    for name, arguments in MCP_CALLS.items():
        ask("tools/call", name=name, arguments=arguments)


class Growth(NamedTuple):
    times: float  # the large input's CPU time or memory, over the small one's
    steepening: float  # the CPU time that the second step up adds, over that of the first

    @classmethod
    def of(cls, tiny: Cost, small: Cost, large: Cost) -> "Growth":
        times = max(large.cpu / small.cpu, large.megabytes / small.megabytes)
        first_step = max(small.cpu - tiny.cpu, NOISE * small.cpu)
        return cls(times, (large.cpu - small.cpu) / first_step)

    @property
    def is_too_steep(self) -> bool:
        return self.times > MOST_GROWTH or self.steepening > MOST_STEEPENING

    def __str__(self) -> str:
        return f"{self.times:4.1f} times, step {self.steepening:3.0f}"


def too_steep(name: str, shape: Shape, home: Path) -> list[str]:
    """Measures the shape, and gives the commands whose cost grew too fast."""
    sizes = shape.size // FACTOR, shape.size, shape.size * FACTOR
    folders = [home / f"{name}-{size}" / "repository" for size in sizes]
    for folder, size in zip(folders, sizes, strict=True):
        folder.parent.mkdir()
        shape.make(folder, size)
    print(f"{name}: {sizes[1]:,} | {sizes[2]:,}")
    steep = []
    for command in shape.commands:
        tiny, small, large = (cost_of(command, folder) for folder in folders)
        growth = Growth.of(tiny, small, large)
        print(f"  {command:28.28} {small} | {large}  {growth}", flush=True)
        if growth.is_too_steep:
            steep.append(f"{name}: mem {command}: {growth}")
    return steep


def chosen(arguments: list[str]) -> dict[str, Shape]:
    if not arguments:
        return SHAPES
    name, *commands = arguments
    if name not in SHAPES:
        sys.exit(f"{__doc__}\nThe shapes are {', '.join(SHAPES)}.")
    return {name: SHAPES[name]._replace(commands=commands or SHAPES[name].commands)}


def main() -> None:
    shapes = chosen(sys.argv[1:])
    os.environ.update(ENVIRONMENT)
    compileall.compile_dir(Path(mem.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as home:
        steep = [each for name in shapes for each in too_steep(name, shapes[name], Path(home))]
    if steep:
        sys.exit("\n  ".join(["These grew too fast:", *steep]))


if __name__ == "__main__":
    main()
