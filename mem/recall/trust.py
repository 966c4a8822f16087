"""Reasons not to believe a page."""

from datetime import date

from mem.audience.view import View
from mem.base.wording import listed
from mem.kb.page import Page
from mem.lint.finding import WHOLE_PAGE, Finding, Tag
from mem.lint.report import Selection
from mem.markdown.text import WITHHELD

MAX_WARNINGS = 5


def warnings(view: View, page: Page) -> list[str]:
    # Loading the rules costs more than a search, so their answers last while nothing changes.
    linted = view.memo.of(_findings, view, page.path, date.today(), slot=page.path)
    marks = (marker.name for marker in page.markers if marker.name != "Confirmed by runtime test")
    doubts = [
        *_standing(view, page),
        *linted,
        *(f"marked {name}" for name in dict.fromkeys(marks)),
    ]
    if (extra := len(doubts) - MAX_WARNINGS) > 0:
        doubts[MAX_WARNINGS:] = [f"{extra} more: see `mem lint {page.path}`"]
    return doubts


def _findings(view: View, path: str, today: date) -> list[str]:
    """A baseline makes CI pass, not a page true, so it hides nothing here."""
    report = view.lint(Selection(paths=[path], tag=Tag.DOUBT, today=today, use_baseline=False))
    texts = [_worded(f) for f in sorted(report.findings, key=lambda f: f.severity.rank)]
    return [*texts, "out of date about something that is withheld"] if report.withheld else texts


def _worded(finding: Finding) -> str:
    place = "" if finding.span == WHOLE_PAGE else f" (line {finding.line})"
    return "; ".join(filter(None, (f"{finding.rule}{place}: {finding.message}", finding.evidence)))


def _standing(view: View, page: Page) -> list[str]:
    if final := dict.fromkeys(view.succession(page).final):
        names = ("a withheld page" if path == WITHHELD else path for path in final)
        return [f"superseded by {listed(names)}"]
    if page.is_retired:
        return ["archived" if page.stage == "archive" else page.status.label.lower()]
    return []
