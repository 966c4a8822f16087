"""What is taken out of a page so that it tells nothing of hidden ones."""

import re
from collections.abc import Iterator

from mem.audience import extents
from mem.audience.cut import Cut
from mem.audience.hidden import Hidden
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import CONFIG
from mem.kb.page import Page
from mem.kb.visibility import Visibility
from mem.markdown.document import Document, Link, Span
from mem.markdown.sections import entry_bounds
from mem.markdown.text import WITHHELD, line_bounds


def cuts_in(kb: KnowledgeBase, hidden: Hidden, page: Page) -> list[Cut]:
    cuts: list[Cut] = []
    if page.path.rpartition("/")[2] == CONFIG and hidden.is_in_force:
        cuts += _patterns(kb, page)
    if hidden.is_in_force:
        cuts += (Cut(*span, "") for span in page.unpublished)
    if links := hidden.links_in(page):
        document = kb.pages.document(page.path)
        cuts += _links(kb, page, document, links)
        if page.role == "index":
            cuts += _emptied_sections(document, cuts)
    return cuts


def _links(kb: KnowledgeBase, page: Page, document: Document, links: list[Link]) -> list[Cut]:
    """A list item or a table row is about the first page that it links to, and goes with it."""
    to_pages = sorted(link.start for link, to in kb.links.of(page) if kb.links.page_at(to))
    cuts = []
    for link in links:
        for span in extents.whole_link(document, link):
            block = document.block_at(span.start)
            is_entry = block and block.kind in ("item", "row")
            if block and is_entry and not extents.starts_before(to_pages, block, span):
                start, _, end = entry_bounds(document, block)
                cuts.append(Cut(start, end, ""))
            elif link.form == "definition" and span.overlaps(link.span):
                cuts.append(Cut(*span, ""))
            else:
                cuts.append(Cut(*span, WITHHELD))
    return cuts


def _emptied_sections(document: Document, cuts: list[Cut]) -> list[Cut]:
    """An index names a category after its folder, which may hold only hidden pages."""
    removed = [Span(start, end) for start, end, text in cuts if not text]
    emptied = []
    for heading in document.headings:
        said = [b for b in document.section_blocks(heading) if b.kind not in ("heading", "header")]
        if heading.level > 1 and said and all(any(map(b.span.overlaps, removed)) for b in said):
            emptied.append(Cut(heading.start, document.section_end(heading), ""))
    return emptied


def _patterns(kb: KnowledgeBase, page: Page) -> Iterator[Cut]:
    """`memory.withhold` lists the very names that it is there to hide."""
    configs = kb.once(Visibility).configs
    names = [p.strip("!/*.") for config in configs for p in config.texts("memory.withhold")]
    if names := list(filter(None, names)):
        text = kb.pages.text(page.path)
        telling = rf"(?i)\bwithhold\W?:|(?<!\w)(?:{'|'.join(map(re.escape, names))})(?![^\W_])"
        for found in re.finditer(telling, text):
            yield Cut(*line_bounds(text, *found.span()), "")
