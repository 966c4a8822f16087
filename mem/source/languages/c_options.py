"""The flags and variables of C and C++: getopt_long, gflags, Abseil, CLI11 and `getenv`.

They are found in the text, since they often stand in macros that no grammar can parse.
"""

from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.languages.annotations import Annotation, annotation
from mem.source.languages.options import flags_in, variable
from mem.source.values import literal

_CALL = regex(
    r"(?:getenv|GetEnv\w*|envname|add_(?:option|flag|subcommand|argument)"
    r"|DEFINE_(?:bool|string|double|u?int\d\d)|ABSL_FLAG)\s*\("
)
_TABLE = regex(r"\b(?:argp_)?option\s+(?:const\s+)?\w+\s*\[\w*\]\s*=?\s*\{[^;]*")
_ROW = regex(r'\{\s*(?:\.name\s*=\s*)?"(?P<name> +)"')
_DEFAULT = regex(r"\bdefault_(?:val|value|str)\((?P<value>[^()]*)\)")


def declared_in(source: str, code: str) -> Iterator[Fact]:
    """`code` is `source` with its comments and strings blank."""
    for table in _TABLE.finditer(code):
        for row in _ROW.finditer(code, *table.span()):
            name = source[row.start("name") : row.end("name")]
            yield from flags_in([f"--{name}"], code.count("\n", 0, row.start()) + 1)
    for call in _CALL.finditer(code):
        statement = source[call.start() : code.find(";", call.start())][:2000]
        found = _DEFAULT.search(statement)
        default = literal(found["value"]) if found else ""
        line = code.count("\n", 0, call.start()) + 1
        yield from _declared_by(annotation(statement), line, default)


def _declared_by(call: Annotation, line: int, default: str) -> Iterator[Fact]:
    first, second, third, *_ = (*call.positional, "", "", "")
    if call.name == "ABSL_FLAG":
        yield from flags_in([f"--{second}"], line, literal(third))
    elif call.name.startswith("DEFINE_"):
        yield from flags_in([f"--{first}"], line, literal(second))
    elif call.name == "add_subcommand":
        yield Fact(Kind.SUBCOMMAND, literal(first), line)
    elif call.name.startswith("add_"):
        yield from flags_in(call.strings(""), line, default)
    else:
        yield from variable(literal(first), line)
