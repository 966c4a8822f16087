"""The version numbers in a page, each with the words that say of what."""

import re
from collections.abc import Iterator

from mem.drift.claims import Claim

_WORD = r"@?[A-Za-z][\w.#+/-]{0,80}?"
# `Python 3.9`, `| Spring Boot | 3.4 |`, `shop==1.2`, `"shop": "^1.2"`, `Node.js version >= 18`
_VERSION = re.compile(
    rf"""(?<![\w./@-])(?:(?P<first>{_WORD})\ )?(?P<name>{_WORD})
         (?:\]\([^()\s]*\))?(?:[*`]*\ [Vv]ersions?\b)?
         (?P<between>(?:[\ \t*`"'(,|:@=~^>≥]|\bv(?=\d)){{1,12}}|</artifactId>\s*<version>|(?<=\+\+))
         (?P<number>\d{{1,4}}(?:\.\d{{1,4}}){{0,2}})(?![\w%/]|[.,:-]\d|-[A-Za-z])""",
    re.VERBOSE,
)
_AT_LEAST = re.compile(
    r"[*`]*(?:(?:\.x)?\+|\ ?\(?(?:or|and)\ (?:later|newer|higher|above|greater|up))"
)
_REQUIRED = re.compile(r"(?i)\b(?:requir|minim|at least|need|prerequisite|msrv)")
# "As of shop 2.1", which stays true
_SINCE = re.compile(
    r"(?i)\b(?:as of|since|from|before|prior to|until|starting with|(?:new|added|\w+ed) in)\W+"
    r"(?:\S+ +){1,3}\S+$|\b(?:in|on|under) \S+ (?:>= )?\S+$"
)
_RANGE = re.compile(r"\.x|\.\*")


def versions(text: str, start: int, end: int) -> Iterator[Claim]:
    for found in _VERSION.finditer(text, start, end):
        number, between, after = found["number"], found["between"], found.end()
        line = text[max(text.rfind("\n", 0, found.start()), found.start() - 100, 0) : after]
        if (
            (re.search("[>≥]=? *[\"'`v]?$", between) and "<" not in between)
            or _AT_LEAST.match(text, after)
            or _REQUIRED.search(line)
        ):
            unit = "minimum"
        elif re.search(r"[~^]", between) or _RANGE.match(text, after) or number.count(".") < 2:
            unit = ""
        else:
            unit = "exact"
        if _SINCE.search(line):
            continue
        first = found["first"] or ""
        yield Claim("version", found["name"], *found.span("number"), number, unit, owner=first)
