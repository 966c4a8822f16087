"""The values that a page gives to settings."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.markdown.document import Document, Snippet

_UNIT_SPELLINGS = (
    "ms millisecond milliseconds",
    "s sec secs second seconds",
    "min m mins minute minutes",
    "h hour hours",
    "d day days",
    "kb k kib",
    "mb mib",
    "gb gib",
    "% percent",
)
_UNITS = {word: words[0] for words in map(str.split, _UNIT_SPELLINGS) for word in words}

# `-3`, `1_000`, `1,000.5`
_NUMBER = r"-?\d(?:[\d_]|,(?=\d{3}\b))*(?:\.\d+)?"
_UNIT = r"(?:\ ?(?P<unit>%|[A-Za-z]+))?"
_VALUE = rf"""[*_]*(?:[`"']*(?P<number>{_NUMBER})(?![\d_]|[.:/-]\d)[`"'*]*{_UNIT}
                   |[`"]+["']?(?P<text>[^`"'\n]{{1,80}})["']?[`"]|(?P<flag>true|false)\b)"""
# "`TTL` is 900", "`TTL` (default: 900)", "| `TTL` | 900 |"
_STATED = regex(
    rf"""`[*_]*(?:\s+(?:constant|setting|option|variable))?\s*
         (?:\(\s*(?:defaults?(?:\ to|\ is)?|currently|now)?:?|[=:|—–]|is(?:\ set\ to)?|
            defaults\ to|equals|set\ to|of|at)\s*(?:(?:currently|now|default:?)\s+)?{_VALUE}""",
    re.VERBOSE,
)
_LETTER = regex(r"\w")
# A number that is no part of a version, a date or a path.
_NEARBY = regex(rf"(?<![\w.:/#-]){_NUMBER}(?![\d_]|[.:/-]\d)")
# "… in seconds. Default: `900`", anywhere in the entry of a setting
_DEFAULT = regex(
    rf"""\b[Dd]efault(?:s\ to|(?:\ value)?\ is|(?:\ value)?[*_]*:)[*_]*\s*{_VALUE}""", re.VERBOSE
)


def is_given_a_value(document: Document, span: Snippet) -> bool:
    block = document.block_at(span.start)
    return bool(block and _STATED.match(document.text, span.end, block.end))


def values_near(document: Document, span: Snippet, name: str) -> Iterator[Claim]:
    """The value stated for a setting; failing that, the numbers in its sentence or row."""
    block, text = document.block_at(span.start), document.text
    if block is None:
        return
    if stated := _STATED.match(text, span.end, block.end):
        yield _value(name, stated)
        if stated["number"]:
            return
    first, last = max(block.start, span.start - 150), min(block.end, span.end + 150)
    for number in _NEARBY.finditer(text, first, last):
        between = text[min(number.end(), span.end + 1) : max(number.start(), span.start - 1)]
        is_marker = not text[block.start : number.start()].strip()  # of a numbered list
        if not is_marker and not re.search(r"[.!?;]\s|`[A-Za-z_]", between.replace(span.text, "")):
            yield Claim("hint", name, *number.span(), detail=number[0])


def stated_default(document: Document, span: Snippet, name: str) -> Iterator[Claim]:
    """The default in the item, row or section that the setting's name opens."""
    block, text = document.block_at(span.start), document.text
    if block is None or _LETTER.search(text, block.start, span.start):
        return
    end = block.end
    if block.kind == "heading":
        after = bisect_right(document.headings, block.start, key=lambda heading: heading.start)
        end = next((heading.start for heading in document.headings[after : after + 1]), len(text))
    if len(stated := list(_DEFAULT.finditer(text, span.end, min(end, span.end + 2000)))) == 1:
        yield _value(name, stated[0])


def _value(name: str, stated: re.Match[str]) -> Claim:
    group = next(group for group in ("number", "text", "flag") if stated[group])
    unit = _UNITS.get((stated["unit"] or "").lower(), "")
    return Claim("value", name, *stated.span(group), detail=stated[group], unit=unit)
