"""Obsidian. It builds no site, so its syntax lies over that of whichever tool does.

`mem.kb.vaults` finds its folders.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from mem.base.patterns import regex
from mem.dialects.callouts import CALLOUT
from mem.dialects.masking import blank, outside_code, replaced
from mem.dialects.spans import spans
from mem.markdown.constructs import Construct
from mem.markdown.dialect import Dialect
from mem.markdown.document import Document, Span
from mem.markdown.parser import LEAD, parse
from mem.markdown.text import unix_returns

_MARK = regex(r"(?<!\\)%%")
# Within a comment: its end, or the start of code that may hold a `%%` of its own.
_IN_COMMENT = regex(r"(?m)(?P<end>%%)|`%%`|^[ \t>]*(?P<fence>`{3,}+|~{3,}+)[^`%\n]*\n")
_MOST_PARSES = 20  # after these, every mark opens a comment
_REST_OF_LINE = regex(r"[ \t\r]*(?:\n|\Z)")
_BLOCK_ID = regex(r"(?m)(?<![^\s\]])\^[A-Za-z0-9-]+(?=[ \t|]*\r?$)")  # `Text. ^a1b2`


def over(below: Dialect) -> Dialect:
    return below._replace(
        mask=partial(_mask, below),
        annotate=partial(_annotate, below),
        constructs=partial(_constructs, below),
    )


def _constructs(below: Dialect, body: str) -> Iterator[Construct]:
    body = _without(body, _comments(below.mask, body))
    yield from below.constructs(body)
    yield from spans("mark", body)


def _mask(below: Dialect, body: str) -> str:
    body = _without(body, _comments(below.mask, body))
    body = replaced(CALLOUT, body, lambda found: f"{found['quote']}*{found['kind'].title()}:*")
    return below.mask(replaced(_BLOCK_ID, body, lambda found: ""))


def _annotate(below: Dialect, document: Document) -> None:
    below.annotate(document)
    base, body = document.frontmatter.end, unix_returns(document.body)
    comments = _comments(below.mask, body)
    document.ids += (found[0] for found in outside_code(_BLOCK_ID, _without(body, comments)))
    document.unpublished += (Span(base + start, base + end) for start, end in comments)


@lru_cache(maxsize=1)  # a parse asks twice
def _comments(mask: Callable[[str], str], body: str) -> list[Span]:
    """Each with its marks. One that is never closed runs to the end of the page."""
    comments: list[Span] = []
    unclosed: set[str] = set()
    parsed, parses = None, 0
    for mark in _MARK.finditer(body):
        if comments and mark.start() < comments[-1].end:
            continue
        if parsed is None and parses < _MOST_PARSES:
            parsed, parses = parse(LEAD + mask(_without(body, comments))), parses + 1
        if parsed and parsed.in_code(len(LEAD) + mark.start()):
            continue
        end = _comment_end(body, mark.end(), unclosed)
        comments.append(_with_own_lines(body, mark.start(), end))
        if parsed and parsed.in_code(len(LEAD) + end - 1):
            parsed = None  # a backtick in the comment made code of what follows it
    return comments


def _comment_end(body: str, position: int, unclosed: set[str]) -> int:
    """`unclosed` gathers the fences that nothing closes, so that each is sought only once."""
    while found := _IN_COMMENT.search(body, position):
        position, fence = found.end(), found["fence"]
        if found["end"]:
            return position
        if fence and fence not in unclosed:
            closing = re.compile(rf"(?m)^[ \t>]*{fence}[ \t]*(?=%%|\r?$)").search(body, position)
            if closing:
                position = closing.end()
            else:
                unclosed.add(fence)
    return len(body)


def _with_own_lines(body: str, start: int, end: int) -> Span:
    """An empty line left behind would split a table or a list."""
    if rest := _REST_OF_LINE.match(body, end):
        first = body.rfind("\n", 0, start) + 1
        if not body[first:start].strip():
            return Span(first, rest.end())
    return Span(start, end)


def _without(body: str, comments: list[Span]) -> str:
    pieces, position = list[str](), 0
    for start, end in comments:
        above, newline, last_line = blank(body[start:end]).rpartition("\n")
        if len(last_line) >= len("<wbr>") and not _REST_OF_LINE.match(body, end):
            # So many spaces could make indented code of the text that follows.
            last_line = f"<wbr{last_line[5:]}>"
        pieces += body[position:start], above, newline, last_line
        position = end
    return "".join(pieces) + body[position:]
