"""Renders `kb_template/`. Its filters keep a value plain text wherever it lands."""

import json
import re
from functools import cache
from urllib.parse import quote

import jinja2

from mem.resources import KB_TEMPLATE

_MARKUP = re.compile(
    r"""[\\`*\[\]<~] | &(?=\#?\w+;) | (?<![^\W_])_ | _(?![^\W_])  # anywhere in a line
      | ^[#>+-] | (?<=\ )\#(?=\#*$)                               # at either end""",
    re.VERBOSE,
)


def render(name: str, **values: object) -> str:
    return _environment().get_template(f"{name}.jinja").render(values)


def _printable(value: str) -> str:
    return "".join(c if c.isprintable() else " " for c in value).strip()


def _text(value: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", _printable(value))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)


def _code(value: str) -> str:
    longest = max(map(len, re.findall("`+", value)), default=0)
    fence, padding = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{padding}{_printable(value)}{padding}{fence}"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(KB_TEMPLATE),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        text=_text,
        code=_code,
        url=lambda path: quote(path, errors="surrogateescape"),
        yaml=lambda value: json.dumps(_printable(value), ensure_ascii=False),
    )
    return environment
