"""`mem init`, `mem install` and `mem update`. Each loads its work late, for a quick `--help`."""

import os
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mem.cli import terminal
from mem.cli.options import (
    FOLDER,
    command,
    dry_run_option,
    given_kb,
    json_option,
    kb_option,
    open_kb,
)
from mem.cli.writing import say_action

if TYPE_CHECKING:
    from mem.app.setup import SetupResult


@command("init")
@click.argument("folder", metavar="[DIR]", required=False, type=FOLDER)
@click.option("--no-agents", is_flag=True, help="Leave AGENTS.md and CLAUDE.md alone.")
@dry_run_option
@json_option
@kb_option
def init(folder: str | None, no_agents: bool, dry_run: bool, as_json: bool) -> None:
    """Start a knowledge base, or adopt a folder of notes.

    DIR is MEM by default. No page is overwritten, and a second run changes nothing.

    \b
    Examples:
      mem init
      mem init docs --no-agents
    """
    from mem.app import setup

    kb = given_kb()
    if folder and kb and os.path.realpath(folder) != os.path.realpath(kb):
        raise click.UsageError(f"DIR is {folder} but --kb is {kb}; give one of them")
    result = setup.init(
        folder or kb,
        start=Path.cwd().resolve(),
        today=date.today(),
        agents=not no_agents,
        dry_run=dry_run,
    )
    _print(result, dry_run, result.as_json() if as_json else None)


def _targets(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    from mem.setup.install import NAMES

    return [name for name in NAMES if name.startswith(incomplete)]


@command("install")
@click.argument("target", shell_complete=_targets)
@click.option(
    "--source",
    metavar="URL[@REV]",
    help="The git repository to install mem from. Default: the one this copy came from.",
)
@click.option("--remove", is_flag=True, help="Take mem out of an agent's client again.")
@dry_run_option
@json_option
@kb_option
def install(target: str, source: str | None, remove: bool, dry_run: bool, as_json: bool) -> None:
    """Set up an agent, a commit hook, a CI job or GitHub Pages.

    TARGET is a client (claude, cursor, codex, opencode, vscode or gemini), or else pre-commit,
    github, gitlab or github-pages. Other servers, hooks, jobs and comments stay.

    \b
    Examples:
      mem install claude
      mem install pre-commit
      mem install github --kb docs
      mem install github-pages --dry-run
    """
    from mem.app import setup

    result = setup.install(
        target,
        given_kb=given_kb(),
        source=source,
        start=Path.cwd().resolve(),
        remove=remove,
        dry_run=dry_run,
    )
    _print(result, dry_run, result.as_json() if as_json else None)


@command("update")
@click.option("--force", is_flag=True, help="Replace a MEM.md that was edited, or is not ours.")
@dry_run_option
@json_option
@kb_option
def update(force: bool, dry_run: bool, as_json: bool) -> None:
    """Refresh MEM.md, the AGENTS.md block and installed hooks.

    They come from the installed package, unless the config names an address for MEM.md.

    \b
    Example:
      mem update --dry-run
    """
    from mem.app import setup

    result = setup.update(
        open_kb(), start=Path.cwd().resolve(), force=force, dry_run=dry_run, tell=terminal.note
    )
    if result.diff and not as_json:
        terminal.say(result.diff, "\n")
    _print(result.files, dry_run, result.as_json() if as_json else None)


def _print(result: "SetupResult", dry_run: bool, json: dict[str, object] | None) -> None:
    if json:
        terminal.report(**json)
    else:
        for path, action in (result.actions or {result.path: "unchanged"}).items():
            say_action(action, terminal.shown(result.root / path), dry_run)
    for note in result.notes:
        terminal.note(note)
