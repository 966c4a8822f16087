"""A page as HTML, from the same parser, anchors and link resolver that lint uses."""

import re
from collections.abc import Iterator, Sequence
from html import unescape

from mem.base.patterns import regex
from mem.kb.page import Page
from mem.lint.finding import Finding
from mem.markdown.document import Heading
from mem.site.catalog import Catalog
from mem.site.clean import TAG, clean
from mem.site.links import PageLinks
from mem.site.margin import Margin
from mem.site.rendering.includes import Includes
from mem.site.rendering.sheet import Sheet
from mem.site.rendering.writer import Writer
from mem.site.text import printable

_HEADING = regex(r'<h([1-6]) id="([^"<>]+)">(.*?)</h\1>', re.DOTALL)
_BADGE = regex(r'<span class="mem-(?:badge|absent)">.*?</span>')
_SUMMARY = regex(r"(?s)<summary\b.*?</summary>")
_LINK = regex(r'(?s)<a(?: [\w-]+="[^"]*")*? href="[^"]*"(?: [\w-]+="[^"]*")*>(?P<label>.*?)</a>')
_PERMALINK = regex(r'<a class="headerlink"[^>]*>¶</a>')


def render(
    catalog: Catalog, page: Page, links: PageLinks, findings: Sequence[Finding]
) -> tuple[str, list[Heading], list[Finding]]:
    """The page's body, the headings as they stand in it, and the findings with no place there."""
    document, margin = catalog.kb.pages.document(page.path), Margin(findings, page.markers)
    sheet = Sheet(Includes(catalog.kb, page.path), (each.anchor for each in document.headings))
    writer = Writer(sheet, page.path, document, links, margin)
    html = clean(printable(sheet.finished(writer.all(writer.reading.nodes))))
    html = _SUMMARY.sub(_with_links_below, html)
    return html, list(_outline(html)), margin.unplaced


def _with_links_below(summary: re.Match[str]) -> str:
    """A fold's title is a button, in which a screen reader offers no link."""
    title = _PERMALINK.sub("", summary[0])
    links = " · ".join(link[0] for link in _LINK.finditer(title))
    if not links:
        return title
    plain = _LINK.sub(r"\g<label>", title)
    return f"{plain}<p>{links}</p>"


def _outline(html: str) -> Iterator[Heading]:
    """An anchor stays escaped, since the theme prints it as it is."""
    for found in _HEADING.finditer(html):
        level, anchor, content = found.groups()
        text = unescape(TAG.sub("", _BADGE.sub("", content))).removesuffix("¶")
        yield Heading(int(level), " ".join(text.split()), anchor, found.start())
