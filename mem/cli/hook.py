"""`mem hook`."""

import sys

import click

from mem.cli import terminal
from mem.cli.options import given_kb, kb_option
from mem.hooks import answer
from mem.hooks.event import read_event


@click.command("hook")
@click.argument(
    "name",
    metavar="EVENT",
    type=click.Choice(["session-start", "post-edit", "pre-compact", "stop"]),
)
@kb_option
def hook(name: str) -> None:
    """Answer an agent's hook, given as JSON on standard input.

    EVENT is session-start, post-edit, pre-compact or stop. `mem install CLIENT` sets these up.
    The answer is in the form of the client that sent the JSON.
    A hook never exits 2, and is silent outside a knowledge base.

    \b
    Example:
      echo '{"cwd": "."}' | mem hook session-start
    """
    event = read_event(sys.stdin.buffer) if sys.stdin and not sys.stdin.isatty() else None
    if event and (given := answer(name, event, given_kb())):
        terminal.say_json(given)
