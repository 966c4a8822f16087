"""JSON, also with comments and trailing commas."""

import json
import re
from collections.abc import Iterator
from typing import Any

from mem.base.patterns import regex
from mem.source.formats.tree import Node, line_finder

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = regex(rf"{_STRING}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_TRAILING_COMMA = regex(rf"{_STRING}|(,)(?=\s*+[\]}}])", re.DOTALL)
# In valid JSON, each key and each value starts with exactly one of these.
_START = regex(rf'{_STRING}|[\[{{]|[^\s"\[\]{{}},:]+', re.DOTALL)


def parse(text: str) -> Node:
    try:
        data = _load(text)
    except ValueError:
        text = _TRAILING_COMMA.sub(_blanked, _COMMENT.sub(_blanked, text))
        data = _load(text)
    line_at = line_finder(text)
    return _node(data, (line_at(found.start()) for found in _START.finditer(text)))


def _load(text: str) -> Any:
    """Numbers stay as written, and an object is a tuple of pairs, which keeps repeated keys."""
    return json.loads(
        text,
        object_pairs_hook=tuple,
        parse_int=str,
        parse_float=str,
        parse_constant=str,
        strict=False,
    )


def _blanked(found: re.Match[str]) -> str:
    return " " + "\n" * found[1].count("\n") if found[1] else found[0]


def _node(data: Any, lines: Iterator[int]) -> Node:
    node = Node(line=next(lines))
    if isinstance(data, tuple):
        for key, value in data:
            line = next(lines)
            child = _node(value, lines)
            child.key, child.line = key, line
            node.children.append(child)
    elif isinstance(data, list):
        node.children = [_node(item, lines) for item in data]
    elif isinstance(data, bool):
        node.text = str(data).lower()
    elif data is not None:
        node.text = data
    return node
