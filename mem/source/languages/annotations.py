"""Annotations and attributes, which are written much alike in every language that has them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mem.base.patterns import regex
from mem.source.values import literal

_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = regex(rf"""{_STRING}|'\\?.'|//[^\n]*|/\*.*?\*/|[^"'/,()\[\]{{}}]+|.""", re.DOTALL)
_NAMED = regex(r"(?P<key>\w+)\s*(?:=(?![=>])|:(?!:))\s*(?P<value>.*)", re.DOTALL)


class Annotation(NamedTuple):
    """`@Option("-n", required = true)`, or a call of that shape. Arguments are source text."""

    name: str
    positional: list[str]
    named: list[tuple[str, str]]  # a key may come twice

    def under(self, *keys: str) -> list[str]:
        """The empty key is for the positional arguments."""
        given = [*(("", each) for each in self.positional), *self.named]
        return [source for key in keys for each, source in given if each == key]

    def value(self, *keys: str) -> str:
        """The first literal under the keys."""
        return next(filter(None, map(literal, self.under(*keys))), "")

    def strings(self, *keys: str) -> list[str]:
        """The strings under the keys, alone or in lists."""
        return [found[1:-1] for found in re.findall(_STRING, ",".join(self.under(*keys)))]


def annotation(source: str) -> Annotation:
    head, _, rest = source.partition("(")
    names = re.findall(r"\w+", head.partition("<")[0])
    positional, named = [], []
    for argument in filter(None, _arguments(rest)):
        if found := _NAMED.match(argument):
            named.append((found["key"], found["value"]))
        else:
            positional.append(argument)
    return Annotation(names[-1] if names else "", positional, named)


def merged(annotations: Iterable[Annotation], *names: str) -> Annotation:
    """Those with one of the names, as one. Its name is empty if there is none."""
    result = Annotation("", [], [])
    for each in annotations:
        if each.name in names:
            positional = result.positional + each.positional
            result = Annotation(each.name, positional, result.named + each.named)
    return result


def _arguments(source: str) -> Iterator[str]:
    """`source` starts behind the opening bracket."""
    depth, argument = 0, ""
    for token in _TOKEN.findall(source):
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
        if depth < 0:
            break
        if token == "," and depth == 0:
            yield argument.strip()
            argument = ""
        elif not token.startswith(("//", "/*")):
            argument += token
    yield argument.strip()
