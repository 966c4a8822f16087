"""What every writing command shares: its options, the confirmation, and the report."""

import functools
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from mem.cli.options import dry_run_option, json_option, kb_option, open_kb
from mem.cli.terminal import note, report, say, shown, style

if TYPE_CHECKING:
    from mem.edit.changes import Outcome
    from mem.edit.draft import Draft

Plan = Callable[["Draft"], "str | Outcome"]

_WOULD = {
    "created": "create",
    "revised": "revise",
    "moved": "move",
    "deleted": "delete",
    "proposed": "propose",
}
_MAX_LISTED = 30


def writes(function: Callable[..., Plan]) -> Callable[..., None]:
    """For a command whose function returns a plan: adds the shared options, and carries it out."""

    @functools.wraps(function)
    def run(dry_run: bool, as_json: bool, yes: bool = False, **arguments: Any) -> None:
        show(carry_out(function(**arguments), dry_run, yes), dry_run, as_json)

    return dry_run_option(json_option(kb_option(run)))


def carry_out(plan: Plan, dry_run: bool, yes: bool) -> "Outcome":
    from mem.edit.changes import change

    def confirm(question: str) -> bool:
        return yes or (sys.stdin.isatty() and click.confirm(question, err=True))

    outcome = change(open_kb(), plan, dry_run=dry_run, confirm=confirm)
    for text in outcome.draft.notes:
        note(text)
    return outcome


def show(outcome: "Outcome", dry_run: bool, as_json: bool) -> None:
    if as_json:
        report(**outcome.as_json())
        return
    draft = outcome.draft
    root, actions = draft.original.tree.root, draft.actions() or {outcome.path: "unchanged"}
    for path in sorted(actions, key=lambda path: path != outcome.path)[:_MAX_LISTED]:
        action = outcome.action if path == outcome.path else actions[path]
        origin = f"{shown(root, draft.moves[path])} → " if path in draft.moves else ""
        say_action(action, origin + shown(root, path), dry_run)
    if len(actions) > _MAX_LISTED:
        say(f"… and {len(actions) - _MAX_LISTED:,} more files")
    if dry_run and draft.actions():
        say("\n", draft.diff())


def say_action(action: str, place: str, dry_run: bool) -> None:
    label = f"would {_WOULD[action]}" if dry_run and action in _WOULD else action
    say(style(label, "green"), " ", place)
