"""PHP, with Symfony's Console and Config, and Laravel's commands."""

import re
from collections.abc import Iterator

import tree_sitter_php
from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind, Parameter
from mem.source.languages.keys import keys_along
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
from mem.source.languages.options import flags_in, variable
from mem.source.languages.reader import Captures, Reader

# `text` is what stands outside `<?php ... ?>`.
_QUERY = """
    [(comment) (escape_sequence) (heredoc_start) (heredoc_end)] @comment
    [(string_content) (nowdoc_string) (text)] @string
    (arguments . (argument [(string) (encapsed_string)])) @arguments
    (subscript_expression . (variable_name) @_array (#any-of? @_array "$_ENV" "$_SERVER")) @lookup
"""
# What holds more statements of the same scope.
_BLOCKS = regex(
    r"namespace_definition|(?:compound|if|expression)_statement|else_clause|colon_block|ERROR"
    r"|(?:const|property)_declaration"
)
_TYPES = ("class_declaration", "interface_declaration", "trait_declaration", "enum_declaration")
_MAGIC = {"__call", "__callStatic", "__get"}
# `@method static Cart find(int $id)` and `@property-read int $size`
_DOCUMENTED = regex(r"@method\b.*?(?P<method>\w+)\(|@property\b.*?\$(?P<property>\w+)")


def _definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    yield from _in_scope(root, owner="")
    for node in captures.get("arguments", ()):
        if node.parent:
            yield from _declared_by(node.parent, node)
    for node in captures.get("lookup", ()):
        yield from variable(value_of(last_child(node)), line_of(node), _fallback(node))


def _in_scope(scope: Node | None, owner: str) -> Iterator[Fact]:
    for node in children(scope):
        if _BLOCKS.fullmatch(node.type):
            yield from _in_scope(node, owner)
        elif node.type in _TYPES:
            yield from _type(node)
        elif node.type in ("function_definition", "method_declaration"):
            yield from _function(node, owner)
        elif node.type in ("const_element", "property_element", "enum_case"):
            yield from _value(node, owner)
        elif node.type in ("return_statement", "assignment_expression"):
            for array in children(node, "array_creation_expression"):
                yield from _keys(array, parent="")


def _type(node: Node) -> Iterator[Fact]:
    name, body = name_of(node), part(node, "body")
    inside = [*_documented(node), *_in_scope(body, name)]
    own = {fact.name: fact for fact in inside if fact.owner == name}
    uses = children(body, "use_declaration")
    clauses = (*children(node, "base_clause", "class_interface_clause"), *uses)
    bases = [bare_name(each) for c in clauses for each in children(c, "name", "qualified_name")]
    yield Fact(
        Kind.TYPE,
        name,
        line_of(node),
        parameters=own["__construct"].parameters if "__construct" in own else (),
        takes_any=not _MAGIC.isdisjoint(own),
        bases=tuple(bases),
    )
    yield from inside
    for use in uses:
        for alias in re.findall(r"\bas +(?:(?:public|protected|private) +)?(\w+)", text(use)):
            yield Fact(Kind.FUNCTION, alias, line_of(use), name, takes_any=True)


def _documented(node: Node) -> Iterator[Fact]:
    """A facade or a model lists the members that it makes at run time in its doc comment."""
    comment = node.prev_named_sibling
    if comment is None or comment.type != "comment":
        return
    for line, words in enumerate(text(comment).split("\n"), line_of(comment)):
        if found := _DOCUMENTED.search(words):
            if found["method"]:
                yield Fact(Kind.FUNCTION, found["method"], line, name_of(node), takes_any=True)
            else:
                yield Fact(Kind.MEMBER, found["property"], line, name_of(node))


def _function(node: Node, owner: str) -> Iterator[Fact]:
    listed = [each for each in children(part(node, "parameters")) if each.type != "comment"]
    parameters = tuple(
        Parameter(name_of(each).lstrip("&$"), value_of(part(each, "default_value")))
        for each in listed
    )
    takes_any = any(each.type == "variadic_parameter" for each in listed)
    name, line = name_of(node), line_of(node)
    yield Fact(Kind.FUNCTION, name, line, owner, parameters=parameters, takes_any=takes_any)
    for each, parameter in zip(listed, parameters, strict=True):
        if each.type == "property_promotion_parameter":
            yield Fact(Kind.MEMBER, parameter.name, line_of(each), owner, value=parameter.default)


def _value(node: Node, owner: str) -> Iterator[Fact]:
    name = (name_of(node) or text(first_child(node))).lstrip("$")
    value = last_child(node)
    kind, line = Kind.MEMBER if owner else Kind.CONSTANT, line_of(node)
    yield Fact(kind, name, line, owner, value=value_of(value))
    yield from _keys(value, parent="")
    if name in ("signature", "defaultName", "name") and _is_in_command(node):
        # `mail:send {user} {--Q|queue=default : help}`
        yield Fact(Kind.SUBCOMMAND, "".join(re.findall(r"^['\"]\s*([\w:-]+)", text(value))), line)
        for flag, default in re.findall(r"\{\s*--(?:\w\|)?([\w-]+)(?:=([\w./-]*))?", text(value)):
            yield Fact(Kind.FLAG, f"--{flag}", line, value=default)


def _keys(array: Node | None, parent: str) -> Iterator[Fact]:
    for entry in children(array, "array_element_initializer"):
        key, value = first_child(entry), last_child(entry)
        if key and value and key != value and key.type in ("string", "encapsed_string"):
            yield Fact(Kind.KEY, value_of(key), line_of(key), parent, value=value_of(value))
            yield from _keys(value, value_of(key))
        else:
            yield from _keys(value, parent)


def _is_in_command(node: Node | None) -> bool:
    while node and node.type != "class_declaration":
        node = node.parent
    return any(text(base).endswith("Command") for base in children(node, "base_clause"))


def _fallback(read: Node) -> str:
    """`80` in `read ?? 80` and `read ?: 80`."""
    around = read.parent
    if text(part(around, "operator")) == "??":
        return value_of(part(around, "right"))
    return "" if part(around, "body") else value_of(part(around, "alternative"))


def _declared_by(call: Node, arguments: Node) -> Iterator[Fact]:
    callee = bare_name(arguments.prev_named_sibling)
    given = {
        name_of(each) or index: value_of(last_child(each))
        for index, each in enumerate(children(arguments, "argument"))
        if children(each)
    }
    first, line = given.get(0) or given.get("name", ""), line_of(arguments)
    if callee in ("addOption", "InputOption"):
        negatable = "[no-]" if "VALUE_NEGATABLE" in text(arguments) else ""
        default = given.get(4) or given.get("default", "")
        yield from flags_in([f"--{negatable}{first.removeprefix('--')}"], line, default)
    elif callee == "AsCommand" or (callee in ("setName", "__construct") and _is_in_command(call)):
        for name in first.split("|"):
            yield Fact(Kind.SUBCOMMAND, name, line)
    elif callee == "define" and call.type == "function_call_expression":
        yield Fact(Kind.CONSTANT, first, line, value=given.get(1, ""))
    elif callee.lower() in ("env", "getenv"):
        default = given.get(1, "") if callee == "env" else _fallback(call)
        yield from variable(first, line, default)
    elif callee == "config" or re.fullmatch(r"[a-z]+Node", callee):
        yield from keys_along(first, line, given.get(1, ""))


READER = Reader(tree_sitter_php.language_php(), _QUERY, _definitions)
