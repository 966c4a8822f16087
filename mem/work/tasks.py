"""Tasks as front ends show them, and the name under which this process works on them."""

import getpass
import os
from typing import NamedTuple

from mem.audience.view import View
from mem.kb import tasks
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page


class Task(NamedTuple):
    path: str
    title: str
    status: str
    status_text: str  # in the author's own word
    priority: int
    assignee: str
    parent: str | None
    blocked_by: list[str]
    ready: bool


def task_list(kb: View, *, closed: bool = False, assignee: str = "") -> list[Task]:
    """Most urgent first."""
    return [
        _shown(kb, task)
        for task in tasks.tasks(kb)
        if closed or tasks.is_open(task)
        if not assignee or assignee in task.fields.get("assignee", ())
    ]


def _shown(kb: View, task: Page) -> Task:
    is_open = tasks.is_open(task)
    by_folder = "Open" if is_open else "Completed"
    return Task(
        path=task.path,
        title=task.title,
        status=task.status.name or task.status.text or by_folder,
        status_text=task.status.label or by_folder,
        priority=tasks.priority(task),
        assignee=", ".join(task.fields.get("assignee", ())),
        parent=next(iter(kb.parents(task)), None),
        blocked_by=kb.blockers(task) if is_open else [],
        ready=kb.is_ready(task),
    )


def own_name(kb: KnowledgeBase) -> str:
    """`MEM_AGENT`, else git's user name, else the login."""
    repository = kb.tree.repository
    named = os.environ.get("MEM_AGENT") or (repository.setting("user.name") if repository else "")
    try:
        return named or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
