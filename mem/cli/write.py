"""`mem new`, `log`, `close`, `supersede`, `archive`, `mv` and `index`."""

from datetime import date
from typing import TYPE_CHECKING

import click

from mem.cli.options import PATH, TEXT, comma_list, command, today_option, yes_option
from mem.cli.writing import Plan, writes
from mem.kb.kinds import KIND_WORDS, KINDS

if TYPE_CHECKING:
    from mem.edit.draft import Draft


_NEW_KINDS = [w for w, kind in KIND_WORDS.items() if KINDS[kind].can_be_new and w != "learning"]


def _sections(
    ctx: click.Context, param: click.Parameter, values: tuple[str, ...]
) -> list[tuple[str, str]]:
    pairs = [value.partition("=") for value in values]
    if not all(name.strip() and equals for name, equals, _ in pairs):
        raise click.BadParameter("write NAME=TEXT, as in 'Context=Orders were lost.'")
    return [(name.strip(), TEXT.convert(text, param, ctx)) for name, _, text in pairs]


@command("new")
@click.argument(
    "kind",
    metavar="KIND",
    type=click.Choice(_NEW_KINDS, False),
)
@click.argument("title")
@click.option("--body", type=TEXT, default="", help="Markdown; its `##` headings fill sections.")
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
@click.option("--tags", metavar="TAG,…", multiple=True, callback=comma_list, help="Labels.")
@click.option(
    "--files", metavar="PATH,…", multiple=True, callback=comma_list, help="The source it is about."
)
@click.option(
    "--priority", metavar="N", type=click.IntRange(0, 4), help="For a task; 0 is highest."
)
@click.option("--assignee", metavar="NAME", help="For a task.")
@click.option("--parent", metavar="PAGE", help="The task that this one is part of.")
@click.option("--depends-on", metavar="PAGE", multiple=True, help="A task that comes first.")
@today_option
@writes
def new(
    kind: str,
    title: str,
    body: str,
    sections: list[tuple[str, str]],
    parent: str | None,
    depends_on: tuple[str, ...],
    today: date | None,
    **fields: object,
) -> Plan:
    """Write a page from its template, and list it in the index.

    KIND is adr (or decision), task, troubleshooting, architecture, doc, convention, reference,
    glossary, changelog or draft. A TEXT of - is read from standard input.

    \b
    Examples:
      mem new adr "Use Postgres" --section "Context=We lose orders" --section "Decision=Postgres"
      mem new task "Add gift cards" --priority 1 --body - < plan.md
    """
    from mem.edit import creating, tasks

    def plan(draft: "Draft") -> str:
        relations = [("parent", parent)] * bool(parent) + [("depends_on", d) for d in depends_on]
        others = [(role, draft.kb.find(name)) for role, name in relations if name]
        name = KIND_WORDS[kind]
        stated = dict(sorted(fields.items()))
        path = creating.new_page(draft, name, title, today or date.today(), stated, body, sections)
        for role, other in others:
            tasks.relate(draft, draft.kb.pages[path], role, other)
        return path

    return plan


@command("log")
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
@writes
def log(text: str, section: str, label: str, refs: tuple[str, ...], today: date | None) -> Plan:
    """Add a line to today's log.

    \b
    Example:
      mem log "Retries now back off." --type fix --ref src/payments.py
    """
    from mem.edit.creating import log

    return lambda draft: log(draft, text, today or date.today(), section, label, refs)


@command("close")
@click.argument("page", type=PATH)
@click.option("--status", default="", help="Default: Completed, or Resolved for troubleshooting.")
@click.option("--reason", type=TEXT, default="", help="Why; for a recurring page, what helped.")
@click.option("--solution", type=TEXT, default="", help="Add this to the Solution section.")
@click.option("--reopen", is_flag=True, help="Undo it: open the item again.")
@today_option
@writes
def close(
    page: str, status: str, reason: str, solution: str, reopen: bool, today: date | None
) -> Plan:
    """Close a task or a troubleshooting page.

    Sets the status and the date, moves the page to done/, and mends indexes and links. A recurring
    page stays, and gains a dated resolution.

    \b
    Example:
      mem close add-gift-cards --status "Won't fix" --reason "No demand."
    """
    from mem.edit import lifecycle

    if reopen and (reason or solution):
        raise click.UsageError("--reopen takes no --reason or --solution; use `mem task comment`")
    if reopen:
        return lambda draft: lifecycle.reopen(draft, draft.kb.find(page), status)
    day = today or date.today()
    return lambda draft: lifecycle.close(draft, draft.kb.find(page), day, status, reason, solution)


@command("supersede")
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@writes
def supersede(old: str, new: str) -> Plan:
    """Mark a page as replaced by another, and link both ways.

    \b
    Example:
      mem supersede decisions/2026-01-05-poll.md decisions/2026-05-01-use-webhooks.md
    """
    from mem.edit.lifecycle import supersede

    return lambda draft: supersede(draft, draft.kb.find(old), draft.kb.find(new))


@command("archive")
@click.argument("page", type=PATH)
@click.option("--reason", type=TEXT, required=True, help="Why it no longer holds.")
@today_option
@writes
def archive(page: str, reason: str, today: date | None) -> Plan:
    """Move an obsolete page to archive/, under its category.

    \b
    Example:
      mem archive docs/fax-orders.md --reason "Fax orders ended."
    """
    from mem.edit.lifecycle import archive

    return lambda draft: archive(draft, draft.kb.find(page), today or date.today(), reason)


@command("mv")
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@yes_option
@writes
def mv(old: str, new: str) -> Plan:
    """Move a page or folder, and rewrite the links to it and from it.

    NEW is a path from the current folder if that leads into the knowledge base, else from its root.

    \b
    Example:
      mem mv docs/auth.md architecture/
    """
    from mem.work.moves import move_as_typed

    return lambda draft: move_as_typed(draft, old, new)


@command("index")
@writes
def index() -> Plan:
    """Bring the indexes up to date.

    Adds missing entries, drops dead and doubled ones, and groups items by status. Past the token
    budget, it moves large categories to their folders' own indexes. Your wording stays.

    \b
    Example:
      mem index --dry-run
    """
    from mem.edit.indexes import refresh

    def plan(draft: "Draft") -> str:
        draft.kb.require_pages()
        refresh(draft)
        return draft.kb.entry or ""

    return plan
