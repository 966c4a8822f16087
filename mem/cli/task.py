"""`mem task …`."""

import contextlib
from datetime import date
from typing import TYPE_CHECKING

import click

from mem.base.errors import MemError
from mem.cli.options import (
    PATH,
    TEXT,
    Command,
    json_option,
    kb_option,
    limit_option,
    open_view,
    today_option,
)
from mem.cli.terminal import report, say, shown, style
from mem.cli.writing import Plan, writes

if TYPE_CHECKING:
    from mem.edit.draft import Draft
    from mem.kb.knowledge_base import KnowledgeBase
    from mem.work.tasks import Task

_WHO = "Default: MEM_AGENT, else git's user name."


@click.group("task")
@kb_option
def task() -> None:
    """List, claim and relate tasks.

    `mem new task` makes one, and `mem close` finishes it.
    """


task.command_class = Command


def _print(kb: "KnowledgeBase", tasks: "list[Task]", limit: int, as_json: bool, none: str) -> None:
    if as_json:
        report(tasks=[each._asdict() for each in tasks[:limit]], truncated=len(tasks) > limit)
        return
    width = max((len(each.status) for each in tasks[:limit]), default=0)
    for each in tasks[:limit]:
        who = f" ({each.assignee})" if each.assignee else ""
        say(f"P{each.priority}  {each.status:{width}}  ", style(each.title, "bold"), who)
        waits = ", ".join(each.blocked_by)
        detail = shown(kb.tree.root, each.path) + (f"; waits for {waits}" if waits else "")
        say(" " * (width + 6), style(detail, "dim"))
    if len(tasks) > limit or not tasks:
        say(f"… and {len(tasks) - limit:,} more; raise --limit to see them" if tasks else none)


@task.command("list")
@click.option("--closed", is_flag=True, help="Include closed tasks.")
@click.option("--assignee", metavar="NAME", default="", help="Only this person's or agent's.")
@limit_option(50)
@json_option
@kb_option
def list_tasks(closed: bool, assignee: str, limit: int, as_json: bool) -> None:
    """List open tasks, most urgent first.

    \b
    Example:
      mem task list --assignee kim
    """
    from mem.work.tasks import task_list

    kb = open_view()
    _print(kb, task_list(kb, closed=closed, assignee=assignee), limit, as_json, "No tasks.")


@task.command("ready")
@limit_option(50)
@json_option
@kb_option
def ready(limit: int, as_json: bool) -> None:
    """List the open tasks that nothing blocks and nobody has started.

    An open parent does not block its parts; a blocked one does.

    \b
    Example:
      mem task ready --limit 3
    """
    from mem.work.tasks import task_list

    kb = open_view()
    _print(kb, [each for each in task_list(kb) if each.ready], limit, as_json, "No task is ready.")


@task.command("claim")
@click.argument("page", required=False, type=PATH)
@click.option("--assignee", metavar="NAME", help=_WHO)
@writes
def claim(page: str | None, assignee: str | None) -> Plan:
    """Take a task, or the first that is ready.

    Of several claims at once exactly one wins; the others exit with 1.

    \b
    Example:
      mem task claim add-gift-cards --assignee kim
    """
    from mem.edit.tasks import claim
    from mem.work.tasks import own_name

    def plan(draft: "Draft") -> str:
        return claim(draft, draft.kb.find(page) if page else None, assignee or own_name(draft.kb))

    return plan


@task.command("comment")
@click.argument("page", type=PATH)
@click.argument("text", type=TEXT)
@click.option("--author", metavar="NAME", help=_WHO)
@today_option
@writes
def comment(page: str, text: str, author: str | None, today: date | None) -> Plan:
    """Add a dated comment to a task.

    \b
    Example:
      mem task comment add-gift-cards "The provider's sandbox is down."
    """
    from mem.edit.tasks import comment
    from mem.work.tasks import own_name

    day = today or date.today()
    return lambda draft: comment(
        draft, draft.kb.find(page), text, author or own_name(draft.kb), day
    )


@task.command("dep")
@click.argument("page", type=PATH)
@click.argument("other", type=PATH)
@click.option("--parent", is_flag=True, help="OTHER is the task's parent instead.")
@click.option("--remove", is_flag=True, help="Undo it.")
@writes
def dep(page: str, other: str, parent: bool, remove: bool) -> Plan:
    """Make the task PAGE wait for OTHER.

    \b
    Example:
      mem task dep add-gift-cards choose-a-provider
    """
    from mem.edit.tasks import relate, unrelate

    def plan(draft: "Draft") -> str:
        task, role, name = draft.kb.find(page), "parent" if parent else "depends_on", other
        if remove:
            with contextlib.suppress(MemError):  # a dependency that is gone can be removed too
                name = draft.kb.find(other).path
            unrelate(draft, task, role, name)
        else:
            relate(draft, task, role, draft.kb.find(other))
        return task.path

    return plan
