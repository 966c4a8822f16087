"""C#, with System.CommandLine, Spectre.Console and CommandLineParser."""

import re
from collections.abc import Iterator

import tree_sitter_c_sharp
from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Facts, Kind, Parameter
from mem.source.languages import preprocessor
from mem.source.languages.annotations import Annotation, annotation, merged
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
from mem.source.values import literal

_QUERY = """
    [(comment) (documentation_comment) (preproc_region) (preproc_endregion)] @comment
    [(string_literal_content) (string_content) (raw_string_content)] @string
    [(escape_sequence) (character_literal)] @string
    (invocation_expression (argument_list . (argument (string_literal)))) @call
    [(object_creation_expression) (implicit_object_creation_expression)] @creation
"""
_TYPES = regex(r"(?:class|struct|interface|enum|record|delegate)_declaration")
# Nodes that hold more declarations of the same scope.
_BLOCKS = regex(r"\w*namespace_declaration|declaration_list|ERROR")


class _CSharpReader(Reader):
    def read(self, source: str) -> Facts:
        # The grammar skips what follows `#else`.
        return super().read(preprocessor.unconditional(source))


def _definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    yield from _in_scope(root, owner="")
    for node in captures.get("call", ()):
        yield from _declared_by_call(node)
    for node in captures.get("creation", ()):
        yield from _declared_by_creation(node)


def _declarations(scope: Node | None) -> Iterator[Node]:
    for node in children(scope):
        if _BLOCKS.fullmatch(node.type):
            yield from _declarations(node)
        else:
            yield node


def _in_scope(scope: Node | None, owner: str) -> Iterator[Fact]:
    for node in _declarations(scope):
        name, line = name_of(node).lstrip("@"), line_of(node)
        if _TYPES.fullmatch(node.type):
            yield from _type(node, owner)
        elif node.type == "method_declaration":
            yield from _method(node, owner)
        elif node.type in ("property_declaration", "event_declaration", "enum_member_declaration"):
            value = _assigned(node)
            yield Fact(Kind.MEMBER, name, line, owner, value)
            yield from _flags(_attributes(node), name, line, value)
        elif node.type in ("field_declaration", "event_field_declaration"):
            for declaration in children(node, "variable_declaration"):
                for each in children(declaration, "variable_declarator"):
                    yield Fact(Kind.MEMBER, name_of(each), line_of(each), owner, _assigned(each))
        elif node.type == "extension_declaration":  # `extension(Cart cart) { ... }`
            receivers = [bare_name(part(r, "type")) for r in children(node, "receiver_parameter")]
            for body in children(node, "extension_body"):
                for receiver in (*receivers, owner):
                    yield from _in_scope(body, receiver)


def _type(node: Node, owner: str) -> Iterator[Fact]:
    name, line, body = name_of(node), line_of(node), part(node, "body")
    constructors = [each for each in _declarations(body) if each.type == "constructor_declaration"]
    parameters = [parameter for each in (node, *constructors) for parameter in _parameters(each)]
    listed = [each for clause in children(node, "base_list") for each in children(clause)]
    yield Fact(
        Kind.TYPE,
        name,
        line,
        owner,
        parameters=tuple(dict.fromkeys(parameters)),
        takes_any="partial" in map(text, children(node, "modifier")),
        bases=tuple(filter(None, (bare_name(each) for each in listed if not each.is_extra))),
    )
    if node.type == "record_declaration":
        for component, default in _parameters(node):
            yield Fact(Kind.MEMBER, component, line, name, default)
    yield from _in_scope(body, name)
    for verb in merged(_attributes(node), "Verb", "Command").strings("", "Name", "aliases"):
        yield Fact(Kind.SUBCOMMAND, verb, line)


def _method(node: Node, owner: str) -> Iterator[Fact]:
    """An extension method belongs to its receiver too."""
    method = Fact(Kind.FUNCTION, name_of(node), line_of(node), owner, parameters=_parameters(node))
    yield method
    for first in children(part(node, "parameters"), "parameter")[:1]:
        if "this" in map(text, children(first, "modifier")):
            receiver = bare_name(part(first, "type"))
            if receiver not in map(name_of, children(part(node, "type_parameters"))):
                yield method._replace(owner=receiver, parameters=method.parameters[1:])


def _parameters(node: Node) -> tuple[Parameter, ...]:
    parameters = []
    for listed in children(node, "parameter_list"):
        # The grammar gives `params int[] rest` no node: its name is the list's.
        for each in (*children(listed, "parameter"), listed):
            if name := name_of(each).lstrip("@"):
                parameters.append(Parameter(name, _assigned(each)))
    return tuple(parameters)


def _assigned(node: Node) -> str:
    for token in node.children:
        if token.type == "=":
            return value_of(token.next_named_sibling)
        if token.type == "arrow_expression_clause":
            return value_of(last_child(token))
    return ""


def _attributes(node: Node) -> list[Annotation]:
    lists = children(node, "attribute_list")
    return [annotation(text(each)) for listed in lists for each in children(listed, "attribute")]


def _flags(given: list[Annotation], name: str, line: int, value: str) -> Iterator[Fact]:
    option = merged(given, "Option", "CommandOption")
    if option.name:
        stated = "".join(map(literal, merged(given, "DefaultValue").positional[:1]))
        names = option.strings("", "longName", "LongName", "Template") or [name.lower()]
        # CommandLineParser's names have no dashes.
        flags = [each if each.startswith("-") else f"--{each}" for each in names[:1]] + names[1:]
        yield from flags_in(flags, line, option.value("Default") or stated or value)


def _declared_by_call(call: Node) -> Iterator[Fact]:
    function, arguments = part(call, "function"), part(call, "arguments")
    method, line = bare_name(part(function, "name") or function), line_of(arguments or call)
    first = value_of(first_child(arguments, "argument"))
    if method == "GetEnvironmentVariable":
        yield from variable(first, line)
    elif method in ("AddCommand", "AddBranch", "AddDelegate", "WithAlias"):
        yield Fact(Kind.SUBCOMMAND, first, line)
    elif method in ("AddAlias", "Option"):
        yield from flags_in([first], line)
    elif method in ("GetSection", "GetRequiredSection", "GetValue"):
        parent, _, name = first.rpartition(":")
        yield Fact(Kind.KEY, name, line, parent.rpartition(":")[2])


def _declared_by_creation(node: Node) -> Iterator[Fact]:
    """`new Option<int>("--tries", () => 3)`, or `Option<int> tries = new("--tries")`."""
    typed: Node | None = node
    while typed and not part(typed, "type") and typed.type != "argument":
        typed = typed.parent
    name = bare_name(part(typed, "type"))
    if name not in ("Option", "CliOption", "Command", "CliCommand"):
        return
    given = annotation("".join(map(text, children(node, "argument_list"))))
    names = given.strings("name", "", "aliases")
    if name.endswith("Option"):
        found = re.search(r"(?:\(\)|DefaultValueFactory = \S+) => (?P<value>[^,)}\n]+)", text(node))
        yield from flags_in(names, line_of(node), literal(found["value"]) if found else "")
    elif names:
        yield Fact(Kind.SUBCOMMAND, names[0], line_of(node))


READER = _CSharpReader(tree_sitter_c_sharp.language(), _QUERY, _definitions)
