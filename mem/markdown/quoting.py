"""Writes text and code as Markdown, so that a value stays what it is."""

import re

from mem.base.patterns import regex

_MARKUP = regex(
    r"""[\\`*\[\]<~|] | &(?=\#?\w+;) | (?<![^\W_])_ | _(?![^\W_])  # anywhere in a line
      | ^[#>+-] | (?<=\ )\#(?=\#*$) | \{(?=:?\ ?\#)                # at either end""",
    re.VERBOSE,
)


def printable(value: str) -> str:
    """On one line, without control codes. Joiners stay: emoji and Persian need them."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in value).strip()


def plain(value: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", printable(value))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)


def code(value: str) -> str:
    longest = max(map(len, re.findall("`+", value)), default=0)
    fence, padding = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{padding}{printable(value)}{padding}{fence}"


def code_block(value: str) -> str:
    return fenced(value.strip(), "text")


def fenced(value: str, language: str) -> str:
    fence = "`" * max(3, max(map(len, re.findall("`+", value)), default=0) + 1)
    return f"{fence}{language}\n{value}\n{fence}"
