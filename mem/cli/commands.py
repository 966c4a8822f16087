"""How a command is declared, and how a change is reported."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mem import app
from mem.app.caller import Caller
from mem.base.cache import despite_damage
from mem.cli.arguments import TextCommand
from mem.cli.options import dry_run_option, given_kb, json_option, kb_option
from mem.cli.terminal import note, progress, report, say, shown, style

Declaration = Callable[[Callable[..., Any]], click.Command]

_WOULD = {
    "created": "would create",
    "revised": "would revise",
    "moved": "would move",
    "deleted": "would delete",
    "proposed": "would propose",
}
_MAX_LISTED = 30


def command(name: str, group: click.Group | None = None, *, dry_run: bool = False) -> Declaration:
    """Adds `--json` and `--kb`. The function is given a `Caller`, and may return an exit code.

    The options that a `Caller` holds do not reach the function.
    """

    def declare(function: Callable[..., Any]) -> click.Command:
        @functools.wraps(function)
        def run(**given: Any) -> Any:
            caller = _take_caller(given)
            return despite_damage(lambda: function(caller, **given))

        declared = (group or click).command(name, cls=TextCommand)(run)
        return kb_option(json_option(dry_run_option(declared) if dry_run else declared))

    return declare


def writing_command(name: str, group: click.Group | None = None) -> Declaration:
    """Adds `--dry-run` too, and reports the change that the function returns."""

    def declare(function: Callable[..., Any]) -> click.Command:
        @functools.wraps(function)
        def run(caller: Caller, as_json: bool, **given: Any) -> None:
            say_written(caller, function(caller, **given), as_json)

        return command(name, group, dry_run=True)(run)

    return declare


def _take_caller(given: dict[str, Any]) -> Caller:
    yes = given.pop("yes", False)
    return Caller(
        given_kb=given_kb(),
        folder=Path.cwd(),
        withheld_too=given.pop("withheld_too", False),
        dry_run=given.pop("dry_run", False),
        fixed_day=given.pop("today", None),
        confirm=lambda question: yes or (sys.stdin.isatty() and click.confirm(question, err=True)),
        note=note,
        progress=progress,
    )


def say_written(caller: Caller, written: app.writing.Written, as_json: bool = False) -> None:
    if as_json:
        report(**written.as_json())
        return
    actions = written.actions or {written.path: "unchanged"}
    for path in sorted(actions, key=lambda path: path != written.path)[:_MAX_LISTED]:
        place = shown(written.root, path)
        if path in written.moves:
            place = f"{shown(written.root, written.moves[path])} → {place}"
        say_action(caller, written.action if path == written.path else actions[path], place)
    if len(actions) > _MAX_LISTED:
        say(f"… and {len(actions) - _MAX_LISTED:,} more files")
    if caller.dry_run and written.actions:
        say("\n", written.diff)


def say_action(caller: Caller, action: str, place: str) -> None:
    label = _WOULD.get(action, action) if caller.dry_run else action
    say(style(label, "green"), " ", place)
