"""`mem inbox …`."""

from __future__ import annotations

import click

from mem import app
from mem.app.caller import Caller
from mem.cli.commands import command, writing_command
from mem.cli.options import (
    all_option,
    kb_option,
)
from mem.cli.terminal import note, report, say, shown, style

_proposal_argument = click.argument("proposal")


@click.group("inbox")
@kb_option
def inbox() -> None:
    """Review the changes that wait for a person.

    PROPOSAL is an id from `mem inbox list`, or the proposal's path.
    """


@command("list", inbox)
def list_proposals(caller: Caller, as_json: bool) -> None:
    """List the proposals, oldest first.

    \b
    Example:
      mem inbox list
    """
    root, found = app.inbox.proposals(caller)
    if as_json:
        report(proposals=[each._asdict() for each in found])
        return
    for each in found:
        say(f"{each.id}  {each.date}  ", style(each.title, "bold"))
        say(" " * 10, style(each.problem or shown(root, each.target), "dim"))
    if not found:
        say("The inbox is empty.")


@command("show", inbox)
@_proposal_argument
@all_option
def show(caller: Caller, proposal: str, as_json: bool) -> None:
    """Show what accepting a proposal would change, as a diff.

    \b
    Example:
      mem inbox show 3f2a91c0
    """
    found, diff = app.inbox.show(caller, proposal)
    if as_json:
        report(**found._asdict(), diff=diff)
        return
    say(style(found.title, "bold"), "\n\n", diff)
    if found.problem:
        note(f"it cannot be accepted: {found.problem}")


@writing_command("accept", inbox)
@_proposal_argument
def accept(caller: Caller, proposal: str) -> app.writing.Written:
    """Apply a proposal, and remove it from the inbox.

    Exits with 1 if a page that it revises has changed since.

    \b
    Example:
      mem inbox accept 3f2a91c0
    """
    return app.inbox.accept(caller, proposal)


@writing_command("reject", inbox)
@_proposal_argument
def reject(caller: Caller, proposal: str) -> app.writing.Written:
    """Delete a proposal.

    \b
    Example:
      mem inbox reject 3f2a91c0
    """
    return app.inbox.reject(caller, proposal)
