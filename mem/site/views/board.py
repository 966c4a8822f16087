"""The tasks, in a column for each status."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mem.kb import tasks
from mem.kb.page import Page
from mem.markdown.dates import iso_date
from mem.markdown.fields import read_fields
from mem.markdown.text import WITHHELD
from mem.site.catalog import WebPage
from mem.site.views.cards import Card, Cards, shorten
from mem.site.views.milestones import finished
from mem.site.views.paging import RowGroup, summarised

_FIRST_COLUMNS = ("Proposed", "Open", "Active", "In progress", "Recurring", "Blocked")
_REASON_FIELDS = (
    "blocked_reason",
    "block_reason",
    "blocker",
    "blocked_on",
    "waiting_for",
    "reason",
)


class BoardTask(NamedTuple):
    card: Card
    priority: int | None  # if it is stated
    assignee: str
    is_ready: bool = False
    blockers: tuple[Card, ...] = ()  # one that is no page leads nowhere
    withheld_blockers: int = 0
    reason: str = ""  # why it waits, or why it was closed
    finished: str = ""


def board(cards: Cards) -> Iterator[WebPage]:
    every = tasks.tasks(cards.kb)
    columns: dict[str, list[BoardTask]] = {name: [] for name in _FIRST_COLUMNS}
    for task in filter(tasks.is_open, every):
        columns.setdefault(shorten(task.status.name) or "Open", []).append(_open(cards, task))
    moments = {task.path: finished(cards, task) for task in every if not tasks.is_open(task)}
    for path in sorted(moments, key=lambda path: (moments[path], path), reverse=True):
        task = cards.kb.pages[path]
        reason = _field(cards, task, "close_reason")
        row = _task(cards, task)._replace(finished=moments[path].day, reason=reason)
        columns.setdefault(_closed_column(task), []).append(row)
    return summarised("tasks", "Task board", [RowGroup(*column) for column in columns.items()])


def _closed_column(task: Page) -> str:
    if task.status.state == "closed":
        return shorten(task.status.name)
    return "Archived" if task.stage == "archive" else "Completed"


def _task(cards: Cards, task: Page) -> BoardTask:
    priority = tasks.parse_priority(task.field("priority"))
    return BoardTask(cards.of(task), priority, assignee=shorten(task.field("assignee"), 40))


def _open(cards: Cards, task: Page) -> BoardTask:
    blockers = cards.kb.blockers(task)
    named = [each for each in blockers if each != WITHHELD]
    row = _task(cards, task)._replace(
        is_ready=cards.kb.is_ready(task),
        blockers=tuple(cards.at(each) or Card(shorten(each, 80), "", "", "", "") for each in named),
        withheld_blockers=len(blockers) - len(named),
    )
    if task.status.name == "Blocked":
        return row._replace(reason=_why_blocked(cards, task, has_blockers=bool(blockers)))
    if not row.is_ready and (until := iso_date(task.field("defer_until"))):
        return row._replace(reason=f"Put off until {until}")
    return row


def _why_blocked(cards: Cards, task: Page, has_blockers: bool) -> str:
    if stated := _field(cards, task, *_REASON_FIELDS):
        return stated
    if has_blockers:
        return ""
    if remark := cards.after_status(task):
        return shorten(re.sub(r"^(?:by|on|for) ", "Waits for ", remark), 160)
    for section in ("blocked", "why blocked", "why it is blocked"):
        if block := cards.opening(task, section):
            return shorten(block.text, 160)
    if until := iso_date(task.field("defer_until")):
        return f"Put off until {until}"
    if tasks.stated_blockers(task):
        return "All that it waited for is finished."
    return "It gives no reason."


def _field(cards: Cards, task: Page, *names: str) -> str:
    fields = read_fields(cards.kb.pages.document(task.path))
    return next((shorten(fields[name].text, 160) for name in names if name in fields), "")
