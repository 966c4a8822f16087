"""The facts that manifests of every kind give, each in one spelling."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.formats.tree import Node

_VERSION = r"\d{1,9}(?:\.\d{1,9}){0,3}"
# One clause of a constraint: `>= 3.9`, `^18.2`, `!=3.0.*`, `8.1.0-beta2`, or the end of `16 - 20`.
_CLAUSE = regex(rf"(?P<operator>[<>=!~^]{{1,3}}|-(?= ))? ?v?(?P<version>{_VERSION})[\w.*+-]*")


def command(runner: str, name: str, line: int, recipe: Iterable[str] = ()) -> Fact:
    return Fact(Kind.COMMAND, f"{runner} {name}", line, value=digest(recipe))


def digest(recipe: Iterable[str]) -> str:
    """The same for recipes that differ only in layout, and empty for none."""
    words = " ".join(" ".join(recipe).split())
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:8] if words else ""


def any_command(runner: str, line: int) -> Fact:
    """Says that the file's list of commands may not be whole."""
    return command(runner, "*", line)


def commands(runner: str, table: Node) -> Iterator[Fact]:
    for each in table.entries():
        yield command(runner, each.key, each.line, recipe_of(each))


def recipe_of(task: Node) -> list[str]:
    return [node.text for node in task.walk()]


def package(name: Node, version: str = "") -> Fact:
    return Fact(Kind.PACKAGE, name.text, name.line, value=own_version(version))


def own_version(text: str) -> str:
    """Empty for one that is worked out at build time, such as `${revision}` or `attr: a.b`."""
    return text if re.fullmatch(r"v?\d[\w.+!-]{0,60}", text) else ""


def programs(table: Node) -> Iterator[Fact]:
    for each in table.entries():
        yield Fact(Kind.PROGRAM, each.key, each.line)


def dependency(name: str, line: int, constraint: str = "") -> Fact:
    return Fact(Kind.DEPENDENCY, name, line, value=constraint.strip()[:200])


def dependencies(table: Node) -> Iterator[Fact]:
    """From `name = "1.2"` and `name = { version = "1.2" }`."""
    for each in table.entries():
        yield dependency(each.key, each.line, each.text or each.get("version").text)


def minimum(runtime: str, constraint: str, line: int) -> Iterator[Fact]:
    """The lowest version that the constraint allows: 18 for `^18 || >=20`, and none for `<4`."""
    lowest = []
    for choice in re.split(r"\|+", " ".join(constraint.split())):
        bounds = [
            clause["version"]
            for clause in _CLAUSE.finditer(choice)
            if not (clause["operator"] or "").startswith(("<", "!", "-"))
        ]
        if bounds:
            lowest.append(max(bounds, key=_numbers))
    if lowest:
        yield _runtime(runtime, min(lowest, key=_numbers), line, owner="minimum")


def pinned(runtime: str, text: str, line: int) -> Iterator[Fact]:
    """From `3.12`, `v20.1.0`, `go1.22.1` or `temurin-21`; not `stable`, a date or `jruby-9.4`."""
    vendor = r"[a-z][a-z-]*-" if runtime == "java" else rf"c?{runtime}-?|v"
    if found := re.match(rf"(?:{vendor})?({_VERSION})", text.strip()):
        yield _runtime(runtime, found[1], line, owner="pinned")


def _runtime(name: str, version: str, line: int, owner: str) -> Fact:
    if name == "java":
        version = version.removeprefix("1.")  # 1.8 is Java 8
    return Fact(Kind.RUNTIME, name, line, owner, version)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
