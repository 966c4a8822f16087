"""Removes each guard in `mem/audience/` in turn, and lists the removals that no test notices.

A guard is a condition, one operand of a condition, a filter, a call of `mask`, or a statement that
adds to what is hidden. The work is done on a copy. Name modules to try only those:

    python benchmarks/guards.py hidden view
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
# The slow property test goes last.
TESTS = [
    *sorted(
        (str(file.relative_to(ROOT)) for file in ROOT.glob("tests/audience/test_*.py")),
        key=lambda name: ("canaries" in name, "what_is_cut" not in name),
    ),
    "tests/kb/test_whole_repository.py",
]
NEVER, ALWAYS = ast.Constant(False), ast.Constant(True)


def removals(module: ast.Module) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each guard, with what is left of it."""
    for node in ast.walk(module):
        if isinstance(node, ast.If | ast.IfExp):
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


def failing(copy: Path, tests: list[str]) -> str:
    """The first test that fails, if any does."""
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", "--tb=no", "-p", "no:cacheprovider", *tests],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": str(copy)},
        capture_output=True,
        text=True,
    )
    failed = re.search(r"(?m)^(?:FAILED|ERROR) ([\w/.:]+)", done.stdout)
    if done.returncode and not failed:
        sys.exit(done.stdout + done.stderr)
    return failed[1] if failed else ""


def main(names: list[str]) -> int:
    tried = unnoticed = 0
    recent: list[str] = []  # guards that stand together are mostly noticed by the same tests
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "mem"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        if failed := failing(copy, TESTS):
            sys.exit(f"{failed} fails with every guard in place")
        for file in sorted((copy / "mem/audience").glob("*.py")):
            if names and file.stem not in names:
                continue
            source = file.read_text()
            for guard, left in sorted(removals(ast.parse(source)), key=lambda pair: pair[0].lineno):
                file.write_text(without(source, guard, left))
                shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)
                failed = (recent and failing(copy, recent)) or failing(copy, TESTS)
                tried += 1
                if not failed:
                    unnoticed += 1
                    print(f"{file.name}:{guard.lineno}: {ast.unparse(guard)}", flush=True)
                elif "canaries" not in failed:  # too slow to be tried first
                    recent = [failed, *(test for test in recent if test != failed)][:6]
            file.write_text(source)
    print(f"{tried - unnoticed} of {tried} removals failed a test")
    return 1 if unnoticed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
