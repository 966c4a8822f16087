"""`mem init`, `mem install` and `mem update`."""

from __future__ import annotations

import os
from dataclasses import replace

import click

from mem import app
from mem.app.caller import Caller
from mem.cli import terminal
from mem.cli.commands import command, say_action
from mem.cli.options import (
    FOLDER,
)


@command("init", dry_run=True)
@click.argument("folder", metavar="[DIR]", required=False, type=FOLDER)
@click.option("--repo", is_flag=True, help="Cover all the repository's Markdown from now on.")
@click.option("--no-agents", is_flag=True, help="Leave AGENTS.md, CLAUDE.md and their like alone.")
def init(caller: Caller, folder: str | None, repo: bool, no_agents: bool, as_json: bool) -> None:
    """Start a knowledge base, or adopt a folder of notes.

    DIR is MEM by default. No page is overwritten, and a second run changes nothing.

    \b
    Examples:
      mem init
      mem init --repo
      mem init docs --no-agents
    """
    kb = caller.given_kb
    if folder and kb and os.path.realpath(folder) != os.path.realpath(kb):
        raise click.UsageError(f"DIR is {folder} but --kb is {kb}; give one of them")
    result = app.setup.init(replace(caller, whole_repo=repo), folder, agents=not no_agents)
    _print(caller, result, result.as_json() if as_json else None)


def _targets(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    return [name for name in app.setup.NAMES if name.startswith(incomplete)]


@command("install", dry_run=True)
@click.argument("target", shell_complete=_targets)
@click.option(
    "--source",
    metavar="URL[@REV]",
    help="The git repository to install mem from. Default: the one this copy came from.",
)
@click.option("--remove", is_flag=True, help="Take mem out of an agent's client again.")
def install(caller: Caller, target: str, source: str | None, remove: bool, as_json: bool) -> None:
    """Set up an agent, a commit hook, a CI job or GitHub Pages.

    TARGET is a client (claude, cursor, codex, opencode, vscode or gemini), or else pre-commit,
    github, gitlab or github-pages. A client gets the MCP server, hooks, skills and a pointer to
    the knowledge base. Other servers, hooks, jobs and comments stay.

    \b
    Examples:
      mem install claude
      mem install pre-commit
      mem install github --kb docs
      mem install github-pages --dry-run
    """
    result = app.setup.install(caller, target, source, remove)
    _print(caller, result, result.as_json() if as_json else None)


@command("update", dry_run=True)
@click.option("--force", is_flag=True, help="Replace a MEM.md that was edited, or is not ours.")
def update(caller: Caller, force: bool, as_json: bool) -> None:
    """Refresh MEM.md, the AGENTS.md block, hooks, skills and CI jobs.

    They come from the installed package, unless the config names an address for MEM.md.

    \b
    Example:
      mem update --dry-run
    """
    result = app.setup.update(caller, force)
    if result.diff and not as_json:
        terminal.say(result.diff, "\n")
    _print(caller, result.files, result.as_json() if as_json else None)


def _print(caller: Caller, result: app.setup.SetupResult, json: dict[str, object] | None) -> None:
    if json:
        terminal.report(**json)
    else:
        for path, action in (result.actions or {result.path: "unchanged"}).items():
            say_action(caller, action, terminal.shown(result.root / path))
    for note in result.notes:
        terminal.note(note)
