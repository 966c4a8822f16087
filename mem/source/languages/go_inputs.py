"""Go's flags, subcommands, variables and settings: flag, pflag, cobra, urfave/cli, kong, viper."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.languages.keys import keys_along
from mem.source.languages.nodes import children, line_of, name_of, part, text, value_of
from mem.source.languages.options import dashed, flags_in, variable
from mem.source.languages.reader import Captures

QUERY = """
    (call_expression) @call
    (field_declaration tag: (_)) @tagged
    (keyed_element key: (literal_element (identifier) @title) (#any-of? @title "Use" "Name"))
"""
# `String`, `BoolVarP`, `StringSliceVar`, `Var`, `Func`
_DECLARES_FLAG = regex(
    r"(?P<type>(?:String|Bool|U?[iI]nt|Float|Duration|IP|Bytes|Text|Count)"
    r"(?:\d+|Slice|Array|Hex|Net|To(?:String|Int))*)?(?P<form>Var|Func)?(?P<short>PF?)?"
)
_READS_ENVIRONMENT = regex(r"(?!Set|set|Unset|unset)\w*(?:[eE]nv(?![a-z])|Getenv)\w*")
_READS_SETTINGS = regex(
    r"(?:viper\w*|\bv|[cC]onfig|cfg)\.(?P<method>Get[A-Z]\w*|Get|SetDefault|IsSet|Bind\w+|Sub)$"
)
_TAG = regex(r'(?P<name>\w+):"(?P<value>[^"]*)"')
_FORMATS = ("yaml", "json", "toml", "mapstructure", "koanf", "hcl", "ini")


def constant(node: Node | None) -> str:
    if re.fullmatch(r"`[^`\n]{0,200}`", text(node)):
        return text(node)[1:-1]
    return value_of(node)


def declared(captures: Captures, constants: dict[str, str]) -> Iterator[Fact]:
    """A name is often given through one of the file's `constants`."""
    for node in captures.get("tagged", ()):
        yield from _tagged(node)
    for node in captures.get("call", ()):
        yield from _declared_by(node, constants)
    for node in captures.get("title", ()):
        if node.parent and node.parent.parent:
            yield from _described(node.parent.parent, constants)


def _value(node: Node | None, constants: dict[str, str]) -> str:
    return constants.get(text(node)) or constant(node)


def _tags(field: Node | None) -> dict[str, str]:
    return dict(_TAG.findall(text(part(field, "tag"))))


def _key(field: Node | None, form: str) -> str:
    name = _tags(field).get(form, "").partition(",")[0]
    return name or name_of(field)


def _tagged(field: Node) -> Iterator[Fact]:
    tags, line = _tags(field), line_of(field)
    default = tags.get("default") or tags.get("envDefault") or ""
    around = field.parent
    while around and around.type != "field_declaration":
        around = around.parent
    for form in _FORMATS:
        if form in tags and tags[form] != "-":
            yield Fact(Kind.KEY, _key(field, form), line, _key(around, form), value=default)
    for name in (tags.get("env") or tags.get("envconfig") or "").split(","):
        yield from variable(name, line, default)

    name = tags.get("long") or tags.get("name") or dashed(name_of(field))
    if "cmd" in tags or "command" in tags:
        yield Fact(Kind.SUBCOMMAND, tags.get("command") or name, line)
    elif "arg" in tags:  # kong's is positional, but go-arg's holds the flag
        yield from flags_in([tags["arg"]], line, default)
    elif tags.keys() & {"help", "long", "short"} and "embed" not in tags:
        negatable = "[no-]" if "negatable" in tags else ""
        yield from flags_in([f"--{negatable}{name}"], line, default)


def _declared_by(call: Node, constants: dict[str, str]) -> Iterator[Fact]:
    callee = part(call, "function")
    method = text(part(callee, "field") or callee)
    flag = _DECLARES_FLAG.fullmatch(method)
    setting = _READS_SETTINGS.search(text(callee)[-60:])
    reads_environment = _READS_ENVIRONMENT.fullmatch(method)
    if not (flag or setting or reads_environment or method == "NewFlagSet"):
        return
    given = [each for each in children(part(call, "arguments")) if each.type != "comment"]
    values, line = [_value(each, constants) for each in given], line_of(call)
    first, second, *_ = [*values, "", ""]
    if flag:
        yield from _flag(flag, values, line)
    elif setting:
        yield from keys_along(first, line, second if method == "SetDefault" else "")
        if method == "BindEnv":
            yield from variable(second or first.upper(), line)
    elif reads_environment:
        yield from variable(first, line, second)
    elif re.fullmatch(r"[a-z][\w-]*", first):
        yield Fact(Kind.SUBCOMMAND, first, line)


def _flag(method: re.Match[str], values: list[str], line: int) -> Iterator[Fact]:
    """The arguments are: [target,] name, [letter,] [default,] help."""
    if method["form"] == "Var":
        values = values[1:]
    has_default = method["type"] not in (None, "Count") and method["form"] != "Func"
    expected = 2 + bool(method["short"]) + has_default + (method["form"] == "Func")
    # The count tells it from a logger's `String("key", value)`.
    if len(values) == expected and re.fullmatch(r"[A-Za-z0-9][\w.-]*", values[0]):
        yield Fact(Kind.FLAG, f"--{values[0]}", line, value=values[-2] if has_default else "")


def _described(title: Node, constants: dict[str, str]) -> Iterator[Fact]:
    """`cobra.Command{Use: "sync [dir]"}`, `cli.Command{Name: ...}`, `cli.IntFlag{Name: ...}`."""
    literal = title.parent
    while literal and literal.type != "composite_literal":  # a list's items leave out their type
        literal = literal.parent
    shape, line = text(part(literal, "type")), line_of(title)
    if not shape.endswith(("Command", "Commands", "Flag")):
        return
    elements = children(title.parent, "keyed_element")
    fields = {text(part(each, "key")): part(each, "value") for each in elements}
    stated = part(title, "value")
    usage = _value(stated, constants) or "".join(re.findall(r'^["`]([\w:-]+)', text(stated)))
    aliases = re.findall(r'"([\w:-]+)"', text(fields.get("Aliases")))
    if shape.endswith("Flag"):
        default = _value(fields.get("Value"), constants)
        names = [name for name in (*re.split(r", *", usage), *aliases) if len(name) > 1]
        yield from flags_in((f"--{name}" for name in names), line, default)
        for source in ("EnvVar", "EnvVars"):
            for name in re.findall(r'"(\w+)"', text(fields.get(source))):
                yield from variable(name, line, default)
    else:
        for name in (*usage.split()[:1], *aliases):
            yield Fact(Kind.SUBCOMMAND, name, line)
