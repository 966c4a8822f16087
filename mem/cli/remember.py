"""`mem remember`."""

from typing import Any

import click

from mem import app
from mem.app.caller import Caller
from mem.cli.commands import command, say_written
from mem.cli.options import (
    TEXT,
    files_option,
    tags_option,
    today_option,
)
from mem.cli.terminal import note, report, shown


@command("remember", dry_run=True)
@click.argument("text", type=TEXT, default="")
@click.option("--kind", metavar="KIND", default="", help="Default: the topic's kind, else note.")
@click.option("--title", default="", help="Default: the topic, else the first sentence.")
@click.option("--topic", default="", help="A key for the page. The same topic revises it.")
@click.option(
    "--key", metavar="REPO/PREFIX/TOPIC", default="", help="Short for a kind and a topic."
)
@files_option
@tags_option
@click.option(
    "--scope",
    type=click.Choice(["local", "group", "global"]),
    default="local",
    help="Which knowledge base. Default: local.",
)
@click.option("--symptom", type=TEXT, default="", help="For trouble: what one sees.")
@click.option("--error", type=TEXT, default="", help="For trouble: the exact message.")
@click.option("--cause", type=TEXT, default="", help="For trouble: why it happens.")
@click.option("--fix", type=TEXT, default="", help="For trouble: what solved it.")
@click.option(
    "--conflicts-with", metavar="N", default="", help="For a learning: the one it contradicts."
)
@click.option("--propose", is_flag=True, help="Put it in the inbox for a person to accept.")
@today_option
def remember(caller: Caller, propose: bool, as_json: bool, **stated: Any) -> None:
    """Save something that the code cannot tell the next reader.

    KIND is decision, trouble, convention, architecture, reference, term, learning or note. A TEXT
    of - is read from standard input.

    \b
    Examples:
      mem remember "Prices are whole cents; see src/money.py." --kind convention --topic prices
      mem remember "Deploys hang" --error "lock timeout on orders" --fix "Stop the report job."
      mem remember "Hooks run before CRDs exist." --kind learning --topic helm
    """
    written, saved = app.remembering.remember(caller, app.remembering.Memory(**stated), propose)
    if as_json:
        report(**written.as_json(), **saved.as_json())
        return
    say_written(caller, written)
    for match in saved.similar:
        number = f"#{match.number}" if match.number else ""
        advice = f"; --topic {match.topic} revises it" if match.topic else ""
        note(f"close to {shown(written.root, match.path)}{number}{advice}")
    for hint in saved.hints:
        note(hint)
