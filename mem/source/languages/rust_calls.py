"""The flags, subcommands and variables that Rust declares in calls, as with clap's builder."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.languages.nodes import (
    children,
    last_child,
    line_of,
    part,
    text,
    value_of,
)
from mem.source.languages.options import flags_in, variable

_READS_ENVIRONMENT = regex(r"(?:\w+::)*(?:(?:env|dotenvy?)::)?var(?:_os)?|(?:\w+::)*get_?env")
_NEW_COMMAND = regex(r"(?:clap::)?(?:(?:Command|App)::new|SubCommand::with_name)")
_ALIASES = ("alias", "visible_alias")


def declared_by(node: Node) -> Iterator[Fact]:
    return _by_macro(node) if node.type == "macro_invocation" else _by_call(node)


def _by_macro(macro: Node) -> Iterator[Fact]:
    name, line = text(part(macro, "macro")).rpartition(":")[2], line_of(macro)
    tokens = last_child(macro)
    if name in ("env", "option_env"):
        yield from variable(_first_string(tokens), line)
    elif name == "arg":  # `arg!(-c --config <FILE> "help")` or `arg!(--"dry-run")`
        chain = _chain(macro)
        usage = re.sub(r'--"([\w-]+)"', r"--\1", text(tokens)).partition('"')[0]
        yield from flags_in(re.findall(r"--[\w-]+", usage), line, chain.get("default_value", ""))


def _by_call(call: Node) -> Iterator[Fact]:
    function, arguments = part(call, "function"), part(call, "arguments")
    first, line = _first_string(arguments), line_of(arguments or call)
    if method := text(part(function, "field")):
        if method in ("long", "env", *_ALIASES):
            yield from _of_argument(method, first, line, _chain(call))
        elif method in ("optflag", "optopt", "optmulti", "reqopt"):  # getopts
            yield from flags_in([f"--{value_of(each)}" for each in children(arguments)[1:2]], line)
    elif _READS_ENVIRONMENT.fullmatch(text(function)):
        yield from variable(first, line, _chain(call).get("unwrap_or", ""))
    elif _NEW_COMMAND.fullmatch(text(function)) and _is_subcommand(call):
        chain = _chain(call)
        for name in (first, *(chain.get(alias, "") for alias in _ALIASES)):
            yield Fact(Kind.SUBCOMMAND, name, line)


def _of_argument(method: str, name: str, line: int, chain: dict[str, str]) -> Iterator[Fact]:
    default = chain.get("default_value", "")
    if method != "env" and "long" in chain:
        yield from flags_in([f"--{name.lstrip('-')}"], line, default)
    elif method == "env" and {"long", "short", "help"} & chain.keys():  # not a child process's
        yield from variable(name, line, default)


def _is_subcommand(call: Node) -> bool:
    """The program itself and a child process are made by `Command::new` too."""
    around = _end_of_chain(call).parent
    while around and around.type in ("arguments", "array_expression"):
        around = around.parent
    if text(part(part(around, "function"), "field")) in ("subcommand", "subcommands"):
        return True
    chain = _chain(call)
    return "about" in chain and not {"version", "get_matches"} & chain.keys()


def _end_of_chain(node: Node) -> Node:
    while (field := node.parent) and field.type == "field_expression" and field.parent:
        node = field.parent
    return node


def _chain(call: Node) -> dict[str, str]:
    """Each method of `a().b("x").c()`, with its first argument if that is a string."""
    methods = {}
    node: Node | None = _end_of_chain(call)
    while function := part(node, "function"):
        methods[text(part(function, "field"))] = _first_string(part(node, "arguments"))
        node = part(function, "value")
    return methods


def _first_string(arguments: Node | None) -> str:
    return next(map(value_of, children(arguments)), "")
