"""The pages that list what a folder or a section holds."""

from collections.abc import Iterator

from mem.base.wording import counted
from mem.site.catalog import Catalog, WebPage, url
from mem.site.frame import last_change, status_badge
from mem.site.outline import Node
from mem.site.text import html_text

ROWS_A_PAGE = 200


def listing_pages(catalog: Catalog, node: Node) -> Iterator[WebPage]:
    """One for each address in `node.listing`."""
    name = f"{node.title}: all pages" if node.page else node.title
    for number, address in enumerate(node.listing):
        shown = node.children[number * ROWS_A_PAGE : (number + 1) * ROWS_A_PAGE]
        rows = "\n".join(_row(catalog, address, child) for child in shown)
        title = f"{name} ({number + 1} of {len(node.listing)})" if node.listing[1:] else name
        pager = _pager(node.listing, address)
        html = f'<h1>{html_text(title)}</h1><ul class="mem-listing">\n{rows}\n</ul>{pager}'
        yield WebPage(address, title, html)


def _row(catalog: Catalog, origin: str, node: Node) -> str:
    facts, description = [], ""
    if node.children:
        pages = sum(1 for each in node.walk() if each.page)
        facts.append(f"<span>{counted(pages, 'page')}</span>")
    if page := node.page:
        facts.append(status_badge(page))
        if day := page.date or last_change(catalog.kb, page):
            facts.append(f"<time>{day}</time>")
        description = page.description and f"<p>{html_text(page.description)}</p>"
    link = f'<a href="{url(origin, node.landing)}">{html_text(node.title)}</a>'
    return f'<li>{link} <span class="mem-facts">{" ".join(facts)}</span>{description}</li>'


def _pager(addresses: list[str], current: str) -> str:
    if len(addresses) == 1:
        return ""
    links = []
    for number, address in enumerate(addresses, 1):
        mark = ' aria-current="page"' if address == current else ""
        links.append(f'<a href="{url(current, address)}"{mark}>{number}</a>')
    return f'<nav class="mem-parts" aria-label="Parts of this list">{" ".join(links)}</nav>'
