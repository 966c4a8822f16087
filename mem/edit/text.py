"""Edits to a page's text that leave every other byte alone. New lines take the page's line ends."""

import re

from mem.markdown.document import Document, Heading
from mem.markdown.parser import LEAD, parse
from mem.markdown.quoting import plain
from mem.markdown.sections import (
    find_section,
    headings_for,
    line_start,
    section_bounds,
    section_text,
)
from mem.markdown.text import Splice, content_end, splice, spliced


def insertion(text: str, at: int, block: str, tight: bool = False) -> Splice:
    """`block` as whole lines at a line's start, with a blank line before it unless `tight`."""
    lead = "\n" if at and text[at - 1] not in "\r\n" else ""
    if at and not tight and not re.search(r"(?:\n\r?\n|\r\r)\Z", text[max(at - 3, 0) : at]):
        lead += "\n"
    runs_on = not tight and text[at : at + 1] not in ("", "\r", "\n")
    return at, at, f"{lead}{block}\n\n" if runs_on else f"{lead}{block}\n"


def removal_start(text: str, start: int, end: int) -> int:
    """Lines that are a paragraph of their own take the blank line before them along."""
    blank = re.search(r"(?:\r\n|\n|\r(?!\n))(\r\n?|\n)\Z", text[max(start - 4, 0) : start])
    is_last = text[end : end + 1] in ("", "\r", "\n")
    return start - len(blank[1]) if blank and is_last else start


def own_sections(document: Document) -> list[Heading]:
    """The headings that stand in no list item or quote."""
    return [
        heading
        for heading in document.headings
        if document.text[heading.start - 1 : heading.start] in "\r\n"
    ]


def heading_of(document: Document, name: str, exact: bool = False) -> Heading | None:
    """A section comes before a subsection of its name, which is a part of some other text."""
    named = (heading for heading in headings_for(document, name, exact=True) if heading.level == 2)
    return next(named, None) or find_section(document, name, exact)


def read_section(text: str, name: str) -> str:
    document = parse(text)
    return section_text(document, heading_of(document, name))


def set_section(text: str, name: str, content: str) -> str:
    """Replace a section's content, adding the section if the page has none."""
    document = parse(text)
    heading = heading_of(document, name)
    start, end = section_bounds(document, heading) if heading else (0, 0)
    if heading is None or start == end:
        return append(text, content, name)
    end = start + len(text[start:end].rstrip("\r\n"))
    return splice(text, start, end, _below(content, heading.level))


def append(text: str, block: str, section: str = "", exact: bool = False) -> str:
    """Add a block at the end of a section, or of the text that comes before all sections."""
    document = parse(text)
    heading = heading_of(document, section, exact) if section else None
    if section and heading is None:
        end = content_end(text, 0, len(text))
        title = plain(section.capitalize() if section.islower() else section)
        return spliced(text, [insertion(text, end, f"## {title}\n\n{_below(block, 2)}".rstrip())])
    if heading:
        end = section_bounds(document, heading)[1]
    else:
        first = next((each.start for each in document.headings if each.level > 1), len(text))
        end = content_end(text, 0, line_start(document, first))
    last = document.block_at(len(text[:end].rstrip()) - 1)
    continues_list = last is not None and last.kind == "item" and block.startswith("- ")
    block = _below(block, heading.level if heading else 1)
    return spliced(text, [insertion(text, end, block, tight=continues_list)]) if block else text


def _below(content: str, level: int) -> str:
    """Content that stays inside its section: its headings go deeper."""
    content = content.strip("\r\n").rstrip()
    headings = (h._replace(start=h.start - len(LEAD)) for h in parse(LEAD + content).headings)
    marks = [h for h in headings if content.startswith("#", h.start)]
    shift = max(level + 1 - min((h.level for h in marks), default=7), 0)
    return spliced(content, ((h.start, h.start, "#" * min(shift, 6 - h.level)) for h in marks))
