"""Works out all that differs between a knowledge base and what an audience sees of it."""

from mem.audience.cut import Cut, disjoint
from mem.audience.cutting import cuts_in
from mem.audience.echoes import Echoes
from mem.audience.hidden import Hidden
from mem.base.secrets import mask
from mem.kb.distill import distill
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.visibility import Level
from mem.markdown.parser import parse
from mem.markdown.text import spliced


def survey(kb: KnowledgeBase, least: Level) -> tuple[list[str], dict[str, list[Cut]]]:
    """The hidden files, and the cuts in each page that differs, if only by a masked secret."""
    hidden = Hidden(kb, least)
    pages = [p for p in (*kb.pages.all(), *kb.other_pages.values()) if p.path not in hidden]
    pages = [page for page in pages if not page.unreadable]
    cuts = {page.path: cuts_in(kb, hidden, page) for page in pages}

    def differing() -> list[Page]:
        return [page for page in pages if cuts[page.path] or page.secrets]

    if redacted := {page.path: _redacted(kb, page, cuts[page.path]) for page in differing()}:
        echoes = Echoes(kb, hidden, redacted)
        for page in pages:
            cuts[page.path] += echoes.cuts_in(page)
    settled = {page.path: disjoint(cuts[page.path]) for page in differing()}
    return sorted(hidden.pages | hidden.attachments), settled


def _redacted(kb: KnowledgeBase, page: Page, cuts: list[Cut]) -> Page:
    text = spliced(mask(kb.pages.text(page.path)), disjoint(cuts))
    return distill(
        parse(text, kb.reader.dialect(page.path)),
        page.path,
        kb.place(page.path),
        kb.config.statuses,
    )
