"""Shell scripts, which read their own command lines with `case`, getopts or getopt."""

import re
from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.languages.nodes import children, line_of, name_of, part, text
from mem.source.languages.options import flags_in, variable
from mem.source.languages.reader import Captures, Reader
from mem.source.values import literal

# A heredoc is taken whole, as the grammar has no node for the text before its first `$`.
_QUERY = """
    [(comment) (heredoc_start) (heredoc_end)] @comment
    [(string_content) (raw_string) (ansi_c_string) (heredoc_body)] @string
    (function_definition) @function
    (variable_assignment) @assignment
    (for_statement variable: (_) @bound)
    (command name: (_) @_read argument: (word) @bound (#eq? @_read "read"))
    [(simple_expansion) (expansion)] @expansion
    (case_item) @case
    (binary_expression) @comparison
    (command name: (_) @_getopt (#any-of? @_getopt "getopt" "getopts")) @getopt
"""
# `$PORT`, `${PORT}`, `${PORT:-80}`
_EXPANSION = regex(r"\$\{?(?P<name>\w+)(?::?(?P<operator>[-=?+])(?P<default>.*)\})?")
_FIRST_ARGUMENT = regex(r"\$\{?1\b")
_COMMAND = regex(r"(?i)\$\{?\w*(?:cmd|command|action)\b")
# In any other function, `$1` is that function's argument and not the script's.
_DISPATCHER = regex(r"^$|main|parse|args|dispatch")


def _definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    for node in captures.get("function", ()):
        yield Fact(Kind.FUNCTION, name_of(node), line_of(node))
    yield from _variables(captures)
    for node in captures.get("case", ()):
        yield from _case(node)
    for node in captures.get("comparison", ()):
        if text(part(node, "operator")) in ("=", "==", "!="):
            yield from flags_in([text(part(node, "right")).strip("'\"")], line_of(node))
    for node in captures.get("getopt", ()):
        yield from _getopt(node)


def _constant(written: str) -> str:
    return "" if "$" in written or "`" in written else literal(written, bare=True)


def _variables(captures: Captures) -> Iterator[Fact]:
    own = {text(node) for node in captures.get("bound", ())}
    for node in captures.get("assignment", ()):
        name, around = name_of(node), node.parent
        if around and around.type == "command":  # `LANG=C sort` sets it for that command alone
            continue
        own.add(name)
        value = _constant(text(part(node, "value")))
        if name.isidentifier() and not _function_around(node):
            yield Fact(Kind.CONSTANT, name, line_of(node), value=value)
        if around and around.children[0].type == "export":
            yield from variable(name, line_of(node), value)
    for node in captures.get("expansion", ()):
        found = _EXPANSION.match(text(node).lstrip())
        # What the script sets is its own, unless it first looks whether that is set.
        if found and (found["operator"] or found["name"] not in own):
            default = _constant(found["default"]) if found["operator"] in ("-", "=") else ""
            yield from variable(found["name"], line_of(node), default)


def _function_around(node: Node | None) -> str:
    while node and node.type != "function_definition":
        node = node.parent
    return name_of(node)


def _case(item: Node) -> Iterator[Fact]:
    statement, line = item.parent, line_of(item)
    # With `-` among its letters, getopts hands over a long flag as that letter's value.
    is_long_flag = statement and text(part(statement.parent, "value")) == "-"
    for node in item.children_by_field_name("value"):
        pattern = re.sub(r"['\"]", "", text(node))
        yield from flags_in([pattern], line)
        if re.fullmatch(r"-[A-Za-z]", pattern):
            yield Fact(Kind.FLAG, pattern, line)
        elif found := re.fullmatch(r"([a-z][\w:-]+)(?:=\*)?", pattern):
            if is_long_flag:
                yield Fact(Kind.FLAG, f"--{found[1]}", line)
            elif _chooses_command(statement):
                yield Fact(Kind.SUBCOMMAND, pattern, line)


def _chooses_command(statement: Node | None) -> bool:
    subject = text(part(statement, "value"))
    if _FIRST_ARGUMENT.search(subject):
        return bool(_DISPATCHER.search(_function_around(statement)))
    return bool(_COMMAND.search(subject))


def _getopt(command: Node) -> Iterator[Fact]:
    words, line = [text(each).strip("'\"") for each in children(command)], line_of(command)
    if name_of(command) == "getopts":
        for letters in words[1:2]:
            if "$" not in letters:
                yield from (Fact(Kind.FLAG, f"-{c}", line) for c in letters if c.isalpha())
    elif found := re.search(r" (?:-l|--long\w*)[ =]['\"]?([\w:,-]+)", " ".join(words)):
        yield from flags_in((f"--{name}" for name in found[1].split(",")), line)


READER = Reader(tree_sitter_bash.language(), _QUERY, _definitions)
