"""The files in which version managers pin a runtime."""

from collections.abc import Iterator

from mem.source.facts import Fact
from mem.source.formats.keys import keys
from mem.source.formats.parsers import toml
from mem.source.formats.stated import pinned
from mem.source.formats.tree import File, lines

_RUNTIMES = ("python", "node", "go", "rust", "java", "ruby", "php", "dotnet", "cmake")
_OTHER_NAMES = {"nodejs": "node", "nvmrc": "node", "golang": "go", "dotnet-core": "dotnet"}


def pinned_tool(tool: str, version: str, line: int) -> Iterator[Fact]:
    runtime = _OTHER_NAMES.get(tool, tool)
    if runtime in _RUNTIMES:
        yield from pinned(runtime, version, line)


def version_file(file: File) -> Iterator[Fact]:
    tool = file.name.lower().removeprefix(".").removesuffix("-version")
    for number, line in lines(file.text):
        yield from pinned_tool(tool, line, number)


def tool_versions(file: File) -> Iterator[Fact]:
    for number, line in lines(file.text):
        words = line.partition("#")[0].split()
        for version in words[1:]:
            yield from pinned_tool(words[0], version, number)


def rust_toolchain(file: File) -> Iterator[Fact]:
    """With or without its ending, it holds TOML or a bare version."""
    if "=" not in file.text:
        yield from pinned("rust", file.text, 1)
        return
    root = toml.parse(file.text)
    channel = root.at("toolchain.channel")
    yield from pinned("rust", channel.text, channel.line)
    yield from keys(root)
