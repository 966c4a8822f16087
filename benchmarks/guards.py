"""Removes each guard in `mem/audience/` in turn, and lists the removals that no test notices.

A guard is a condition, one operand of a condition, a filter, a call of `mask`, or a statement that
adds to what is hidden. The work is done on a copy, in which every guard has a switch. A first run
notes where each guard makes a difference, and a removal is then tried on only those tests. Name
modules to try only their guards:

    python benchmarks/guards.py hidden view
"""

import ast
import importlib
import json
import os
import pkgutil
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
TESTS = ["tests/audience", "tests/kb/test_whole_repository.py"]
CPU_SECONDS = 240  # four times what all the tests need: without some guards, a loop has no end
NEVER, ALWAYS = ast.Constant(False), ast.Constant(True)

_mattered: set[str] = set()


def removals(module: ast.Module) -> Iterator[tuple[ast.AST, ast.expr]]:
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
            yield node, NEVER


class Switches(ast.NodeTransformer):
    """Wraps each guard of a file in a call of `switched`."""

    def __init__(self, file: Path) -> None:
        self.module = ast.parse(file.read_text())
        self.guards = {
            node: (f"{file.name}:{node.lineno}:{node.col_offset}: {ast.unparse(node)}", left)
            for node, left in sorted(removals(self.module), key=lambda pair: pair[0].lineno)
        }

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        if node not in self.guards:
            return node
        name, left = self.guards[node]
        function = ast.parse("__import__('guards').switched", mode="eval").body
        if isinstance(node, ast.AugAssign):
            return ast.If(ast.Call(function, [ast.Constant(name), ALWAYS, left], []), [node], [])
        return ast.Call(function, [ast.Constant(name), node, left], [])


def switched(name: str, value: Any, left: Any) -> Any:
    if value != left:
        _mattered.add(name)
    return left if os.environ.get("REMOVED_GUARD") == name else value


def forked(work: Callable[[], Any]) -> Any:
    """What the work returns, or None if it never ends. It leaves no trace in this process."""
    with tempfile.TemporaryFile("w+") as answer:
        if (child := os.fork()) == 0:
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 9))
            try:
                print(json.dumps(work()), file=answer, flush=True)
            finally:
                os._exit(0)
        if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGXCPU:
            return None
        answer.seek(0)
        return json.load(answer)


def passes(test: Any) -> bool:
    from _pytest.runner import runtestprotocol

    return not any(report.failed for report in runtestprotocol(test, log=False))


def pytest_runtestloop(session: Any) -> bool:
    """This file is also a plugin of the one run of pytest that it starts."""
    for module in pkgutil.walk_packages(["mem"], "mem."):  # once, and not in each fork
        if module.name != "mem.__main__":
            importlib.import_module(module.name)

    def observed(test: Any) -> tuple[bool, float, list[str]]:
        start = time.perf_counter()
        return passes(test), time.perf_counter() - start, list(_mattered)

    seconds, mattered = {}, {}
    for test in session.items:
        is_passed, seconds[test], mattered[test] = forked(lambda test=test: observed(test))
        assert is_passed, f"{test.nodeid} fails with every guard in place"

    def is_noticed(guard: str) -> bool:
        os.environ["REMOVED_GUARD"] = guard
        tests = sorted((test for test in session.items if guard in mattered[test]), key=seconds.get)
        return not all(map(passes, tests))

    guards, endless = json.loads(os.environ["GUARDS"]), 0
    for guard in guards:
        noticed = forked(lambda guard=guard: is_noticed(guard))
        endless += noticed is None
        if noticed is False:
            session.testsfailed += 1
            print(guard, flush=True)
    failed = len(guards) - session.testsfailed
    print(f"{failed} of {len(guards)} removals failed a test, {endless} of them by never ending")
    return True


def main(names: list[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "mem"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "build"))
        guards = []
        for file in sorted((copy / "mem/audience").glob("*.py")):
            if not names or file.stem in names:
                switches = Switches(file)
                guards += (name for name, _ in switches.guards.values())
                file.write_text(ast.unparse(switches.visit(switches.module)))
        paths = os.pathsep.join([str(copy), str(copy / "benchmarks")])
        options = ["-qqs", "-p", "guards", f"--basetemp={folder}/tests"]
        return subprocess.run(
            [sys.executable, "-m", "pytest", *options, *TESTS],
            cwd=copy,
            env=os.environ | {"PYTHONPATH": paths, "GUARDS": json.dumps(guards)},
        ).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
