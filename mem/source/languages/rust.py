"""Rust. What a module holds has no owner, whether the module is a block or a file."""

import re
from collections.abc import Iterable, Iterator

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind, Parameter
from mem.source.languages import rust_attributes, rust_calls
from mem.source.languages.annotations import Annotation
from mem.source.languages.nodes import (
    bare_name,
    children,
    first_child,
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
    [(string_content) (escape_sequence) (char_literal)] @string
    (call_expression arguments: (arguments . (string_literal))) @call
    (macro_invocation) @call
"""
_TYPES = ("struct_item", "enum_item", "union_item", "trait_item", "type_item", "associated_type")
_FUNCTIONS = ("function_item", "function_signature_item", "macro_definition")
_MAKES_METHODS = regex(r"Builder|[GS]etters|^new$")
_MACRO_PARSER = Parser(Language(tree_sitter_rust.language()))


def _definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    yield from _with_types_joined(_in_scope(root, owner=""))
    for node in captures.get("call", ()):
        if (declared := list(rust_calls.declared_by(node))) and not _is_in_test(node):
            yield from declared


def _items(scope: Node | None) -> Iterator[tuple[Node, list[Annotation]]]:
    """Each with its attributes, and without tests."""
    given: list[Annotation] = []
    for node in children(scope):
        if node.type == "attribute_item":
            given += rust_attributes.attributes(text(node))
        elif node.type == "inner_attribute_item":
            if rust_attributes.mark_a_test(rust_attributes.attributes(text(node))):
                return
        elif not node.type.endswith("comment"):
            if not given or not rust_attributes.mark_a_test(given):
                yield node, given
            given = []


def _is_in_test(node: Node) -> bool:
    while scope := node.parent:
        is_scope = scope.type in ("source_file", "declaration_list")
        if is_scope and all(item != node for item, _ in _items(scope)):
            return True
        node = scope
    return False


def _in_scope(scope: Node | None, owner: str) -> Iterator[Fact]:
    for node, given in _items(scope):
        name, line, body = _name(node), line_of(node), part(node, "body")
        if node.type in _TYPES:
            yield from _type(node, owner, given)
        elif node.type in _FUNCTIONS:
            yield Fact(Kind.FUNCTION, name, line, owner, parameters=_parameters(node))
        elif node.type in ("const_item", "static_item"):
            kind = Kind.MEMBER if owner else Kind.CONSTANT
            yield Fact(kind, name, line, owner, value=value_of(part(node, "value")))
        elif node.type == "impl_item":
            yield from _impl(node)
        elif node.type == "mod_item":
            yield Fact(Kind.TYPE if body else Kind.IMPORT, name, line)
            yield from _in_scope(body, owner)
        elif node.type == "use_declaration" and children(node, "visibility_modifier"):
            for each in _used(part(node, "argument"), module=""):
                yield Fact(Kind.IMPORT, each, line)
        elif node.type == "extern_crate_declaration" and children(node, "visibility_modifier"):
            yield Fact(Kind.IMPORT, text(part(node, "alias")) or name, line)
        elif node.type == "macro_invocation":
            yield from _in_macro(node, owner)
        elif node.type in ("foreign_mod_item", "expression_statement", "ERROR"):
            yield from _in_scope(body or node, owner)


def _name(node: Node) -> str:
    return name_of(node).removeprefix("r#")


def _type_name(node: Node | None) -> str:
    """`Cart` for `&'a mut shop::Cart<T>` or `dyn Cart + Send`."""
    while node and node.type in ("reference_type", "pointer_type", "bounded_type"):
        node = part(node, "type") or first_child(node)
    return bare_name(node)


def _type(node: Node, owner: str, given: list[Annotation]) -> Iterator[Fact]:
    name, line, body = _name(node), line_of(node), part(node, "body")
    bounds = [each for each in children(part(node, "bounds")) if each.type != "lifetime"]
    derived = rust_attributes.derives(given)
    bases = [*derived, *map(_type_name, bounds), _type_name(part(node, "type"))]
    is_trait = node.type == "trait_item"
    inside = list(_in_scope(body, name) if is_trait else _members(body, name, given))
    fields = [f.name for f in inside if f.kind is Kind.MEMBER and node.type == "struct_item"]
    yield Fact(
        Kind.TYPE,
        name,
        line,
        owner,
        parameters=tuple(map(Parameter, fields)),
        takes_any=any(map(_MAKES_METHODS.search, derived)),
        bases=tuple(filter(None, bases)),
    )
    yield from inside
    yield from rust_attributes.derived_by_type(line, given)


def _members(body: Node | None, owner: str, outer: list[Annotation]) -> Iterator[Fact]:
    for node, own in _items(body):
        name, line = _name(node), line_of(node)
        if node.type == "field_declaration":
            yield Fact(Kind.MEMBER, name, line, owner)
            yield from rust_attributes.derived_by_field(name, line, own, outer)
        elif node.type == "enum_variant":
            yield Fact(Kind.MEMBER, name, line, owner, value=value_of(part(node, "value")))
            yield from rust_attributes.derived_by_variant(name, line, own, outer)
            # An enum's serde rules rename its variants, not their fields.
            inherited = [each for each in outer if each.name != "serde"]
            yield from _members(part(node, "body"), name, own + inherited)


def _parameters(function: Node) -> tuple[Parameter, ...]:
    given = children(part(function, "parameters"), "parameter")
    names = (text(part(each, "pattern")).removeprefix("r#") for each in given)
    return tuple(Parameter(name) for name in names if name.isidentifier() and name != "self")


def _impl(node: Node) -> Iterator[Fact]:
    """Its type may be declared in another file, and gets a fact here too, for the trait."""
    owner, trait = _type_name(part(node, "type")), _type_name(part(node, "trait"))
    body = part(node, "body")
    if not owner or owner in map(name_of, children(part(node, "type_parameters"))):
        yield from _in_scope(body, trait)  # `impl<T> Trait for T`
        return
    targets = [part(each, "type") for each in children(body, "type_item") if trait == "Deref"]
    bases = tuple(filter(None, (trait, *map(_type_name, targets))))
    has_macros = bool(children(body, "macro_invocation", "expression_statement"))
    if bases or has_macros:
        yield Fact(Kind.TYPE, owner, line_of(node), takes_any=has_macros, bases=bases)
    yield from _in_scope(body, owner)


def _with_types_joined(found: Iterable[Fact]) -> list[Fact]:
    """One fact a type, with the bases that its `impl` blocks add."""
    joined: dict[object, Fact] = {}
    for fact in found:
        key = (fact.owner, fact.name) if fact.kind is Kind.TYPE else fact
        known = joined.get(key, fact)
        joined[key] = known._replace(
            parameters=tuple(dict.fromkeys(known.parameters + fact.parameters)),
            takes_any=known.takes_any or fact.takes_any,
            bases=tuple(dict.fromkeys(known.bases + fact.bases)),
        )
    return list(joined.values())


def _used(node: Node | None, module: str) -> Iterator[str]:
    if node and node.type in ("use_list", "scoped_use_list"):
        for each in children(part(node, "list") or node):
            yield from _used(each, bare_name(part(node, "path")) or module)
    elif node and node.type == "use_wildcard":
        yield "*"
    elif node and not node.type.endswith("comment"):
        name = bare_name(part(node, "alias") or node)
        yield module if name == "self" else name


def _in_macro(macro: Node, owner: str) -> Iterator[Fact]:
    """Many macros only wrap items, which the grammar leaves as tokens."""
    name, tokens = bare_name(part(macro, "macro")), last_child(macro)
    for block in children(tokens if name == "cfg_if" else macro, "token_tree"):
        source = re.sub(r"\bstatic\s+ref\b", "static", text(block)[1:-1])
        if name == "bitflags":  # `struct Mode: u8 { const READ = 1; }`
            source = re.sub(r"\bstruct (\w+) *: *[\w:]+", r"struct \1; impl \1", source)
            source = re.sub(r"\bconst (\w+) *=", r"const \1: Self =", source)
        if re.search(r"\b(?:fn|struct|enum|trait|type|const|static|mod|use|macro_rules)\b", source):
            tree = _MACRO_PARSER.parse(("\n" * block.start_point.row + source).encode())
            yield from _in_scope(tree.root_node, owner)


READER = Reader(tree_sitter_rust.language(), _QUERY, _definitions)
