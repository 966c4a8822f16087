"""`mem lint`, `mem rules` and `mem status`."""

from datetime import date
from typing import TYPE_CHECKING

import click

from mem.cli.options import command, dry_run_option, json_option, kb_option, open_kb, today_option
from mem.cli.terminal import Styled, inert, report, say, say_json, shown, style
from mem.errors import MemError

if TYPE_CHECKING:
    from mem.kb.base import KnowledgeBase
    from mem.lint.context import Context
    from mem.lint.engine import Report


def _names(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name for value in values for name in value.replace(",", " ").split()]


@command("lint")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--staged", is_flag=True, help="Judge what is about to be committed.")
@click.option(
    "--select", metavar="RULE,…", multiple=True, callback=_names, help="Only these rules."
)
@click.option("--ignore", metavar="RULE,…", multiple=True, callback=_names, help="Not these rules.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "sarif", "gitlab"]),
    default="text",
    help="How to print the findings.",
)
@click.option("--since", metavar="REV", default="", help="Drift caused after REV is an error.")
@click.option(
    "--write-baseline", is_flag=True, help="Accept today's findings; report only new ones."
)
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@dry_run_option
@today_option
@json_option
@kb_option
def lint(
    paths: tuple[str, ...],
    strict: bool,
    staged: bool,
    select: list[str],
    ignore: list[str],
    form: str,
    since: str,
    write_baseline: bool,
    no_cache: bool,
    dry_run: bool,
    today: date | None,
    as_json: bool,
) -> int:
    """Find what is broken, misplaced or out of date.

    PATHs narrow what is reported; the whole knowledge base is still resolved. Exits with 1 if
    there are errors.

    \b
    Example:
      mem lint --strict --ignore stale-page
    """
    from mem.lint import engine
    from mem.lint.context import Context

    kb = open_kb(staged=staged, use_cache=not no_cache)
    selection = engine.Selection([_existing(kb, path) for path in paths], select, ignore, since)
    if write_baseline:
        if paths or select or ignore or staged:
            raise click.UsageError(
                "--write-baseline takes the whole run: no PATH, --select, --ignore or --staged"
            )
        return _write_baseline(Context(kb, today), dry_run, as_json)
    result = engine.lint(Context(kb, today), selection)
    if not result.pages and not result.findings:
        hint = f"the knowledge base is {shown(kb.root)}; name another with `--kb DIR`"
        raise MemError("no-pages", f"found no pages in {', '.join(paths)}", hint)
    _print(kb, result, "json" if as_json else form)
    return int(result.fails(strict))


def _write_baseline(context: "Context", dry_run: bool, as_json: bool) -> int:
    from mem.cli.writing import finish
    from mem.edit.draft import Draft
    from mem.lint import baseline, engine

    draft = Draft(context.kb)
    findings = engine.lint(context, engine.Selection(use_baseline=False)).findings
    draft.write(baseline.path_of(context.kb), baseline.text(context.kb, findings))
    finish(draft, baseline.path_of(context.kb), dry_run, as_json)
    return 0


def _existing(kb: "KnowledgeBase", typed: str) -> str:
    """A PATH from the current folder, or else from the knowledge base's root."""
    for path in (kb.path_of(typed), kb.path_of(typed, kb.root)):
        if kb.tree.has_file(path) or path in kb.tree:
            return path
    raise MemError("no-such-path", f"{typed} does not exist")


def _print(kb: "KnowledgeBase", result: "Report", form: str) -> None:
    from mem.lint import formats

    if form == "json":
        report(**formats.as_json(result))
    elif form in ("sarif", "gitlab"):
        say_json(formats.as_sarif(result) if form == "sarif" else formats.as_gitlab(result))
    elif form == "github":
        for annotation in formats.as_github(result):
            say(Styled(f"::{inert(annotation)}"))
    else:
        for found in result.findings:
            place = f"{shown(kb.tree.root, found.path)}:{found.line}:{found.column}:"
            label = style(f"{found.severity}[{found.rule}]", found.severity)
            say(style(place, "bold"), " ", label, f" {found.message}")
            if found.hint:
                say(style(f"  {found.hint}", "dim"))
    if form != "json":
        gap = "\n" if result.findings and form == "text" else ""
        lines = [formats.summary_line(result), *formats.notices(result)]
        say(gap, "\n".join(lines), err=form in ("sarif", "gitlab"))


@command("rules")
@click.argument("name", metavar="[RULE]", required=False)
@json_option
@kb_option
def rules(name: str | None, as_json: bool) -> None:
    """List the lint rules, or explain one.

    \b
    Example:
      mem rules orphan-page
    """
    from mem.lint.engine import named_rule
    from mem.lint.rules import RULES, TOPICS

    chosen = [named_rule(name)] if name else RULES.values()
    if as_json:
        fields = ("name", "severity", "summary", "explanation")
        report(rules=[{field: getattr(rule, field) for field in fields} for rule in chosen])
    elif name:
        rule = RULES[name]
        say(style(name, "bold"), " (", style(rule.severity, rule.severity), ")\n")
        say(rule.explanation)
    else:
        width = max(map(len, RULES))
        for topic, members in TOPICS.items():
            say(style(topic, "bold"))
            for rule in members:
                level = style(f"{rule.severity:7}", rule.severity)
                say(f"  {rule.name:{width}}  ", level, f"  {rule.summary}")


@command("status")
@today_option
@json_option
@kb_option
def status(today: date | None, as_json: bool) -> None:
    """Show the root, the settings in effect, counts and health.

    \b
    Example:
      mem status --json
    """
    import json

    from mem.lint import formats
    from mem.workflow.overview import overview

    kb = open_kb()
    seen = overview(kb, today)
    if as_json:
        report(**seen._asdict() | {"health": formats.summary(seen.health)})
        return
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in seen.kinds.items())
    rows = {
        "Root": shown(kb.root),
        "Index": shown(kb.tree.root, seen.index_page) if seen.index_page else "none",
        "Pages": f"{seen.pages:,} ({kinds})",
        "Open items": ", ".join(f"{n:,} {kind}" for kind, n in seen.open_items.items()) or "none",
        "Health": " ".join([formats.summary_line(seen.health), *formats.notices(seen.health)]),
    }
    for label, value in rows.items():
        say(style(f"{label:12}", "bold"), value)
    say(style("Settings", "bold"))
    for key, value in seen.settings.items():
        origin = style("" if kb.config.starts.get(key) else "  (default)", "dim")
        say(f"  {key}: {json.dumps(value, ensure_ascii=False)}", origin)
