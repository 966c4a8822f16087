"""Flags, subcommands, variables and settings: commander, yargs, cac, oclif, parseArgs and kin."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.languages.ecmascript.expressions import bound_by, constant, entries, key_of, parts
from mem.source.languages.ecmascript.types import CLASSES
from mem.source.languages.keys import keys_along
from mem.source.languages.nodes import bare_name, children, line_of, part, text
from mem.source.languages.options import dashed, flags_in, variable
from mem.source.languages.reader import Captures

QUERY = """
    (call_expression arguments: (arguments . [(string) (template_string) (object)])) @call
    (call_expression function: (super)) @super
    (new_expression arguments: (arguments . (string))) @call
    ([(identifier) (property_identifier)] @environment (#eq? @environment "env"))
    ((property_identifier) @table (#match? @table "^(options|flags|args|builder|command)$"))
    (variable_declarator name: (identifier) @table (#match? @table "(?i)(options|flags)$"))
    ((string_fragment) @dashes (#match? @dashes "^--[a-z]"))
"""
_OPTION = ("option", "requiredOption", "createOption", "helpOption", "Option")
_READS_ENVIRONMENT = regex(r"(?:\benv\.get|^env|[gG]et[eE]nv\w*|readEnv\w*)$")
_READS_SETTINGS = regex(r"(?i)(?:config|conf|settings|configuration\([^()]*\))\.(?:get|has)$")
_TYPES = ("string", "boolean", "number", "array", "count", "enum", "String", "Boolean", "Number")


def declared(captures: Captures, constants: dict[str, str]) -> Iterator[Fact]:
    """A variable's name is often given through one of the file's `constants`."""
    for node in captures.get("super", ()):
        yield from _named_through_super(node)
    for node in captures.get("call", ()):
        yield from _declared_by(node)
    for node in captures.get("table", ()):
        yield from _table(node)
    for node in captures.get("dashes", ()):
        if _is_looked_for(node.parent):
            yield from flags_in([text(node)], line_of(node))
    for node in captures.get("environment", ()):
        environment = node.parent if node.type == "property_identifier" else node
        yield from _read_from(environment, constants)


def _declared_by(call: Node) -> Iterator[Fact]:
    callee = part(call, "function") or part(call, "constructor")
    method = text(part(callee, "property") or callee)
    first, *rest = parts(part(call, "arguments"))
    # In a chain, the call starts where the whole chain does.
    line = line_of(first)
    if method in ("option", "options") and first.type == "object":
        for pair in children(first, "pair"):
            yield from _flag(key_of(pair), part(pair, "value"), line_of(pair))
    elif method in (*_OPTION, "options") and constant(first).startswith("-"):
        default = _default(call, rest)
        yield from flags_in([constant(first)], line, default)
        yield from variable(_chained(call, "env"), line, default)
    elif method in ("option", "options") and rest:
        yield from _flag(constant(first), rest[0], line)
    elif method in ("command", "Command", "createCommand"):
        yield from _subcommand(constant(first), line)
        yield from _subcommand(_chained(call, "alias"), line)
    elif _READS_ENVIRONMENT.search(text(callee)[-40:]):
        yield from variable(constant(first), line, constant(next(iter(rest), None)))
    elif _READS_SETTINGS.search(text(callee)[-80:]):
        yield from keys_along(constant(first), line, constant(next(iter(rest), None)))


def _default(call: Node, rest: list[Node]) -> str:
    """It follows the help text, or is `{ default: 3 }`, or `.default(3)` after `new Option()`."""
    if len(rest) > 1:
        return constant(entries(rest[-1]).get("default") or rest[-1])
    return _chained(call, "default") if call.type == "new_expression" else ""


def _chained(call: Node, method: str) -> str:
    """The argument of `.method(...)` later in the chain, before another command starts."""
    access = call.parent
    while access and access.type == "member_expression" and key_of(access) != "command":
        if key_of(access) == method:
            return constant(next(iter(parts(part(access.parent, "arguments"))), None))
        access = access.parent.parent if access.parent else None
    return ""


def _subcommand(usage: str, line: int) -> Iterator[Fact]:
    """`remote add <url>` is typed as two words."""
    for word in re.split(r"[<\[]", usage)[0].split():
        if re.fullmatch(r"[a-z][\w:-]*", word):
            yield Fact(Kind.SUBCOMMAND, word, line)


def _named_through_super(call: Node) -> Iterator[Fact]:
    """`super("sync")` or `super(name ?? "sync")`, in a class that extends commander's `Command`."""
    around = call.parent
    while around and around.type not in CLASSES:
        around = around.parent
    if any(bare_name(each) == "Command" for each in children(around, "class_heritage")):
        for first in parts(part(call, "arguments"))[:1]:
            yield from _subcommand(constant(part(first, "right") or first), line_of(call))


def _flag(name: str, settings: Node | None, line: int) -> Iterator[Fact]:
    given = entries(settings)
    default, alias = constant(given.get("default")), given.get("alias") or given.get("aliases")
    aliases = children(alias) if alias and alias.type == "array" else [alias]
    for each in (name, *map(constant, aliases)):
        if len(each) > 1:
            yield from flags_in([f"--{each}", f"--{dashed(each)}"], line, default)
    yield from variable(constant(given.get("env")), line, default)


def _table(name: Node) -> Iterator[Fact]:
    """`options: { port: { type: "string" } }`, or `flags = { port: Flags.integer({}) }`."""
    holder = name.parent
    if holder and holder.type == "member_expression":  # `exports.builder = {...}`
        holder = holder.parent
    value = part(holder, "value") or part(holder, "right")
    if text(name) == "command":
        if holder and {"handler", "builder"} & set(map(key_of, children(holder.parent))):
            yield from _subcommand(constant(value), line_of(name))
        return
    if value and value.type in ("as_expression", "satisfies_expression"):
        value = parts(value)[0]
    for pair in children(value, "pair"):
        settings = part(pair, "value")
        kind = entries(settings).get("type")
        if bare_name(part(part(settings, "function"), "object")) in ("Flags", "flags"):
            settings = next(iter(parts(part(settings, "arguments"))), None)
            yield from _flag(key_of(pair), settings, line_of(pair))
        elif text(kind).strip("'\"") in _TYPES:
            yield from _flag(key_of(pair), settings, line_of(pair))


def _is_looked_for(string: Node | None) -> bool:
    """`case "--all"`, `arg === "--all"` or `argv.includes("--all")`; not one that is passed on."""
    around = string.parent if string else None
    if around is None:
        return False
    if around.type == "arguments":
        callee = text(part(around.parent, "function"))
        return bool(re.search(r"(?i)arg\w*\.(?:includes|indexOf|has|startsWith)$", callee))
    if around.type == "pair":  # `{ "--port": Number }`
        return text(part(around, "value")).strip("[]") in _TYPES
    return around.type == "switch_case" or text(part(around, "operator")) in ("===", "==")


def _read_from(environment: Node | None, constants: dict[str, str]) -> Iterator[Fact]:
    """`env.PORT ?? 80`, `env["PORT"]` and `const { PORT = 80 } = env`."""
    read = environment.parent if environment else None
    if read is None:
        return
    if read.type == "variable_declarator":
        for name, default in bound_by(part(read, "name")):
            yield from variable(name, line_of(read), default)
    elif part(read, "object") == environment:
        default = ""
        if text(part(read.parent, "operator")) in ("||", "??"):
            default = constant(part(read.parent, "right"))
        index = part(read, "index")
        name = key_of(read) or constant(index) or constants.get(text(index), "")
        yield from variable(name, line_of(read), default)
