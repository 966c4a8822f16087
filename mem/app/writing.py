"""What every change to the pages goes through, whoever asks for it."""

import inspect
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec

from mem.app.caller import Caller
from mem.app.opening import open_kb, start_of
from mem.audience.view import View
from mem.edit.changes import Outcome, change
from mem.edit.draft import Draft
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.work import inbox, usage

P = ParamSpec("P")


class Written(NamedTuple):
    root: Path
    path: str  # what the change is about
    action: str
    actions: dict[str, str]  # for each file that changes
    moves: dict[str, str]  # from a new path to the old one
    diff: str  # of a dry run

    def as_json(self) -> dict[str, object]:
        changed = sorted({*self.actions, *self.moves.values()})
        return {"path": self.path, "action": self.action, "changed": changed}


class Author(NamedTuple):
    """A caller at work on a draft."""

    caller: Caller
    draft: Draft
    start: Path  # where typed paths start
    today: date

    def find(self, typed: str) -> Page:
        known = self.draft.view if self.caller.is_agent else self.draft.kb
        return self.draft.kb.pages[known.find(typed, self.start).path]


def write(
    caller: Caller,
    kb: KnowledgeBase,
    plan: Callable[[Author], str | Outcome],
    *,
    is_save: bool = False,
) -> Written:
    """The usage log counts the change if it `is_save`, or is an agent's."""

    def planned(draft: Draft) -> str | Outcome:
        return plan(Author(caller, draft, start_of(caller, kb), caller.today))

    outcome = change(kb, planned, dry_run=caller.dry_run, confirm=caller.confirm)
    path, action, draft = outcome.path, outcome.action, outcome.draft
    is_done = action not in ("unchanged", "proposed") and not caller.dry_run
    if is_done and (is_save or caller.is_agent):
        usage.record(kb.once(View), "save", paths=[path])
    for note in draft.notes:
        caller.note(note)
    diff = draft.diff() if caller.dry_run and draft.actions() else ""
    return Written(kb.tree.root, path, action, draft.actions(), draft.moves, diff)


def writes(
    proposal: str = "", in_full: bool = False
) -> Callable[[Callable[Concatenate[Author, P], str]], Callable[Concatenate[Caller, P], Written]]:
    """Turns a plan, which drafts a change and names its page, into a function of a `Caller`.

    An agent's change may wait in the inbox under the title `proposal`, a template of the plan's
    arguments. Without one it never waits.
    """

    def decorate(
        plan: Callable[Concatenate[Author, P], str],
    ) -> Callable[Concatenate[Caller, P], Written]:
        def run(caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> Written:
            def reviewed(author: Author) -> str | Outcome:
                path = plan(author, *args, **kwargs)
                if not (proposal and caller.is_agent):
                    return path
                given = inspect.signature(plan).bind(author, *args, **kwargs).arguments
                return inbox.routed(author.draft, path, caller.now, proposal.format(**given))

            return write(caller, open_kb(caller, in_full=in_full), reviewed)

        return run

    return decorate
