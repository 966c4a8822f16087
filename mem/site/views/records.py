"""What was decided, what is to do, and what happened."""

import calendar
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from mem.kb import tasks
from mem.kb.page import Page
from mem.site.views.cards import Card, Cards, quotable, shorten
from mem.site.views.paging import Group, Overview, paged, summarised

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


def decisions(cards: Cards) -> Iterator[Overview]:
    pages = cards.of_kind("decision")
    newer, older = _supersessions(cards, pages)

    def row(page: Page) -> Decision:
        onward = [cards.at(path) for path in _chain(page.path, newer)]
        if len(onward) > _MAX_RELATED:
            onward[_MAX_RELATED - 2 : -1] = [None]
        replaces = _published(cards, older[page.path])
        return Decision(cards.of(page), _decided(cards, page), replaces, onward)

    years = groupby(_newest_first(pages), lambda page: page.date[:4] or "Undated")
    return paged("decisions", "Decision timeline", [Group(y, [*map(row, p)]) for y, p in years])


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


def board(cards: Cards) -> Iterator[Overview]:
    published = tasks.tasks(cards.kb)
    still_open = [task for task in published if tasks.is_open(task)]
    closed = [task for task in published if not tasks.is_open(task)]
    closed.sort(key=lambda t: (t.field("closed") or t.updated or t.date, t.path), reverse=True)
    columns: dict[str, list[Task]] = {name: [] for name in _FIRST_COLUMNS}
    for task in (*still_open, *closed):
        columns.setdefault(_column(task), []).append(_task(cards, task))
    return summarised("tasks", "Task board", [Group(*column) for column in columns.items()])


def _column(task: Page) -> str:
    if tasks.is_open(task):
        return shorten(task.status.name) or "Open"
    if task.status.state == "closed":
        return shorten(task.status.name)
    return "Archived" if task.stage == "archive" else "Completed"


def _task(cards: Cards, task: Page) -> Task:
    blockers = cards.kb.blockers(task) if tasks.is_open(task) else []
    named = _published(cards, blockers)
    return Task(
        cards.of(task),
        tasks.parse_priority(task.field("priority")),
        shorten(task.field("assignee"), 40),
        cards.kb.is_ready(task),
        named,
        len(blockers) - len(named),
    )


def logs(cards: Cards) -> Iterator[Overview]:
    def row(page: Page) -> Log:
        blocks = quotable(cards.kb.pages.document(page.path).blocks)
        said = (b for b in blocks if b.kind in ("item", "paragraph") and not b.quoted)
        lines = [shorten(block.text, 160) for block in islice(said, _LOG_LINES + 1)]
        return Log(cards.of(page), lines[:_LOG_LINES], len(lines) > _LOG_LINES)

    months = groupby(_newest_first(cards.of_kind("log")), _month)
    return paged("logs", "Logs by month", [Group(m, [*map(row, pages)]) for m, pages in months])


def _month(page: Page) -> str:
    return f"{calendar.month_name[int(page.date[5:7])]} {page.date[:4]}" if page.date else "Undated"


def _newest_first(pages: list[Page]) -> list[Page]:
    return sorted(pages, key=lambda page: (page.date, page.path), reverse=True)


def _published(cards: Cards, paths: Iterable[str]) -> list[Card]:
    return list(islice(filter(None, map(cards.at, paths)), _MAX_RELATED))
