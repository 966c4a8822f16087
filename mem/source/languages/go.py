"""Go."""

from collections.abc import Iterator

import tree_sitter_go
from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind, Parameter
from mem.source.languages import go_inputs
from mem.source.languages.nodes import bare_name, children, line_of, name_of, part, text, value_of
from mem.source.languages.reader import Captures, Reader

# An escape is blanked like a comment, or the `n` of `\n` would be a word.
_QUERY = f"""
    [(comment) (escape_sequence) (rune_literal)] @comment
    [(interpreted_string_literal_content) (raw_string_literal_content)] @string
    {go_inputs.QUERY}
"""
_GROUPS = regex(r"(?:type|const|var)_declaration|var_spec_list|ERROR")
_NAMED_TYPES = ("type_identifier", "qualified_type", "generic_type", "pointer_type")


def _definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    declared = list(_declared(root))
    yield from declared
    constants = {fact.name: fact.value for fact in declared if fact.kind is Kind.CONSTANT}
    yield from go_inputs.declared(captures, constants)


def _declared(scope: Node) -> Iterator[Fact]:
    for node in children(scope):
        if _GROUPS.fullmatch(node.type):
            yield from _declared(node)
        elif node.type in ("type_spec", "type_alias"):
            yield from _type(node)
        elif node.type in ("function_declaration", "method_declaration"):
            receiver = next(iter(children(part(node, "receiver"))), None)
            yield _function(node, bare_name(part(receiver, "type")))
        elif node.type in ("const_spec", "var_spec"):
            yield from _values(node)


def _names(node: Node) -> list[Node]:
    """`a` and `b` in `a, b int`."""
    names = node.children_by_field_name("name")
    return [name for name in names if name.is_named and text(name) != "_"]


def _function(node: Node, owner: str) -> Fact:
    names = (name for each in children(part(node, "parameters")) for name in _names(each))
    parameters = tuple(Parameter(text(name)) for name in names)
    return Fact(Kind.FUNCTION, name_of(node), line_of(node), owner, parameters=parameters)


def _type(node: Node) -> Iterator[Fact]:
    name, shape = name_of(node), part(node, "type")
    inside, bases = [], []
    if shape and shape.type in _NAMED_TYPES:
        bases.append(bare_name(shape))
    for each in children(shape, "method_elem", "type_elem"):
        if each.type == "method_elem":
            inside.append(_function(each, name))
        else:
            bases.extend(map(bare_name, children(each, *_NAMED_TYPES)))
    for field in _fields(shape):
        inside.extend(_members(field, name))
        if not part(field, "name"):
            bases.append(bare_name(part(field, "type")))
    # A struct's literal takes its fields by name.
    fields = (fact for fact in inside if fact.kind is Kind.MEMBER and fact.owner == name)
    parameters = tuple(Parameter(fact.name) for fact in fields)
    yield Fact(Kind.TYPE, name, line_of(node), parameters=parameters, bases=tuple(bases))
    yield from inside


def _fields(shape: Node | None) -> list[Node]:
    lists = children(shape, "field_declaration_list")
    return [field for each in lists for field in children(each, "field_declaration")]


def _members(field: Node, owner: str) -> Iterator[Fact]:
    shape = part(field, "type")
    # An embedded type is also a field of that name.
    for name in [text(name) for name in _names(field)] or [bare_name(shape)]:
        yield Fact(Kind.MEMBER, name, line_of(field), owner)
        for inner in _fields(shape):
            yield from _members(inner, name)


def _values(node: Node) -> Iterator[Fact]:
    values = children(part(node, "value"))
    for index, name in enumerate(children(node, "identifier")):
        value = values[index] if index < len(values) else None
        if text(name) != "_":
            yield Fact(Kind.CONSTANT, text(name), line_of(name), value=go_inputs.constant(value))
        yield from _keys(value, parent="")


def _keys(node: Node | None, parent: str) -> Iterator[Fact]:
    """Those of a map's literal."""
    for child in children(node, "composite_literal", "literal_value", "keyed_element"):
        if child.type != "keyed_element":
            yield from _keys(child, parent)
        elif text(part(child, "key")).startswith('"'):
            name, value = value_of(part(child, "key")), part(child, "value")
            yield Fact(Kind.KEY, name, line_of(child), parent, value=value_of(value))
            yield from _keys(value, name)


READER = Reader(tree_sitter_go.language(), _QUERY, _definitions)
