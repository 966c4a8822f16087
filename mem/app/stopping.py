"""When an agent finishes: one reminder, if it saved nothing of its work or broke a page."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mem.app.visits import Visit
from mem.audience.view import View
from mem.base.patterns import regex
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import holds_learnings
from mem.work import facts, usage

MAX_ERRORS = 5
_UNSAVED = (
    "[mem] You have changed the project and saved nothing. If you learned something that the "
    "code cannot tell, run `mem remember TEXT`; otherwise note what you did with `mem log TEXT`."
)
_ONCE = "This is the only reminder. If nothing needs doing, say so and finish."
_SAVING_TOOL = regex(r"(?:^|_)mem_(?:remember|log)$")
_SAVING_ACTIONS = ("checkpoint", "close", "supersede")
# `mem --kb docs log Done`, but not `mem log --help`
_SAVING_COMMAND = (
    r"\bmem (?:--kb[ =]\S+ )?"
    r"(?:remember|log|new|close|supersede|(?:session|task) (?:checkpoint|close))"
    r"\b(?![^\n;&|]*--(?:help|dry-run))"
)
_PUBLISHING_COMMAND = r"\bgit (?:-[Cc] \S+ )*commit\b|\bgh pr create\b|\bglab mr create\b"
# `.cursor/plans/retry.plan.md`
_PLAN = regex(r"\.(?:claude|codex|cursor|gemini|opencode)/plans/")
# `learnings-helm.md#3`
_CITATION = r"(?<![\w-])(learnings-[\w.-]{1,200}\.md)#(\d{1,6})\b"


class Call(NamedTuple):
    tool: str
    action: str
    command: str
    edited: list[str]
    may_write: bool  # to files that it does not name


class Activity(NamedTuple):
    """What an agent's transcript holds after an offset."""

    offset: int  # where to go on next time
    is_replaced: bool  # so it was read from the start
    calls: list[Call]
    said: list[str]


# Takes a transcript and an offset, and gives None if there is no such file.
Reader = Callable[[str, int], Activity | None]


class _Work(NamedTuple):
    offset: int = 0  # how far the transcript has been read
    calls: int = 0
    changed_code: bool = False
    saved: bool = False
    may_have_written: bool = False


def reminder(
    visit: Visit, transcript: str, read: Reader, files: Sequence[str], *, may_go_on: bool
) -> str:
    """`files` are those that the client says the agent has edited."""
    kb, reminded = visit.kb, f"reminded {visit.subagent}"
    transcribed = _transcribed(visit, transcript, read)
    if not kb.config["memory.stop_hook"] or not may_go_on or visit.state.get(reminded):
        return ""
    start = facts.at_start(kb, visit.state)
    edited = [*visit.edited, *visit.paths_of(files)]
    work = _after_edits(kb, transcribed or _Work(), edited)
    # People and other agents share the work tree. It speaks against the main agent only, and only
    # if that one's transcript does not clear it.
    is_answerable = not visit.subagent and (not transcribed or work.may_have_written)
    has_changed = work.changed_code or (is_answerable and _code_differs(kb, start))
    if not (has_changed or work.saved or is_answerable):
        return ""
    has_saved = work.saved
    if not visit.subagent or not work.calls:
        has_saved = has_saved or facts.knowledge(kb) != start.knowledge
    lines = [_UNSAVED] if has_changed and not has_saved else []
    if errors := facts.new_errors(kb, start):
        lines.append("[mem] These lint errors are new in this session; `mem lint` explains them:")
        lines += [f"- {error}" for error in errors[:MAX_ERRORS]]
    if not lines or not visit.state.is_first(reminded):
        return ""
    return "\n".join([*lines, _ONCE])


def _transcribed(visit: Visit, transcript: str, read: Reader) -> _Work | None:
    key = f"transcript {transcript}"
    work = _Work(*(visit.state.get(key) or ()))
    activity = read(transcript, work.offset)
    if activity is None:
        return None
    if activity.is_replaced:
        work = _Work()
    for call in activity.calls:
        work = _after_edits(visit.kb, _after_call(work, call), visit.paths_of(call.edited))
    visit.state.put(key, work._replace(offset=activity.offset))
    _log_citations(visit.kb.once(View), activity.said)
    return work


def _after_call(work: _Work, call: Call) -> _Work:
    saves = (
        _SAVING_TOOL.search(call.tool)
        or ("mem_" in call.tool and call.action in _SAVING_ACTIONS)
        or re.search(_SAVING_COMMAND, call.command)
    )
    publishes = call.may_write and re.search(_PUBLISHING_COMMAND, call.command)
    return work._replace(
        calls=work.calls + 1,
        changed_code=work.changed_code or bool(publishes),
        saved=work.saved or bool(saves),
        may_have_written=work.may_have_written or call.may_write,
    )


def _after_edits(kb: KnowledgeBase, work: _Work, paths: list[str]) -> _Work:
    for path in paths:
        if _PLAN.match(path):
            continue
        if facts.is_page(kb, path):
            work = work._replace(saved=True)
        elif path in kb.tree.files or path in kb.tree.changed:  # not a scratch file
            work = work._replace(changed_code=True)
    return work


def _code_differs(kb: KnowledgeBase, start: facts.Start) -> bool:
    edited = facts.changed_sources(kb).items() - start.sources.items()
    return any(not _PLAN.match(path) for path, _ in edited) or facts.head(kb) != start.head


def _log_citations(kb: View, said: list[str]) -> None:
    paths = {path.rpartition("/")[2]: path for path in kb.pages if holds_learnings(path)}
    for name, number in re.findall(_CITATION, "\n".join(said)):
        if name in paths:
            usage.record(kb, "cite", paths=[f"{paths[name]}#{int(number)}"])
