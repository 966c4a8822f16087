"""Classes, interfaces, type aliases and enums."""

from collections.abc import Iterator

from tree_sitter import Node

from mem.source.facts import Fact, Kind
from mem.source.languages.ecmascript.expressions import (
    FUNCTIONS,
    constant,
    function,
    key_of,
    keys,
    parts,
    unwrapped,
)
from mem.source.languages.nodes import bare_name, children, line_of, name_of, part, text

CLASSES = ("class", "class_declaration", "abstract_class_declaration")
TYPES = (*CLASSES, "interface_declaration", "type_alias_declaration", "enum_declaration")
_BODIES = ("class_body", "interface_body", "object_type", "enum_body")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("field_definition", "public_field_definition", "property_signature", "enum_assignment")
_NAMES = ("identifier", "type_identifier", "nested_type_identifier", "member_expression")
_LISTS = ("class_heritage", "extends_type_clause", "union_type", "intersection_type")
# They have the members of their first argument, or some of them.
_MAPPERS = ("Partial", "Required", "Readonly", "Omit", "Pick", "NonNullable", "Exclude", "Extract")
# What makes members that the source does not list.
_COMPUTED = ("call_expression", "conditional_type", "lookup_type", "type_query")


def declared_type(node: Node, name: str, owner: str) -> Iterator[Fact]:
    heritage = children(node, "class_heritage", "extends_type_clause")
    body = part(node, "body") or part(node, "value")
    sources = [source for each in (*heritage, body) for source in _sources(each)]
    listed = [member for each in sources if each.type in _BODIES for member in children(each)]
    inside = [fact for each in listed for fact in member(each, name)]
    bases = [bare_name(each) for each in sources if each.type in _NAMES]
    constructors = [fact for fact in inside if fact.name == "constructor"]
    yield Fact(
        Kind.TYPE,
        name,
        line_of(node),
        owner,
        parameters=tuple(dict.fromkeys(p for fact in constructors for p in fact.parameters)),
        takes_any="Record" in bases or any(map(_makes_members, (*sources, *listed))),
        bases=tuple(dict.fromkeys(bases)),
    )
    yield from inside


def _sources(node: Node | None) -> Iterator[Node]:
    """The bodies, names and expressions that a type is put together from."""
    if node is None:
        return
    if node.type in (*_LISTS, "parenthesized_type", "extends_clause"):
        for child in children(node):
            yield from _sources(child)
    elif node.type == "generic_type":
        arguments = parts(part(node, "type_arguments"))
        if name_of(node) in _MAPPERS:
            yield from _sources(next(iter(arguments), None))
        else:
            yield from _sources(part(node, "name"))
            yield from (each for each in arguments if each.type in _COMPUTED)
    else:
        yield node
        for mixin in children(part(node, "arguments")):
            yield from _sources(mixin)


def _makes_members(node: Node) -> bool:
    if key_of(node) == "constructor":
        return "new Proxy(" in text(node) or "Object.assign(this" in text(node)
    return node.type in (*_COMPUTED, "index_signature")


def member(node: Node, owner: str) -> Iterator[Fact]:
    """Of a type's body, or of an object."""
    name, line, value = key_of(node), line_of(node), unwrapped(part(node, "value"))
    if node.type in _METHODS and not any(child.type in ("get", "set") for child in node.children):
        yield function(node, name, line, owner)
        yield from _parameter_properties(node, owner)
    elif value and value.type in FUNCTIONS:
        yield function(value, name, line, owner)
    elif signatures := children(part(node, "type"), "function_type"):
        yield function(signatures[0], name, line, owner)
    elif node.type in (*_METHODS, *_FIELDS, "pair", "shorthand_property_identifier"):
        yield Fact(Kind.MEMBER, name, line, owner, value=constant(value))
        if node.type in _FIELDS:
            yield from keys(value)
            yield from _nested_keys(part(node, "type"), name)
    elif node.type in ("property_identifier", "string"):  # an enum's variant with no value
        yield Fact(Kind.MEMBER, text(node).strip("'\""), line, owner)


def _parameter_properties(method: Node, owner: str) -> Iterator[Fact]:
    """`constructor(private size = 3)` declares a field."""
    for each in children(part(method, "parameters")):
        if any(child.type in ("accessibility_modifier", "readonly") for child in each.children):
            name, value = text(part(each, "pattern")), constant(part(each, "value"))
            yield Fact(Kind.MEMBER, name, line_of(each), owner, value=value)


def _nested_keys(node: Node | None, parent: str) -> Iterator[Fact]:
    """`port` in `server?: false | { port: number }`, whose type has no name to own it."""
    for child in children(node):
        if child.type in ("property_signature", "method_signature"):
            yield Fact(Kind.KEY, key_of(child), line_of(child), parent)
            yield from _nested_keys(part(child, "type"), key_of(child))
        else:
            yield from _nested_keys(child, parent)
