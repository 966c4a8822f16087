"""What Java and Kotlin declare through picocli, JCommander, Spring and `System`."""

import re
from collections.abc import Iterable, Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.languages.annotations import Annotation, merged
from mem.source.languages.options import dashed, flags_in, variable
from mem.source.values import literal, normal_value

# `${shop.port}` or `${SHOP_PORT:80}`; picocli writes `${env:SHOP_PORT:-80}`.
_PLACEHOLDER = regex(r"\$\{(?:env:|sys:)?(?P<name>[\w.-]+)(?::-?(?P<default>[^${}]*)\})?")
_READS_PROPERTY = regex(
    r"\b(?:get(?:Required)?Property|Integer\.getInteger|Boolean\.getBoolean|Long\.getLong)$"
)


def key(path: str, line: int, default: str = "") -> Iterator[Fact]:
    """`shop.tax.rate` is the key `rate` under `tax`, under `shop`."""
    if re.fullmatch(r"[\w.-]+", path):
        names = path.split(".")
        for depth, (parent, name) in enumerate(zip(["", *names], names, strict=False), start=1):
            yield Fact(Kind.KEY, name, line, parent, default if depth == len(names) else "")


def declared_by_annotations(given: list[Annotation], line: int, value: str = "") -> Iterator[Fact]:
    """`value` is that of the annotated field."""
    for each in given:
        if each.name in ("Option", "Parameter", "DynamicParameter"):
            yield from _flags(each, line, value)
            yield from _placeholders(each.strings("defaultValue"), line)
        elif each.name in ("Command", "Parameters"):
            keys = ("name", "aliases") if each.name == "Command" else ("commandNames",)
            for name in each.strings(*keys):
                yield Fact(Kind.SUBCOMMAND, name, line)
        elif each.name == "Value":
            yield from _placeholders(each.strings("", "value"), line)
        elif each.name == "ConfigProperty":
            yield from key(each.value("name"), line, each.value("defaultValue"))


def bound_keys(given: list[Annotation], owner: str, inside: list[Fact]) -> Iterator[Fact]:
    """Spring fills the fields of a `@ConfigurationProperties` class, and of classes within it."""
    bound = merged(given, "ConfigurationProperties")
    if bound.name:
        prefix = "".join(bound.strings("", "prefix", "value")[:1])
        for fact in inside:
            if fact.kind is Kind.MEMBER and not fact.name.isupper():
                parent = prefix.rpartition(".")[2] if fact.owner == owner else ""
                yield Fact(Kind.KEY, dashed(fact.name), fact.line, parent, fact.value)


def declared_by_call(callee: str, arguments: list[str], line: int) -> Iterator[Fact]:
    name, default, *_ = (*map(literal, arguments), "", "")
    if re.search(r"\bgetenv(?:\(\)\.get\w*)?$", callee):
        yield from variable(name, line, default)
    elif _READS_PROPERTY.search(callee):
        yield from key(name, line, default)
    elif callee.endswith("addSubcommand"):
        yield Fact(Kind.SUBCOMMAND, name, line)


def _flags(option: Annotation, line: int, value: str) -> Iterator[Fact]:
    default = option.value("defaultValue") or value
    names = option.strings("", "names", "name", "aliases")
    for flag in flags_in(names, line, "" if "${" in default else default):
        yield flag
        if option.value("negatable") == "true":
            name = flag.name.removeprefix("--")
            yield Fact(Kind.FLAG, f"--{name[3:] if name[:3] == 'no-' else f'no-{name}'}", line)


def _placeholders(texts: Iterable[str], line: int) -> Iterator[Fact]:
    for found in _PLACEHOLDER.finditer(" ".join(texts)):
        name, default = found["name"], normal_value(found["default"] or "")
        yield from variable(name, line, default) if name.isupper() else key(name, line, default)
