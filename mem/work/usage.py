"""A local log of how the memory is used. It lives outside the work tree, and never leaves."""

import contextlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from mem.audience.view import View
from mem.base.state import state_folder
from mem.base.trees import fold

MAX_BYTES = 512 * 1024  # for the log, and as much again for the one before it


class Event(NamedTuple):
    day: str
    name: str  # search, read, save or cite
    query: str
    paths: list[str]  # a cited learning's ends in `#number`


class Usage(NamedTuple):
    is_on: bool
    since: str
    events: dict[str, int]
    used: list[tuple[str, int]]  # most used first
    cited: list[tuple[str, int]]
    never_used: list[str]
    unanswered: list[tuple[str, int]]


def _log(kb: View) -> Path:
    return state_folder(kb.tree) / f"usage-{kb.id}.jsonl"


def record(kb: View, event: str, *, query: str = "", paths: Iterable[str] = ()) -> None:
    """Never fails: using the memory matters more than counting it."""
    if not kb.config["memory.usage_log"]:
        return
    log = _log(kb)
    line = json.dumps([str(date.today()), event, kb.told(query[:2000])[:200], list(paths)[:10]])
    with contextlib.suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with open(log, "a", encoding="ascii") as file:
            file.write(f"{line}\n")
            is_full = file.tell() > MAX_BYTES
        if is_full:
            os.replace(log, log.with_suffix(".old"))


def _events(kb: View) -> Iterator[Event]:
    """Without the queries that name a withheld page, which it may have become since."""
    withheld = [fold(kb.relative(page.path)) for page in kb.withheld]
    for path in filter(Path.is_file, (_log(kb).with_suffix(".old"), _log(kb))):
        for line in path.read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError):  # a line that a crash cut short
                event = Event(*json.loads(line))
                query = fold(event.query)
                yield event._replace(query="") if any(p in query for p in withheld) else event


def usage_of(kb: View) -> Usage:
    """A page is used when it is read, cited, or among the first three hits of a search."""
    events = list(_events(kb))
    served = {page.path: page for page in kb.pages.all()}
    uses = (
        path
        for e in events
        if e.name != "save"
        for path in e.paths[: 3 if e.name == "search" else None]
    )
    used = Counter(page for path in uses if (page := path.partition("#")[0]) in served)
    cites = (path for e in events if e.name == "cite" for path in e.paths)
    searches = [event for event in events if event.name == "search" and event.query]
    is_answered = {event.query.lower(): bool(event.paths) for event in searches}  # the last time
    return Usage(
        is_on=kb.config["memory.usage_log"],
        since=events[0].day if events else "",
        events=dict(Counter(event.name for event in events)),
        used=used.most_common(),
        cited=Counter(path for path in cites if path.partition("#")[0] in served).most_common(),
        never_used=[
            path
            for path, page in served.items()
            if path not in used
            and page.role == "page"
            and page.kind != "log"
            and not page.is_retired
        ],
        unanswered=Counter(
            e.query.lower() for e in searches if not is_answered[e.query.lower()]
        ).most_common(),
    )


def found_together(kb: View) -> Counter[tuple[str, ...]]:
    """For each pair of pages, the number of different queries that put the two on top."""
    tops = {
        e.query: tuple(sorted(e.paths[:2])) for e in _events(kb) if e.name == "search" and e.query
    }
    return Counter(pair for pair in tops.values() if len(pair) == 2)
