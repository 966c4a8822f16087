"""Replacing stretches of a page's text, so that every other character stays."""

import re
from collections.abc import Iterable

from mem.base.encodings import newline_of

WITHHELD = "(withheld)"  # stands for a link, or a page, that its reader may not know of


Splice = tuple[int, int, str]  # where a stretch starts and ends, and its new text


def splice(text: str, start: int, end: int, new: str) -> str:
    return spliced(text, [(start, end, new)])


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Of two splices that overlap, the first wins. New lines take the page's line ends."""
    newline, pieces, position = newline_of(text), list[str](), 0
    for start, end, new in sorted(splices, key=lambda each: each[:2]):
        if start >= position:
            pieces += text[position:start], re.sub(r"\r\n?|\n", newline, new)
            position = end
    return "".join(pieces) + text[position:]


def line_number(text: str, offset: int) -> int:
    return len(re.findall(r"\r\n?|\n", text[:offset])) + 1


def line_bounds(text: str, start: int, end: int) -> tuple[int, int]:
    """The whole lines that hold a stretch, with the last one's line end."""
    first = text.rfind("\n", 0, start) + 1
    first = max(first, text.rfind("\r", first, start) + 1)
    if end > start and text[end - 1] in "\r\n" and not text.startswith("\r\n", end - 1):
        return first, end
    rest = re.compile(r"[^\r\n]*(?:\r\n?|\n)?").match(text, end)
    return first, rest.end() if rest else end


def content_end(text: str, start: int, end: int) -> int:
    """The end of the last line before `end` that is not blank."""
    last = start + len(text[start:end].rstrip())
    return line_bounds(text, last - 1, last)[1] if last > start else start


def unix_lines(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def spaced_headings(text: str) -> str:
    """A space for the no-break one after `#`, which many Mac keyboards type. No offset moves."""
    return re.sub("(?m)^( {0,3}#{1,6})\xa0", r"\1 ", text) if "#\xa0" in text else text


def unix_returns(text: str) -> str:
    """Lone carriage returns as newlines. No offset moves."""
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
