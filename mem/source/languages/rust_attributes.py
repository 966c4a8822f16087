"""Rust's attributes: what marks a test, and the names that clap, argh and serde derive."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.languages.annotations import Annotation, annotation, merged
from mem.source.languages.options import dashed, variable

_CLAP = ("arg", "command", "clap", "structopt", "argh")
_ALIASES = ("alias", "aliases", "visible_alias", "visible_aliases")
# `test` or `all(unix, test)`. With `any` or `not`, the item is also built outside tests.
_ONLY_IN_TESTS = regex(r"test|all\((?:[^()]*,\s*)?test\s*[,)].*", re.DOTALL)


@lru_cache(maxsize=4096)  # a few, such as `#[derive(Debug)]`, make up most
def attributes(source: str) -> list[Annotation]:
    """`cfg_attr` stands for those that it holds, and `long("x")` means `long = "x"`."""
    found = annotation(re.sub(r"(?s)^([^(=]*)=.*", r"\1", source))  # `doc = "..."` has no arguments
    if found.name == "cfg_attr":
        # A condition such as `feature = "x"` is among the named arguments.
        first = 0 if re.search(r"cfg_attr\(\s*\w+\s*=", source) else 1
        return [each for inner in found.positional[first:] for each in attributes(inner)]
    for argument in found.positional:
        key, bracket, value = argument.partition("(")
        if bracket:
            found.named.append((key.strip(), value.removesuffix(")")))
    return [found]


def mark_a_test(given: list[Annotation]) -> bool:
    conditions = merged(given, "cfg").positional
    is_test = merged(given, "test", "rstest", "bench").name
    return bool(is_test) or any(map(_ONLY_IN_TESTS.fullmatch, conditions))


def derives(given: list[Annotation]) -> list[str]:
    return [path.rpartition(":")[2] for path in merged(given, "derive").positional]


def derived_by_field(
    name: str, line: int, own: list[Annotation], outer: list[Annotation]
) -> Iterator[Fact]:
    """`outer` are the attributes of the type, and of the variant, that the field is in."""
    yield from _flags(name, line, merged(own, *_CLAP), merged(outer, *_CLAP))
    serde = merged(own, "serde")
    is_skipped = {"skip", "skip_deserializing", "flatten"} & {*serde.positional}
    if "Deserialize" in derives(outer) and not is_skipped:
        rule = _on_reading(merged(outer, "serde"), "rename_all")
        for key in (_on_reading(serde, "rename") or _renamed(name, rule), *serde.strings("alias")):
            yield Fact(Kind.KEY, key, line)


def derived_by_variant(
    name: str, line: int, own: list[Annotation], outer: list[Annotation]
) -> Iterator[Fact]:
    clap = merged(own, *_CLAP)
    is_skipped = {"skip", "flatten", "external_subcommand"} & {*clap.positional}
    if {"Subcommand", "Parser", "StructOpt"} & {*derives(outer)} and not is_skipped:
        rule = merged(outer, *_CLAP).value("rename_all") or "kebab-case"
        for typed in (clap.value("name") or _renamed(name, rule), *clap.strings(*_ALIASES)):
            yield Fact(Kind.SUBCOMMAND, typed, line)


def derived_by_type(line: int, own: list[Annotation]) -> Iterator[Fact]:
    argh = merged(own, "argh")
    if "subcommand" in argh.positional:
        yield Fact(Kind.SUBCOMMAND, argh.value("name"), line)


def _flags(name: str, line: int, clap: Annotation, outer: Annotation) -> Iterator[Fact]:
    default = clap.value("default_value", "default_value_t", "default")
    longs = clap.strings("long")
    if not longs and {"long", "option", "switch"} & {*clap.positional}:
        rule = outer.value("rename_all") or "kebab-case"
        longs = [clap.value("id", "name") or _renamed(name, rule)]
    for long in (*longs, *clap.strings(*_ALIASES)):
        yield Fact(Kind.FLAG, f"--{long.lstrip('-')}", line, value=default)
    env = name.upper() if "env" in clap.positional else clap.value("env")
    yield from variable(env, line, default)


def _on_reading(serde: Annotation, key: str) -> str:
    """Also that of `rename(serialize = "a", deserialize = "b")`."""
    return serde.value(key) or annotation(f"({','.join(serde.under(key))})").value("deserialize")


def _renamed(name: str, rule: str) -> str:
    # An acronym ends before the capital of the next word: `HTTPServer`.
    words = dashed(re.sub(r"(?<=[A-Z])(?=[A-Z][a-z])", "_", name)).split("-")
    spellings = {
        "lower": name.lower(),
        "upper": name.upper(),
        "kebab": "-".join(words),
        "snake": "_".join(words),
        "camel": words[0] + "".join(map(str.capitalize, words[1:])),
        "pascal": "".join(map(str.capitalize, words)),
        "screamingsnake": "_".join(words).upper(),
        "screamingkebab": "-".join(words).upper(),
    }
    return spellings.get(re.sub(r"[-_]|case", "", rule.lower()), name)
