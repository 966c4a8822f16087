"""YAML, from libyaml's events: its composer would recurse in C as deep as a file nests."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from mem.source.formats.tree import MAX_DEPTH, Node, line_finder

_MAX_SIZE = 1_000_000  # in characters with aliases expanded, counting ten more for each node
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def parse(text: str) -> Node:
    """Several documents are read as one."""
    try:
        documents = list(_Reader(text).documents())
    except yaml.YAMLError as error:
        raise ValueError("not YAML") from error
    return Node(line=1, children=[child for each in documents for child in each.children])


class _Reader:
    def __init__(self, text: str) -> None:
        self.events: Iterator[Any] = yaml.parse(text, _Loader)
        self.line_at = line_finder(text)  # YAML itself ends lines at more characters than git does
        self.anchors: dict[str, tuple[Node, int]] = {}  # each with its size
        self.size = 0

    def documents(self) -> Iterator[Node]:
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                yield self._node(next(self.events), depth=0)

    def _node(self, event: Any, depth: int) -> Node:
        if depth > MAX_DEPTH or self.size > _MAX_SIZE:
            raise ValueError("too deep or too large")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ValueError("an alias without an anchor")
            node, size = self.anchors[event.anchor]
            self.size += size
            return replace(node, key="")

        node, size_before = Node(line=self.line_at(event.start_mark.index)), self.size
        if not isinstance(event, yaml.ScalarEvent):
            node.children = self._children(event, depth + 1)
        elif event.style or event.value.lower() not in ("null", "~"):
            node.text = event.value
        self.size += 10 + len(node.text)
        if event.anchor:
            self.anchors[event.anchor] = node, self.size - size_before
        return node

    def _children(self, opening: Any, depth: int) -> list[Node]:
        merged: list[Node] = []
        own: list[Node] = []
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            node = self._node(event, depth)
            if isinstance(opening, yaml.SequenceStartEvent):
                own.append(node)
                continue
            value = self._node(next(self.events), depth)
            if node.text == "<<":
                for mapping in [value] if value.entries() else reversed(value.children):
                    merged += mapping.entries()
            elif node.text:  # not the mapping that YAML takes a template's `{{ name }}` for
                value.key, value.line = node.text, node.line
                own.append(value)
        overridden = {node.key for node in own}
        return [node for node in merged if node.key not in overridden] + own
