"""Claims from everywhere in a page: inline code, examples, diagrams, tables and prose."""

from collections.abc import Iterator
from itertools import chain, islice

from mem.drift.claims import Claim
from mem.drift.reading import Placed, as_typed, fences, inline, marked, plain, spans, voiced
from mem.kb.page import Page
from mem.markdown.document import Document, Span
from mem.markdown.sections import headings_for

# A block past these is pasted data.
_LONGEST_BLOCK = 20_000  # characters
_MOST_IN_PROSE = 100  # claims
_MOST_IN_PAGE = 20_000  # claims; those that are marked as code count first


def read_throughout(document: Document, page: Page) -> list[Claim]:
    """In the page's order."""
    found = list(islice(chain(marked(document), _unmarked(document, page)), _MOST_IN_PAGE))
    claims = [*as_typed(document, _in_frontmatter(document)), *voiced(document, page, found)]
    if not page.speaks_of_today:
        claims = _decided(document, claims)
    distinct = {(claim.kind, claim.name, claim.start): claim for claim in reversed(claims)}
    return sorted(distinct.values(), key=lambda claim: claim.start)


def _unmarked(document: Document, page: Page) -> Iterator[Placed]:
    for span in document.code:
        if len(span.text) <= inline.LONGEST_SPAN:
            for claim in spans.within(document, span):
                yield claim, Span(span.start, span.end)
    prose, entries = plain.prose_of(document), _entries(document, page)
    for block in document.blocks:
        if block.end - block.start > _LONGEST_BLOCK or block.start in entries:
            continue
        if block.kind == "code":
            yield from ((claim, claim.span) for claim in fences.in_fence(document, block))
        elif block.kind != "html":
            for claim in plain.in_prose(document, prose, block)[:_MOST_IN_PROSE]:
                yield claim, claim.span
    yield from ((claim, claim.span) for claim in plain.addresses(document))


def _entries(document: Document, page: Page) -> set[int]:
    """Where the lines of an index start. They only repeat what their pages say."""
    links = (link for link in page.links if link.role == "entry" and page.role == "index")
    blocks = (document.block_at(link.start) for link in links if link.form != "code")
    return {block.start for block in blocks if block and block.kind == "item"}


def _in_frontmatter(document: Document) -> Iterator[Claim]:
    listed = list(inline.listed_files(document))
    ends = {
        claim.start + len(document.text[claim.start : claim.end].partition(":")[0])
        for claim in listed
    }
    yield from listed
    places = plain.places(document.text, 0, document.frontmatter.end)
    yield from (claim for claim in places if claim.end not in ends)


def _decided(document: Document, claims: list[Claim]) -> list[Claim]:
    """Of a decision, only what it demands is about today."""
    headings = headings_for(document, "Decision")[:5]
    sections = [Span(heading.start, document.section_end(heading)) for heading in headings]
    return [claim for claim in claims if any(map(claim.span.overlaps, sections))]
