"""A parsed file in one shape, whatever its format, which gives nothing where a part is absent."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_DEPTH = 64
_MAX_LINE = 1000


@dataclass(slots=True)
class Node:
    """A mapping has children with keys, a list children without, and a scalar has text."""

    key: str = ""
    line: int = 0  # that of its key, if it has one
    text: str = ""
    children: list["Node"] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.line > 0

    def get(self, key: str) -> "Node":
        return next((child for child in reversed(self.children) if child.key == key), Node())

    def at(self, keys: str) -> "Node":
        """`keys` are such as `tool.poetry.name`."""
        node = self
        for key in keys.split("."):
            node = node.get(key)
        return node

    def entries(self) -> list["Node"]:
        return [child for child in self.children if child.key]

    def scalars(self) -> list["Node"]:
        """A list's scalars. One scalar counts as a list of one."""
        if self.text:
            return [self]
        return [child for child in self.children if child.text and not child.key]

    def walk(self) -> Iterator["Node"]:
        """Itself and all below it, in the file's order."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)


class File(NamedTuple):
    name: str  # without folders
    text: str
    root: Node  # empty, if the format has no parser


def line_finder(text: str) -> Callable[[int], int]:
    """From an offset to its line."""
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    return lambda offset: bisect_right(starts, offset)


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with its number, and cut short, so that no search in one can take long."""
    for number, line in enumerate(text.split("\n"), start=1):
        yield number, line[:_MAX_LINE]


def joined_lines(text: str) -> Iterator[tuple[int, str]]:
    """Likewise, but a line that ends in a backslash goes on in the next."""
    parts: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield number - len(parts) + 1, " ".join(parts)[: 4 * _MAX_LINE]
            parts = []
