"""Pages that nobody wrote: the knowledge base seen by date, status, symptom, tag, file and link."""

from pathlib import Path

from mem.lint.report import Report
from mem.site.catalog import VIEWS, Catalog, WebPage
from mem.site.views import board, changes, code_map, graph, health, lookup, records
from mem.site.views.cards import Cards
from mem.site.views.lookup import tag_url

__all__ = ["assets", "tag_url", "views"]


def views(catalog: Catalog, report: Report) -> list[WebPage]:
    """Those that have something to show, in the navigation's order."""
    cards = Cards(catalog)
    return [
        *changes.changes(cards),
        *records.decisions(cards),
        *board.board(cards),
        *lookup.symptoms(cards),
        *records.logs(cards),
        *lookup.glossary(cards),
        *lookup.tags(cards),
        *code_map.code_map(cards),
        *health.health(cards, report),
        *graph.graph(cards),
    ]


def assets() -> dict[str, bytes]:
    names = ("views.css", "graph.js", "filter.js")
    return {f"{VIEWS}/{name}": Path(__file__).with_name(name).read_bytes() for name in names}
