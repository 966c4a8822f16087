"""Task runners that belong to no language: make, just, Task and mise."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.formats.runtimes import pinned_tool
from mem.source.formats.stated import any_command, command, digest, recipe_of
from mem.source.formats.tree import File, Node, joined_lines
from mem.source.values import literal

# `PORT ?= 80`, `export GOFLAGS := -v`
_ASSIGNMENT = regex(
    r" *+(?P<modifier>(?:export|override) ++)?(?P<name>[^\s:=?+!]++)\s*+"
    r"(?P<operator>:{0,3}=|[?+!]=)(?P<value>.*)"
)
_EXPANSION = regex(r"\$[({][^(){}]*+[)}]")  # the innermost: `$(SOURCES:.c=.o)`
# `lint test: deps ; recipe`, but not `test: VERBOSE = 1`
_RULE = regex(r"(?P<targets>(?:[^:=\\]|\\.)++)::?+(?![^;=]*+=)(?P<rest>.*)")
_CONDITION = regex(r" *+(?:ifn?eq|ifn?def|else|endif)\b")
# `@build mode='a:b' *flags: deps`, but not `test := 'x'`
_RECIPE = regex(
    r"""@?(?P<name>[^\W\d][\w-]*+)(?:\s(?:[^:"']|"[^"]*+"|'[^']*+')*+)?:(?!=)(?P<rest>.*)"""
)
_JUST_ALIAS = regex(r"alias\s++(?P<name>[\w-]++)\s*+:=(?P<target>.*)")
_JUST_IMPORT = regex(r"(?:import|mod)\??\s++[\w'\"x][^:]*$|set\s++fallback\b(?!.*false)")


class _Rule(NamedTuple):
    targets: list[str]
    line: int
    recipe: list[str]


def make(file: File) -> Iterator[Fact]:
    rules: list[_Rule] = []
    recipe: list[str] = []
    for number, line in _outside_definitions(file.text):
        if line.startswith("\t"):
            recipe.append(line)
            continue
        line = line.partition("#")[0]
        if _CONDITION.match(line):
            continue
        if assignment := _ASSIGNMENT.match(line):
            yield from _assigned(assignment, number)
        elif re.match(r" *+[-s]?include\s++[^:\s]", line):
            yield any_command("make", number)
        elif rule := _RULE.match(_without_expansions(line)):
            recipe = [rule["rest"]]
            targets = rule["targets"].replace("\\:", ":").removesuffix("&").split()
            rules.append(_Rule(targets=targets, line=number, recipe=recipe))
        elif re.match(r" *+\$[({](?:eval|call|foreach)\b", line):
            yield any_command("make", number)
    yield from _targets(rules)


def _targets(rules: list[_Rule]) -> Iterator[Fact]:
    """Several rules may add to one target."""
    first_lines: dict[str, int] = {}
    digests: dict[str, list[str]] = {}
    for rule in rules:
        own = digest(rule.recipe)
        for target in rule.targets:
            if "%" in target or "$" in target or target == ".DEFAULT":
                yield any_command("make", rule.line)
            elif not re.fullmatch(r"\.[A-Z_]+|(\.\w{1,3}){2}", target):  # `.PHONY`, `.c.o`
                first_lines.setdefault(target, rule.line)
                digests.setdefault(target, []).append(own)
    for target, line in first_lines.items():
        yield command("make", target, line, digests[target])


def _outside_definitions(text: str) -> Iterator[tuple[int, str]]:
    depth = 0
    for number, line in joined_lines(text):
        if re.match(r" *+(?:(?:export|override) ++)?define\s++[^:\s]", line):
            depth += 1
        elif depth == 0:
            yield number, line
        elif re.match(r"\s*+endef\b", line):
            depth -= 1


def _without_expansions(line: str) -> str:
    """Each is left as `$` and its letters, since its colons and equals signs are not a rule's."""
    for _ in range(8):
        line = _EXPANSION.sub(lambda found: "$" + re.sub(r"\W", "", found[0]), line)
    return line


def _assigned(assignment: re.Match[str], line: int) -> Iterator[Fact]:
    name, operator = assignment["name"], assignment["operator"]
    if name.isidentifier() and operator != "+=":
        from_environment = operator == "?=" or "export" in (assignment["modifier"] or "")
        kind = Kind.VARIABLE if from_environment else Kind.CONSTANT
        value = " ".join(assignment["value"].split())[:200]
        yield Fact(kind, name, line, value=literal(value, bare=True))


def just(file: File) -> Iterator[Fact]:
    recipes: list[tuple[str, int, list[str]]] = []
    body: list[str] = []
    in_string = False
    for number, line in joined_lines(file.text):
        toggles_string = (line.count("'''") + line.count('"""') + line.count("```")) % 2 == 1
        if in_string:
            in_string = not toggles_string
        elif line.startswith((" ", "\t")):
            body.append(line)
        elif alias := _JUST_ALIAS.match(line):
            yield command("just", alias["name"], number, [alias["target"]])
        elif _JUST_IMPORT.match(line.partition("#")[0]):
            yield any_command("just", number)
        elif assignment := _ASSIGNMENT.match(line):
            in_string = toggles_string
            yield from _assigned(assignment, number)
        elif recipe := _RECIPE.match(line):
            body = [recipe["rest"].partition("#")[0]]
            recipes.append((recipe["name"], number, body))
    for name, number, body in recipes:
        yield command("just", name, number, body)


def task(file: File) -> Iterator[Fact]:
    if includes := file.root.get("includes"):
        yield any_command("task", includes.line)
    for each in file.root.get("tasks").entries():
        steps = each.get("cmds") or each.get("cmd") or each
        yield from _with_aliases("task", each, each.get("aliases"), recipe_of(steps))


def mise(file: File) -> Iterator[Fact]:
    if includes := file.root.at("task_config.includes"):
        yield any_command("mise", includes.line)
    for each in file.root.get("tasks").entries():
        yield from _with_aliases(
            "mise", each, each.get("alias"), recipe_of(each.get("run") or each)
        )
    for tool in file.root.get("tools").entries():
        for version in (tool.get("version") or tool).scalars():
            yield from pinned_tool(tool.key, version.text, version.line)


def _with_aliases(runner: str, task: Node, aliases: Node, recipe: list[str]) -> Iterator[Fact]:
    fact = command(runner, task.key, task.line, recipe)
    yield any_command(runner, task.line) if "*" in task.key else fact
    for alias in aliases.scalars():
        yield fact._replace(name=f"{runner} {alias.text}", line=alias.line)
