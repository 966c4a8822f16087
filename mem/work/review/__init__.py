"""What lint cannot decide, ranked for somebody with judgement."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from mem.audience.view import View
from mem.drift.upkeep.checking import Unchecked
from mem.kb.page import Page
from mem.lint.finding import Finding
from mem.work import suspects
from mem.work.review import change, gaps, leftovers, pairs
from mem.work.review.changed_code import FOR_A_CHANGE, FOR_EVERYTHING, Bar, changed_code
from mem.work.review.items import Item, Section


class Request(NamedTuple):
    limit: int  # of the items in each section
    today: date
    review: str  # `mem review`, with the options that choose the same pages again
    verify: str  # `mem verify`, likewise


def of_everything(view: View, request: Request) -> list[Section]:
    view.require_pages()
    served = {page.path: page for page in view.pages.all()}
    present = {path: p for path, p in served.items() if p.speaks_of_today and p.role == "page"}
    view.claims.load(served.values())
    others = {
        "contradictions": (
            "Read each pair. Make them agree, or merge them.",
            list(pairs.contradictions(view, present)),
        ),
        "cross-references": (
            "These pages are about the same code. Link them where it helps a reader.",
            pairs.unlinked(view, present),
        ),
        "loose-ends": (
            "Finish or delete each draft. Check each claim, and remove its marker.",
            leftovers.loose_ends(view, served, request.today),
        ),
        "usage": (
            "From this clone's searches and reads: see `mem usage`.",
            list(leftovers.from_usage(view, served, request.today)),
        ),
        "undocumented": (
            "Write a page if the folder holds something that its code does not tell.",
            gaps.undocumented(view),
        ),
        "first-pages": (
            "The memory has no page of these kinds yet. Start from what is named here.",
            list(gaps.first_pages(view)),
        ),
    }
    findings, withheld = suspects.ranked(view, request.today)
    return [
        _suspects(view, request, findings)._replace(withheld=withheld),
        _changed_code(view, request, view.changed_passages, FOR_EVERYTHING),
        *(Section.of(name, *found, request.limit) for name, found in others.items()),
    ]


def of_change(view: View, request: Request, since: str) -> list[Section]:
    view.require_pages()
    base = change.base_of(view, since)
    report = change.drift_caused(view, since, request.today)
    told = [mention for finding in report.findings for mention in finding.mentions]

    def unchecked(page: Page) -> list[Unchecked]:
        """One cause is told of once."""
        spans = [finding.span for finding in told if finding.path == page.path]
        found = change.unchecked_since(view, page, base)
        return [each for each in found if not any(map(each.topic.span.overlaps, spans))]

    return [
        change.proved(view, report, request.limit),
        _suspects(view, request, suspects.by_urgency(view, report.suspects)),
        _changed_code(view, request, unchecked, FOR_A_CHANGE),
        Section.of(
            "open-tasks",
            "This change touches the code that they name. Update or close them.",
            list(change.open_tasks(view, base)),
            request.limit,
        ),
    ]


def _suspects(view: View, request: Request, findings: list[Finding]) -> Section:
    return Section(
        name="suspects",
        advice="Each line may be out of date. Read it in its page, and correct it or dismiss it.",
        items=[
            Item([each.path], each.message, suspect=suspects.described(view, each, request.review))
            for each in findings[: request.limit]
        ],
        omitted=max(len(findings) - request.limit, 0),
    )


def _changed_code(
    view: View, request: Request, find: Callable[[Page], list[Unchecked]], bar: Bar
) -> Section:
    pages = (*view.pages.all(), *view.other_pages.values())
    believed = (page for page in pages if page.speaks_of_today or page.is_binding)
    found = {page.path: find(page) for page in believed if not page.is_generated}
    return changed_code(view, found, bar, request.limit, request.verify)
