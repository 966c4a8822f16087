"""`mem inbox …`."""

import click

from mem.cli.options import Command, all_option, json_option, kb_option, open_kb
from mem.cli.terminal import note, report, say, shown, style
from mem.cli.writing import Plan, writes

_proposal_argument = click.argument("proposal")


@click.group("inbox")
@kb_option
def inbox() -> None:
    """Review the changes that wait for a person.

    PROPOSAL is an id from `mem inbox list`, or the proposal's path.
    """


inbox.command_class = Command


@inbox.command("list")
@json_option
@kb_option
def list_proposals(as_json: bool) -> None:
    """List the proposals, oldest first.

    \b
    Example:
      mem inbox list
    """
    from mem.work.inbox import proposals

    kb = open_kb()
    found = proposals(kb)
    if as_json:
        report(proposals=[each._asdict() for each in found])
        return
    for each in found:
        say(f"{each.id}  {each.date}  ", style(each.title, "bold"))
        say(" " * 10, style(each.problem or shown(kb.tree.root, each.target), "dim"))
    if not found:
        say("The inbox is empty.")


@inbox.command("show")
@_proposal_argument
@all_option
@json_option
@kb_option
def show(proposal: str, withheld_too: bool, as_json: bool) -> None:
    """Show what accepting a proposal would change, as a diff.

    \b
    Example:
      mem inbox show 3f2a91c0
    """
    from mem.audience.view import Audience
    from mem.work.inbox import describe, diff, find

    kb = open_kb()
    page = find(kb, proposal)
    found, changes = (
        describe(kb, page),
        diff(kb, page, Audience.OWNER if withheld_too else Audience.AGENTS),
    )
    if as_json:
        report(**found._asdict(), diff=changes)
        return
    say(style(found.title, "bold"), "\n\n", changes)
    if found.problem:
        note(f"it cannot be accepted: {found.problem}")


@inbox.command("accept")
@_proposal_argument
@writes
def accept(proposal: str) -> Plan:
    """Apply a proposal, and remove it from the inbox.

    Exits with 1 if a page that it revises has changed since.

    \b
    Example:
      mem inbox accept 3f2a91c0
    """
    from mem.work.inbox import accept, find

    return lambda draft: accept(draft, find(draft.kb, proposal))


@inbox.command("reject")
@_proposal_argument
@writes
def reject(proposal: str) -> Plan:
    """Delete a proposal.

    \b
    Example:
      mem inbox reject 3f2a91c0
    """
    from mem.work.inbox import find, reject

    return lambda draft: reject(draft, find(draft.kb, proposal))
