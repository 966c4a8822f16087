"""Recording long work, so that somebody else can go on with it."""

from collections.abc import Sequence
from functools import partial

from mem.app.caller import Caller
from mem.app.opening import open_kb
from mem.app.visits import Visit
from mem.app.writing import Author, Written, write, writes
from mem.audience.view import View
from mem.edit.changes import change
from mem.work import facts, session_changes
from mem.work.session_changes import Started
from mem.work.session_page import Checkpoint
from mem.work.tasks import own_name, task_list

_MAX_FILES = 20
_MAX_TASKS = 5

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
def close(
    by: Author,
    summary: str,
    next_steps: Items,
    blockers: Items,
    page: str,
    files: Sequence[str] = (),
) -> str:
    paths = [by.draft.kb.path_of(typed, by.start) for typed in files]
    stated = Checkpoint(summary, next_steps, blockers, paths)
    return session_changes.close(by.draft, by.caller.now, stated, page)


def before_compaction(visit: Visit) -> None:
    """A checkpoint of facts. The transcript may hold secrets, and is not read."""
    kb, state = visit.kb, visit.state
    if not kb.is_mem:  # a plain folder of notes has not asked for session pages
        return
    view, branch = kb.once(View), kb.tree.branch
    start = facts.at_start(kb, state)
    summary = f"Context compacted on branch {branch}." if branch else "Context compacted."
    if claimed := task_list(view, assignee=own_name(kb))[:_MAX_TASKS]:
        summary += f" Claimed: {'; '.join(task.title for task in claimed)}."
    # A file that the agent has committed since is no longer among the changed ones.
    touched = dict.fromkeys([*visit.edited, *facts.changed_sources(kb)])
    sources = [path for path in touched if path in view.tree.files and not facts.is_page(kb, path)]
    stated = Checkpoint(summary, files=sources[:_MAX_FILES])
    had_saved = facts.knowledge(kb) != start.knowledge
    plan = partial(session_changes.checkpoint, now=visit.caller.now, stated=stated, or_start=True)
    change(kb, plan, is_linted=False)
    if not had_saved:  # what the hook wrote is not the agent's doing
        state.put("start", start._replace(knowledge=facts.knowledge(kb.reopened())))
