"""`mem remember`."""

import contextlib
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mem.cli.options import (
    TEXT,
    comma_list,
    command,
    dry_run_option,
    json_option,
    kb_option,
    open_kb,
    today_option,
)
from mem.cli.terminal import note, report, shown
from mem.cli.writing import show

if TYPE_CHECKING:
    from mem.edit.changes import Outcome
    from mem.edit.draft import Draft
    from mem.kb.knowledge_base import KnowledgeBase


@command("remember")
@click.argument("text", type=TEXT, default="")
@click.option("--kind", metavar="KIND", default="", help="Default: the topic's kind, else note.")
@click.option("--title", default="", help="Default: the topic, else the first sentence.")
@click.option("--topic", default="", help="A key for the page. The same topic revises it.")
@click.option(
    "--key", metavar="REPO/PREFIX/TOPIC", default="", help="Short for a kind and a topic."
)
@click.option(
    "--files", metavar="PATH,…", multiple=True, callback=comma_list, help="The source it is about."
)
@click.option("--tags", metavar="TAG,…", multiple=True, callback=comma_list, help="Labels.")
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
@dry_run_option
@json_option
@kb_option
def remember(
    files: list[str],
    tags: list[str],
    propose: bool,
    today: date | None,
    dry_run: bool,
    as_json: bool,
    **stated: Any,
) -> None:
    """Save something that the code cannot tell the next reader.

    KIND is decision, trouble, convention, architecture, reference, term, learning or note. A TEXT
    of - is read from standard input.

    \b
    Examples:
      mem remember "Prices are whole cents; see src/money.py." --kind convention --topic prices
      mem remember "Deploys hang" --error "lock timeout on orders" --fix "Stop the report job."
      mem remember "Hooks run before CRDs exist." --kind learning --topic helm
    """
    from mem.edit.changes import change
    from mem.work import inbox, usage
    from mem.work import remember as saving
    from mem.work.memory import Memory, checked

    checked(Memory(**stated))  # a mistake must not start a global knowledge base
    results: list[saving.Remembered] = []
    now = datetime.now().astimezone()
    now = datetime.combine(today, now.timetz()) if today else now

    def plan(draft: "Draft") -> "Outcome":
        paths = tuple(_from_root(draft.kb, typed) for typed in files)
        memory = Memory(files=paths, tags=tuple(tags), **stated)
        results.append(saving.remember(draft, memory, now.date()))
        path = results[-1].path
        title, is_risky = draft.kb.pages[path].title, inbox.is_risky(draft)
        return inbox.routed(draft, path, now, title=title, is_risky=is_risky, force=propose)

    with _destination(stated["scope"], dry_run) as kb:
        outcome = change(kb, plan, dry_run=dry_run)
    saved = results[-1]
    if outcome.action == "proposed":  # no number is given until it is accepted
        where = "" if stated["scope"] == "local" else f" --kb {kb.root}"
        hint = f"it waits for a person to accept it; see `mem inbox list{where}`"
        saved = saved._replace(number=None, hints=[hint])
    elif outcome.action != "unchanged" and not dry_run:
        usage.record(outcome.draft.view, "save", paths=[outcome.path])
    for text in outcome.draft.notes:
        note(text)
    if as_json:
        report(**outcome.as_json(), **saved.as_json())
        return
    show(outcome, dry_run, as_json=False)
    for match in saved.similar:
        place = shown(kb.tree.root, match.path) + (f"#{match.number}" if match.number else "")
        note(f"close to {place}" + (f"; --topic {match.topic} revises it" if match.topic else ""))
    for hint in saved.hints:
        note(hint)


@contextlib.contextmanager
def _destination(scope: str, dry_run: bool) -> Iterator["KnowledgeBase"]:
    from mem.edit.changes import start_kb
    from mem.edit.opening import open_scope

    local = None if scope == "global" else open_kb()
    if kb := open_scope(local, scope, create=True, dry_run=dry_run):
        yield kb
        return
    import tempfile

    # A dry run must not start the global knowledge base, so it tries the change on an empty one.
    with tempfile.TemporaryDirectory() as folder:
        yield start_kb(Path(folder) / scope)


def _from_root(kb: "KnowledgeBase", typed: str) -> str:
    """A path from the current folder if there is such a file, else from the repository root."""
    path = kb.path_of(typed)
    return path if path in kb.tree else kb.path_of(typed, kb.tree.root)
