"""`mem rules` and `mem status`."""

import json

import click

from mem import app
from mem.app.caller import Caller
from mem.cli.commands import command
from mem.cli.options import (
    today_option,
)
from mem.cli.terminal import report, say, shown, style


@command("rules")
@click.argument("name", metavar="[RULE]", required=False)
def rules(caller: Caller, name: str | None, as_json: bool) -> None:
    """List the lint rules, or explain one.

    \b
    Example:
      mem rules orphan-page
    """
    topics = app.linting.rules(name)
    chosen = [rule for members in topics.values() for rule in members]
    if as_json:
        fields = ("name", "severity", "summary", "explanation")
        report(rules=[{field: getattr(rule, field) for field in fields} for rule in chosen])
    elif name:
        (rule,) = chosen
        say(style(name, "bold"), " (", style(rule.severity, rule.severity), ")\n")
        say(rule.explanation)
    else:
        width = max(len(rule.name) for rule in chosen)
        for topic, members in topics.items():
            say(style(topic, "bold"))
            for rule in members:
                level = style(f"{rule.severity:7}", rule.severity)
                say(f"  {rule.name:{width}}  ", level, f"  {rule.summary}")


@command("status")
@today_option
def status(caller: Caller, as_json: bool) -> None:
    """Show the root, settings, counts, health and coverage.

    \b
    Example:
      mem status --json
    """
    seen = app.overview.status(caller)
    if as_json:
        report(**seen.as_json())
        return
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in seen.kinds.items())
    where = " in the whole repository" if seen.settings.get("scope") == "repo" else ""
    rows = {
        "Root": shown(seen.start / seen.root),
        "Index": shown(seen.start, seen.index_page) if seen.index_page else "none",
        "Pages": f"{seen.pages:,}{where} ({kinds})",
        "Open items": ", ".join(f"{n:,} {kind}" for kind, n in seen.open_items.items()) or "none",
        "Extensions": ", ".join(f"{e['name']} ({e['state']})" for e in seen.extensions) or "none",
        "Health": " ".join([seen.health.summary, *seen.health.notices]),
    }
    if seen.coverage.tools:
        rows["Published"] = seen.coverage.tools
    if seen.coverage.advice:
        rows["Not covered"] = seen.coverage.advice
    for label, value in rows.items():
        say(style(f"{label:12}", "bold"), value)
    say(style("Settings", "bold"))
    for key, value in seen.settings.items():
        origin = style("" if key in seen.stated else "  (default)", "dim")
        say(f"  {key}: {json.dumps(value, ensure_ascii=False)}", origin)
