"""What a module declares, assigns and exports outside its functions."""

from collections.abc import Iterator

from tree_sitter import Node

from mem.base.patterns import regex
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
from mem.source.languages.ecmascript.types import CLASSES, TYPES, declared_type, member
from mem.source.languages.nodes import bare_name, children, line_of, name_of, part, text

# Statements that hold more statements of the same scope.
_BLOCKS = regex(
    r"(?:expression|if|try)_statement|statement_block|else_clause|ERROR"
    r"|(?:ambient|lexical|variable)_declaration"
)
_DECLARED_FUNCTIONS = ("function_declaration", "generator_function_declaration")
_EXPORTS = ("module.exports", "exports")
_REQUIRE = regex(r"require\([^()]*\)(?:\.\w+)*")


def in_scope(scope: Node | None, owner: str) -> Iterator[Fact]:
    for node in children(scope):
        if node.type == "export_statement":
            yield from _exported(node, owner)
        elif _BLOCKS.fullmatch(node.type):
            yield from in_scope(node, owner)
        elif node.type in TYPES:
            yield from declared_type(node, name_of(node), owner)
        elif node.type in (*_DECLARED_FUNCTIONS, "function_signature"):
            yield function(node, name_of(node), line_of(node), owner)
        elif node.type in ("internal_module", "module"):
            yield from _namespace(node, owner)
        elif node.type == "variable_declarator":
            yield from _variable(node, owner)
        elif node.type == "assignment_expression":
            yield from _assigned(node)
        elif node.type == "call_expression":
            yield from _defined_by(node)


def _namespace(node: Node, owner: str) -> Iterator[Fact]:
    name = ""  # `declare module "shop"` describes a module, and owns nothing
    if not children(node, "string"):
        name = bare_name(part(node, "name"))
        yield Fact(Kind.TYPE, name, line_of(node), owner)
    yield from in_scope(part(node, "body"), name)


def _exported(node: Node, owner: str) -> Iterator[Fact]:
    yield from in_scope(node, owner)
    for clause in children(node, "export_clause"):
        for each in children(clause, "export_specifier"):
            name = text(part(each, "alias")) or name_of(each)
            if name == "default":
                name = name_of(each)
            yield Fact(Kind.IMPORT, name, line_of(each), owner)
    for each in children(node, "namespace_export"):
        yield Fact(Kind.IMPORT, bare_name(each), line_of(each), owner)
    if any(child.type == "*" for child in node.children):
        yield Fact(Kind.IMPORT, "*", line_of(node), owner)
    yield from _whole_module(unwrapped(part(node, "value")))


def _whole_module(value: Node | None) -> Iterator[Fact]:
    """What `export default` or `module.exports =` is given."""
    if value is None:
        return
    line = line_of(value)
    if value.type == "object":
        for entry in parts(value):
            if entry.type == "spread_element":
                yield Fact(Kind.IMPORT, "*", line_of(entry))
            elif entry.type == "method_definition":
                yield function(entry, key_of(entry), line_of(entry), "")
            else:
                yield from _offered(key_of(entry), part(entry, "value") or entry, line_of(entry))
    elif value.type in (*FUNCTIONS, "class"):
        yield from _named(name_of(value) or "default", value, line, "")
    elif _REQUIRE.fullmatch(text(value)) or text(part(value, "function")) == "Object.assign":
        yield Fact(Kind.IMPORT, "*", line)
    yield from keys(value)


def _offered(name: str, value: Node | None, line: int) -> Iterator[Fact]:
    if value and (value.type.endswith("identifier") or _REQUIRE.fullmatch(text(value))):
        yield Fact(Kind.IMPORT, name, line)
    else:
        yield from _named(name, value, line, "")


