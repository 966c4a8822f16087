"""How much of a page's text tells of what a link leads to."""

import re
from bisect import bisect_right

from mem.markdown.document import Block, Document, Link, Span

_IN_FRONTMATTER = re.compile(r"!?\[\[[^\[\]\n]*\]\]|!?\[[^\[\]\n]*\]\([^()\n]*\)")
_HTML_ENTRY = re.compile(r"(?is)<(li|tr)\b(?:(?!href|<\1\b).)*\Z")  # open, and with no link yet


def whole_link(document: Document, link: Link) -> list[Span]:
    """The link with its text. For a definition, also each link that uses it."""
    text = document.text
    if link.start < document.frontmatter.end:
        written = _IN_FRONTMATTER.finditer(text, 0, document.frontmatter.end)
        spans = (Span(*found.span()) for found in written)
        return [next((span for span in spans if span.overlaps(link.span)), link.span)]
    if link.form == "html":
        return [_element(text, link)]
    if link.form == "definition":
        return [Span(*whole[1:]) for whole in document.whole_links if whole.text == link.target]
    around = [w for w in document.whole_links if w.start <= link.start and link.end <= w.end]
    return [Span(*around[-1][1:]) if around else link.span]


def _element(text: str, link: Link) -> Span:
    start = text.rfind("<", 0, link.start)
    is_anchor = text[start : start + 2].lower() == "<a"
    end = re.compile(r"(?i)</a\s*>|\n\s*\n|\Z" if is_anchor else r">|\Z").search(text, link.end)
    if entry := _HTML_ENTRY.search(text, max(start - 2000, 0), start):
        start, end = entry.start(), re.compile(rf"(?i)</{entry[1]}>").search(text, link.end) or end
    return Span(start, end.end() if end else len(text))


def label(document: Document, link: Link) -> str:
    """What a reader sees of the link, with any markup."""
    spans = whole_link(document, link)
    typed = document.text[slice(*spans[0])] if spans else ""
    if link.form in ("wiki", "embed"):
        return typed.rpartition("|")[2].strip("![]")
    if link.form == "html":
        return re.sub(r"<[^<>]*>", "", typed)
    return re.sub(r"(?s)\][(\[][^\]]*[)\]]\Z", "", typed).strip("![]")


def starts_before(offsets: list[int], block: Block, span: Span) -> bool:
    """Whether one of the sorted offsets lies in the block, ahead of the span."""
    position = bisect_right(offsets, span.start - 1)
    return position > 0 and offsets[position - 1] >= block.start
