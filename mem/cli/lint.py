"""`mem lint`."""

from datetime import date
from typing import TYPE_CHECKING

import click

from mem.base.errors import MemError
from mem.cli.options import (
    comma_list,
    command,
    dry_run_option,
    json_option,
    kb_option,
    open_kb,
    today_option,
    yes_option,
)
from mem.cli.terminal import Styled, inert, report, say, say_json, shown, style
from mem.cli.writing import carry_out, show

if TYPE_CHECKING:
    from mem.edit.changes import Outcome
    from mem.edit.draft import Draft
    from mem.kb.knowledge_base import KnowledgeBase
    from mem.lint.report import Report, Selection

_FORMATS = click.Choice(["text", "json", "github", "sarif", "gitlab"])


@command("lint")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--staged", is_flag=True, help="Judge what is about to be committed.")
@click.option("--since", metavar="REV", default="", help="Drift caused after REV is an error.")
@click.option("--select", metavar="RULE,…", multiple=True, callback=comma_list, help="Only these.")
@click.option("--ignore", metavar="RULE,…", multiple=True, callback=comma_list, help="Not these.")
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
@json_option
@kb_option
def lint(
    paths: tuple[str, ...],
    strict: bool,
    staged: bool,
    since: str,
    select: list[str],
    ignore: list[str],
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    write_baseline: bool,
    form: str,
    no_cache: bool,
    withheld_too: bool,
    yes: bool,
    dry_run: bool,
    today: date | None,
    as_json: bool,
) -> int:
    """Find what is broken, misplaced or out of date.

    PATHs narrow what is reported; the whole knowledge base is still resolved. Exits with 1 if
    there are errors.

    \b
    Examples:
      mem lint --strict --ignore stale-page
      mem lint --fix
    """
    from mem.audience.view import unquoted
    from mem.lint import engine
    from mem.lint.report import Selection

    form, dry_run = "json" if as_json else form, dry_run or diff
    kb = open_kb(staged=staged, use_cache=not no_cache)
    selection = Selection(
        [_existing(kb, path) for path in paths], select, ignore, since=since, today=today
    )
    if write_baseline:
        if paths or select or ignore or staged or fix:
            raise click.UsageError("--write-baseline records a whole, plain run; drop the rest")
        show(
            carry_out(lambda draft: _baseline(draft, today), dry_run, yes), dry_run, form == "json"
        )
        return 0
    extra: dict[str, object] = {}
    if fix or unsafe_fixes or diff:
        if staged:
            raise click.UsageError("fixes change the work tree, so they cannot go with --staged")
        outcome = carry_out(lambda draft: _fixed(draft, selection, unsafe_fixes), dry_run, yes)
        extra = {
            "changed": outcome.as_json()["changed"],
            "diff": outcome.draft.diff() if dry_run else "",
        }
        if form == "text" and outcome.draft.actions():
            show(outcome, dry_run, as_json=False)
            say("")
        if not dry_run:
            kb, selection = kb.reopened(), selection.following(outcome.draft.moves)
    result = engine.lint(kb, selection)
    if not withheld_too:
        result = unquoted(kb, result)
    if not result.pages and not result.findings:
        hint = f"the knowledge base is {shown(kb.root)}; name another with `--kb DIR`"
        raise MemError("no-pages", f"found no pages in {', '.join(paths)}", hint)
    _print(kb, result, form, extra)
    return int(result.fails(strict))


def _fixed(draft: "Draft", selection: "Selection", unsafe: bool) -> "Outcome":
    from mem.edit.changes import Outcome
    from mem.edit.fixes import fix

    return Outcome("", fix(draft, selection, unsafe))


def _baseline(draft: "Draft", today: date | None) -> str:
    from mem.lint import baseline, engine
    from mem.lint.report import Selection

    kb = draft.kb
    findings = engine.lint(kb, Selection(use_baseline=False, today=today)).findings
    draft.write(baseline.path_of(kb), baseline.text(kb, findings))
    return baseline.path_of(kb)


def _existing(kb: "KnowledgeBase", typed: str) -> str:
    """A PATH from the current folder, or else from the knowledge base's root."""
    for path in (kb.path_of(typed), kb.path_of(typed, kb.root)):
        if kb.tree.has_file(path) or path in kb.tree:
            return path
    raise MemError("no-such-path", f"{typed} does not exist")


def _print(kb: "KnowledgeBase", result: "Report", form: str, extra: dict[str, object]) -> None:
    from mem.lint import formats

    if form == "json":
        report(**formats.as_json(result), **extra)
    elif form in ("sarif", "gitlab"):
        say_json(formats.as_sarif(result) if form == "sarif" else formats.as_gitlab(result))
    elif form == "github":
        for annotation in formats.as_github(result):
            say(Styled(f"::{inert(annotation)}"))
    else:
        parts: list[str] = []
        for found in result.findings:
            place = f"{shown(kb.tree.root, found.path)}:{found.line}:{found.column}:"
            label = style(f"{found.severity}[{found.rule}]", found.severity)
            parts += "\n" * bool(parts), style(place, "bold"), " ", label, f" {found.message}"
            parts += ("\n", style(f"  {found.detail}", "dim")) if found.detail else ()
        if parts:
            say(*parts)
    if form != "json":
        gap = "\n" if result.findings and form == "text" else ""
        lines = [result.summary, *result.notices]
        say(gap, "\n".join(lines), err=form in ("sarif", "gitlab"))
