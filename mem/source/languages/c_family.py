"""What C and C++ share. What a namespace holds has no owner."""

import re
from collections.abc import Iterator

from tree_sitter import Language, Node, Parser

from mem.source.facts import Fact, Facts, Kind, Parameter, with_words
from mem.source.languages import c_options, preprocessor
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

_TYPES = ("struct_specifier", "union_specifier", "class_specifier", "enum_specifier")
_DECLARATIONS = ("declaration", "field_declaration", "function_definition", "type_definition")
# Nodes that hold more declarations of the same scope.
_BLOCKS = ("linkage_specification", "declaration_list", "template_declaration", "ERROR")


class CReader:
    """No query finds the comments and strings: to the grammar, a macro's body is one token."""

    def __init__(self, grammar: object) -> None:
        self._parser = Parser(Language(grammar))

    def read(self, source: str) -> Facts:
        source = source.replace("\r\n", "\n")
        code, strings = preprocessor.code_and_strings(source)
        plain = preprocessor.plain(source, code)
        root = self._parser.parse(plain.encode(errors="replace")).root_node
        defined = [
            *preprocessor.macros(source, code),
            *_in_scope(root, owner=""),
            *c_options.declared_in(source, code),
        ]
        facts = with_words([fact for fact in defined if fact.name], code, strings)
        return facts._replace(is_parsed=True, has_errors=root.has_error)


def _in_scope(scope: Node | None, owner: str) -> Iterator[Fact]:
    for node in children(scope):
        if node.type in _BLOCKS:
            yield from _in_scope(node, owner)
        elif node.type in _TYPES:
            yield from _type(node, owner, alias="")
        elif node.type in _DECLARATIONS:
            yield from _declaration(node, owner)
        elif node.type == "namespace_definition":
            for name in re.findall(r"\w+", text(part(node, "name"))):
                yield Fact(Kind.TYPE, name, line_of(node), takes_any=True)  # any file can add to it
            yield from _in_scope(part(node, "body"), owner)
        elif node.type in ("alias_declaration", "concept_definition"):
            bases = tuple(filter(None, [bare_name(part(node, "type"))]))
            yield Fact(Kind.TYPE, text(part(node, "name")), line_of(node), owner, bases=bases)
        elif node.type == "using_declaration":
            name = "*" if "namespace" in text(node).split() else _path(last_child(node))[-1]
            yield Fact(Kind.MEMBER if owner else Kind.IMPORT, name, line_of(node), owner)
        elif node.type == "friend_declaration":
            yield from _in_scope(node, owner="")


def _type(node: Node, owner: str, alias: str) -> Iterator[Fact]:
    """`alias` names a type that has no name of its own."""
    name, body = _path(part(node, "name"))[-1] or alias, part(node, "body")
    if not body:
        return
    if node.type == "enum_specifier":
        inside = list(_enumerators(node, name, owner))
    else:
        inside = list(_in_scope(body, name or owner))
    constructors = [f for f in inside if f.kind is Kind.FUNCTION and f.name == f.owner == name]
    listed = [each for clause in children(node, "base_class_clause") for each in children(clause)]
    yield Fact(
        Kind.TYPE,
        name,
        line_of(node),
        owner,
        parameters=tuple(dict.fromkeys(p for each in constructors for p in each.parameters)),
        bases=tuple(bare_name(b) for b in listed if b.type not in ("access_specifier", "comment")),
    )
    yield from (fact for fact in inside if fact not in constructors)


def _enumerators(enum: Node, name: str, owner: str) -> Iterator[Fact]:
    """Those of a plain `enum` belong to the scope around it too."""
    owners = [name] if name else []
    if not any(token.type in ("class", "struct") for token in enum.children):
        owners.append(owner)
    for node in children(part(enum, "body"), "enumerator"):
        for each in owners:
            kind, value = Kind.MEMBER if each else Kind.CONSTANT, value_of(part(node, "value"))
            yield Fact(kind, text(part(node, "name")), line_of(node), each, value)


def _declaration(node: Node, owner: str) -> Iterator[Fact]:
    declarators, declared_type = node.children_by_field_name("declarator"), part(node, "type")
    is_alias = node.type == "type_definition"
    base = _path(part(declared_type, "name") or declared_type)[-1]
    if declared_type and declared_type.type in _TYPES:
        alias = text(_unwrapped(declarators[0])[0]) if is_alias and declarators else ""
        base = _path(part(declared_type, "name"))[-1] or alias
        yield from _type(declared_type, owner, alias)
    for declarator in declarators:
        named, function = _unwrapped(declarator)
        *scopes, name = _path(named)
        line, holder = (named or node).start_point.row + 1, scopes[-1] if scopes else owner
        if is_alias:
            if name != base or not part(declared_type, "body"):
                bases = (base,) if base and base != name else ()
                yield Fact(Kind.TYPE, name, line, holder, bases=bases)
        elif function:
            if declared_type or name == holder or not name.isupper():  # not `TEST(Cart, Adds) {`
                yield Fact(Kind.FUNCTION, name, line, holder, parameters=_parameters(function))
        else:
            value = part(declarator, "value") or part(node, "default_value")
            kind = Kind.MEMBER if holder else Kind.CONSTANT
            yield Fact(kind, name, line, holder, _value(value))


def _unwrapped(node: Node | None) -> tuple[Node | None, Node | None]:
    """The name in `*(*name[2])(int)`, and the function declarator if it names a function."""
    function = None
    while node and node.type.endswith("_declarator"):
        if node.type == "function_declarator":
            function = node
        elif node.type == "pointer_declarator":
            function = None
        inner = [n for n in children(node) if n.type.endswith(("declarator", "identifier"))]
        node = part(node, "declarator") or next(iter(inner), None)
    return node, function


def _path(node: Node | None) -> list[str]:
    """`["Cart", "total"]` for `Cart<T>::total`. An operator or destructor has an empty name."""
    if node and node.type == "qualified_identifier":
        return [bare_name(part(node, "scope")), *_path(part(node, "name"))]
    if node and node.type in ("operator_name", "operator_cast", "destructor_name"):
        return [""]
    return [bare_name(node)]


def _value(node: Node | None) -> str:
    if node and node.type == "initializer_list" and node.named_child_count == 1:
        return value_of(first_child(node))
    return value_of(node)


def _parameters(function: Node) -> tuple[Parameter, ...]:
    parameters = []
    for each in children(part(function, "parameters")):
        if name := text(_unwrapped(part(each, "declarator"))[0]):
            parameters.append(Parameter(name, value_of(part(each, "default_value"))))
    return tuple(parameters)
