"""Recording long work, so that somebody else can go on with it."""

from collections.abc import Sequence

from mem.app.caller import Caller
from mem.app.opening import open_kb
from mem.app.writing import Author, Written, write, writes
from mem.work import session_changes
from mem.work.session_changes import Started
from mem.work.session_page import Checkpoint

Items = Sequence[str] | None  # None leaves the earlier ones in force


def start(
    caller: Caller, goal: str, tasks: Sequence[str], workstream: str = ""
) -> tuple[Written, Started]:
    started = Started("", [], [])

    def plan(by: Author) -> str:
        nonlocal started
        related = [by.find(name) for name in tasks]
        started = session_changes.start(by.draft, caller.now, goal, workstream, related)
        return started.path

    written = write(caller, open_kb(caller), plan)
    return written, started


@writes()
def checkpoint(
    by: Author, summary: str, next_steps: Items, blockers: Items, page: str, files: Sequence[str]
) -> str:
    paths = [by.draft.kb.path_of(typed, by.start) for typed in files]
    stated = Checkpoint(summary, next_steps, blockers, paths)
    return session_changes.checkpoint(by.draft, by.caller.now, stated, page)


@writes()
def close(by: Author, summary: str, next_steps: Items, blockers: Items, page: str) -> str:
    stated = Checkpoint(summary, next_steps, blockers)
    return session_changes.close(by.draft, by.caller.now, stated, page)
