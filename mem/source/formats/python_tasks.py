"""Python's task runners: tox, nox, Poe, Hatch and PDM."""

import ast
import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact
from mem.source.formats import python_code
from mem.source.formats.parsers import ini
from mem.source.formats.stated import any_command, command, commands, recipe_of
from mem.source.formats.tree import File, Node

_MAX_ENVIRONMENTS = 200  # from one name with braces
_ENVIRONMENT = regex(r"(?:[^\s,{}]|\{[^{}]*+\})++")  # `py{311, 312}-lint`


def in_pyproject(tool: Node) -> Iterator[Fact]:
    yield from commands("poe", tool.at("poe.tasks"))
    for name in ("include", "include_script"):
        if included := tool.get("poe").get(name):
            yield any_command("poe", included.line)
    # Under `_` stand the options that all scripts share.
    yield from (fact for fact in commands("pdm", tool.at("pdm.scripts")) if fact.name != "pdm _")
    yield from _hatch(tool.get("hatch"))
    yield from _tox_table(tool.get("tox"))
    if legacy := tool.at("tox.legacy_tox_ini"):
        for fact in _tox_sections(ini.parse(legacy.text)):
            yield fact._replace(line=legacy.line + fact.line)


def hatch_toml(file: File) -> Iterator[Fact]:
    return _hatch(file.root)


def tox_toml(file: File) -> Iterator[Fact]:
    return _tox_table(file.root)


def tox_ini(file: File) -> Iterator[Fact]:
    return _tox_sections(file.root)


def noxfile(file: File) -> Iterator[Fact]:
    module = python_code.parse(file.text)
    literals = python_code.Literals(module)
    for function in ast.walk(module):
        if not isinstance(function, ast.FunctionDef):
            continue
        for decorator in function.decorator_list:
            if python_code.called_name(decorator) != "session":
                continue
            stated = Node()
            if isinstance(decorator, ast.Call):
                stated = literals.arguments(decorator).get("name")
            if stated and not stated.text:
                yield any_command("nox", stated.line)
            else:
                recipe = map(ast.unparse, function.body)
                yield command("nox", stated.text or function.name, function.lineno, recipe)


def _hatch(settings: Node) -> Iterator[Fact]:
    """As `hatch run` takes them: `docs:serve`, and for the default environment a bare name."""
    for environment in settings.get("envs").entries():
        prefix = "" if environment.key == "default" else f"{environment.key[:100]}:"
        for table in (environment.get("scripts"), environment.get("extra-scripts")):
            for each in table.entries():
                yield command("hatch", prefix + each.key, each.line, recipe_of(each))


def _tox_table(settings: Node) -> Iterator[Fact]:
    defined = {each.key for each in settings.get("env").entries()}
    for each in settings.get("env").entries():
        yield command("tox", each.key, each.line, recipe_of(each.get("commands")))
    for each in (settings.get("env_list") or settings.get("envlist")).children:
        if not each.text:
            yield any_command("tox", each.line)
        elif each.text not in defined:
            yield command("tox", each.text, each.line)


def _tox_sections(root: Node) -> Iterator[Fact]:
    found: dict[str, Fact] = {}
    for section in root.entries():
        if section.key.startswith("testenv:"):
            fact = command("tox", section.key, section.line, recipe_of(section.get("commands")))
            for name in _environments(section.key.removeprefix("testenv:")):
                found[name] = fact._replace(name=f"tox {name}")
    settings = root.get("tox") or root.get("tox:tox")
    for each in (settings.get("env_list") or settings.get("envlist")).scalars():
        for name in _environments(each.text.partition("#")[0]):
            found.setdefault(name, command("tox", name, each.line))
    if "*" in found:
        found["*"] = any_command("tox", found["*"].line)
    yield from found.values()


def _environments(text: str) -> Iterator[str]:
    """`py311` and `py312` for `py{311,312}`; `*` for a range, a substitution, or too many."""
    for pattern in _ENVIRONMENT.findall(text):
        names = [""]
        for part in re.findall(r"\{[^}]*+\}|[^{]++", pattern):
            choices = [choice.strip() for choice in part.strip("{}").split(",")]
            is_computed = re.search(r"[:\[]|[{,]\d*-\d*[,}]", part)
            if is_computed or len(names) * len(choices) > _MAX_ENVIRONMENTS:
                names = ["*"]
                break
            names = [name + choice for name in names for choice in choices]
        yield from filter(None, names)
