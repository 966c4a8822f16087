"""When an agent finishes: one reminder, if it saved nothing of its work or broke a page."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mem.app.caller import Caller
from mem.app.opening import open_for_hook
from mem.audience.view import View
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import holds_learnings
from mem.work import facts, usage
from mem.work.visit_state import State

SUBSTANTIAL_CALLS = 8
MAX_ERRORS = 5
_UNSAVED = (
    "[mem] You have done substantial work and saved nothing. If you learned something that the "
    "code cannot tell, run `mem remember TEXT`; otherwise note what you did with `mem log TEXT`."
)
_ONCE = "This is the only reminder. If nothing needs doing, say so and finish."
_SAVING_TOOL = re.compile(r"(?:^|_)mem_(?:remember|log)$")
_SAVING_ACTIONS = ("checkpoint", "close", "supersede")
# `mem --kb docs log Done`, but not `mem log --help`
_SAVING_COMMAND = (
    r"\bmem (?:--kb[ =]\S+ )?"
    r"(?:remember|log|new|close|supersede|(?:session|task) (?:checkpoint|close))"
    r"\b(?![^\n;&|]*--(?:help|dry-run))"
)
_PUBLISHING_COMMAND = r"\bgit (?:-[Cc] \S+ )*commit\b|\bgh pr create\b|\bglab mr create\b"
# `learnings-helm.md#3`
_CITATION = r"(?<![\w-])(learnings-[\w.-]{1,200}\.md)#(\d{1,6})\b"


class Call(NamedTuple):
    tool: str
    action: str
    command: str
    edited: str


class Activity(NamedTuple):
    """What an agent's transcript holds after an offset."""

    offset: int  # where to go on next time
    is_replaced: bool  # so it was read from the start
    calls: list[Call]
    said: list[str]


class _Work(NamedTuple):
    offset: int = 0  # how far the transcript has been read
    calls: int = 0
    changed_code: bool = False
    saved: bool = False


def reminder(
    caller: Caller,
    session: str,
    transcript: str,
    read: Callable[[str, int], Activity | None],
    subagent: str,
    was_blocked: bool,
) -> str:
    """`read` takes the transcript and an offset, and gives None if there is no transcript."""
    kb = open_for_hook(caller)
    state, reminded = State(kb, session), f"reminded {subagent}"
    work = _Work(*(state.get(f"transcript {transcript}") or ()))
    if activity := read(transcript, work.offset):
        work = _Work() if activity.is_replaced else work
        for call in activity.calls:
            work = _after_call(caller, kb, work, call)
        state.put(f"transcript {transcript}", work._replace(offset=activity.offset))
        _log_citations(kb.once(View), activity.said)
    if not kb.config["memory.stop_hook"] or was_blocked or state.get(reminded):
        return ""
    start = facts.at_start(kb, state)
    # The work tree is shared, so a subagent answers only for what its own transcript shows.
    if not subagent or not activity:
        work = _with_work_tree(kb, start, work if activity else _Work())
    elif not work.calls:
        return ""
    is_substantial = work.changed_code or work.calls >= SUBSTANTIAL_CALLS
    lines = [_UNSAVED] if is_substantial and not work.saved else []
    if errors := facts.new_errors(kb, start):
        lines.append("[mem] These lint errors are new in this session; `mem lint` explains them:")
        lines += [f"- {error}" for error in errors[:MAX_ERRORS]]
    if not lines or not state.is_first(reminded):
        return ""
    return "\n".join([*lines, _ONCE])


def _after_call(caller: Caller, kb: KnowledgeBase, work: _Work, call: Call) -> _Work:
    path = kb.path_of(call.edited, caller.folder) if call.edited else ""
    edits_page = bool(path) and not path.startswith("../") and facts.is_page(kb, path)
    saves = (
        edits_page
        or _SAVING_TOOL.search(call.tool)
        or ("mem_" in call.tool and call.action in _SAVING_ACTIONS)
        or re.search(_SAVING_COMMAND, call.command)
    )
    changes = (path and not edits_page) or re.search(_PUBLISHING_COMMAND, call.command)
    return work._replace(
        calls=work.calls + 1,
        changed_code=work.changed_code or bool(changes),
        saved=work.saved or bool(saves),
    )


def _with_work_tree(kb: KnowledgeBase, start: facts.Start, work: _Work) -> _Work:
    edited = facts.changed_sources(kb).items() - start.sources.items()
    return work._replace(
        changed_code=work.changed_code or bool(edited) or facts.head(kb) != start.head,
        saved=work.saved or facts.knowledge(kb) != start.knowledge,
    )


def _log_citations(kb: View, said: list[str]) -> None:
    paths = {path.rpartition("/")[2]: path for path in kb.pages if holds_learnings(path)}
    for name, number in re.findall(_CITATION, "\n".join(said)):
        if name in paths:
            usage.record(kb, "cite", paths=[f"{paths[name]}#{int(number)}"])
