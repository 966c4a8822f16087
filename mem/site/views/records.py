"""What was decided, what is to do, and what happened."""

import calendar
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from mem.kb import tasks
from mem.kb.page import Page
from mem.site.catalog import WebPage
from mem.site.views.cards import Card, Cards, quotable, shorten
from mem.site.views.paging import RowGroup, paged, summarised

_MAX_RELATED = 8
_LOG_LINES = 4
_FIRST_COLUMNS = ("Proposed", "Open", "Active", "In progress", "Recurring", "Blocked")


class Decision(NamedTuple):
    card: Card
    summary: str
    replaces: list[Card]
    onward: list[Card | None]  # the last holds now; None stands for those that are left out


class Task(NamedTuple):
    card: Card
    priority: int | None  # if it is stated
    assignee: str
    is_ready: bool
    blockers: list[Card]
    other_blockers: int  # withheld, or too many to name


class Log(NamedTuple):
    card: Card
    lines: list[str]
    has_more: bool


def decisions(cards: Cards) -> Iterator[WebPage]:
    pages = cards.of_kind("decision")
    newer, older = _supersessions(cards, pages)

    def row(page: Page) -> Decision:
        onward = [cards.at(path) for path in _chain(page.path, newer)]
        if len(onward) > _MAX_RELATED:
            onward[_MAX_RELATED - 2 : -1] = [None]
        replaces = _first_cards(cards, older[page.path])
        return Decision(cards.of(page), _decided(cards, page), replaces, onward)

    years = groupby(_newest_first(pages), lambda page: page.date[:4] or "Undated")
    groups = [RowGroup(year, list(map(row, pages))) for year, pages in years]
    return paged("decisions", "Decision timeline", groups)


def _supersessions(cards: Cards, pages: list[Page]) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each page's successor, and its predecessors. Either end may be the one that says so."""
    related, published = cards.kb.links.related, cards.catalog.pages
    pairs = [(page.path, new) for page in pages for new in related(page, "superseded_by")]
    pairs += [(old, page.path) for page in pages for old in related(page, "supersedes")]
    newer: dict[str, str] = {}
    older: dict[str, list[str]] = defaultdict(list)
    for old, new in dict.fromkeys(pairs):
        if old != new and old in published and new in published:
            newer.setdefault(old, new)
            older[new].append(old)
    return newer, older


def _chain(path: str, newer: dict[str, str]) -> list[str]:
    seen = {path: None}
    while (path := newer.get(path, path)) not in seen:
        seen[path] = None
    return list(seen)[1:]


def _decided(cards: Cards, page: Page) -> str:
    block = cards.opening(page, "decision")
    return shorten(block.text) if block and block.kind != "code" else shorten(page.description)


def board(cards: Cards) -> Iterator[WebPage]:
    every = tasks.tasks(cards.kb)
    still_open = [task for task in every if tasks.is_open(task)]
    closed = [task for task in every if not tasks.is_open(task)]
    closed.sort(key=lambda t: (t.field("closed") or t.updated or t.date, t.path), reverse=True)
    columns: dict[str, list[Task]] = {name: [] for name in _FIRST_COLUMNS}
    for task in (*still_open, *closed):
        columns.setdefault(_column(task), []).append(_task(cards, task))
    return summarised("tasks", "Task board", [RowGroup(*column) for column in columns.items()])


def _column(task: Page) -> str:
    if tasks.is_open(task):
        return shorten(task.status.name) or "Open"
    if task.status.state == "closed":
        return shorten(task.status.name)
    return "Archived" if task.stage == "archive" else "Completed"


def _task(cards: Cards, task: Page) -> Task:
    blockers = cards.kb.blockers(task) if tasks.is_open(task) else []
    named = _first_cards(cards, blockers)
    return Task(
        card=cards.of(task),
        priority=tasks.parse_priority(task.field("priority")),
        assignee=shorten(task.field("assignee"), 40),
        is_ready=cards.kb.is_ready(task),
        blockers=named,
        other_blockers=len(blockers) - len(named),
    )


def logs(cards: Cards) -> Iterator[WebPage]:
    def row(page: Page) -> Log:
        blocks = quotable(cards.kb.pages.document(page.path).blocks)
        said = (b for b in blocks if b.kind in ("item", "paragraph") and not b.quoted)
        lines = [shorten(block.text, 160) for block in islice(said, _LOG_LINES + 1)]
        return Log(cards.of(page), lines[:_LOG_LINES], len(lines) > _LOG_LINES)

    months = groupby(_newest_first(cards.of_kind("log")), _month)
    return paged("logs", "Logs by month", [RowGroup(m, [*map(row, pages)]) for m, pages in months])


def _month(page: Page) -> str:
    return f"{calendar.month_name[int(page.date[5:7])]} {page.date[:4]}" if page.date else "Undated"


def _newest_first(pages: list[Page]) -> list[Page]:
    return sorted(pages, key=lambda page: (page.date, page.path), reverse=True)


def _first_cards(cards: Cards, paths: Iterable[str]) -> list[Card]:
    return list(islice(filter(None, map(cards.at, paths)), _MAX_RELATED))
