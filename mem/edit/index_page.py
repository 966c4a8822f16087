"""One index page as a list of entries that can be added, moved and dropped."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from mem.audience.view import View
from mem.bookkeeping.index_lines import Opening
from mem.edit import markup
from mem.edit.draft import Draft
from mem.edit.text import insertion, removal_start
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.kb.target import Target
from mem.markdown import quoting
from mem.markdown.document import Heading, Link
from mem.markdown.sections import entry_bounds, section_bounds
from mem.markdown.text import Splice, content_end, spliced
from mem.markdown.vocabulary import words


class Entry(NamedTuple):
    """A list item or table row that starts with a link."""

    link: Link
    target: Target
    path: str  # the page that it lists; empty if none
    start: int
    own_end: int  # of its own lines
    end: int  # with the items nested under it
    is_row: bool
    heading: Heading | None


def wording(kb: KnowledgeBase, page: Page, description: str = "") -> tuple[str, str]:
    """What another page may repeat of this one: of a withheld page, only the file's name."""
    seen = kb.once(View).pages.get(page.path)
    if seen is None:
        return stem(page.path), ""
    return Opening.of(seen.title, description or seen.description)


class IndexPage:
    """Collects edits against the page as it was when opened; `save` makes them all."""

    def __init__(self, draft: Draft, path: str) -> None:
        self.kb = draft.kb_for(path)
        self.page = self.kb.pages[path]
        self.text = draft.text(path)
        self.document = self.kb.pages.document(path)
        self._links = sorted(self.kb.links.of(self.page), key=lambda pair: pair[0].start)
        self.entries = list(filter(None, (self._entry(*pair) for pair in self._links)))
        self._draft = draft
        self._splices: list[Splice] = []

    def _entry(self, link: Link, target: Target) -> Entry | None:
        block = self.document.block_at(link.start)
        if link.role != "entry" or not block or block.kind not in ("item", "row") or block.quoted:
            return None
        start, own_end, end = entry_bounds(self.document, block)
        position = bisect_right(self.page.headings, start, key=lambda heading: heading.start)
        heading = self.page.headings[position - 1] if position else None
        path = self.kb.links.page_at(target) or ""
        is_row = block.kind == "row"
        return Entry(link, target, path, start, own_end, end, is_row, heading)

    def links_in(self, entry: Entry) -> list[tuple[Link, Target]]:
        first = bisect_left(self._links, entry.start, key=lambda pair: pair[0].start)
        last = bisect_left(self._links, entry.end, key=lambda pair: pair[0].start)
        return self._links[first:last]

    def under(self, heading: Heading) -> list[Entry]:
        return self._by_heading.get(heading, [])

    @cached_property
    def _by_heading(self) -> dict[Heading | None, list[Entry]]:
        sections = groupby(self.entries, key=lambda entry: entry.heading)
        return {heading: list(entries) for heading, entries in sections}

    def heading(self, title: str) -> Heading | None:
        """The first section of that title."""
        return self._by_title.get(words(title))

    @cached_property
    def _by_title(self) -> dict[str, Heading]:
        return {
            words(each.text): each for each in reversed(self.document.headings) if each.level > 1
        }

    def text_of(self, entry: Entry) -> str:
        return self.text[entry.start : entry.end].rstrip("\r\n")

    def line(self, page: Page, like: Entry | None = None, description: str = "") -> str:
        """A new entry, shaped like its neighbour."""
        title, description = wording(self.kb, page, description)
        description = quoting.plain(description)
        in_table = like is not None and like.is_row
        link = markup.link(self.kb, self.page.path, page.path, title, in_table)
        if like and in_table:
            columns = len(re.findall(r"(?<!\\)\|", self.text_of(like).strip().strip("|"))) + 1
            return f"| {' | '.join([link, *[''] * (columns - 2), description][:columns])} |"
        marker = re.match(r"[ \t]*(?:[-*+]|\d+[.)])", self.text_of(like)) if like else None
        line = f"{marker[0] if marker else '-'} {link}"
        return f"{line}: {description}" if description else line

    def drop(self, entry: Entry, nested_too: bool = False) -> None:
        self.replace(entry.start, entry.end if nested_too else entry.own_end, "")

    def replace(self, start: int, end: int, text: str) -> None:
        self._splices.append((start, end, text))

    def add_after(self, entry: Entry, lines: list[str]) -> None:
        self._splices.append(insertion(self.text, entry.end, "\n".join(lines), tight=True))

    def add_under(self, heading: Heading, lines: list[str]) -> None:
        later = (h.start for h in self.page.headings if h.start > heading.start)
        end = content_end(self.text, heading.start, next(later, len(self.text)))
        self._splices.append(insertion(self.text, end, "\n".join(lines)))

    def add_section(self, title: str, lines: list[str], before: Heading | None = None) -> None:
        level = before.level if before else 2
        end = content_end(self.text, 0, before.start if before else len(self.text))
        block = "\n".join([f"{'#' * level} {quoting.plain(title)}", "", *lines] if title else lines)
        self._splices.append(insertion(self.text, end, block))

    def drop_if_empty(self, heading: Heading) -> None:
        start, end = section_bounds(self.document, heading)
        if start == end:
            self.replace(content_end(self.text, 0, heading.start), end, "")

    def save(self) -> None:
        if self._splices:
            self._draft.relist(self.page.path, _without_new_gaps(self.text, self._splices))


def _without_new_gaps(text: str, splices: list[Splice]) -> str:
    """Dropping a whole list would leave the blank lines on both of its sides."""
    inserted = sorted({start for start, _, new in splices if new})
    fills = {start for start, _, new in splices if new.strip("\n") and new[0] != "\n"}
    runs: list[list[int]] = []
    for start, end, _ in sorted(each for each in splices if not each[2]):
        if runs and start <= runs[-1][1]:
            runs[-1][1] = max(end, runs[-1][1])
        else:
            runs.append([start, end])
    kept = [each for each in splices if each[2]]
    for start, end in runs:
        cuts = [start if end in fills else removal_start(text, start, end)]
        cuts += [*inserted[bisect_right(inserted, start) : bisect_left(inserted, end)], end]
        kept += [(first, last, "") for first, last in pairwise(cuts)]
    return spliced(text, kept)
