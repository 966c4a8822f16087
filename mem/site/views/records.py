"""What was decided, what is to do, and what happened."""

import calendar
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from mem.kb import tasks
from mem.kb.page import Page
from mem.markdown.text import WITHHELD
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
    is_chain: bool  # each of them replaced the one before


class Task(NamedTuple):
    card: Card
    priority: int | None  # if it is stated
    assignee: str
    is_ready: bool
    blockers: list[Card]
    obstacles: list[str]  # the blockers that are no page
    other_blockers: int  # withheld, or too many to name


class Log(NamedTuple):
    card: Card
    lines: list[str]
    has_more: bool


def decisions(cards: Cards) -> Iterator[WebPage]:
    pages = cards.of_kind("decision")
    older = defaultdict(list)
    for page in cards.pages:
        for path in cards.kb.succession(page).direct if page.is_replaced else ():
            older[path].append(page.path)

    def row(page: Page) -> Decision:
        succession = cards.kb.succession(page)
        onward: list[Card | None] = [*filter(None, map(cards.at, succession.later))]
        if len(onward) > _MAX_RELATED:
            onward[_MAX_RELATED - 2 : -1] = [None]
        is_chain = len(succession.direct) == len(succession.final) == 1
        replaces = _first_cards(cards, older[page.path])
        return Decision(cards.of(page), _decided(cards, page), replaces, onward, is_chain)

    years = groupby(_newest_first(pages), lambda page: page.date[:4] or "Undated")
    groups = [RowGroup(year, list(map(row, pages))) for year, pages in years]
    return paged("decisions", "Decision timeline", groups)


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
    no_pages = [each for each in blockers if each != WITHHELD and each not in cards.kb.pages]
    obstacles = [shorten(each, 80) for each in no_pages[:_MAX_RELATED]]
    return Task(
        card=cards.of(task),
        priority=tasks.parse_priority(task.field("priority")),
        assignee=shorten(task.field("assignee"), 40),
        is_ready=cards.kb.is_ready(task),
        blockers=named,
        obstacles=obstacles,
        other_blockers=len(blockers) - len(named) - len(obstacles),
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
