"""Java."""

from collections.abc import Iterator

import tree_sitter_java
from tree_sitter import Node

from mem.source.facts import Fact, Kind, Parameter
from mem.source.languages import jvm
from mem.source.languages.annotations import Annotation, annotation
from mem.source.languages.nodes import (
    bare_name,
    children,
    last_child,
    line_of,
    name_of,
    part,
    text,
    value_of,
)
from mem.source.languages.reader import Captures, Reader

_QUERY = """
    [(line_comment) (block_comment)] @comment
    [(string_fragment) (multiline_string_fragment) (escape_sequence) (character_literal)] @string
    (method_invocation arguments: (argument_list . (string_literal))) @call
"""
_TYPES = {
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
}
# Lombok's and the like. Lombok's `@Value` differs from Spring's by naming no setting.
_MAKES_MEMBERS = {
    *("Data", "Value", "Getter", "Setter", "With", "Builder", "SuperBuilder", "Delegate"),
    *("AllArgsConstructor", "RequiredArgsConstructor", "AutoValue", "Immutable"),
}


def _definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    yield from _in_scope(root, owner="")
    for call in captures.get("call", ()):
        callee = f"{text(part(call, 'object'))[-40:]}.{name_of(call)}"
        arguments = [text(each) for each in children(part(call, "arguments"))[:2]]
        yield from jvm.declared_by_call(callee, arguments, line_of(call))


def _declarations(scope: Node | None) -> Iterator[Node]:
    for node in children(scope):
        if node.type in ("enum_body_declarations", "ERROR"):
            yield from _declarations(node)
        else:
            yield node


def _in_scope(scope: Node | None, owner: str) -> Iterator[Fact]:
    for node in _declarations(scope):
        name, line = name_of(node), line_of(node)
        if node.type in _TYPES:
            yield from _type(node, owner)
        elif node.type == "method_declaration":
            yield Fact(Kind.FUNCTION, name, line, owner, parameters=_parameters(node))
            yield from _annotated(node)
        elif node.type == "constructor_declaration":
            yield from _annotated(node)
        elif node.type in ("field_declaration", "constant_declaration"):
            for each in node.children_by_field_name("declarator"):
                value = value_of(part(each, "value"))
                yield Fact(Kind.MEMBER, name_of(each), line_of(each), owner, value)
                yield from jvm.declared_by_annotations(_annotations(node), line_of(each), value)
        elif node.type == "enum_constant":
            yield Fact(Kind.MEMBER, name, line, owner)
        elif node.type == "annotation_type_element_declaration":
            yield Fact(Kind.MEMBER, name, line, owner, value_of(part(node, "value")))


def _type(node: Node, owner: str) -> Iterator[Fact]:
    name, body = name_of(node), part(node, "body")
    declared = list(_declarations(body))
    components = [Fact(Kind.MEMBER, each.name, line_of(node), name) for each in _parameters(node)]
    inside = [*components, *_in_scope(body, name)]
    constructors = [node, *(each for each in declared if each.type == "constructor_declaration")]
    parameters = [parameter for each in constructors for parameter in _parameters(each)]
    if node.type == "annotation_type_declaration":
        elements = (fact for fact in inside if fact.kind is Kind.MEMBER and fact.owner == name)
        parameters = [Parameter(fact.name, fact.value) for fact in elements]
    given = [a for each in (node, *declared) for a in _annotations(each)]
    yield Fact(
        Kind.TYPE,
        name,
        line_of(node),
        owner,
        parameters=tuple(dict.fromkeys(parameters)),
        takes_any=any(a.name in _MAKES_MEMBERS and not a.strings("", "value") for a in given),
        bases=tuple(_bases(node)),
    )
    yield from inside
    yield from _annotated(node)
    yield from jvm.bound_keys(_annotations(node), name, inside)


def _bases(node: Node) -> Iterator[str]:
    for clause in children(node, "superclass", "super_interfaces", "extends_interfaces"):
        for each in children(clause):
            yield from map(bare_name, children(each) if each.type == "type_list" else [each])


def _parameters(node: Node) -> tuple[Parameter, ...]:
    given = children(part(node, "parameters"), "formal_parameter", "spread_parameter")
    # The name of `String... rest` is one level down.
    return tuple(Parameter(name_of(each) or name_of(last_child(each))) for each in given)


def _annotations(node: Node) -> list[Annotation]:
    return [
        annotation(text(each))
        for modifiers in children(node, "modifiers")
        for each in children(modifiers, "annotation", "marker_annotation")
    ]


def _annotated(node: Node) -> Iterator[Fact]:
    for each in (node, *children(part(node, "parameters"))):
        yield from jvm.declared_by_annotations(_annotations(each), line_of(each))


READER = Reader(tree_sitter_java.language(), _QUERY, _definitions)
