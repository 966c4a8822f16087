"""Tasks as front ends show them, and the name under which this process works on them."""

import getpass
import os
from typing import NamedTuple

from mem.base.secrets import mask
from mem.kb import tasks
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page


class Task(NamedTuple):
    path: str
    title: str
    status: str
    priority: int
    assignee: str
    parent: str | None
    blocked_by: list[str]
    ready: bool


def task_list(kb: KnowledgeBase, *, closed: bool = False, assignee: str = "") -> list[Task]:
    """Most urgent first. Withheld tasks are left out, and go unnamed as blockers."""
    return [
        _shown(kb, task)
        for task in tasks.tasks(kb)
        if kb.is_served(task) and (closed or tasks.is_open(task))
        if not assignee or assignee in task.fields.get("assignee", ())
    ]


def _shown(kb: KnowledgeBase, task: Page) -> Task:
    def paths(found: list[str]) -> list[str]:
        return [path if kb.is_served(kb.pages[path]) else "(withheld)" for path in found]

    return Task(
        path=task.path,
        title=mask(task.title),
        status=task.status.name
        or task.status.text
        or ("Open" if tasks.is_open(task) else "Completed"),
        priority=tasks.priority(task),
        assignee=", ".join(task.fields.get("assignee", ())),
        parent=next(iter(paths(kb.links.related(task, "parent"))), None),
        blocked_by=paths(tasks.blockers(kb, task)) if tasks.is_open(task) else [],
        ready=tasks.is_ready(kb, task),
    )


def own_name(kb: KnowledgeBase) -> str:
    """`MEM_AGENT`, else git's user name, else the login."""
    repository = kb.tree.repository
    named = os.environ.get("MEM_AGENT") or (repository.setting("user.name") if repository else "")
    try:
        return named or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
