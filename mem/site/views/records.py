"""What was decided, and what happened."""

import calendar
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from mem.base.patterns import regex
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.markdown.dates import iso_date
from mem.site.catalog import WebPage
from mem.site.views.cards import Card, Cards, shorten
from mem.site.views.milestones import accepted
from mem.site.views.paging import FILTER, RowGroup, paged

_LOG_LINES = 4
# `2026/03/02`, `session_20260302`, `2026/03/2026-03-02`, and `2026-03` for a whole month
_YEAR_FIRST = regex(
    r"""(?<!\d) (?P<year>(?:19|20)\d\d) (?P<gap>[-_./\ ]?) (?P<month>0[1-9]|1[0-2])
        (?: [-_./\ ]? (?P<day>[0-3]\d) )? (?!\d{1,3}\b)""",
    re.VERBOSE,
)
# Outside the folders of logs, a dated page is one if its path has such a word.
_LOG_WORD = regex(
    r"(?i)(?<![a-z])(?:(?:dev|work)?logs?|journals?|diary|daily|sessions?|standups?)(?![a-z])"
)


class Decision(NamedTuple):
    card: Card
    day: str  # on which it was accepted, or else written
    written: str  # if that was earlier
    summary: str
    replaces: list[Card]
    onward: list[Card]  # the last holds now
    is_chain: bool  # each of them replaced the one before


class Log(NamedTuple):
    card: Card
    day: str  # or only its month
    lines: list[str]
    has_more: bool


def decisions(cards: Cards) -> Iterator[WebPage]:
    pages = cards.of_kind("decision")
    older = defaultdict(list)
    for page in cards.pages:
        for path in cards.kb.succession(page).direct if page.is_replaced else ():
            older[path].append(page.path)
    moments = {}
    for page in pages:
        moment = accepted(cards, page)
        moments[page.path] = moment._replace(day=moment.day or page.date)

    def row(page: Page) -> Decision:
        succession, day = cards.kb.succession(page), moments[page.path].day
        return Decision(
            card=cards.of(page),
            day=day,
            written=page.date if page.date < day else "",
            summary=shorten(cards.gist(page)),
            replaces=cards.all_at(older[page.path]),
            onward=cards.all_at(succession.later),
            is_chain=len(succession.direct) == len(succession.final) == 1,
        )

    pages.sort(key=lambda page: (moments[page.path], page.path), reverse=True)
    years = groupby(map(row, pages), lambda row: row.day[:4] or "Undated")
    return paged("decisions", "Decision timeline", [RowGroup(y, list(rows)) for y, rows in years])


def logs(cards: Cards) -> Iterator[WebPage]:
    rows = []
    for page in reversed(cards.pages):
        path = cards.kb.relative(page.path)
        day = _day_in(path)
        if page.kind == "log" or (day and page.kind in ("doc", "record") and _is_log_name(path)):
            lines = cards.entries(page, _LOG_LINES + 1)
            has_more = len(lines) > _LOG_LINES
            rows.append(Log(cards.of(page), day or page.date, lines[:_LOG_LINES], has_more))
    rows.sort(key=lambda row: row.day, reverse=True)
    months = [RowGroup(month, list(rows)) for month, rows in groupby(rows, _month)]
    return paged("logs", "Logs by month", months, script=FILTER)


def _is_log_name(path: str) -> bool:
    is_only_a_date = not re.search(r"[^\W\d_]", stem(path))
    return is_only_a_date or bool(_LOG_WORD.search(path))


def _day_in(path: str) -> str:
    """The date in a file's name, or in its folders' names. It may be only `YYYY-MM`."""
    name = stem(path).replace("_", "-")
    for word in re.finditer(r"(?<![^\W_])[^\W_]", name):
        if day := iso_date(name[word.start() :]) or iso_date(
            name[word.start() :].replace("-", " ")
        ):
            return day
    for found in reversed(list(_YEAR_FIRST.finditer(path))):
        month = f"{found['year']}-{found['month']}"
        if found["day"]:
            return iso_date(f"{month}-{found['day']}")
        if found["gap"]:
            return month
    return ""


def _month(row: Log) -> str:
    return f"{calendar.month_name[int(row.day[5:7])]} {row.day[:4]}" if row.day else "Undated"
