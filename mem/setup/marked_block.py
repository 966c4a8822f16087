"""Finds and places the block between our two markers in an instruction file."""

import re
from itertools import pairwise

from mem.base.errors import Refused, Unreadable
from mem.edit.text import insertion
from mem.kb.instructions import END, START
from mem.markdown.document import Snippet, Span
from mem.markdown.parser import parse
from mem.markdown.text import line_bounds, spliced


def find(text: str) -> Span | None:
    """No other marker stands inside it, so a stray one cannot draw the user's text in."""
    for first, second in pairwise(_markers(text)):
        if (first.text, second.text) == (START, END):
            return Span(first.start, second.end)
    return None


def text_of(text: str) -> str:
    span = find(text)
    return text[span.start : span.end] if span else ""


def has_stray_marker(text: str) -> bool:
    return bool(_markers(without(text)))


def without(text: str) -> str:
    """The blank line that was added before the block goes too."""
    span = find(text)
    if span is None:
        return text
    before = re.sub(r"(?<=\n)\r?\n\Z", "", text[: span.start])
    return before + re.sub(r"\A\r?\n", "", text[span.end :])


def added(text: str, block: str) -> str:
    """At the end, unless a fence or comment that is never closed would swallow it there."""
    appended = spliced(text, [insertion(text, len(text), block)])
    return appended if find(appended) else added_at_top(text, block)


def added_at_top(text: str, block: str) -> str:
    """Below any frontmatter and title."""
    try:
        document = parse(text)
    except Unreadable as error:
        raise Refused(
            "unreadable", f"the file for the block cannot be read: {error.message}"
        ) from None
    position = document.frontmatter.end
    if document.blocks and document.blocks[0].kind == "heading":
        position = document.blocks[0].end
    return spliced(text, [insertion(text, position, block)])


def _markers(text: str) -> list[Snippet]:
    """One in code, in a quotation or within a sentence is only mentioned."""
    if START not in text and END not in text:
        return []
    try:
        comments = parse(text).comments
    except Unreadable:  # beyond the parser's limits, nothing is known to be ours
        return []
    return [
        comment
        for comment in comments
        if comment.text in (START, END)
        if text[slice(*line_bounds(text, comment.start, comment.start))].strip() == comment.text
    ]
