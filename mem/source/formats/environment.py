"""The variables of the environment that .env files, Dockerfiles and Compose files set."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.formats.keys import value_of
from mem.source.formats.tree import File, lines

_VALUE = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|[^\s"'])*+"""
_PAIR = regex(rf"(?<!\S)(?P<name>[A-Za-z_]\w*+)(?:=(?P<value>{_VALUE})|(?!\S))")
# `export PORT=80`; or `# PORT=80`, which is how an example offers an optional one.
_DOTENV = regex(
    r"\s*+(?:\#+\ ?(?=[A-Z][A-Z0-9_]++=)|export\s++)?(?P<name>[A-Za-z_][\w.]*+)\s*+=(?P<value>.*)"
)
_EXAMPLE = regex(r"example|sample|template|tpl|dist|default", re.IGNORECASE)
# `${PORT}`, `${PORT:-80}`, `${PORT:?is required}`
_INTERPOLATED = regex(r"(?<!\$)\$\{(?P<name>[A-Za-z_]\w*+)(?::?-(?P<default>[^{}]*+)\})?")


def dotenv(file: File) -> Iterator[Fact]:
    """Only an example gives values: those of any other may be secrets."""
    is_example = _EXAMPLE.search(file.name)
    closing_quote = ""
    for number, line in lines(file.text):
        if closing_quote:
            closing_quote = "" if closing_quote in line else closing_quote
        elif found := _DOTENV.match(line):
            value = re.split(r"\s#", found["value"], maxsplit=1)[0].strip()
            if quoted := re.match(r"""\s*+(["'])(.*?)(\1|$)""", found["value"]):
                value = quoted[2] if quoted[3] else ""
                if not quoted[3] and not line.lstrip().startswith("#"):
                    closing_quote = quoted[1]
            yield _variable(found["name"], number, value if is_example else "")


def dockerfile(file: File) -> Iterator[Fact]:
    instruction, goes_on = "", False
    for number, line in lines(file.text):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        rest = line.removesuffix("\\")
        if not goes_on:
            instruction, _, rest = rest.replace("\t", " ").partition(" ")
            instruction = instruction.upper()
        first, _, others = rest.strip().partition(" ")
        if instruction == "ENV" and not goes_on and first.isidentifier():  # `ENV PORT 80`
            yield _variable(first, number, _unquoted(others.strip()))
        elif instruction in ("ENV", "ARG"):
            for pair in _PAIR.finditer(rest.partition(" #")[0]):
                if pair["value"] is not None or instruction == "ARG":
                    yield _variable(pair["name"], number, _unquoted(pair["value"] or ""))
        goes_on = line.endswith("\\")


def compose(file: File) -> Iterator[Fact]:
    # The first version of the format had its services at the top.
    for service in (file.root.get("services") or file.root).entries():
        for each in service.get("environment").children:
            name, _, value = each.text.partition("=")
            if each.key:
                name, value = each.key, each.text
            yield _variable(name, each.line, value)
    for node in file.root.walk():
        for found in _INTERPOLATED.finditer(node.text):
            yield _variable(found["name"], node.line, found["default"] or "")


def _unquoted(text: str) -> str:
    return text[1:-1] if text[:1] in ("'", '"') and text.endswith(text[0]) else text


def _variable(name: str, line: int, value: str) -> Fact:
    return Fact(Kind.VARIABLE, name, line, value="" if "$" in value else value_of(value))
