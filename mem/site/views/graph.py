"""The data of the graph of pages and links. `graph.js` chooses what fits, and draws it."""

from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from mem.kb.page import Page
from mem.site.catalog import VIEWS, WebPage
from mem.site.views.cards import Cards, shorten
from mem.site.views.lookup import tag_name
from mem.site.views.paging import render

MAX_PAGES = 2_000
_LINKS_A_PAGE = 30


def graph(cards: Cards) -> Iterator[WebPage]:
    """Index pages are left out: they link to everything, and so say nothing."""
    pages = {page.path: page for page in cards.pages}
    links = {path: _linked(cards, page, pages) for path, page in pages.items()}
    degree = Counter(end for path in links for to in links[path] for end in (path, to))
    if not degree:
        return
    kept = sorted(pages, key=lambda path: (-degree[path], path))[:MAX_PAGES]
    numbers = {path: number for number, path in enumerate(kept)}
    nodes = [
        _node(cards, pages[path], [numbers[to] for to in links[path] if to in numbers])
        for path in kept
    ]
    home = quote(cards.catalog.addresses[cards.catalog.root])
    html = render("graph", nodes=nodes, left_out=len(pages) - len(kept), home=home)
    scripts = (f"{VIEWS}/graph.js",)
    yield WebPage(f"{VIEWS}/graph.html", "Graph", html, scripts=scripts, is_view=True)


def _linked(cards: Cards, page: Page, pages: dict[str, Page]) -> list[str]:
    paths = (target.path for _, target in cards.kb.links.of(page) if target.exists)
    return [to for to in dict.fromkeys(paths) if to in pages and to != page.path][:_LINKS_A_PAGE]


def _node(cards: Cards, page: Page, links: list[int]) -> dict[str, object]:
    card = cards.of(page)
    folders = cards.kb.relative(page.path).split("/")[:-1]
    return {
        "title": card.title,
        "href": card.href,
        "folder": [shorten("/".join(folders[:depth])) for depth in (1, 2) if depth <= len(folders)],
        "tag": [tag_name(tag) for tag in page.fields.get("tags", ())],
        "workstream": [shorten(name, 80) for name in page.fields.get("workstream", ())],
        "retired": page.is_retired,
        "links": links,
    }
