"""All that a site holds, as plain data. Nothing here knows MkDocs or writes a file."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from mem.audience.view import View
from mem.kb.page import Page
from mem.lint.finding import Finding
from mem.lint.report import Selection
from mem.site import search, settings, views
from mem.site.assets import Asset
from mem.site.catalog import Catalog, WebPage
from mem.site.frame import Frame
from mem.site.html import render
from mem.site.links import PageLinks
from mem.site.nav import Navigation

Progress = Callable[[Sequence[Any], str], Iterator[Any]]


class Website(NamedTuple):
    settings: settings.Settings
    pages: list[WebPage]
    assets: list[Asset]
    navigation: Navigation
    left_out: list[Page]  # withheld or unreadable

    @property
    def published(self) -> int:
        return sum(1 for page in self.pages if page.path)


def silently(items: Sequence[Any], label: str) -> Iterator[Any]:
    return iter(items)


def assemble(kb: View, progress: Progress = silently) -> Website:
    kb.require_pages()
    catalog = Catalog(kb)
    navigation, frame = Navigation(catalog), Frame(catalog)
    chosen = settings.read(catalog)
    # A baseline makes CI pass, not a page true, so it hides nothing here.
    report = kb.lint(Selection(use_baseline=False))
    kb.claims.load(catalog.pages.values())
    by_path: dict[str, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        if page := catalog.pages.get(finding.path):
            by_path[page.path] += (each.as_doubt(page.is_binding) for each in finding.mentions)

    pages = navigation.listings()
    known: dict[str, Asset | None] = {}
    assets = {asset.address: asset for asset in chosen.assets}
    records = []
    for page in progress(list(catalog.pages.values()), "Reading pages"):
        links = PageLinks(catalog, page, known)
        body, headings, unplaced = render(catalog, page, links, by_path[page.path])
        address, title = catalog.addresses[page.path], catalog.titles[page.path]
        html = frame.around(page, body, unplaced)
        pages.append(WebPage(address, title, html, headings, path=kb.relative(page.path)))
        assets |= {asset.address: asset for asset in links.assets_in(body)}
        records.append(search.record(catalog, page, body))

    shown = views.views(catalog, report)
    navigation.add_views(shown)
    generated = views.assets() | search.files(catalog, records)
    return Website(
        settings=chosen,
        pages=[*pages, *shown],
        assets=[*assets.values(), *(Asset(*pair) for pair in generated.items())],
        navigation=navigation,
        left_out=kb.withheld,
    )
