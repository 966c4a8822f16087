"""The tools that change the memory. Agents read their docstrings."""

from collections.abc import Sequence
from typing import Literal

from mem import app
from mem.app.caller import Caller
from mem.app.writing import Written
from mem.base.errors import MemError

Kind = Literal[
    "decision", "trouble", "convention", "architecture", "reference", "term", "learning", "note"
]


def remember(
    caller: Caller,
    text: str,
    kind: Kind | None = None,
    title: str = "",
    topic: str = "",
    files: Sequence[str] = (),
    tags: Sequence[str] = (),
    error: str = "",
    cause: str = "",
    fix: str = "",
    conflicts_with: str = "",
    scope: Literal["local", "group", "global"] = "local",
) -> str:
    """Save what the code cannot tell the next reader. The same `topic` revises its page. For
    trouble, `text` is the symptom; add the exact `error`, the `cause` and the `fix`. `files`
    are the source that it is about. No secrets.
    """
    is_trouble = kind == "trouble" or bool(error or cause or fix)
    memory = app.remembering.Memory(
        text="" if is_trouble else text,
        symptom=text if is_trouble else "",
        kind=kind or "",
        title=title,
        topic=topic,
        files=files,
        tags=tags,
        scope=scope,
        error=error,
        cause=cause,
        fix=fix,
        conflicts_with=conflicts_with,
    )
    written, saved = app.remembering.remember(caller, memory)
    similar = [f"close to {m.path} (topic: {m.topic or 'none'})" for m in saved.similar]
    return _said(written, *similar, *saved.hints)


def log(caller: Caller, text: str, section: str = "", refs: Sequence[str] = ()) -> str:
    """Add a factual line to today's log. Put open ends in the section "Pending"."""
    return _said(app.pages.log(caller, text, section, refs=refs))


def page(
    caller: Caller,
    action: Literal["close", "reopen", "supersede", "archive", "move", "verify"],
    page: str,
    to: str = "",
    status: str = "",
    reason: str = "",
    solution: str = "",
) -> str:
    """Change where a page stands; indexes and links follow. close: finish a task or a
    troubleshooting page (which needs a `solution`). supersede: `to` is the newer page. archive:
    give the `reason`. move: `to` is the new path. verify: you checked it against the code.
    """
    taken = {"close": "status reason solution", "reopen": "status", "archive": "reason"}
    taken |= {"supersede": "to", "move": "to", "verify": ""}
    _note_unused(caller, taken[action], to=to, status=status, reason=reason, solution=solution)
    match action:
        case "close":
            return _said(app.pages.close(caller, page, status, reason, solution))
        case "reopen":
            return _said(app.pages.reopen(caller, page, status))
        case "supersede":
            return _said(app.pages.supersede(caller, page, _needed(to, "to")))
        case "archive":
            return _said(app.pages.archive(caller, page, _needed(reason, "reason")))
        case "move":
            return _said(app.pages.move(caller, page, _needed(to, "to")))
        case "verify":
            return _said(app.pages.verify(caller, [page]))


def task(
    caller: Caller,
    action: Literal["new", "claim", "comment", "depend"],
    task: str = "",
    text: str = "",
    priority: Literal[0, 1, 2, 3, 4] | None = None,
    on: str = "",
) -> str:
    """new: `task` is the title and `text` the goal. claim: take `task`, or the first that is
    ready. comment: add `text`. depend: `task` waits for `on`. Finish one with mem_page close.
    """
    taken = {"new": "text priority on", "claim": "", "comment": "text", "depend": "on"}
    _note_unused(caller, taken[action], text=text, priority=priority, on=on)
    match action:
        case "new":
            written = app.pages.new(caller, "task", task, text, depends_on=[on], priority=priority)
            return _said(written)
        case "claim":
            return _said(app.pages.claim(caller, task))
        case "comment":
            return _said(app.pages.comment(caller, task, text))
        case "depend":
            return _said(app.pages.depend(caller, task, _needed(on, "on")))


def session(
    caller: Caller,
    action: Literal["start", "checkpoint", "close"],
    text: str = "",
    next_steps: list[str] | None = None,
    blockers: list[str] | None = None,
    files: Sequence[str] = (),
    tasks: Sequence[str] = (),
    session: str = "",
) -> str:
    """Keep a record of long work, so that another agent can go on. start: `text` is the goal;
    shows what was left open. checkpoint, close: `text` is a summary. `session` is the path
    that start returned; by default, your active one.
    """
    progress = {"next_steps": next_steps, "blockers": blockers, "files": files, "session": session}
    taken = "tasks" if action == "start" else " ".join(progress)
    _note_unused(caller, taken, tasks=tasks, **progress)
    if action == "start":
        written, started = app.sessions.start(caller, text, tasks)
        return _said(written, *started.left_open)
    if action == "close":
        return _said(app.sessions.close(caller, text, next_steps, blockers, session, files))
    return _said(app.sessions.checkpoint(caller, text, next_steps, blockers, session, files))


def dismiss(caller: Caller, ids: list[str]) -> str:
    """Record that you read these suspects of mem_review, and that their pages are right. An id
    is the word after `--dismiss`.
    """
    if not ids:
        raise MemError("usage", "give the `ids` that mem_review lists")
    return _said(app.reviewing.dismiss(caller, ids))


def _note_unused(caller: Caller, taken: str, **given: object) -> None:
    """A tool's arguments are those of all its actions, so one may be given that has no effect."""
    for name, value in given.items():
        if (value or value == 0) and name not in taken.split():
            caller.note(f"`{name}` was not saved: this action does not take it")


def _needed(value: str, name: str) -> str:
    if not value.strip():
        raise MemError("usage", f"this action needs `{name}`")
    return value


def _said(written: Written, *remarks: str) -> str:
    head = f"[mem] {written.action} {written.path}"
    if written.action == "proposed":
        head = "[mem] proposed: it waits in the inbox until a person accepts it"
    return "\n".join([head, *remarks])


TOOLS = (remember, log, page, task, session, dismiss)
# Clients ask before they run these: a revision replaces text, and a move or a reopening takes some
# away. The others only add to a page, or advance its status.
DESTRUCTIVE = (remember, page)
IDEMPOTENT = (remember, dismiss)
