"""`mem new`, `log`, `close`, `supersede`, `archive`, `mv` and `index`."""

from __future__ import annotations

from typing import Any

import click

from mem import app
from mem.app.caller import Caller
from mem.app.kinds import NEW_KINDS
from mem.cli.commands import writing_command
from mem.cli.options import (
    PATH,
    TEXT,
    files_option,
    tags_option,
    today_option,
    yes_option,
)


def _sections(
    ctx: click.Context, param: click.Parameter, values: tuple[str, ...]
) -> list[tuple[str, str]]:
    pairs = [value.partition("=") for value in values]
    if not all(name.strip() and equals for name, equals, _ in pairs):
        raise click.BadParameter("write NAME=TEXT, as in 'Context=Orders were lost.'")
    return [(name.strip(), TEXT.convert(text, param, ctx)) for name, _, text in pairs]


@writing_command("new")
@click.argument("kind", metavar="KIND", type=click.Choice(NEW_KINDS, False))
@click.argument("title")
@click.option(
    "--body", type=TEXT, default="", help="Markdown. With `##` headings, it replaces the outline."
)
@click.option(
    "--section",
    "sections",
    metavar="NAME=TEXT",
    multiple=True,
    callback=_sections,
    help="Fill one section.",
)
@click.option("--description", help="One line for the index.")
@click.option("--status", help="Default: Accepted for a decision, Open for an item.")
@click.option("--topic", help="A key that no other page has.")
@tags_option
@files_option
@click.option(
    "--priority", metavar="N", type=click.IntRange(0, 4), help="For a task; 0 is highest."
)
@click.option("--assignee", metavar="NAME", help="For a task.")
@click.option("--parent", metavar="PAGE", help="The task that this one is part of.")
@click.option("--depends-on", metavar="PAGE", multiple=True, help="A task that comes first.")
@today_option
def new(caller: Caller, **stated: Any) -> app.writing.Written:
    """Write a page from its template, and list it in the index.

    KIND is adr (or decision), task, troubleshooting, architecture, doc, convention, reference,
    glossary, changelog or draft. A TEXT of - is read from standard input.

    \b
    Examples:
      mem new adr "Use Postgres" --section "Context=We lose orders" --section "Decision=Postgres"
      mem new task "Add gift cards" --priority 1 --body - < plan.md
    """
    return app.pages.new(caller, **stated)


@writing_command("log")
@click.argument("text", type=TEXT)
@click.option(
    "--section", metavar="NAME", default="", help="Put it under this heading, such as Pending."
)
@click.option(
    "--type", "label", metavar="WORD", default="", help="A label, such as fix or decision."
)
@click.option(
    "--ref",
    "refs",
    metavar="REF",
    multiple=True,
    help="A page, file, commit or URL that it concerns.",
)
@today_option
def log(
    caller: Caller, text: str, section: str, label: str, refs: tuple[str, ...]
) -> app.writing.Written:
    """Add a line to today's log.

    \b
    Example:
      mem log "Retries now back off." --type fix --ref src/payments.py
    """
    return app.pages.log(caller, text, section, label, refs)


@writing_command("close")
@click.argument("page", type=PATH)
@click.option("--status", default="", help="Default: Completed, or Resolved for troubleshooting.")
@click.option("--reason", type=TEXT, default="", help="Why; for a recurring page, what helped.")
@click.option("--solution", type=TEXT, default="", help="Add this to the Solution section.")
@click.option("--reopen", is_flag=True, help="Undo it: open the item again.")
@today_option
def close(
    caller: Caller, page: str, status: str, reason: str, solution: str, reopen: bool
) -> app.writing.Written:
    """Close a task or a troubleshooting page.

    Sets the status and the date, moves the page to done/, and mends indexes and links. A recurring
    page stays, and gains a dated resolution.

    \b
    Example:
      mem close add-gift-cards --status "Won't fix" --reason "No demand."
    """
    if reopen and (reason or solution):
        raise click.UsageError("--reopen takes no --reason or --solution; use `mem task comment`")
    if reopen:
        return app.pages.reopen(caller, page, status)
    return app.pages.close(caller, page, status, reason, solution)


@writing_command("supersede")
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
def supersede(caller: Caller, old: str, new: str) -> app.writing.Written:
    """Mark a page as replaced by another, and link both ways.

    \b
    Example:
      mem supersede decisions/2026-01-05-poll.md decisions/2026-05-01-use-webhooks.md
    """
    return app.pages.supersede(caller, old, new)


@writing_command("archive")
@click.argument("page", type=PATH)
@click.option("--reason", type=TEXT, required=True, help="Why it no longer holds.")
@today_option
def archive(caller: Caller, page: str, reason: str) -> app.writing.Written:
    """Move an obsolete page to archive/, under its category.

    \b
    Example:
      mem archive docs/fax-orders.md --reason "Fax orders ended."
    """
    return app.pages.archive(caller, page, reason)


@writing_command("mv")
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@yes_option
def mv(caller: Caller, old: str, new: str) -> app.writing.Written:
    """Move a page or folder, and rewrite the links to it and from it.

    NEW is a path from the current folder if that leads into the knowledge base, else from its root.

    \b
    Example:
      mem mv docs/auth.md architecture/
    """
    return app.pages.move(caller, old, new)


@writing_command("index")
def index(caller: Caller) -> app.writing.Written:
    """Bring the indexes up to date.

    Adds missing entries, drops dead and doubled ones, and groups items by status. Past the token
    budget, it moves large categories to their folders' own indexes. Your wording stays.

    \b
    Example:
      mem index --dry-run
    """
    return app.pages.index(caller)
