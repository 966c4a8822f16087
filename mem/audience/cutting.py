"""What is taken out of a page so that it tells nothing of hidden ones."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from mem.audience.cut import Cut, Offsets, disjoint
from mem.audience.extents import Extents
from mem.audience.hidden import Hidden
from mem.base.patterns import regex
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import CONFIG
from mem.kb.page import Page
from mem.kb.visibility import Visibility
from mem.markdown.document import Block, Document, Link, Span
from mem.markdown.sections import entry_bounds
from mem.markdown.text import WITHHELD, line_bounds

_LINE_OPENS = regex(r"[\r\n][*_]{0,3}\Z")  # an index may list its pages with no bullets
# An item that has words of its own before the link: `- [x] Checklist (`
_ITEM_OPENS = regex(r"(?P<marker>[ \t>]*(?:[-*+]|\d+[.)])[ \t]+)(?s:.*?)[^\W\d_]{2}")


def cuts_in(kb: KnowledgeBase, hidden: Hidden, page: Page) -> list[Cut]:
    cuts: list[Cut] = []
    if page.path.rpartition("/")[2] == CONFIG and hidden.is_in_force:
        cuts += _patterns(kb, page)
    if hidden.is_in_force:
        cuts += (Cut(*span, "") for span in page.unpublished)
    if links := hidden.links_in(page):
        cuts += _links(kb, page, _spans(hidden.extents(page), links))
        if page.role == "index":
            cuts += _emptied_sections(kb.pages.document(page.path), cuts)
    return cuts


def _spans(extents: Extents, links: list[Link]) -> dict[Span, str]:
    """Each link with its text, and what stands for it. No reader sees a definition anyway."""
    defined = [link for link in links if link.form == "definition"]
    targets = {link.target for link in defined}
    spans = {span: WITHHELD for target in targets for span in extents.uses(target)}
    spans |= {extents.whole(link): WITHHELD for link in links}
    return spans | {extents.whole(link): "" for link in defined}


def _links(kb: KnowledgeBase, page: Page, spans: dict[Span, str]) -> list[Cut]:
    """A list item or a table row is about the first page that it links to, and goes with it."""
    document = kb.pages.document(page.path)
    to_pages = [link.start for link, target in kb.links.of(page) if kb.links.page_at(target)]
    starts = sorted([*to_pages, *(span.start for span in spans)])
    cuts = [Cut(*span, text) for span, text in spans.items()]
    for span in spans:
        block = document.block_at(span.start)
        if block and block.kind in ("item", "row"):
            if starts[bisect_left(starts, block.start)] == span.start:
                cuts.append(_entry(document, page, block, span))
        elif page.role == "index" and _LINE_OPENS.search(document.text, span.start - 4, span.start):
            cuts.append(Cut(*line_bounds(document.text, *span), ""))
    return cuts


def _entry(document: Document, page: Page, block: Block, link: Span) -> Cut:
    """What is nested in an item goes too, unless the item only mentions the page in passing."""
    start, own_end, end = entry_bounds(document, block)
    opening = _ITEM_OPENS.match(document.text, start, link.start)
    if end > own_end and page.role != "index" and opening:
        own_text = document.text[start:own_end].rstrip()
        return Cut(opening.end("marker"), start + len(own_text), WITHHELD)
    return Cut(start, end, "")


def _emptied_sections(document: Document, cuts: list[Cut]) -> list[Cut]:
    """An index names a category after its folder, which may hold only hidden pages."""
    removed = Offsets(disjoint(cut for cut in cuts if not cut.text))
    emptied = []
    for heading in document.headings:
        said = [b for b in document.section_blocks(heading) if b.kind not in ("heading", "header")]
        if heading.level > 1 and said and all(removed.is_cut(block.span) for block in said):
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
