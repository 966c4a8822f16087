"""`mem session …`."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

import click

from mem.cli.options import (
    TEXT,
    Command,
    comma_list,
    dry_run_option,
    json_option,
    kb_option,
    limit_option,
    open_view,
)
from mem.cli.terminal import report, say, shown, style
from mem.cli.writing import Plan, carry_out, show, writes

if TYPE_CHECKING:
    from mem.edit.draft import Draft


@click.group("session")
@kb_option
def session() -> None:
    """Record long work, so that somebody else can go on with it.

    A session belongs to MEM_AGENT, else to git's user name, and to the current branch.
    """


session.command_class = Command


def _progress_options(function: Callable[..., None]) -> Callable[..., None]:
    for flag, name in (("--blocker", "blockers"), ("--next", "next_steps")):
        about = f"Replaces the earlier {name.replace('_', ' ')}. Repeat it; '' clears them."
        function = click.option(flag, name, metavar="TEXT", multiple=True, help=about)(function)
    about = "Default: your active one on this branch."
    return click.option("--session", "page", metavar="PAGE", default="", help=about)(function)


@session.command("start")
@click.argument("goal", type=TEXT)
@click.option("--workstream", metavar="NAME", default="", help="The larger effort it is part of.")
@click.option("--task", "tasks", metavar="PAGE", multiple=True, help="A task that it works on.")
@dry_run_option
@json_option
@kb_option
def start(goal: str, workstream: str, tasks: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Start a session, and see what the last one left open.

    Sessions left active on an earlier day are closed.

    \b
    Example:
      mem session start "Add gift cards" --task add-gift-cards
    """
    from mem.work import sessions
    from mem.work.tasks import own_name

    results: list[sessions.Started] = []

    def plan(draft: "Draft") -> str:
        related, agent = [draft.kb.find(name) for name in tasks], own_name(draft.kb)
        now = datetime.now().astimezone()
        results.append(
            sessions.start(draft, now, goal, agent=agent, workstream=workstream, tasks=related)
        )
        return results[-1].path

    outcome = carry_out(plan, dry_run, yes=False)
    _, left_open, closed = results[-1]
    if as_json:
        report(**outcome.as_json(), left_open=left_open, closed=closed)
        return
    show(outcome, dry_run, as_json=False)
    for path in closed:
        say(f"left active on an earlier day: {shown(outcome.draft.original.tree.root, path)}")
    for line in left_open:
        say(line)


@session.command("checkpoint")
@click.argument("summary", type=TEXT)
@_progress_options
@click.option(
    "--files", metavar="PATH,…", multiple=True, callback=comma_list, help="Files that you touched."
)
@writes
def checkpoint(
    summary: str,
    page: str,
    next_steps: tuple[str, ...],
    blockers: tuple[str, ...],
    files: list[str],
) -> Plan:
    """Record where the work stands.

    \b
    Example:
      mem session checkpoint "Cards can be bought." --next "Redeem them" --files src/cards.py
    """
    from mem.work import sessions
    from mem.work.tasks import own_name

    return lambda draft: sessions.checkpoint(
        draft,
        datetime.now().astimezone(),
        summary,
        agent=own_name(draft.kb),
        session=page,
        next_steps=next_steps or None,
        blockers=blockers or None,
        files=[draft.kb.path_of(typed) for typed in files],
    )


@session.command("close")
@click.argument("summary", type=TEXT, default="")
@_progress_options
@writes
def close(summary: str, page: str, next_steps: tuple[str, ...], blockers: tuple[str, ...]) -> Plan:
    """Close a session, and add a line to the day's log.

    Without SUMMARY, one is built from the checkpoints.

    \b
    Example:
      mem session close "Gift cards work." --next ""
    """
    from mem.work import sessions
    from mem.work.tasks import own_name

    return lambda draft: sessions.close(
        draft,
        datetime.now().astimezone(),
        summary,
        agent=own_name(draft.kb),
        session=page,
        next_steps=next_steps or None,
        blockers=blockers or None,
    )


@session.command("list")
@limit_option(20)
@json_option
@kb_option
def list_sessions(limit: int, as_json: bool) -> None:
    """List sessions, the most recently active first.

    \b
    Example:
      mem session list --limit 5
    """
    from mem.work.sessions import sessions

    kb = open_view()
    found = sessions(kb)
    if as_json:
        report(sessions=[each._asdict() for each in found[:limit]], truncated=len(found) > limit)
        return
    for each in found[:limit]:
        who = " on ".join(filter(None, (each.agent, each.branch)))
        say(
            f"{each.last_activity[:10]:10}  {each.status}  ",
            style(each.goal, "bold"),
            who and f" ({who})",
        )
        say(" " * 20, style(shown(kb.tree.root, each.path), "dim"))
    if not found:
        say("No sessions.")
    elif len(found) > limit:
        say(f"… and {len(found) - limit:,} more; raise --limit to see them")
