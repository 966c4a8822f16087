"""Kotlin, with Clikt."""

import re
from collections.abc import Iterator

import tree_sitter_kotlin
from tree_sitter import Node

from mem.source.facts import Fact, Facts, Kind, Parameter
from mem.source.languages import jvm, kotlin_outline
from mem.source.languages.annotations import Annotation, annotation
from mem.source.languages.nodes import (
    bare_name,
    children,
    first_child,
    last_child,
    line_of,
    part,
    text,
    value_of,
)
from mem.source.languages.options import dashed, flags_in, variable
from mem.source.languages.reader import Captures, Reader
from mem.source.values import literal

_QUERY = """
    [(line_comment) (block_comment)] @comment
    [(string_content) (escape_sequence) (character_literal)] @string
    (call_expression (value_arguments . (value_argument . (string_literal)))) @call
"""
_FROM_ANNOTATIONS = (Kind.FLAG, Kind.SUBCOMMAND, Kind.VARIABLE, Kind.KEY)
_BODIES = ("class_body", "enum_class_body")


class _KotlinReader(Reader):
    def read(self, source: str) -> Facts:
        # The grammar takes the name in "$name" for text.
        return super().read(re.sub(r"(?<!\\)\$([A-Za-z_]\w*)", r"${\1}", source))


def _definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    found = list(_in_scope(root, owner=""))
    if kotlin_outline.is_misread(root):
        outlined = _in_scope(kotlin_outline.outline(root), owner="")
        found = [*outlined, *(fact for fact in found if fact.kind in _FROM_ANNOTATIONS)]
    yield from found
    for call in captures.get("call", ()):
        arguments = children(_child(call, "value_arguments"))[:2]
        callee = text(first_child(call))[-60:]
        yield from jvm.declared_by_call(callee, list(map(text, arguments)), line_of(call))


def _child(node: Node | None, *types: str) -> Node | None:
    return next(iter(children(node, *types)), None)


def _name(node: Node | None) -> str:
    return text(part(node, "name") or _child(node, "identifier")).strip("`")


def _in_scope(scope: Node | None, owner: str) -> Iterator[Fact]:
    for node in children(scope):
        name, line = _name(node), line_of(node)
        if node.type in ("class_declaration", "object_declaration"):
            yield from _type(node, owner)
        elif node.type == "companion_object":
            yield Fact(Kind.TYPE, name, line, owner, bases=(owner,))
            yield from _in_scope(_child(node, *_BODIES), owner)
        elif node.type == "function_declaration":
            parameters = _parameters(_child(node, "function_value_parameters"))
            for each in _owners(node, owner):
                yield Fact(Kind.FUNCTION, name, line, each, parameters=parameters)
            yield from jvm.declared_by_annotations(_annotations(node), line)
        elif node.type == "property_declaration":
            yield from _property(node, owner)
        elif node.type == "enum_entry":
            yield Fact(Kind.MEMBER, name, line, owner)
        elif node.type == "type_alias":
            bases = tuple(map(bare_name, children(node, "user_type")))
            yield Fact(Kind.TYPE, name, line, owner, bases=bases)
        elif node.type == "ERROR":
            yield from _in_scope(node, owner)


def _type(node: Node, owner: str) -> Iterator[Fact]:
    name, line, body = _name(node), line_of(node), _child(node, *_BODIES)
    primary = _child(_child(node, "primary_constructor"), "class_parameters")
    parameters, inside = list(_parameters(primary)), []
    for each in children(body, "secondary_constructor"):
        parameters += _parameters(_child(each, "function_value_parameters"))
    for each in children(primary, "class_parameter"):
        if any(token.type in ("val", "var") for token in each.children):
            inside.append(Fact(Kind.MEMBER, _name(each), line_of(each), name, _assigned(each)))
        inside += jvm.declared_by_annotations(_annotations(each), line_of(each), _assigned(each))
    inside += _in_scope(body, name)
    supertypes = [
        annotation(text(last_child(each)).partition(" by ")[0])
        for holder in (node, *children(body, "companion_object"))
        for each in children(_child(holder, "delegation_specifiers"), "delegation_specifier")
    ]
    yield Fact(
        Kind.TYPE,
        name,
        line,
        owner,
        parameters=tuple(dict.fromkeys(parameters)),
        bases=tuple(each.name for each in supertypes if each.name),
    )
    yield from inside
    yield from jvm.declared_by_annotations(_annotations(node), line)
    yield from jvm.bound_keys(_annotations(node), name, inside)
    is_abstract = "abstract" in map(text, children(_child(node, "modifiers")))
    for base in supertypes:
        if base.name.endswith("CliktCommand") and not is_abstract:
            stated = base.value("name") or "".join(map(literal, base.positional[:1]))
            yield Fact(Kind.SUBCOMMAND, stated or dashed(name.removesuffix("Command")), line)


def _owners(node: Node, owner: str) -> list[str]:
    """An extension belongs to its receiver, and to the type that it is declared in."""
    for each in children(node):
        if each.type in ("identifier", "variable_declaration"):
            break
        if each.type in ("user_type", "nullable_type"):
            receiver = annotation(text(each).removesuffix(".Companion")).name
            if receiver not in map(_name, children(_child(node, "type_parameters"))):
                return [receiver, owner] if owner else [receiver]
    return [owner]


def _property(node: Node, owner: str) -> Iterator[Fact]:
    declared = _child(node, "variable_declaration")
    name, line, value = _name(declared), line_of(declared or node), _assigned(node)
    for each in _owners(node, owner):
        yield Fact(Kind.MEMBER if each else Kind.CONSTANT, name, line, each, value)
    yield from jvm.declared_by_annotations(_annotations(node), line, value)
    delegate = text(_child(node, "property_delegate"))
    if re.match(r"by\s+option\(", delegate):
        yield from _option(delegate, name, line)


def _option(delegate: str, name: str, line: int) -> Iterator[Fact]:
    """`by option("--color").flag("--plain")`. With no names, it is named after its property."""
    option = annotation(delegate)
    found = re.search(r"\.default\((?P<value>[^(),]*)|\bdefault = (?P<flag>true|false)", delegate)
    default = literal(found["value"] or found["flag"] or "") if found else ""
    if re.search(r"\.switch\(", delegate):
        yield from flags_in(re.findall(r'"(--[\w-]+)" to\b', delegate), line)
    else:
        yield from flags_in(option.strings("") or [f"--{dashed(name)}"], line, default)
    if negated := re.search(r"\.flag\(.*", delegate, re.DOTALL):
        yield from flags_in(annotation(negated[0]).strings(""), line)
    yield from variable(option.value("envvar"), line, default)


def _assigned(node: Node) -> str:
    sign = next((token for token in node.children if token.type == "="), None)
    return value_of(sign.next_named_sibling) if sign else ""


def _parameters(listed: Node | None) -> tuple[Parameter, ...]:
    parameters = []
    for each in children(listed, "parameter", "class_parameter"):
        # A function's default stands beside its parameter, and a class's inside.
        default = _assigned(each)
        if (sign := each.next_sibling) and sign.type == "=":
            default = value_of(sign.next_named_sibling)
        parameters.append(Parameter(_name(each), default))
    return tuple(parameters)


def _annotations(node: Node) -> list[Annotation]:
    return [annotation(text(each)) for each in children(_child(node, "modifiers"), "annotation")]


READER = _KotlinReader(tree_sitter_kotlin.language(), _QUERY, _definitions)
