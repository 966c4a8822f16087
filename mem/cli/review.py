"""`mem review` and `mem verify`."""

from __future__ import annotations

import textwrap

import click

from mem import app
from mem.app.caller import Caller
from mem.cli.commands import command, writing_command
from mem.cli.options import (
    PATH,
    limit_option,
    today_option,
)
from mem.cli.terminal import report, say, shown, style


@command("review")
@limit_option(5)
@today_option
def review(caller: Caller, limit: int, as_json: bool) -> None:
    """Brief an agent on what needs judgement.

    It covers pages whose code changed, with the diff; pages that may contradict each other or
    should link; old drafts and unverified claims; and busy source folders that no page mentions.

    \b
    Example:
      mem review --limit 10
    """
    root, sections = app.listing.review(caller, limit)
    if as_json:
        report(sections=[s._asdict() | {"items": [i._asdict() for i in s.items]} for s in sections])
        return
    filled = [section for section in sections if section.items]
    for name, advice, items, omitted in filled:
        say(style(name.replace("-", " ").capitalize(), "bold"), "\n", style(advice, "dim"))
        for paths, reason, diff in items:
            pages = " and ".join(shown(root, path) for path in paths)
            say(f"- {pages}: {reason}" if pages else f"- {reason}")
            if diff:
                say(textwrap.indent(diff, "    "))
        say(f"- … and {omitted:,} more; raise --limit to see them\n" if omitted else "")
    if not filled:
        say("Nothing needs judgement.")
    say("`mem lint` reports what is provably wrong.")


@writing_command("verify")
@click.argument("pages", metavar="PAGE...", nargs=-1, required=True, type=PATH)
@today_option
def verify(caller: Caller, pages: tuple[str, ...]) -> app.writing.Written:
    """Record that you checked pages against the code.

    That clears `changed-code` and staleness until the code changes again. It does not hide a
    reference that is provably gone.

    \b
    Example:
      mem verify architecture/auth.md
    """
    return app.pages.verify(caller, pages)