def _variable(node: Node, owner: str) -> Iterator[Fact]:
    target, value = part(node, "name"), unwrapped(part(node, "value"))
    if value and value.type == "assignment_expression":
        yield from _assigned(value)
    value = _last_value(value)
    if value and value.type != "object" and _REQUIRE.fullmatch(text(value)):
        return  # taken from elsewhere, and not offered
    for name in _variables_in(target):
        yield from _named(text(name), value if name == target else None, line_of(name), owner)
    yield from keys(value)


def _variables_in(pattern: Node | None) -> Iterator[Node]:
    if pattern and pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif inner := part(pattern, "left") or part(pattern, "value"):
        yield from _variables_in(inner)
    else:
        for child in children(pattern):
            yield from _variables_in(child)


def _last_value(node: Node | None) -> Node | None:
    """`c` for `a = b = c`."""
    while node and node.type == "assignment_expression":
        node = unwrapped(part(node, "right"))
    return node


def _named(name: str, value: Node | None, line: int, owner: str) -> Iterator[Fact]:
    value = unwrapped(value)
    if value and value.type in FUNCTIONS:
        yield function(value, name, line, owner)
    elif value and value.type == "class":
        yield from declared_type(value, name, owner)
    else:
        kind = Kind.MEMBER if owner else Kind.CONSTANT
        is_open = bool(value and value.type == "object" and children(value, "spread_element"))
        yield Fact(kind, name, line, owner, value=constant(value), takes_any=is_open)
        yield from _members(value, name)


def _members(value: Node | None, owner: str) -> Iterator[Fact]:
    if value and value.type == "object" and owner:
        for entry in children(value):
            yield from member(entry, owner)


def _assigned(node: Node) -> Iterator[Fact]:
    target, right = part(node, "left"), unwrapped(part(node, "right"))
    value = _last_value(right)
    if text(target) in _EXPORTS:
        yield from _whole_module(value)
    elif key_of(target) == "prototype":
        yield from _members(value, _owner(target))
    elif target and target.type == "member_expression":
        yield from _property(part(target, "object"), key_of(target), value, line_of(node))
        yield from keys(value)
    if right and right.type == "assignment_expression":
        yield from _assigned(right)


def _defined_by(call: Node) -> Iterator[Fact]:
    callee, arguments = text(part(call, "function")), parts(part(call, "arguments"))
    if callee == "Object.defineProperty" and len(arguments) > 1:
        yield from _property(arguments[0], constant(arguments[1]), None, line_of(call))
    elif callee in ("Object.assign", "Object.defineProperties"):
        for value in arguments[1:]:
            if text(arguments[0]) not in _EXPORTS:
                yield from _members(value, _owner(arguments[0]))
            elif value.type == "identifier":
                yield Fact(Kind.IMPORT, "*", line_of(value))
            else:
                yield from _whole_module(value)


def _property(holder: Node | None, name: str, value: Node | None, line: int) -> Iterator[Fact]:
    if text(holder) in _EXPORTS:
        yield from _offered(name, value, line)
    elif text(holder) != "process.env":
        yield from _named(name, value, line, _owner(holder))


def _owner(holder: Node | None) -> str:
    """`Cart` for `shop.Cart.prototype`, and nobody for the global object."""
    if key_of(holder) == "prototype":
        holder = part(holder, "object")
    name = bare_name(holder)
    return "" if name in ("window", "globalThis", "global", "self", "this") else name


def set_on_this(target: Node) -> Iterator[Fact]:
    """`this.size = 3`, in a class, or in a function that is named like one."""
    node = target.parent
    while node and node.type not in (*CLASSES, *_DECLARED_FUNCTIONS, "object"):
        node = node.parent
    if node is None or not _is_outside_functions(node):
        return
    owner = name_of(node) or name_of(node.parent)
    if node.type in CLASSES or owner[:1].isupper():
        yield Fact(Kind.MEMBER, key_of(target), line_of(target), owner or "default")


def _is_outside_functions(node: Node) -> bool:
    around = node.parent
    while around and around.type not in (*FUNCTIONS, *_DECLARED_FUNCTIONS):
        around = around.parent
    return around is None
