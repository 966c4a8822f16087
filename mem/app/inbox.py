"""Reviewing the changes that wait for a person."""

from mem.app.caller import Caller
from mem.app.opening import Rooted, open_kb
from mem.app.writing import Author, writes
from mem.audience.view import Audience
from mem.work import inbox


def proposals(caller: Caller) -> Rooted[list[inbox.Proposal]]:
    kb = open_kb(caller)
    return Rooted(kb.tree.root, inbox.proposals(kb))


def show(caller: Caller, proposal: str) -> tuple[inbox.Proposal, str]:
    """With its diff."""
    kb = open_kb(caller)
    page = inbox.find(kb, proposal)
    audience = Audience.OWNER if caller.withheld_too else Audience.AGENTS
    return inbox.describe(kb, page), inbox.diff(kb, page, audience)


@writes()
def accept(by: Author, proposal: str) -> str:
    page = inbox.find(by.draft.kb, proposal)
    target = inbox.apply(by.draft, page)
    by.draft.delete(page.path)
    return target


@writes()
def reject(by: Author, proposal: str) -> str:
    path = inbox.find(by.draft.kb, proposal).path
    by.draft.delete(path)
    return path
