"""Reasons not to believe a page."""

from contextlib import nullcontext, suppress
from datetime import date

from mem.audience.view import View
from mem.base.patterns import regex
from mem.base.time_limits import OutOfTime, Seconds, time_limit
from mem.base.wording import listed, on_lines
from mem.kb.page import Marker, Page
from mem.lint.finding import WHOLE_PAGE, Finding, Tag
from mem.lint.report import Selection
from mem.markdown.text import WITHHELD

MAX_WARNINGS = 5
LONG_HISTORY = 200  # commits
NOT_READY = "drift warnings are not ready yet: `{lint}` prepares them"
# "`set x` (deprecated)" warns of one thing, and casts no doubt on its page.
_DEPRECATED_THING = regex(r"(?i)(?!# ).*\S *[(\[]deprecated[)\]]")


def warnings(view: View, page: Page) -> list[str]:
    return _with_standing(view, page, _linted(view, page))


def prompt_warnings(view: View, pages: list[Page], spent: float) -> dict[str, list[str]]:
    """By path. A first check may read all history, and a search does not wait for that."""
    lint = "mem lint --repo" if view.scope == "repo" else "mem lint"
    linted = {page.path: [NOT_READY.format(lint=lint)] for page in pages}
    is_long = view.memo.of(_has_long_history, view)
    with time_limit(patience(spent)) if is_long else nullcontext():
        for page in pages:
            with suppress(OutOfTime):  # later pages may have theirs in the cache
                linted[page.path] = _linted(view, page)
    return {page.path: _with_standing(view, page, linted[page.path]) for page in pages}


def patience(spent: float) -> Seconds:
    """Two seconds with those that the search has `spent`, but always enough to get a little on."""
    return Seconds(processor=max(2 - spent, 0.4), clock=10)


def _has_long_history(view: View) -> bool:
    """With a short one, what is slow is only Python compiling a new install."""
    repository = view.tree.repository
    return repository is not None and len(repository.subjects(LONG_HISTORY)) == LONG_HISTORY


def _linted(view: View, page: Page) -> list[str]:
    # Loading the rules costs more than a search, so their answers last while nothing changes.
    return view.memo.of(_findings, view, page.path, date.today(), slot=page.path)


def _with_standing(view: View, page: Page, linted: list[str]) -> list[str]:
    marks = (marker.name for marker in page.markers if _casts_doubt(marker))
    doubts = [
        *_standing(view, page),
        *linted,
        *(f"marked {name}" for name in dict.fromkeys(marks)),
    ]
    if (extra := len(doubts) - MAX_WARNINGS) > 0:
        doubts[MAX_WARNINGS:] = [f"{extra} more: see `mem lint {page.path}`"]
    return doubts


def _casts_doubt(marker: Marker) -> bool:
    if marker.name == "Deprecated":
        return not _DEPRECATED_THING.match(marker.line)
    return marker.name != "Confirmed by runtime test"


def _findings(view: View, path: str, today: date) -> list[str]:
    """A baseline makes CI pass, not a page true, so it hides nothing here."""
    report = view.lint(Selection(paths=[path], tag=Tag.DOUBT, today=today, use_baseline=False))
    is_decision = view.pages[path].is_binding
    texts = [_worded(f, is_decision) for group in report.by_grade().values() for f in group]
    return [*texts, "out of date about something that is withheld"] if report.withheld else texts


def _worded(finding: Finding, is_decision: bool) -> str:
    lines = sorted([finding.line, *finding.other_lines])
    place = "" if finding.span == WHOLE_PAGE else f" ({on_lines(lines)})"
    message = finding.as_doubt(is_decision).message
    return "; ".join(filter(None, (f"{finding.rule}{place}: {message}", finding.evidence)))


def _standing(view: View, page: Page) -> list[str]:
    if final := dict.fromkeys(view.succession(page).final):
        names = ("a withheld page" if path == WITHHELD else path for path in final)
        return [f"superseded by {listed(names)}"]
    if page.is_retired:
        return ["archived" if page.stage == "archive" else page.status.label.lower()]
    return []
