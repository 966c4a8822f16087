"""All that a site holds, as plain data. Nothing here knows MkDocs or writes a file."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from mem.audience.view import View
from mem.kb.page import Page
from mem.lint.report import Selection
from mem.markdown.document import Heading
from mem.site import search, settings, views
from mem.site.assets import Asset
from mem.site.catalog import Catalog
from mem.site.frame import Frame
from mem.site.host import Host
from mem.site.html import render
from mem.site.links import Linker
from mem.site.nav import Entry, Navigation

Progress = Callable[[Sequence[Any], str], Iterator[Any]]


class WebPage(NamedTuple):
    """`html` is safe to serve. `title` and the headings are plain text, yet to be escaped."""

    address: str
    title: str
    html: str
    headings: Sequence[Heading] = ()
    source: str = ""  # the page's path in the knowledge base; empty for a generated one
    scripts: tuple[str, ...] = ()
    is_view: bool = False


class Site(NamedTuple):
    settings: settings.Settings
    pages: list[WebPage]
    assets: list[Asset]
    navigation: list[Entry]
    views: list[Entry]
    left_out: list[Page]  # withheld or unreadable

    @property
    def published(self) -> int:
        return sum(1 for page in self.pages if page.source)


def silently(items: Sequence[Any], label: str) -> Iterator[Any]:
    return iter(items)


def assemble(kb: View, progress: Progress = silently) -> Site:
    kb.require_pages()
    catalog, host = Catalog(kb), Host(kb)
    navigation, frame = Navigation(catalog), Frame(catalog, host)
    chosen = settings.read(catalog)
    # A baseline makes CI pass, not a page true, so it hides nothing here.
    report = kb.lint(Selection(use_baseline=False))
    kb.claims.load(catalog.pages.values())
    by_path = defaultdict(list)
    for finding in report.findings:
        by_path[finding.path].append(finding)

    pages = [WebPage(at, title, html) for title, at, html in navigation.listings()]
    known: dict[str, Asset | None] = {}
    assets = {asset.address: asset for asset in chosen.assets}
    records = []
    for page in progress(list(catalog.pages.values()), "Reading pages"):
        linker = Linker(catalog, page, known, host)
        body, headings, unplaced = render(catalog, page, linker, by_path[page.path])
        html, address = frame.around(page, body, unplaced), catalog.addresses[page.path]
        pages.append(WebPage(address, catalog.title(page), html, headings, kb.relative(page.path)))
        assets |= {asset.address: asset for asset in linker.assets_in(body)}
        records.append(search.record(catalog, page, body))

    shown = views.views(catalog, report)
    pages += (WebPage(v.url, v.title, v.html, scripts=v.scripts, is_view=True) for v in shown)
    generated = views.assets() | {search.ADDRESS: search.script(records)}
    return Site(
        chosen,
        pages,
        [*assets.values(), *(Asset(*pair) for pair in generated.items())],
        navigation.entries(),
        [Entry(view.title, view.url) for view in shown if view.in_nav],
        kb.withheld,
    )
