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
    used, cited = Counter[str](), Counter[str]()
    for event in (event for event in events if event.name != "save"):
        paths = event.paths[:3] if event.name == "search" else event.paths
        served = [path for path in paths if path.partition("#")[0] in kb.pages]
        used.update(path.partition("#")[0] for path in served)
        if event.name == "cite":
            cited.update(served)
    searches = [(event.query.lower(), event.paths) for event in _searches(events)]
    last_hits = dict(searches)
    lasting = (p for p in kb.pages.all() if p.role == "page" and p.kind != "log")
    return Usage(
        is_on=kb.config["memory.usage_log"],
        since=events[0].day if events else "",
        events=dict(Counter(event.name for event in events)),
        used=used.most_common(),
        cited=cited.most_common(),
        never_used=[page.path for page in lasting if not page.is_retired and page.path not in used],
        unanswered=Counter(query for query, _ in searches if not last_hits[query]).most_common(),
    )


def found_together(kb: View) -> Counter[tuple[str, ...]]:
    """For each pair of pages, the number of different queries that put the two on top."""
    tops = {event.query: tuple(sorted(event.paths[:2])) for event in _searches(_events(kb))}
    return Counter(pair for pair in tops.values() if len(pair) == 2)


def _searches(events: Iterable[Event]) -> Iterator[Event]:
    return (event for event in events if event.name == "search" and event.query)
