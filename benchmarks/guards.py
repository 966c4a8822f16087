"""Removes each guard in `mem/audience/` in turn, and lists the removals that no test notices.

A guard is a condition, one operand of a condition, a filter, a call of `mask`, or a statement that
adds to what is hidden. The work is done on a copy. Name modules to try only those:

    python benchmarks/guards.py hidden view
"""

import ast
import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
TESTS = ["tests/audience", "tests/kb/test_whole_repository.py"]
# The test that noticed each removal last time is tried first, which makes a second run quick.
NOTES = Path(tempfile.gettempdir()) / "mem-guards.json"
CPU_SECONDS = 240  # four times what the tests need: without some guards, a loop has no end
NEVER, ALWAYS = ast.Constant(False), ast.Constant(True)


def removals(module: ast.Module) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each guard, with what is left of it."""
    for node in ast.walk(module):
        if isinstance(node, ast.If | ast.IfExp) and ast.unparse(node.test) != "TYPE_CHECKING":
            yield node.test, NEVER
        elif isinstance(node, ast.comprehension):
            yield from ((condition, ALWAYS) for condition in node.ifs)
        elif isinstance(node, ast.BoolOp):
            neutral = ALWAYS if isinstance(node.op, ast.And) else NEVER
            yield from ((operand, neutral) for operand in node.values)
        elif isinstance(node, ast.Call) and ast.unparse(node.func) == "mask":
            yield node, node.args[0]
        elif isinstance(node, ast.AugAssign):
            yield node, ast.Pass()


def without(source: str, guard: ast.AST, left: ast.AST) -> str:
    lines = source.encode().splitlines(keepends=True)
    before = b"".join(lines[: guard.lineno - 1]) + lines[guard.lineno - 1][: guard.col_offset]
    after = lines[guard.end_lineno - 1][guard.end_col_offset :] + b"".join(
        lines[guard.end_lineno :]
    )
    return before.decode() + ast.unparse(left) + after.decode()


def pytest_collection_modifyitems(items: list) -> None:
    """This file is also a plugin of the runs that it starts. The slow property test goes last."""
    first = json.loads(os.environ["FIRST_TESTS"])
    ranks = {name: rank for rank, name in reversed(list(enumerate(first)))}
    items.sort(key=lambda item: ranks.get(item.nodeid, len(first) + ("canaries" in item.nodeid)))


def failing(copy: Path, first: list[str]) -> str:
    """The first test that fails, if any does."""
    paths = os.pathsep.join([str(copy), str(copy / "benchmarks")])
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", "--tb=no", "-p", "guards", *TESTS],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": paths, "FIRST_TESTS": json.dumps(first)},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 9)),
    )
    if done.returncode == -signal.SIGXCPU:
        return "a test that never ends"
    failed = re.search(r"(?m)^(?:FAILED|ERROR) (.+?)(?: - .*)?$", done.stdout)
    if done.returncode and not failed:
        sys.exit(done.stdout + done.stderr)
    return failed[1] if failed else ""


def main(names: list[str]) -> int:
    tried = unnoticed = 0
    notes: dict[str, str] = json.loads(NOTES.read_text()) if NOTES.exists() else {}
    recent: list[str] = []  # guards that stand together are mostly noticed by the same tests
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "mem"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        if failed := failing(copy, []):
            sys.exit(f"{failed} fails with every guard in place")
        for file in sorted((copy / "mem/audience").glob("*.py")):
            if names and file.stem not in names:
                continue
            source = file.read_text()
            for guard, left in sorted(removals(ast.parse(source)), key=lambda pair: pair[0].lineno):
                changed = without(source, guard, left)
                name = f"{file.name}: {changed.splitlines()[guard.lineno - 1].strip()}"
                file.write_text(changed)
                shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)
                tried += 1
                if failed := failing(copy, [notes.get(name, ""), *recent]):
                    notes[name] = failed
                    NOTES.write_text(json.dumps(notes))
                    recent = recent if "canaries" in failed else [failed, *recent]
                else:
                    unnoticed += 1
                    print(f"{file.name}:{guard.lineno}: {ast.unparse(guard)}", flush=True)
            file.write_text(source)
    print(f"{tried - unnoticed} of {tried} removals failed a test")
    return 1 if unnoticed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
