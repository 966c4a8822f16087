"""The lines of an index, and whether each says what `mem` would write of its page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.patterns import regex
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.store import PageFile
from mem.markdown.document import Link, Span
from mem.markdown.text import WITHHELD

_LINK = r"""(?: \[ (?P<label>(?:\\.|[^\]\\])*) \] \( (?:<[^<>]*>|[^\s()]*) \)
              | \[\[ [^\]|]* \| (?P<alias>[^\]]*) \]\] )"""
# `- [Shells](shells.md): There are three.`
_ITEM = regex(
    rf"[ \t]*(?:[-*+]|\d+[.)]) \s+ {_LINK} (?P<rest>(?::\s+(?P<description>.+))?)",
    re.VERBOSE | re.DOTALL,
)
# `| [Shells](shells.md) | | There are three. |`
_ROW = regex(
    rf"""[ \t]*\| [ ]* {_LINK} [ ]* \|
         (?: (?:[ ]*\|)*? (?P<rest>(?P<description>(?:\\.|[^|\\])*)) \| )?""",
    re.VERBOSE,
)
_NOT_IN_ALIASES = regex(r"[ \[\]|<\\]")
_CUT_OUT = regex(rf"{re.escape(WITHHELD)}|•+")


class Opening(NamedTuple):
    """What an index line repeats of a page."""

    title: str
    description: str

    @classmethod
    def of(cls, title: str, description: str) -> "Opening":
        title, description = title.replace("`", ""), description.replace("`", "")
        return cls(title, description if description != title else "")


def opening_of(page: Page) -> Opening:
    return Opening.of(page.title, page.description)


class Line(NamedTuple):
    """A list item or a table row that starts with a link."""

    start: int
    end: int  # of its own words
    text: str
    # These are None unless it has the shape in which `mem` writes a line.
    title: str | None
    description: str | None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @classmethod
    def typed(cls, text: str, start: int = 0) -> "Line":
        if found := shape_of(text):
            title = found["label"] if found["alias"] is None else found["alias"]
            said = (
                re.sub(r"\\(\W|_)", r"\1", part) for part in (title, found["description"] or "")
            )
            return cls(start, start + len(text), text, *(" ".join(part.split()) for part in said))
        return cls(start, start + len(text), text, None, None)

    def says(self, opening: Opening) -> bool:
        return self.names(opening) and _repeats(self.description, opening.description)

    def names(self, opening: Opening) -> bool:
        return _repeats(self.title, opening.title)

    def comes_from(self, opening: Opening) -> bool:
        """`mem init` gives titles alone where descriptions would not fit."""
        return self.says(opening) or (self.description == "" and self.names(opening))


def shape_of(text: str) -> re.Match[str] | None:
    """`rest` is where the description stands, or would. A table of one column has none."""
    return _ITEM.fullmatch(text) or _ROW.fullmatch(text)


def _repeats(said: str | None, original: str) -> bool:
    """A line lacks what was withheld or secret, and a wikilink what it cannot hold."""
    if said is None or said == original:
        return said is not None
    pieces = [_squeezed(piece) for piece in _CUT_OUT.split(said, maxsplit=3)]
    if len(pieces) == 1:
        return pieces[0] == _squeezed(original)
    return bool(re.fullmatch(".+".join(map(re.escape, pieces)), _squeezed(original)))


def _squeezed(text: str) -> str:
    printable = text if text.isprintable() else "".join(filter(str.isprintable, text))
    return _NOT_IN_ALIASES.sub("", printable)


class Listed(NamedTuple):
    link: Link
    line: Line
    page: Page


def listed_pages(kb: KnowledgeBase, index: Page) -> Iterator[Listed]:
    """The lines that stand for a whole page."""
    if index.role != "index" or index.unreadable or index.has_conflict:
        return
    whole = [
        (link, target.path)
        for link, target in kb.links.of(index)
        if not target.anchor and target.state in ("found", "loose") and target.path in kb.pages
    ]
    lines = lines_of(kb, index) if whole else {}
    for link, path in whole:
        if link.start in lines:
            yield Listed(link, lines[link.start], kb.pages[path])


def lines_of(kb: KnowledgeBase, index: Page) -> dict[int, Line]:
    """By where the link of each starts."""
    [rows] = kb.memo.each(_lines, [PageFile(kb.pages, index)])
    return {at: Line(*line) for at, line in rows}


def _lines(index: PageFile) -> list[tuple[int, Line]]:
    from mem.markdown.sections import entry_bounds  # late: it needs the parsers

    document, lines = index.document, []
    for link in index.page.links:
        block = document.block_at(link.start) if link.role == "entry" else None
        if block and block.kind in ("item", "row") and not block.quoted:
            start, end, _ = entry_bounds(document, block)
            lines.append((link.start, Line.typed(document.text[start:end].rstrip(), start)))
    return lines
