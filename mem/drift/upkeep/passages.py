"""A page as passages: paragraphs, list items, table rows and examples, each checked singly."""

import re
from functools import cached_property
from typing import NamedTuple

from mem.markdown.document import Block, Document, Heading, Span
from mem.markdown.text import spliced

# What a tool rewrites without reading the sentence around it.
_RENAMEABLE = re.compile(
    r"""[\w.@-]*(?:[/\\][\w.@-]+)+/?(?:[:\#]L?[\d:-]+)?  # src/cart.py:12
      | [\w@-]+(?:/|(?:\.[A-Za-z_]\w*)+(?:[:\#]L?[\d:-]+)?)  # lib/, cart.py, Cart.total
      | --[\w-]+                                          # --dry-run
      | \w+(?=\() | \w*[^\W_]_\w+ | \w*[a-z\d][A-Z]\w*      # total(, total_due, totalDue
    """,
    re.VERBOSE,
)
_LONGEST = 20_000  # characters; a block past that is pasted data


class Passage(NamedTuple):
    span: Span
    text: str  # as typed
    wording: str  # its words, without layout, links and the names that a tool may replace
    headings: tuple[Heading, ...]  # those above it, outermost first
    lead: tuple[Span, ...]  # its heading, and the line that introduces its list, table or example


class Passages:
    """Those of one version of a page."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.all = _passages(document)

    @cached_property
    def _by_wording(self) -> dict[str, list[Passage]]:
        groups: dict[str, list[Passage]] = {}
        for passage in self.all:
            groups.setdefault(without_numbers(passage.wording), []).append(passage)
        return groups

    def like(self, passage: Passage) -> list[Passage]:
        """Those that differ from it at most in numbers, and in what `wording` leaves out."""
        return self._by_wording.get(without_numbers(passage.wording), [])


def without_numbers(wording: str) -> str:
    return re.sub(r"\d+(?: \d+)*", "0", wording)


def _passages(document: Document) -> list[Passage]:
    found: list[Passage] = []
    headings: tuple[Heading, ...] = ()
    lead: dict[str, Span] = {}
    starts = {document.span_of(heading).start: heading for heading in document.headings}
    links = [(link.start, link.end, " ") for link in document.whole_links]
    text = spliced(document.text, ((start, end, " " * (end - start)) for start, end, _ in links))
    for block in document.blocks:
        if heading := starts.get(block.start):
            headings = (*(each for each in headings if each.level < heading.level), heading)
            lead = {"heading": block.span}
        if block.kind in ("heading", "header", "html") or block.end - block.start > _LONGEST:
            continue
        if block.kind == "paragraph":
            lead.pop("introduction", None)
        typed = document.text[block.start : block.end].rstrip()
        span = Span(block.start, block.start + len(typed))
        found.append(Passage(span, typed, _wording(text, block), headings, tuple(lead.values())))
        if block.kind == "paragraph" and block.text.rstrip("*_ ").endswith((":", "：")):
            lead["introduction"] = block.span
    return found


def _wording(text: str, block: Block) -> str:
    words = _RENAMEABLE.sub(" x ", re.sub(r"\S{200,}", " ", text[block.start : block.end]))
    return " ".join(re.findall(r"[^\W_]+", words.casefold()))
