"""Small questions about a syntax tree's nodes. Each takes None for a part that is absent."""

import re

from tree_sitter import Node

from mem.source.values import literal


def text(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def part(node: Node | None, field: str) -> Node | None:
    return node.child_by_field_name(field) if node else None


def children(node: Node | None, *types: str) -> list[Node]:
    """The named children; with `types`, only those."""
    named = node.named_children if node else []
    return [child for child in named if child.type in types] if types else named


def first_child(node: Node | None, *types: str) -> Node | None:
    return next(iter(children(node, *types)), None)


def last_child(node: Node | None) -> Node | None:
    """A grammar may give a keyword, such as C#'s `this`, no named node: then there is none."""
    return next(reversed(children(node)), None)


def name_of(node: Node | None) -> str:
    return text(part(node, "name"))


def line_of(node: Node) -> int:
    """That of its name, which may stand below annotations."""
    return (part(node, "name") or node).start_point.row + 1


def value_of(node: Node | None) -> str:
    """Its value in one spelling, if it is a literal."""
    return literal(text(node)) if node and node.end_byte - node.start_byte < 200 else ""


def bare_name(node: Node | None) -> str:
    """`Cart` for `shop.Cart[T]`, `*Cart`, `shop::Cart<T>` or `Cart(1)`."""
    names = re.findall(r"\w+", re.split(r"[<(\[{]", text(node), maxsplit=1)[0])
    return names[-1] if names else ""
