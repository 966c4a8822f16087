"""The tools that change the memory. Each public method is one; agents read its docstring."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from functools import partial
from typing import Literal

from mem.audience.view import View
from mem.base.errors import MemError
from mem.edit import creating, lifecycle, tasks
from mem.edit.changes import Outcome, change
from mem.edit.draft import Draft
from mem.edit.opening import open_scope
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.mcp.workplace import Workplace
from mem.work import inbox, sessions, usage
from mem.work.memory import Memory, checked
from mem.work.moves import move_as_typed
from mem.work.remember import remember
from mem.work.tasks import own_name
from mem.work.verify import verify

Kind = Literal[
    "decision", "trouble", "convention", "architecture", "reference", "term", "learning", "note"
]


class Writing:
    def __init__(self, workplace: Workplace) -> None:
        self._workplace = workplace

    def remember(
        self,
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
        worktree: str = "",
    ) -> str:
        """Save what the code cannot tell the next reader. The same `topic` revises its page. For
        trouble, `text` is the symptom; add the exact `error`, the `cause` and the `fix`. `files`
        are the source that it is about. No secrets.
        """
        is_trouble = kind == "trouble" or bool(error or cause or fix)
        words = {
            "symptom" if is_trouble else "text": text,
            "error": error,
            "cause": cause,
            "fix": fix,
        }
        named = {
            "kind": kind or "",
            "title": title,
            "topic": topic,
            "conflicts_with": conflicts_with,
        }
        memory = Memory(files=tuple(files), tags=tuple(tags), scope=scope, **words, **named)
        checked(memory)
        remarks: list[str] = []

        def plan(draft: Draft) -> str:
            saved = remember(draft, memory, date.today())
            remarks[:] = [f"close to {m.path} (topic: {m.topic or 'none'})" for m in saved.similar]
            remarks.extend(saved.hints)
            return saved.path

        kb = open_scope(self._workplace.open(worktree), scope, create=True)
        assert kb
        return "\n".join([_write(kb, plan, title or topic or text or error), *remarks])

    def log(
        self, text: str, section: str = "", refs: Sequence[str] = (), worktree: str = ""
    ) -> str:
        """Add a factual line to today's log. Put open ends in the section "Pending"."""
        kb = self._workplace.open(worktree)
        # A withheld page must not be linked, or its path would come back.
        shown = [ref for ref in refs if not _is_withheld(kb, ref)]
        return _write(
            kb, lambda draft: creating.log(draft, text, date.today(), section, "", shown), text
        )

    def page(
        self,
        action: Literal["close", "reopen", "supersede", "archive", "move", "verify"],
        page: str,
        to: str = "",
        status: str = "",
        reason: str = "",
        solution: str = "",
        worktree: str = "",
    ) -> str:
        """Change where a page stands; indexes and links follow. close: finish a task or a
        troubleshooting page (which needs a `solution`). supersede: `to` is the newer page. archive:
        give the `reason`. move: `to` is the new path. verify: you checked it against the code.
        """

        def plan(draft: Draft) -> str:
            found, today = _find(draft, page), date.today()
            match action:
                case "close":
                    return lifecycle.close(draft, found, today, status, reason, solution)
                case "reopen":
                    return lifecycle.reopen(draft, found, status)
                case "supersede":
                    return lifecycle.supersede(draft, found, _find(draft, _needed(to, "to")))
                case "archive":
                    return lifecycle.archive(draft, found, today, _needed(reason, "reason"))
                case "move":
                    return move_as_typed(draft, found.path, _needed(to, "to"), draft.kb.tree.root)
                case "verify":
                    return verify(draft, [found], today)

        return _write(self._workplace.open(worktree), plan, f"{action} {page}")

    def task(
        self,
        action: Literal["new", "claim", "comment", "depend"],
        task: str = "",
        text: str = "",
        priority: Literal[0, 1, 2, 3, 4] | None = None,
        on: str = "",
        worktree: str = "",
    ) -> str:
        """new: `task` is the title and `text` the goal. claim: take `task`, or the first that is
        ready. comment: add `text`. depend: `task` waits for `on`. Finish one with mem_page close.
        """
        kb, today = self._workplace.open(worktree), date.today()

        def plan(draft: Draft) -> str:
            match action:
                case "new":
                    return creating.new_page(
                        draft, "task", task, today, {"priority": priority}, text
                    )
                case "claim":
                    return tasks.claim(draft, _find(draft, task) if task else None, own_name(kb))
                case "comment":
                    return tasks.comment(draft, _find(draft, task), text, own_name(kb), today)
                case "depend":
                    found = _find(draft, task)
                    tasks.relate(draft, found, "depends_on", _find(draft, _needed(on, "on")))
                    return found.path

        # A claim that waited for review would keep nobody else from the task.
        return _write(kb, plan, f"{action} {task}", is_reviewed=action != "claim")

    def session(
        self,
        action: Literal["start", "checkpoint", "close"],
        text: str = "",
        next_steps: list[str] | None = None,
        blockers: list[str] | None = None,
        files: Sequence[str] = (),
        tasks: Sequence[str] = (),
        session: str = "",
        worktree: str = "",
    ) -> str:
        """Keep a record of long work, so that another agent can go on. start: `text` is the goal;
        shows what was left open. checkpoint, close: `text` is a summary. `session` is the path
        that start returned; by default, your active one.
        """
        kb, now = self._workplace.open(worktree), datetime.now().astimezone()
        agent, left_open = own_name(kb), list[str]()

        def plan(draft: Draft) -> str:
            if action == "start":
                related = [_find(draft, name) for name in tasks]
                started = sessions.start(draft, now, text, agent=agent, tasks=related)
                left_open[:] = started.left_open
                return started.path
            path = _find(draft, session).path if session else ""
            record = (
                sessions.close if action == "close" else partial(sessions.checkpoint, files=files)
            )
            return record(
                draft,
                now,
                text,
                agent=agent,
                session=path,
                next_steps=next_steps,
                blockers=blockers,
            )

        return "\n".join([_write(kb, plan, action, is_reviewed=False), *left_open])


def _find(draft: Draft, typed: str) -> Page:
    return draft.kb.pages[draft.view.find(typed, draft.kb.tree.root).path]


def _is_withheld(kb: KnowledgeBase, typed: str) -> bool:
    try:
        return kb.find(typed).path not in kb.once(View).pages
    except MemError:
        return False


def _needed(value: str, name: str) -> str:
    if not value.strip():
        raise MemError("usage", f"this action needs `{name}`")
    return value


def _write(
    kb: KnowledgeBase, plan: Callable[[Draft], str], title: str, is_reviewed: bool = True
) -> str:
    def reviewed(draft: Draft) -> str | Outcome:
        path = plan(draft)
        if not is_reviewed:
            return path
        now = datetime.now().astimezone()
        return inbox.routed(draft, path, now, title=title[:80], is_risky=inbox.is_risky(draft))

    outcome = change(kb, reviewed)
    if outcome.action == "proposed":
        return "[mem] proposed: it waits in the inbox until a person accepts it"
    if outcome.action != "unchanged":
        usage.record(kb.once(View), "save", paths=[outcome.path])
    return "\n".join([f"[mem] {outcome.action} {outcome.path}", *outcome.draft.notes])
