"""`mem lint`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import click

from mem import app
from mem.app.caller import Caller
from mem.cli.commands import command, say_written
from mem.cli.options import dry_run_option, list_option, today_option, yes_option
from mem.cli.terminal import Styled, inert, report, say, say_json, shown, style

_FORMATS = click.Choice(["text", "json", "github", "sarif", "gitlab"])


@command("lint")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--repo", is_flag=True, help="Check all the repository's Markdown.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--staged", is_flag=True, help="Judge what is about to be committed.")
@click.option("--since", metavar="REV", default="", help="Drift caused after REV is an error.")
@list_option("--select", metavar="RULE,…", help="Only these.")
@list_option("--ignore", metavar="RULE,…", help="Not these.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and report what is left.")
@click.option("--unsafe-fixes", is_flag=True, help="Also rename symbols and change values.")
@click.option("--diff", is_flag=True, help="Show what --fix would do; write nothing.")
@click.option("--write-baseline", is_flag=True, help="Accept today's findings from now on.")
@click.option("--format", "form", type=_FORMATS, default="text", help="How to print findings.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@click.option("--all", "withheld_too", is_flag=True, help="Quote withheld pages too.")
@yes_option
@dry_run_option
@today_option
def lint(
    caller: Caller,
    repo: bool,
    strict: bool,
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    write_baseline: bool,
    form: str,
    as_json: bool,
    **asked: Any,
) -> int:
    """Find what is broken, misplaced or out of date.

    PATHs narrow what is reported; the whole knowledge base is still resolved. Exits with 1 if
    there are errors.

    \b
    Examples:
      mem lint --strict --ignore stale-page
      mem lint --fix
      mem lint --repo
    """
    form = "json" if as_json else form
    caller = replace(caller, dry_run=caller.dry_run or diff, whole_repo=repo)
    request = app.linting.LintRequest(**asked)
    if write_baseline:
        if request.paths or request.select or request.ignore or request.staged or fix:
            raise click.UsageError("--write-baseline records a whole, plain run; drop the rest")
        say_written(caller, app.fixing.write_baseline(caller), as_json=form == "json")
        return 0
    extra = {}
    if fix or unsafe_fixes or diff:
        if request.staged:
            raise click.UsageError("fixes change the work tree, so they cannot go with --staged")
        fixed, linted = app.fixing.fix(caller, request, unsafe_fixes)
        extra = {"changed": fixed.as_json()["changed"], "diff": fixed.diff}
        if form == "text" and fixed.actions:
            say_written(caller, fixed)
            say("")
    else:
        linted = app.linting.lint(caller, request)
    if form == "json":
        report(**app.linting.formats.as_json(linted.report), **extra)
    else:
        _print(linted, form)
    return int(linted.report.fails(strict))


def _print(linted: app.linting.Linted, form: str) -> None:
    formats, result = app.linting.formats, linted.report
    if form == "sarif":
        say_json(formats.as_sarif(result))
    elif form == "gitlab":
        say_json(formats.as_gitlab(result))
    elif form == "github":
        for annotation in formats.as_github(result):
            say(Styled(f"::{inert(annotation)}"))
    elif result.findings:
        parts: list[str] = []  # printed at once, since there may be thousands
        for found in result.findings:
            place = f"{shown(linted.root, found.path)}:{found.line}:{found.column}:"
            label = style(f"{found.severity}[{found.rule}]", found.severity)
            parts += style(place, "bold"), " ", label, f" {found.message}", "\n"
            if found.detail:
                parts += style(f"  {found.detail}", "dim"), "\n"
        say(*parts)
    say("\n".join([result.summary, *result.notices]), err=form in ("sarif", "gitlab"))
