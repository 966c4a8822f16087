"""The version numbers in a page, each with the words that say of what."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.claims import Claim

_LETTER = regex("[A-Za-z]")
_WORD = r"@?[A-Za-z][\w.#+/-]{0,80}?"
_BETWEEN = " \t*`\"'(,|:@=~^>≥"
# Not in a date, a percentage, a path or `1.2-beta`. Starting with the digit halves the time.
_NUMBER = regex(
    rf"\d(?<=[{_BETWEEN}v+]\d)\d{{0,3}}(?:\.\d{{1,4}}){{0,2}}(?![\w%/]|[.,:-]\d|-[A-Za-z])"
)
# What leads up to one: `Python `, `| Spring Boot | `, `shop==`, `"shop": "^`, `Node.js version >= `
_SUBJECT = regex(
    rf"""(?<![\w./@-])(?:(?P<first>{_WORD})\ )?(?P<name>{_WORD})
         (?:\]\([^()\s]*\))?(?:[*`]*\ [Vv]ersions?(?:\ is|\ of)?\b)?
         (?P<between>(?:[{_BETWEEN}]|\bv$){{1,12}}
                    |</artifactId>\s*<version>|(?<=\+\+))\Z""",
    re.VERBOSE,
)
_AT_LEAST_AFTER = regex(
    r"[*`]*(?:(?:\.x)?\+|\ ?\(?(?:or|and)\ (?:later|newer|higher|above|greater|up))"
)
_AT_LEAST_BEFORE = regex(
    r"""(?i)\b(?:requir|minim|at least|need|prerequisite|msrv)|(?<!version)[>≥]=? *["'`v]?$"""
)
# "As of shop 2.1", "in Python 3.7" and "if you use Go 1.11" stay true.
_CONDITION = regex(
    r"""\b(?:as\ of|since|from|before|prior\ to|until|starting\ with|(?:new|\w+ed)\ in)\W+
            (?:\S+\ +){1,3}\S*(?<![~^])$  # a range is no moment
      | \b(?:in|on|under)\ \S+\ (?:>=\ )?$
      | \b(?:if\ you|your|let's\ say|suppose|for\ (?:example|instance)|e\.g\.)""",
    re.IGNORECASE | re.VERBOSE,
)
_REACH = 120  # characters before the number


def versions(text: str, start: int, end: int) -> Iterator[Claim]:
    part = text[start:end].replace("\N{NO-BREAK SPACE}", " ")  # which keeps `Python 3` together
    letter = _LETTER.search(part)  # a row of figures has none
    for number in _NUMBER.finditer(part, letter.end()) if letter else ():
        first = max(number.start() - _REACH, 0)
        before = part[first : number.start()]
        subject = _SUBJECT.search(part, first + _last_words(before), number.start())
        line = before.rpartition("\n")[2]
        if subject and not _CONDITION.search(line):
            span = start + number.start(), start + number.end()
            unit, owner = _unit(number, line, subject["between"]), subject["first"] or ""
            yield Claim("version", subject["name"], *span, number[0], unit, owner)


def _last_words(text: str) -> int:
    """Where the four start that a subject can have. Searching all takes five times as long."""
    words = text.rstrip(f"{_BETWEEN}v").rsplit(maxsplit=4)
    return len(words[0]) if len(words) > 4 else 0


def _unit(number: re.Match[str], line: str, between: str) -> str:
    text = number.string
    if _AT_LEAST_BEFORE.search(line) or _AT_LEAST_AFTER.match(text, number.end()):
        return "minimum"
    is_range = "^" in between or "~" in between or text.startswith((".x", ".*"), number.end())
    return "" if is_range or number[0].count(".") < 2 else "exact"
