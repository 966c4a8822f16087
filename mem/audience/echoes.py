"""Words that were cut from one page, and that a link to it repeats on another.

An index line or a log line holds a page's title and first sentence as plain text, and an anchor
spells out a heading.
"""

import re
from collections.abc import Iterator, Mapping

from mem.audience import extents
from mem.audience.cut import Cut
from mem.audience.hidden import Hidden
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.target import Target
from mem.markdown.document import Link, Span
from mem.markdown.text import WITHHELD


class Echoes:
    """`redacted` holds what is left of each page that has lost something."""

    def __init__(self, kb: KnowledgeBase, hidden: Hidden, redacted: Mapping[str, Page]) -> None:
        self._kb = kb
        self._hidden = hidden
        self._redacted = redacted

    def cuts_in(self, page: Page) -> Iterator[Cut]:
        for link, target in self._kb.links.of(page):
            if target.exists and target.path in self._redacted:
                yield from self._anchor(page, link, target)
                yield from self._wording(page, link, target.path)

    def _anchor(self, page: Page, link: Link, target: Target) -> Iterator[Cut]:
        before = [heading.anchor for heading in self._kb.pages.read(target.path).headings]
        after = [heading.anchor for heading in self._redacted[target.path].headings]
        if target.anchor in before and target.anchor not in after:
            start = self._kb.pages.text(page.path).find("#", link.start, link.end)
            renamed = after[before.index(target.anchor)] if len(before) == len(after) else ""
            yield Cut(max(start, link.start), link.end, f"#{renamed}")

    def _wording(self, page: Page, link: Link, path: str) -> Iterator[Cut]:
        whole, left = self._kb.pages.read(path), self._redacted[path]
        if page.path == path or (whole.title, whole.description) == (left.title, left.description):
            return
        document, source = self._kb.pages.document(page.path), self._kb.pages.document(path)
        if block := document.block_at(link.start):
            for cut in self._hidden.links_in(whole):
                if pattern := _spellings(extents.label(source, cut)):
                    for found in re.compile(pattern).finditer(document.text, *block.span):
                        if not link.span.overlaps(Span(*found.span())):
                            yield Cut(*found.span(), WITHHELD)


def _spellings(label: str) -> str:
    """A pattern for the label's words, however they were escaped, and wherever they were cut."""
    pattern = ""
    for word in reversed(re.findall(r"[^\W_]+", label)[:30]):
        pattern = rf"{word}(?:…|[\W_]{{1,6}}{pattern})" if pattern else word
    return pattern and rf"(?<![^\W_]){pattern}(?![^\W_])"
