"""Times whole `mem` processes beside their peers, on generated knowledge bases.

Usage: python benchmarks/speed.py FOLDER

FOLDER keeps the generated repositories between runs. Needs `rumdl` and `rg` on PATH, and a system
with `wait4`. Each figure is the median of runs that alternate between `mem` and its peer.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import mem

MEM = str(Path(sys.executable).with_name("mem"))
CODE = "src/*/*.py"


class Cost(NamedTuple):
    cpu: float  # milliseconds, those of child processes included
    wall: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:6.0f} ms CPU {self.wall:6.0f} ms wall {self.megabytes:4.0f} MB"


def run(command: Sequence[str], folder: Path, stdin: str = "") -> Cost:
    start, nowhere, pipe = time.perf_counter(), subprocess.DEVNULL, subprocess.PIPE
    process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=nowhere, stderr=nowhere)
    with process.stdin:
        process.stdin.write(stdin.encode())
    cost = awaited(process, start)
    if process.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} exited with {process.returncode} in {folder}")
    return cost


def awaited(process: subprocess.Popen, start: float) -> Cost:
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    wall = (time.perf_counter() - start) * 1000
    return Cost((used.ru_utime + used.ru_stime) * 1000, wall, used.ru_maxrss / 1024)


def compare(
    label: str,
    folder: Path,
    commands: Callable[[int], Sequence[Sequence[str]]],
    runs: int,
    before: Callable[[int], object] = lambda number: None,
    stdin: str = "",
) -> list[Cost]:
    """`commands` gives ours, then the peer's if there is one. The first run only warms up."""
    rounds = []
    for number in range(runs + 1):
        before(number)
        rounds.append([run(command, folder, stdin) for command in commands(number)])
    costs = [Cost(*map(median, zip(*each, strict=True))) for each in zip(*rounds[1:], strict=True)]
    ratio = f"  ratio {costs[0].cpu / costs[1].cpu:.2f}" if len(costs) > 1 else ""
    print(f"  {label:24} {' | '.join(map(str, costs))}{ratio}", flush=True)
    return costs


def generated(folder: Path, *arguments: str) -> Path:
    if not folder.exists():
        generator = Path(__file__).with_name("make_kb.py")
        subprocess.run([sys.executable, generator, folder, *arguments], check=True)
        time.sleep(2)  # git and mem both read a file again while it is this new
    reset(folder)
    subprocess.run(["git", "status", "-s"], cwd=folder, check=True, capture_output=True)
    return folder


def first_page(folder: Path) -> Path:
    return min((folder / "kb/docs").iterdir())


def editor(file: Path, line: str = "Edit {}.") -> Callable[[int], object]:
    """Each call adds a new line to the file, after undoing the last."""
    original = file.read_text()
    return lambda number: file.write_text(f"{original}\n{line.format(time.time_ns())}\n")


def reset(folder: Path) -> None:
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)


def measure_work(folder: Path, runs: int) -> None:
    """What runs unasked while somebody works: the commit's check, and an agent's hooks."""
    edits = {"page": (first_page(folder), "Edit {}."), "code": (min(folder.glob(CODE)), "N = {}")}
    for kind, (file, line) in edits.items():
        reset(folder)
        edit = editor(file, line)

        def stage(number: int, edit: Callable[[int], object] = edit) -> None:
            edit(number)
            subprocess.run(["git", "add", "--update"], cwd=folder, check=True)

        print(f"1,000 pages, after an edit to {kind}")
        compare("lint", folder, lambda n: [[MEM, "lint"]], runs, edit)
        compare("lint --staged", folder, lambda n: [[MEM, "lint", "--staged"]], runs, stage)
        event = {"cwd": str(folder), "session_id": str(time.time_ns()), "tool_name": "Edit"}
        given = json.dumps(event | {"tool_input": {"file_path": str(file)}})
        for name in ("session-start", "post-edit", "stop"):
            commands = [[MEM, "hook", name]]
            compare(f"{name} hook", folder, lambda n, same=commands: same, runs, edit, given)
    reset(folder)


def measure(folder: Path, runs: int) -> list[Cost]:
    words = first_page(folder).read_text().split()
    words = [word for word in words if word.isalpha() and word.islower()]
    rumdl, edit = ["rumdl", "check", "kb"], editor(first_page(folder))
    cold = [MEM, "lint", "--no-cache"], [*rumdl, "--no-cache"]

    def searches(word: str) -> list[list[str]]:
        return [[MEM, "search", word], ["rg", word, "kb"]]

    return [
        compare("lint, no cache", folder, lambda n: cold, runs // 2)[0],
        compare("lint after one edit", folder, lambda n: ([MEM, "lint"], rumdl), runs, edit)[0],
        compare("search, a new word", folder, lambda n: searches(words[n]), runs * 2)[0],
        compare("search, the same word", folder, lambda n: searches(words[0]), runs * 2)[0],
    ]


def main() -> None:
    if len(sys.argv) != 2 or not (shutil.which("rumdl") and shutil.which("rg")):
        sys.exit(__doc__)
    home = Path(sys.argv[1]).resolve()
    home.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(Path(mem.__file__).parent, quiet=1)
    print("start-up")
    compare("--help", home, lambda n: ([MEM, "--help"], [sys.executable, "-c", "import click"]), 15)
    costs = []
    for pages in (1000, 10_000):
        print(f"{pages:,} pages")
        costs.append(measure(generated(home / str(pages), str(pages), "--drift"), 7))
    growth = ", ".join(f"{large.cpu / small.cpu:.1f}" for small, large in zip(*costs, strict=True))
    print(f"ten times the pages costs, row by row: {growth} times the CPU")
    measure_work(home / "1000", 5)
    for commits in (500, 50_000):
        print(f"1,000 pages, 20,000 source files, {commits:,} more commits")
        folder = generated(home / f"history-{commits}", "1000", "--drift", f"--history={commits}")
        shutil.rmtree(folder / ".git/mem", ignore_errors=True)
        print(f"  {'first lint':24} {run([MEM, 'lint'], folder)}")
        edit = editor(first_page(folder))
        compare("lint after one edit", folder, lambda n: [[MEM, "lint"]], 7, edit)


if __name__ == "__main__":
    main()
