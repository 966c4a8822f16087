"""Python's manifests: pyproject.toml, setup.cfg, setup.py, Pipfile and requirements files."""

import ast
import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.formats import python_code, python_tasks
from mem.source.formats.keys import key
from mem.source.formats.stated import dependencies, dependency, minimum, package, pinned, programs
from mem.source.formats.tree import File, Node, joined_lines, lines

# `click[extra] >=8, <9 ; python_version < "3.12"`, `click (>=8)`, `click @ https://...`
_REQUIREMENT = regex(
    r"""\s*+(?P<name>[A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+
        (?: \(?(?P<constraint>[<>=!~][^;\#)]*+) | [;@\#] | $ )""",
    re.VERBOSE,
)
# The lists of requirements in pyproject.toml, and the tables of such lists.
_LISTS = (
    "project.dependencies",
    "project.optional-dependencies",
    "dependency-groups",
    "build-system.requires",
    "tool.uv.dev-dependencies",
    "tool.pdm.dev-dependencies",
    "tool.rye.dev-dependencies",
    "tool.flit.metadata.requires",
    "tool.flit.metadata.requires-extra",
)
_SETUP_LISTS = ("install_requires", "setup_requires", "tests_require", "extras_require")
_SCRIPT_GROUPS = ("console_scripts", "gui_scripts")


def pyproject(file: File) -> Iterator[Fact]:
    project, tool = file.root.get("project"), file.root.get("tool")
    poetry = tool.get("poetry")
    name = project.get("name") or poetry.get("name") or tool.at("flit.metadata.module")
    yield package(name, project.get("version").text or poetry.get("version").text)
    for table in (project.get("scripts"), project.get("gui-scripts"), poetry.get("scripts")):
        yield from programs(table)
    python = project.get("requires-python") or poetry.at("dependencies.python")
    yield from minimum("python", python.text, python.line)

    for keys in _LISTS:
        yield from _required(file.root.at(keys))
    for environment in tool.at("hatch.envs").entries():
        yield from _required(environment.get("dependencies"))
        yield from _required(environment.get("extra-dependencies"))
    groups = [group.get("dependencies") for group in poetry.get("group").entries()]
    for table in (poetry.get("dependencies"), poetry.get("dev-dependencies"), *groups):
        yield from (fact for fact in dependencies(table) if fact.name != "python")
    yield from python_tasks.in_pyproject(tool)


def setup_cfg(file: File) -> Iterator[Fact]:
    root = file.root
    arguments = root.get("metadata").children + root.get("options").children
    for name in ("extras_require", "entry_points"):
        if section := root.get(f"options.{name}"):
            arguments.append(Node(name, section.line, children=section.children))
    yield from _setup(Node(children=arguments))
    yield from python_tasks.tox_ini(file)


def setup_py(file: File) -> Iterator[Fact]:
    module = python_code.parse(file.text)
    literals = python_code.Literals(module)
    for node in ast.walk(module):
        if isinstance(node, ast.Call) and python_code.called_name(node) == "setup":
            arguments = literals.arguments(node)
            yield from _setup(arguments)
            yield from (key(each, owner="setup") for each in arguments.entries())


def pipfile(file: File) -> Iterator[Fact]:
    for table in file.root.entries():
        if table.key not in ("source", "requires", "scripts", "pipenv"):
            yield from dependencies(table)
    python = file.root.at("requires.python_full_version") or file.root.at("requires.python_version")
    yield from pinned("python", python.text, python.line)


def requirements(file: File) -> Iterator[Fact]:
    for number, line in joined_lines(file.text):
        yield from _requirement(line.partition(" --")[0], number)  # without `--hash=...`


def _setup(arguments: Node) -> Iterator[Fact]:
    yield package(arguments.get("name"), arguments.get("version").text)
    python = arguments.get("python_requires")
    yield from minimum("python", python.text, python.line)
    for name in _SETUP_LISTS:
        yield from _required(arguments.get(name))
    for script in arguments.get("scripts").scalars():
        yield Fact(Kind.PROGRAM, script.text.rpartition("/")[2], script.line)

    entry_points = arguments.get("entry_points")
    for name in _SCRIPT_GROUPS:
        for each in entry_points.get(name).scalars():
            for _, line in lines(each.text):
                yield Fact(Kind.PROGRAM, line.partition("=")[0].strip(), each.line)
    group = ""
    for number, line in lines(entry_points.text):  # they may be one string, written as INI
        name, equals, _ = line.partition("=")
        if line.strip().startswith("["):
            group = line.strip().strip("[]")
        elif equals and group in _SCRIPT_GROUPS:
            yield Fact(Kind.PROGRAM, name.strip(), entry_points.line + number - 1)


def _required(node: Node) -> Iterator[Fact]:
    """From a list of requirements, or a table of such lists."""
    for group in (node, *node.entries()):
        for each in group.scalars():
            for _, line in lines(each.text):
                yield from _requirement(line, each.line)


def _requirement(text: str, line: int) -> Iterator[Fact]:
    if found := _REQUIREMENT.match(text):
        yield dependency(found["name"], line, found["constraint"] or "")
