"""Words that were cut from one page, and that a link to it repeats on another.

An index line or a log line holds a page's title and first sentence as plain text, and an anchor
spells out a heading.
"""

import re
from collections.abc import Iterator, Mapping

from mem.audience.cut import Cut, Offsets, disjoint
from mem.audience.hidden import Hidden
from mem.base.patterns import regex
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.target import Target
from mem.markdown.document import Link, Span
from mem.markdown.text import WITHHELD

_WORD = regex(r"[^\W_]+")


class Echoes:
    """`redacted` holds what is left of each page that has lost something."""

    def __init__(self, kb: KnowledgeBase, hidden: Hidden, redacted: Mapping[str, Page]) -> None:
        self._kb = kb
        self._hidden = hidden
        self._redacted = redacted
        self._lost = {path: self._lost_words(kb.pages.read(path)) for path in redacted}

    def cuts_in(self, page: Page) -> Iterator[Cut]:
        blocks = set()
        for link, target in self._hidden.links_of(page):
            if target.path in self._redacted:
                yield from self._anchor(page, link, target)
                if pattern := self._lost[target.path]:
                    blocks.add((self._context(page, link), pattern))
        if blocks:
            yield from self._wording(page, blocks)

    def _context(self, page: Page, link: Link) -> Span:
        """The link's block. Frontmatter has none, so there it is the link with its text."""
        if block := self._kb.pages.document(page.path).block_at(link.start):
            return block.span
        return self._hidden.extents(page).whole(link)

    def _anchor(self, page: Page, link: Link, target: Target) -> Iterator[Cut]:
        before = [heading.anchor for heading in self._kb.pages.read(target.path).headings]
        after = [heading.anchor for heading in self._redacted[target.path].headings]
        if target.anchor in before and target.anchor not in after:
            start = self._kb.pages.text(page.path).find("#", link.start, link.end)
            renamed = after[before.index(target.anchor)] if len(before) == len(after) else ""
            yield Cut(max(start, link.start), link.end, f"#{renamed}")

    def _lost_words(self, whole: Page) -> str:
        """A pattern for the link texts and secrets that the title or the description has lost."""
        left = self._redacted[whole.path]
        if (whole.title, whole.description) == (left.title, left.description):
            return ""
        text = self._kb.pages.text(whole.path)
        lost = {text[start:end] for start, end, _ in whole.secrets}
        lost |= {self._hidden.extents(whole).label(link) for link in self._hidden.links_in(whole)}
        said = set(_WORD.findall(f"{whole.title} {whole.description}"))
        phrases = (_WORD.findall(phrase)[:30] for phrase in sorted(lost, key=len, reverse=True))
        return "|".join(_spellings(phrase) for phrase in phrases if said.intersection(phrase[:1]))

    def _wording(self, page: Page, blocks: set[tuple[Span, str]]) -> Iterator[Cut]:
        text = self._kb.pages.text(page.path)
        # A file's name may hold the same words, and the link must go on working.
        links = (*page.links, *page.passing_links)
        targets = Offsets(disjoint(Cut(*link.span, "") for link in links))
        for block, pattern in blocks:
            for found in re.compile(pattern).finditer(text, *block):
                if not targets.is_cut(Span(*found.span())):
                    yield Cut(*found.span(), WITHHELD)


def _spellings(phrase: list[str]) -> str:
    """A pattern for the words, however they were escaped, and wherever they were cut."""
    pattern = phrase[-1]
    for word in reversed(phrase[:-1]):
        pattern = rf"{word}(?:…|[\W_]{{1,6}}{pattern})"
    return rf"(?<![^\W_]){pattern}(?![^\W_])"
