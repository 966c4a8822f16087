"""The keys of a settings file, and those that a JSON Schema describes."""

from collections.abc import Iterator

from mem.source.facts import Fact, Kind
from mem.source.formats.tree import Node
from mem.source.values import normal_value

_MAX_TEXT = 400
# The keywords of a schema that hold more schemas: by name, and alone or in a list.
_DEFINITIONS = ("$defs", "definitions")
_SUBSCHEMAS = frozenset(
    {"items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf", "then", "else"}
)


def keys(root: Node) -> Iterator[Fact]:
    if _is_schema(root):
        return _described(root, owner="")
    return _below(root, owner="")


def key(node: Node, owner: str = "") -> Fact:
    return Fact(Kind.KEY, node.key, node.line, owner, value_of(node.text))


def value_of(text: str) -> str:
    """Empty for what is too long to be quoted."""
    return normal_value(" ".join(text.split())) if len(text) <= _MAX_TEXT else ""


def _below(node: Node, owner: str) -> Iterator[Fact]:
    for child in node.children:
        if 0 < len(child.key) <= _MAX_TEXT:
            yield key(child, owner)
        if child.children:
            yield from _below(child, child.key[:_MAX_TEXT] or owner)


def _is_schema(root: Node) -> bool:
    """A settings file may have a `$schema` too, but that names its own."""
    if "json-schema.org" in root.get("$schema").text:
        return True
    return root.get("type").text == "object" and bool(root.get("properties").entries())


def _described(schema: Node, owner: str) -> Iterator[Fact]:
    for part in schema.children:
        if part.key == "properties":
            for each in part.entries():
                yield Fact(Kind.KEY, each.key, each.line, owner, value_of(each.get("default").text))
                yield from _described(each, each.key)
        elif part.key in _DEFINITIONS:
            for each in part.entries():
                yield from _described(each, each.key)
        elif part.key == "patternProperties":
            for each in part.entries():
                yield from _described(each, owner)
        elif part.key in _SUBSCHEMAS or not part.key:
            yield from _described(part, owner)
