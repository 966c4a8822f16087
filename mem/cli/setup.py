"""`mem init` and `mem install`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mem.cli import terminal
from mem.cli.options import FOLDER, command, dry_run_option, given_kb, json_option, kb_option

if TYPE_CHECKING:
    from mem.setup.plan import Plan

_WOULD = {"created": "would create", "revised": "would revise"}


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
    from datetime import date

    from mem.setup.init import plan_init

    kb = given_kb()
    if folder and kb and os.path.realpath(folder) != os.path.realpath(kb):
        raise click.UsageError(f"DIR is {folder} but --kb is {kb}; give one of them")
    plan = plan_init(folder or kb, Path.cwd().resolve(), date.today(), agents=not no_agents)
    carry_out(plan, dry_run, as_json)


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
    from mem.setup.install import plan_install

    plan = plan_install(target, given_kb(), source, Path.cwd().resolve(), remove)
    carry_out(plan, dry_run, as_json)


def carry_out(plan: "Plan", dry_run: bool, as_json: bool, **extra: object) -> None:
    def relative(path: Path) -> str:
        return Path(os.path.relpath(path, plan.root)).as_posix()

    if not dry_run:
        plan.apply()
    if as_json:
        changed = [relative(write.path) for write in plan.writes]
        terminal.report(path=relative(plan.path), action=plan.action, changed=changed, **extra)
    elif not plan.writes:
        terminal.say("unchanged ", terminal.shown(plan.path))
    else:
        for write in plan.writes:
            action = _WOULD[write.action] if dry_run else write.action
            terminal.say(terminal.style(action, "green"), " ", terminal.shown(write.path))
    for note in plan.notes:
        terminal.note(note)
