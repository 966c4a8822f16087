"""Which code a command loads, and who may open a knowledge base."""

import subprocess
import sys
from pathlib import Path

import mem

PARSERS = ("jinja2", "jsonschema", "yaml", "pyromark", "chardet")
_PROGRAM = "import sys; from mem.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"


def loaded(project, *words):
    command = [sys.executable, "-c", _PROGRAM, *words]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


def within(modules, *packages):
    prefixes = tuple(f"{package}." for package in packages)
    return {name for name in modules if name.startswith(prefixes)}


def test_help_loads_of_the_knowledge_base_only_the_table_of_kinds(folder):
    modules = loaded(folder, "--help")
    assert within(modules, "mem") - within(modules, "mem.cli", "mem.hooks", "mem.base") == {
        *("mem.cli", "mem.hooks", "mem.base"),
        *("mem.app", "mem.app.caller", "mem.app.kinds"),
        *("mem.kb", "mem.kb.kinds", "mem.markdown", "mem.markdown.vocabulary"),
    }
    assert modules & set(PARSERS) == set()


def test_a_warm_search_loads_no_parser_rule_or_editing_code(started):
    loaded(started, "search", "project")
    modules = loaded(started, "search", "project")
    assert modules & {*PARSERS, "mem.lint.rules", "mem.lint.engine"} == set()
    assert within(modules, "mem.edit") == {"mem.edit.opening", "mem.edit.journals"}


def test_only_the_editing_code_opens_without_settling_the_journal():
    package = Path(mem.__file__).parent
    callers = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if "KnowledgeBase.open(" in path.read_text(encoding="utf-8")
    }
    # These two plan inside `changing_files`, which holds the lock and has settled it.
    planners = {"setup/init.py", "setup/install/pages.py"}
    # These only read a submodule, whose journal is its own repository's to settle.
    readers = {"lint/engine.py", "kb/visibility.py"}
    assert {path for path in callers if not path.startswith("edit/")} <= planners | readers
