"""`mem task …`."""

from __future__ import annotations

from typing import Any

import click

from mem import app
from mem.app.caller import Caller
from mem.cli.commands import command, writing_command
from mem.cli.options import (
    PATH,
    TEXT,
    kb_option,
    limit_option,
    today_option,
)
from mem.cli.terminal import report, say, say_more, shown, style

_WHO = "Default: MEM_AGENT, else git's user name."


@click.group("task")
@kb_option
def task() -> None:
    """List, claim and relate tasks.

    `mem new task` makes one, and `mem close` finishes it.
    """


def _print(caller: Caller, none: str, limit: int, as_json: bool, **asked: Any) -> None:
    root, tasks = app.listing.tasks(caller, **asked)
    if as_json:
        report(tasks=[each._asdict() for each in tasks[:limit]], truncated=len(tasks) > limit)
        return
    width = max((len(each.status_text) for each in tasks[:limit]), default=0)
    for each in tasks[:limit]:
        who = f" ({each.assignee})" if each.assignee else ""
        say(f"P{each.priority}  {each.status_text:{width}}  ", style(each.title, "bold"), who)
        waits = f"; waits for {', '.join(each.blocked_by)}" if each.blocked_by else ""
        say(" " * (width + 6), style(shown(root, each.path) + waits, "dim"))
    say_more(len(tasks), limit, none)


@command("list", task)
@click.option("--closed", is_flag=True, help="Include closed tasks.")
@click.option("--assignee", metavar="NAME", default="", help="Only this person's or agent's.")
@limit_option(50)
def list_tasks(caller: Caller, **asked: Any) -> None:
    """List open tasks, most urgent first.

    \b
    Example:
      mem task list --assignee kim
    """
    _print(caller, "No tasks.", **asked)


@command("ready", task)
@limit_option(50)
def ready(caller: Caller, **asked: Any) -> None:
    """List the open tasks that nothing blocks and nobody has started.

    An open parent does not block its parts; a blocked one does.

    \b
    Example:
      mem task ready --limit 3
    """
    _print(caller, "No task is ready.", ready_only=True, **asked)


@writing_command("claim", task)
@click.argument("page", required=False, type=PATH)
@click.option("--assignee", metavar="NAME", help=_WHO)
def claim(caller: Caller, page: str | None, assignee: str | None) -> app.writing.Written:
    """Take a task, or the first that is ready.

    Of several claims at once exactly one wins; the others exit with 1.

    \b
    Example:
      mem task claim add-gift-cards --assignee kim
    """
    return app.pages.claim(caller, page, assignee)


@writing_command("comment", task)
@click.argument("page", type=PATH)
@click.argument("text", type=TEXT)
@click.option("--author", metavar="NAME", help=_WHO)
@today_option
def comment(caller: Caller, page: str, text: str, author: str | None) -> app.writing.Written:
    """Add a dated comment to a task.

    \b
    Example:
      mem task comment add-gift-cards "The provider's sandbox is down."
    """
    return app.pages.comment(caller, page, text, author)


@writing_command("dep", task)
@click.argument("page", type=PATH)
@click.argument("other", type=PATH)
@click.option("--parent", is_flag=True, help="OTHER is the task's parent instead.")
@click.option("--remove", is_flag=True, help="Undo it.")
def dep(caller: Caller, page: str, other: str, parent: bool, remove: bool) -> app.writing.Written:
    """Make the task PAGE wait for OTHER.

    \b
    Example:
      mem task dep add-gift-cards choose-a-provider
    """
    return app.pages.depend(caller, page, other, parent, remove)
