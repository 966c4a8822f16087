"""The manifests of Rust, Go and CMake."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.formats.keys import value_of
from mem.source.formats.stated import commands, dependency, minimum, own_version, package, pinned
from mem.source.formats.tree import File, line_finder, lines

_CARGO_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies")
_CMAKE_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_CMAKE_COMMENT = regex(rf"{_CMAKE_STRING}|(#\[=*+\[.*?(?:\]=*+\]|\Z)|#[^\n]*)", re.DOTALL)
# `project(shop VERSION 1.2)`, up to the first bracket inside it
_CMAKE_CALL = regex(
    rf'^[ \t]*+(?P<name>\w++)[ \t]*+\((?P<arguments>(?:[^()"]++|{_CMAKE_STRING})*+)',
    re.MULTILINE | re.DOTALL,
)


def cargo_toml(file: File) -> Iterator[Fact]:
    root = file.root
    own, shared = root.get("package"), root.at("workspace.package")
    version = own.get("version").text
    if own.at("version.workspace"):
        version = shared.get("version").text
    yield package(own.get("name"), version)
    yield package(root.at("lib.name"), version)
    for each in root.get("bin").children:
        yield Fact(Kind.PROGRAM, each.get("name").text, each.get("name").line)
    for rust in (own.get("rust-version"), shared.get("rust-version")):
        yield from minimum("rust", rust.text, rust.line)
    for scope in (root, root.get("workspace"), *root.get("target").entries()):
        for group in _CARGO_GROUPS:
            for each in scope.get(group).entries():
                name = each.get("package").text or each.key
                yield dependency(name, each.line, each.text or each.get("version").text)


def cargo_config(file: File) -> Iterator[Fact]:
    return commands("cargo", file.root.get("alias"))


def go_mod(file: File) -> Iterator[Fact]:
    block: list[str] = []  # the directive that an open bracket is for
    for number, line in lines(file.text):
        words = re.findall(r'[()]|[^\s()"`]+', line.partition("//")[0])
        match block + words:
            case [directive, "("]:
                block = [directive]
            case [_, ")"]:
                block = []
            case ["module", path]:
                yield Fact(Kind.PACKAGE, path, number)
            case ["go", version]:
                yield from minimum("go", version, number)
            case ["toolchain", version]:
                yield from pinned("go", version, number)
            case ["require", path, version]:
                yield dependency(path, number, version)


def cmake(file: File) -> Iterator[Fact]:
    text = _CMAKE_COMMENT.sub(_without_comment, file.text)
    line_at = line_finder(text)
    known: dict[str, str] = {}  # what `set` has given each variable
    for call in _CMAKE_CALL.finditer(text):
        written = re.findall(rf'{_CMAKE_STRING}|[^\s"]+', call["arguments"], re.DOTALL)
        words = [known.get(word.strip('"'), word.strip('"')) for word in written]
        name = call["name"].lower()
        if name == "set" and len(words) == 2:
            known[f"${{{words[0]}}}"] = words[1]
        for fact in _cmake_facts(name, words, line_at(call.start())):
            if "$" not in fact.name:
                yield fact


def _without_comment(found: re.Match[str]) -> str:
    return "\n" * found[1].count("\n") if found[1] else found[0]


def _cmake_facts(call: str, words: list[str], line: int) -> Iterator[Fact]:
    match [call, *words]:
        case ["cmake_minimum_required", "VERSION", versions, *_]:
            yield from minimum("cmake", versions.partition("...")[0], line)
        case ["project", name, *rest]:
            version = rest[rest.index("VERSION") + 1] if "VERSION" in rest[:-1] else ""
            yield Fact(Kind.PACKAGE, name, line, value=own_version(version))
        case ["find_package", name, *rest]:
            yield dependency(name, line, own_version(rest[0]) if rest else "")
        case ["option" | "cmake_dependent_option", name, _, default, *_]:
            yield Fact(Kind.KEY, name, line, value=_cmake_value(default))
        case ["option", name, *_]:
            yield Fact(Kind.KEY, name, line, value="OFF")
        case ["set", "CMAKE_CXX_STANDARD", standard] if standard.isdigit():
            yield from minimum("c++", standard, line)
        case ["set", name, default, "CACHE", *_]:
            yield Fact(Kind.KEY, name, line, value=_cmake_value(default))
        case ["set", name, value]:
            yield Fact(Kind.CONSTANT, name, line, value=_cmake_value(value))
        case ["function" | "macro", name, *_]:
            yield Fact(Kind.FUNCTION, name, line, takes_any=True)


def _cmake_value(word: str) -> str:
    return "" if "$" in word else value_of(word)
