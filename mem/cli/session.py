"""`mem session …`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from mem import app
from mem.app.caller import Caller
from mem.cli.commands import command, say_written, writing_command
from mem.cli.options import (
    TEXT,
    kb_option,
    limit_option,
    list_option,
)
from mem.cli.terminal import report, say, say_more, shown, style


@click.group("session")
@kb_option
def session() -> None:
    """Record long work, so that somebody else can go on with it.

    A session belongs to MEM_AGENT, else to git's user name, and to the current branch.
    """


def _progress_options(function: Callable[..., Any]) -> Callable[..., Any]:
    option = partial(
        click.option,
        metavar="TEXT",
        multiple=True,
        callback=lambda ctx, param, texts: texts or None,
    )
    for flag, name in (("--blocker", "blockers"), ("--next", "next_steps")):
        about = f"Replaces the earlier {name.replace('_', ' ')}. Repeat it; '' clears them."
        function = option(flag, name, help=about)(function)
    about = "Default: your active one on this branch."
    return click.option("--session", "page", metavar="PAGE", default="", help=about)(function)


@command("start", session, dry_run=True)
@click.argument("goal", type=TEXT)
@click.option("--workstream", metavar="NAME", default="", help="The larger effort it is part of.")
@click.option("--task", "tasks", metavar="PAGE", multiple=True, help="A task that it works on.")
def start(caller: Caller, goal: str, workstream: str, tasks: list[str], as_json: bool) -> None:
    """Start a session, and see what the last one left open.

    Sessions left active on an earlier day are closed.

    \b
    Example:
      mem session start "Add gift cards" --task add-gift-cards
    """
    written, started = app.sessions.start(caller, goal, tasks, workstream)
    if as_json:
        report(**written.as_json(), left_open=started.left_open, closed=started.closed)
        return
    say_written(caller, written)
    for path in started.closed:
        say(f"left active on an earlier day: {shown(written.root, path)}")
    for line in started.left_open:
        say(line)


@writing_command("checkpoint", session)
@click.argument("summary", type=TEXT)
@_progress_options
@list_option("--files", metavar="PATH,…", help="Files that you touched.")
def checkpoint(caller: Caller, **stated: Any) -> app.writing.Written:
    """Record where the work stands.

    \b
    Example:
      mem session checkpoint "Cards can be bought." --next "Redeem them" --files src/cards.py
    """
    return app.sessions.checkpoint(caller, **stated)


@writing_command("close", session)
@click.argument("summary", type=TEXT, default="")
@_progress_options
def close(caller: Caller, **stated: Any) -> app.writing.Written:
    """Close a session, and add a line to the day's log.

    Without SUMMARY, one is built from the checkpoints.

    \b
    Example:
      mem session close "Gift cards work." --next ""
    """
    return app.sessions.close(caller, **stated)


@command("list", session)
@limit_option(20)
def list_sessions(caller: Caller, limit: int, as_json: bool) -> None:
    """List sessions, the most recently active first.

    \b
    Example:
      mem session list --limit 5
    """
    root, found = app.listing.sessions(caller)
    if as_json:
        report(sessions=[each._asdict() for each in found[:limit]], truncated=len(found) > limit)
        return
    for each in found[:limit]:
        who = " on ".join(filter(None, (each.agent, each.branch)))
        goal = style(each.goal, "bold")
        say(f"{each.last_activity[:10]:10}  {each.status}  ", goal, f" ({who})" if who else "")
        say(" " * 20, style(shown(root, each.path), "dim"))
    say_more(len(found), limit, "No sessions.")
