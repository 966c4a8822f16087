"""Annotations and attributes, which are written much alike in every language that has them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mem.source.values import literal

_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf"""{_STRING}|'\\?.'|//[^\n]*|/\*.*?\*/|[^"'/,()\[\]{{}}]+|.""", re.DOTALL)
_NAMED = re.compile(r"(?P<key>\w+)\s*(?:=(?![=>])|:(?!:))\s*(?P<value>.*)", re.DOTALL)


class Annotation(NamedTuple):
    """`@Option("-n", required = true)`, or a call of that shape. Arguments are source text."""

    name: str
    positional: list[str]
    named: dict[str, str]

    def value(self, *keys: str) -> str:
        """The literal under the first of the keys that has one."""
        return next(filter(None, (literal(self.named.get(key, "")) for key in keys)), "")

    def strings(self, *keys: str) -> list[str]:
        """The strings under the keys, alone or in lists. The empty key is for the positional."""
        given = {**self.named, "": ",".join(self.positional)}
        return [found[1:-1] for key in keys for found in re.findall(_STRING, given.get(key, ""))]


def annotation(source: str) -> Annotation:
    head, _, rest = source.partition("(")
    names = re.findall(r"\w+", head.partition("<")[0])
    positional, named = [], {}
    for argument in filter(None, _arguments(rest)):
        if found := _NAMED.match(argument):
            named[found["key"]] = found["value"]
        else:
            positional.append(argument)
    return Annotation(names[-1] if names else "", positional, named)


def merged(annotations: Iterable[Annotation], *names: str) -> Annotation:
    """Those with one of the names, as one. Its name is empty if there is none."""
    result = Annotation("", [], {})
    for each in annotations:
        if each.name in names:
            positional = result.positional + each.positional
            result = Annotation(each.name, positional, result.named | each.named)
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
