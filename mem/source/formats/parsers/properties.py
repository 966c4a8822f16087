"""Java's properties files. A key keeps its dots."""

import re

from mem.base.patterns import regex
from mem.source.formats.tree import Node, joined_lines

# `server.port=80`, `server.port: 80` or `server.port 80`
_PROPERTY = regex(r"\s*+(?![#!])(?P<key>(?:[^\s=:\\]|\\.)++)\s*+[=:]?(?P<value>.*)")


def parse(text: str) -> Node:
    root = Node(line=1)
    for number, line in joined_lines(text):
        if found := _PROPERTY.match(line):
            key, value = _unescaped(found["key"]), _unescaped(found["value"].strip())
            root.children.append(Node(key, number, value))
    return root


def _unescaped(text: str) -> str:
    return re.sub(r"\\([ :=#!\\])", r"\1", text)
