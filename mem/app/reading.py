"""Reading: one page, a brief for a task, or the brief to start work with."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from mem.app.caller import Caller
from mem.app.opening import Rooted, note_unknowns, open_view, start_of
from mem.app.visits import Visit
from mem.audience.view import View
from mem.base.time_limits import OutOfTime, Seconds, time_limit
from mem.recall import prime as priming
from mem.recall import show as showing
from mem.recall.context import ESTIMATE as ESTIMATE
from mem.recall.context import MIN_TOKENS, Brief, brief
from mem.recall.search import Request
from mem.work import facts, usage
from mem.work.sessions import checkpointed, latest_checkpoint

WAIT_FOR_HEALTH = Seconds(processor=5, clock=30)
# How to write a path, given the folder where it starts. None leaves it as it is.
Spelling = Callable[[Path, str], str] | None


def show(caller: Caller, typed: str) -> Rooted[showing.Shown]:
    kb = open_view(caller, in_full=True)
    found = showing.show(kb, typed, start_of(caller, kb))
    usage.record(kb, "read", paths=[found.path])
    note_unknowns(caller, kb)
    return Rooted(kb.tree.root, found)


def context(
    caller: Caller, query: str, max_tokens: int, mode: str = "", shown: Spelling = None
) -> Brief:
    kb = open_view(caller, in_full=True)
    kb.require_pages()
    request, budget = (
        Request(query, mode=mode, progress=caller.progress),
        max(max_tokens, MIN_TOKENS),
    )
    made = brief(kb, request, budget, partial(shown, kb.tree.root) if shown else str)
    usage.record(kb, "read", query=query, paths=made.pages)
    note_unknowns(caller, kb)
    return made


def prime(caller: Caller, shown: Spelling = None) -> str:
    kb = open_view(caller)
    return priming.prime(kb, partial(shown, kb.tree.root) if shown else str)


def at_start(visit: Visit) -> str:
    """When an agent starts, and after compaction: the brief and the latest checkpoint."""
    kb, view, today = visit.kb, visit.kb.once(View), visit.caller.today
    try:
        with time_limit(WAIT_FOR_HEALTH):
            facts.at_start(kb, visit.state)
            return kb.memo.of(_first_brief, view, today)
    except OutOfTime:
        return _first_brief(view, today, with_health=False)


def _first_brief(kb: View, today: date, with_health: bool = True) -> str:
    session = checkpointed(kb)
    if session is None:
        return priming.prime(kb, with_health=with_health)
    text = priming.prime(kb, without_session=session.path, with_health=with_health)
    return f"{text}\n\n## Latest checkpoint\n\n{latest_checkpoint(session)}"
