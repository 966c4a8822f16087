"""A page as passages: paragraphs, list items, table rows and examples, each checked singly."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from mem.base.patterns import regex
from mem.kb.instructions import END, START
from mem.markdown.document import Document, Heading, Span
from mem.markdown.text import spliced

# What a tool rewrites without reading the sentence around it.
_RENAMEABLE = regex(
    r"""[\w.@-]*(?:[/\\][\w.@-]+)+/?(?:[:\#]L?[\d:-]+)?  # src/cart.py:12
      | [\w@-]+(?:/|(?:\.[A-Za-z_]\w*)+(?:[:\#]L?[\d:-]+)?)  # lib/, cart.py, Cart.total
      | --[\w-]+                                          # --dry-run
      | \w+(?=\() | \w*[^\W_]_\w+ | \w*[a-z\d][A-Z]\w*      # total(, total_due, totalDue
    """,
    re.VERBOSE,
)
OPENING = "top"  # what stands above the first section. Browsers know this anchor too
_LONGEST = 20_000  # characters; a block past that is pasted data


class BlockPassage(NamedTuple):
    span: Span
    text: str  # as typed
    unlinked: str  # with spaces for links and comments
    sections: tuple[str, ...]  # the names of those that it stands in
    lead: tuple[Span, ...]  # its heading, and the line that introduces its list, table or example

    @property
    def wording(self) -> str:
        """Its words, without layout, links and the names that a tool may replace."""
        return _wording(self.unlinked)


class BlockPassages:
    """Those of one version of a page."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.all = _passages(document)

    @cached_property
    def sections(self) -> list[str]:
        return [OPENING, *map(_name, self.document.headings)]

    def section_at(self, start: int) -> str:
        """The name of the one whose heading starts there; else of the opening."""
        headings = (heading for heading in self.document.headings if heading.start == start)
        return next(map(_name, headings), OPENING)

    def stands_in(self, text: str, passage: BlockPassage) -> bool:
        """Whether another version has its lines, and the one to each side that sets it apart."""
        own, (start, end) = self.document.text, passage.span
        for _ in range(2):
            start = max(own.rfind("\n", 0, start), 0)
            end = own.find("\n", end) + 1 or len(own)
        lines = own[start:end]
        at = text.rfind(lines) if end == len(own) else text.find(lines)
        if at < 0 or (start == 0 and at > 0) or (end == len(own) and not text.endswith(lines)):
            return False
        return text.rfind("<!--", 0, at) <= text.rfind("-->", 0, at)  # and not commented out

    @cached_property
    def _texts(self) -> set[tuple[str, str]]:
        return {(passage.text, passage.unlinked) for passage in self.all}

    def has(self, passage: BlockPassage) -> bool:
        """Letter for letter, and with the same parts of it links."""
        return (passage.text, passage.unlinked) in self._texts

    @cached_property
    def _by_wording(self) -> dict[str, list[BlockPassage]]:
        groups: dict[str, list[BlockPassage]] = {}
        for passage in self.all:
            groups.setdefault(without_numbers(passage.wording), []).append(passage)
        return groups

    def like(self, passage: BlockPassage) -> list[BlockPassage]:
        """Those that differ from it at most in numbers, and in what `wording` leaves out."""
        return self._by_wording.get(without_numbers(passage.wording), [])


def without_numbers(wording: str) -> str:
    return re.sub(r"\d+(?: \d+)*", "0", wording)


def _passages(document: Document) -> list[BlockPassage]:
    found: list[BlockPassage] = []
    headings: tuple[Heading, ...] = ()
    lead: dict[str, Span] = {}
    starts = {document.span_of(heading).start: heading for heading in document.headings}
    unread = (*document.whole_links, *document.comments)
    text = spliced(document.text, ((start, end, " " * (end - start)) for _, start, end in unread))
    markers = {comment.text: comment.start for comment in document.comments}
    own = markers.get(START, len(text)), markers.get(END, 0)  # what `mem` wrote is about no code
    for block in document.blocks:
        if heading := starts.get(block.start):
            headings = (*(each for each in headings if each.level < heading.level), heading)
            lead = {"heading": block.span}
        if block.kind in ("heading", "header", "html") or block.end - block.start > _LONGEST:
            continue
        if own[0] < block.start < own[1]:
            continue
        if block.kind == "paragraph":
            lead.pop("introduction", None)
        typed = document.text[block.start : block.end].rstrip()
        span = Span(block.start, block.start + len(typed))
        sections = tuple(map(_name, headings))
        if is_opening(document.headings, block.start):
            sections += (OPENING,)
        unlinked = text[block.start : block.end]
        found.append(BlockPassage(span, typed, unlinked, sections, tuple(lead.values())))
        if block.kind == "paragraph" and block.text.rstrip("*_ ").endswith((":", "：")):
            lead["introduction"] = block.span
    return found


def is_opening(headings: Sequence[Heading], offset: int) -> bool:
    sections = headings[1:2] if headings and headings[0].level == 1 else headings[:1]
    return not sections or offset < sections[0].start


def _name(heading: Heading) -> str:
    return heading.anchor or heading.text


@lru_cache(maxsize=4096)  # the versions of a page share most of their passages
def _wording(text: str) -> str:
    # Sparing plain words the pattern cuts the time by two thirds.
    words = (
        word if word.isalpha() and word.islower() else _RENAMEABLE.sub(" x ", word)
        for word in text.split()
        if len(word) < 200
    )
    return " ".join(re.findall(r"[^\W_]+", " ".join(words).casefold()))
