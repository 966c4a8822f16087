"""`mem rules` and `mem status`."""

from datetime import date

import click

from mem.cli.options import command, json_option, kb_option, open_kb, today_option
from mem.cli.terminal import report, say, shown, style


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
    from mem.lint.rules import RULES, TOPICS, named_rule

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

    from mem.app.overview import overview
    from mem.lint import formats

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
        "Extensions": ", ".join(f"{e['name']} ({e['state']})" for e in seen.extensions) or "none",
        "Health": " ".join([seen.health.summary, *seen.health.notices]),
    }
    for label, value in rows.items():
        say(style(f"{label:12}", "bold"), value)
    say(style("Settings", "bold"))
    for key, value in seen.settings.items():
        origin = style("" if kb.config.starts.get(key) else "  (default)", "dim")
        say(f"  {key}: {json.dumps(value, ensure_ascii=False)}", origin)
