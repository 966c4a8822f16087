"""Tools for a dialect's `mask` and `annotate`. Nothing here changes a text's length.

A dialect's patterns run over whole pages, so none may scan a stretch twice: a repeat is possessive
where what follows could match the same text, and an unclosed mark ends at the next one of its kind.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache

from mem.base.patterns import regex
from mem.markdown.document import Document, Link

# A fenced block at any depth, or inline code.
_CODE = regex(
    r"""^[ \t>]*(?:[-*+][ ]+|\d+\.[ ]+)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}) (?:.*+\n)*?
            (?:^[ \t>]*(?P=fence)[`~]*[ \t\r]*$|.*+\Z)
      | (?<![`\\])(?P<ticks>`{1,3})(?!`) .{1,1000}? (?<!`)(?P=ticks)(?!`)""",
    re.MULTILINE | re.VERBOSE,
)


def blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


def outside_code(
    pattern: re.Pattern[str], text: str, may_open_code: bool = False
) -> Iterator[re.Match[str]]:
    """The matches that do not start in code."""
    for found in pattern.finditer(text):
        starts, ends = _code_in(text)
        position = bisect_right(ends, found.start())
        if position == len(ends) or found.start() < starts[position] + may_open_code:
            yield found


@lru_cache(maxsize=2)  # a dialect has many patterns for each page
def _code_in(text: str) -> tuple[list[int], list[int]]:
    spans = [found.span() for found in _CODE.finditer(text)]
    return [start for start, _ in spans], [end for _, end in spans]


def replaced(pattern: re.Pattern[str], text: str, new: Callable[[re.Match[str]], str]) -> str:
    """Each match outside code gives way to new text, which is padded with spaces to its length."""
    pieces, position = [], 0
    for found in outside_code(pattern, text):
        length = len(found[0])
        pieces.append(text[position : found.start()] + new(found).ljust(length)[:length])
        position = found.end()
    return "".join(pieces) + text[position:]


def add_dashless_anchors(document: Document, slug: Callable[[str], str]) -> None:
    """Smart punctuation makes a dash of `--`, and an anchor leaves a dash out."""
    texts = (heading.text for heading in document.headings if "--" in heading.text)
    document.ids += (slug(re.sub("---?", "\N{EN DASH}", text)) for text in texts)


def footnote_labels(text: str) -> list[str]:
    """The `a` of each `[^a]: Text`."""
    return re.findall(r"\[\^([^\[\]\s]+)\]:", text)


def add_include(document: Document, found: re.Match[str]) -> None:
    """The match's group `path` names the file."""
    document.links.append(Link("include", found["path"], *found.span("path")))
