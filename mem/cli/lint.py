"""`mem lint`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

from mem import app
from mem.app.caller import Caller
from mem.cli.commands import command, say_written
from mem.cli.options import dry_run_option, list_option, today_option, yes_option
from mem.cli.terminal import Styled, inert, report, say, say_json, shown, style

_FORMATS = click.Choice(["text", "json", "github", "sarif", "gitlab", "markdown"])


@command("lint")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--repo", is_flag=True, help="Check all the repository's Markdown.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--staged", is_flag=True, help="Judge what is about to be committed.")
@click.option("--since", metavar="REV", default="", help="Drift caused after REV is an error.")
@click.option(
    "--only-new", is_flag=True, help="Only what the change caused; with --since or --staged."
)
@list_option("--select", metavar="RULE,…", help="Only these.")
@list_option("--ignore", metavar="RULE,…", help="Not these.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and report what is left.")
@click.option("--unsafe-fixes", is_flag=True, help="Also rename symbols and change values.")
@click.option("--diff", is_flag=True, help="Show what --fix would do; write nothing.")
@click.option("--write-baseline", is_flag=True, help="Accept today's findings from now on.")
@click.option("--format", "form", type=_FORMATS, default="text", help="How to print findings.")
@click.option("--verbose", is_flag=True, help="List every finding, infos included.")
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
    verbose: bool,
    as_json: bool,
    **asked: Any,
) -> int:
    """Find what is broken, misplaced or out of date.

    PATHs narrow what is reported; the whole knowledge base is still resolved. Errors come last,
    and infos are only counted unless you name their rule or file. Exits with 1 if there are errors.

    \b
    Examples:
      mem lint --strict --ignore stale-page
      mem lint --fix
      mem lint --repo
      mem lint --since origin/main --only-new
    """
    form = "json" if as_json else form
    caller = replace(caller, dry_run=caller.dry_run or diff, whole_repo=repo)
    request = app.linting.LintRequest(**asked)
    if request.only_new and not (request.since or request.staged):
        raise click.UsageError("--only-new needs a change: give --since REV, or --staged")
    if write_baseline:
        is_narrowed = request.paths or request.select or request.ignore or request.only_new
        if is_narrowed or request.staged or fix:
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
    elif form == "text":
        _print_for_people(linted, strict, verbose)
    elif form == "markdown":
        say(app.linting.markdown_report.as_markdown(linted.report, linted.reader.command))
    else:
        _print_for_ci(linted, form)
    return int(linted.report.fails(strict))


def _print_for_people(linted: app.linting.Linted, strict: bool, verbose: bool) -> None:
    briefing = linted.briefing(strict=strict, verbose=verbose)
    _print_entries(linted, briefing.entries)
    for grade, counts in briefing.counts.items():
        say(style(f"{grade.title() + 's':10}", grade), counts)
    say("\n".join(briefing.closing))


def _print_entries(
    linted: app.linting.Linted, entries: Sequence[app.linting.Finding | str]
) -> None:
    parts: list[str] = []  # printed at once, since there may be thousands
    for entry in entries:
        if isinstance(entry, str):
            parts += entry, "\n"
            continue
        place = f"{shown(linted.root, entry.path)}:{entry.line}:{entry.column}:"
        label = style(f"{entry.severity}[{entry.rule}]", entry.severity)
        parts += style(place, "bold"), " ", label, f" {entry.headline}", "\n"
        if entry.detail:
            parts += style(f"  {entry.detail}", "dim"), "\n"
    if parts:
        say(*parts)


def _print_for_ci(linted: app.linting.Linted, form: str) -> None:
    formats, result = app.linting.formats, linted.report
    if form == "sarif":
        say_json(formats.as_sarif(result))
    elif form == "gitlab":
        say_json(formats.as_gitlab(result))
    else:
        commands, left_out = app.linting.annotations.as_github(result)
        for annotation in commands:
            say(Styled(f"::{inert(annotation)}"))
        _print_entries(linted, left_out)
    lines = result.summary_for(linted.reader.command), *result.notices
    say("\n".join(lines), err=form != "github")
