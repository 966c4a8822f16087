"""All that a site holds, as plain data. Nothing here knows MkDocs or writes a file."""

from typing import NamedTuple

from mem.kb.base import KnowledgeBase
from mem.kb.page import Heading, Page
from mem.kb.secrets import mask
from mem.site.assets import Asset
from mem.site.catalog import Catalog, printable
from mem.site.html import render
from mem.site.links import Linker
from mem.site.nav import Entry, Navigation


class WebPage(NamedTuple):
    """`html` is safe to serve. `title` and the headings are plain text, yet to be escaped."""

    address: str
    title: str
    html: str
    headings: list[Heading]
    source: str = ""  # the page's path; empty for a generated one


class Site(NamedTuple):
    name: str
    pages: list[WebPage]
    assets: list[Asset]
    navigation: list[Entry]
    left_out: list[Page]  # withheld or unreadable

    @property
    def published(self) -> int:
        return sum(1 for page in self.pages if page.source)


def assemble(kb: KnowledgeBase) -> Site:
    kb.require_pages()
    catalog = Catalog(kb)
    navigation = Navigation(catalog)
    pages = [WebPage(at, title, html, []) for title, at, html in navigation.listings()]
    known: dict[str, Asset | None] = {}
    assets: dict[str, Asset] = {}
    for path, page in catalog.pages.items():
        linker = Linker(catalog, page, known)
        html, headings = render(catalog, page, linker)
        pages.append(WebPage(catalog.addresses[path], catalog.title(page), html, headings, path))
        assets |= {asset.address: asset for asset in linker.assets_in(html)}
    name = kb.config["site.name"] or kb.config.stated.get("project_id") or kb.tree.root.name
    left_out = [page for page in kb.pages.all() if page.path not in catalog.pages]
    return Site(
        printable(mask(str(name))), pages, list(assets.values()), navigation.entries(), left_out
    )
