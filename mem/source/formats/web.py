"""The manifests of Node.js, Deno and PHP."""

from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.formats.stated import (
    commands,
    dependencies,
    dependency,
    minimum,
    package,
    pinned,
    programs,
)
from mem.source.formats.tree import File

_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
# `jsr:@std/path@^1.0/posix`
_SPECIFIER = regex(r"(?:npm|jsr):/?(?P<name>(?:@[^/@]++/)?[^/@]++)(?:@(?P<constraint>[^/]+))?")


def package_json(file: File) -> Iterator[Fact]:
    root = file.root
    yield package(root.get("name"), root.get("version").text)
    if root.get("bin").text:  # one program, named after the package without its scope
        yield Fact(Kind.PROGRAM, root.get("name").text.rpartition("/")[2], root.get("bin").line)
    yield from programs(root.get("bin"))
    yield from commands("script", root.get("scripts"))
    for group in _GROUPS:
        yield from dependencies(root.get(group))
    engine, volta = root.at("engines.node"), root.at("volta.node")
    yield from minimum("node", engine.text, engine.line)
    yield from pinned("node", volta.text, volta.line)


def deno_json(file: File) -> Iterator[Fact]:
    yield package(file.root.get("name"), file.root.get("version").text)
    yield from commands("script", file.root.get("tasks"))
    for each in file.root.get("imports").entries():
        if found := _SPECIFIER.match(each.text):
            yield dependency(found["name"], each.line, found["constraint"] or "")


def composer_json(file: File) -> Iterator[Fact]:
    root = file.root
    yield package(root.get("name"), root.get("version").text)
    for each in root.get("bin").scalars():
        yield Fact(Kind.PROGRAM, each.text.rpartition("/")[2], each.line)
    yield from commands("composer", root.get("scripts"))
    for group in ("require", "require-dev"):
        yield from (fact for fact in dependencies(root.get(group)) if fact.name != "php")
    required, platform = root.at("require.php"), root.at("config.platform.php")
    yield from minimum("php", required.text, required.line)
    yield from pinned("php", platform.text, platform.line)
