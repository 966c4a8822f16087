"""How far the pages can be trusted, and where to start mending them."""

from collections import Counter
from collections.abc import Iterator

from mem.lint.finding import Severity
from mem.lint.report import Report
from mem.markdown.vocabulary import OPEN_MARKERS
from mem.site.catalog import WebPage
from mem.site.views.cards import Cards
from mem.site.views.paging import FOLDER, render

_MAX_FINDINGS = 200
_MAX_DOUBTS = 25
_MAX_OLDEST = 10


def health(cards: Cards, report: Report) -> Iterator[WebPage]:
    published = cards.catalog.pages
    found = [
        f.as_doubt(published[f.path].is_binding) for f in report.findings if f.path in published
    ]
    found.sort(key=lambda finding: (finding.severity.rank, finding.path, finding.line))
    troubled = {finding.path for finding in found if finding.severity != Severity.INFO}
    present = [page for page in cards.pages if page.tense == "present" and not page.is_retired]
    doubts = [
        (cards.of(page), markers)
        for page in present
        if (markers := sorted(OPEN_MARKERS & {marker.name for marker in page.markers}))
    ]
    touched = sorted((day, p.path) for p in present if (day := cards.kb.evidence.last_touched(p)))
    html = render(
        "health",
        pages=len(published),
        sound=len(published.keys() - troubled),
        verified=sum(1 for page in published.values() if page.verified),
        severities=Counter(str(finding.severity) for finding in found),
        rules=Counter(finding.rule for finding in found).most_common(),
        troubles=[(cards.at(finding.path), finding) for finding in found[:_MAX_FINDINGS]],
        findings=len(found),
        withheld=report.withheld,
        doubts=doubts[:_MAX_DOUBTS],
        doubted=len(doubts),
        oldest=[(day, cards.at(path)) for day, path in touched[:_MAX_OLDEST]],
    )
    yield WebPage(f"{FOLDER}/health.html", "Health", html, is_view=True)
