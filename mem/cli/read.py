"""`mem search`, `show`, `context` and `prime`."""

from __future__ import annotations

from functools import partial
from typing import Any

import click

from mem import app
from mem.app.caller import Caller
from mem.cli.commands import command
from mem.cli.options import PATH, TEXT, all_option, limit_option, list_option
from mem.cli.terminal import report, say, shown, style

_mode_option = click.option(
    "--mode",
    type=click.Choice(["keyword", "semantic", "hybrid"]),
    callback=lambda ctx, param, value: value or "",
    help="How to rank. The last two need the `semantic` extra.",
)
_filter = partial(list_option, metavar="NAME,…")


@command("search")
@click.argument("words", metavar="[QUERY]", nargs=-1, type=TEXT)
@click.option("--file", metavar="PATH", default="", help="Pages about this file, through renames.")
@click.option("--symbol", metavar="NAME", default="", help="Pages about this symbol, likewise.")
@_filter("--kind", "kinds", help="Only pages of these kinds, such as decision or task.")
@_filter("--status", "statuses", help="Only these statuses; open and closed cover several.")
@_filter("--tag", "tags", help="Only pages with all of these tags.")
@_filter("--workstream", "workstreams", help="Only pages in these workstreams.")
@_filter("--scope", "scopes", help="local (the default), repo, group, global or all.")
@_mode_option
@all_option
@limit_option(10)
def search(
    caller: Caller, words: tuple[str, ...], scopes: list[str], as_json: bool, **asked: Any
) -> None:
    """Find pages from a question, an error, a file or a symbol.

    Each hit says why it may be out of date. With no query, shows what changed recently. A QUERY of
    - is read from standard input.

    \b
    Examples:
      mem search "connection refused on port 5432"
      mem search --file src/payments.py
    """
    scopes = scopes or ["local"]
    request = app.searching.Request(" ".join(words), **asked)
    _, hits, truncated, reading = app.searching.search(caller, request, scopes)
    if as_json:
        report(hits=[each.as_json() for each in hits], truncated=truncated)
        return
    if reading:
        say(f"Reading {reading}.")
        say("")
    for each in hits:
        _print(each, scope="" if scopes in (["local"], ["repo"]) else each.scope)
    filters = ", ".join([*request.kinds, *request.statuses, *request.tags, *request.workstreams])
    if truncated:
        say("More pages match; narrow the search or raise --limit.")
    elif not hits:
        say(f"No page matches with the filters: {filters}." if filters else "No page matches.")


def _print(found: app.searching.ScopedHit, scope: str) -> None:
    hit = found.hit
    place = style(f"{shown(found.root, hit.path)}:{hit.line}", "bold")
    title = " › ".join(filter(None, (hit.title, hit.section)))
    labels = ", ".join(filter(None, (scope, hit.status_text, *hit.link_sources)))
    say(place, f"  {title}", style(f" [{labels}]" if labels else "", "dim"))
    if hit.snippet:
        say(f"  {hit.snippet}")
    for warning in hit.warnings:
        say(style(f"  warning: {warning}", "warning"))
    say("")


@command("show")
@click.argument("page", metavar="PAGE[#SECTION]", type=PATH)
@all_option
def show(caller: Caller, page: str, as_json: bool) -> None:
    """Print a page, a section or a learning, with its warnings.

    \b
    Examples:
      mem show architecture/auth.md#tokens
      mem show "[learnings-helm.md#3]"
    """
    root, found = app.reading.show(caller, page)
    if as_json:
        report(**found._asdict())
        return
    say(style(f"{shown(root, found.path)}:{found.line}", "bold"))
    for warning in found.warnings:
        say(style(f"warning: {warning}", "warning"))
    say("\n", found.text)


@command("context")
@click.argument("words", metavar="QUERY", nargs=-1, required=True, type=TEXT)
@click.option(
    "--max-tokens", metavar="N", type=click.IntRange(50), default=4000, help="Default: 4000."
)
@_mode_option
def context(caller: Caller, words: tuple[str, ...], as_json: bool, **asked: Any) -> None:
    """Build one brief for a task, within a budget.

    It holds the pinned pages, the best sections, the source that they cite, and other pages about
    that source. It names what did not fit.

    \b
    Example:
      mem context "retry failed charges" --max-tokens 2000
    """
    made = app.reading.context(caller, " ".join(words), shown=None if as_json else shown, **asked)
    if as_json:
        report(**made._asdict(), estimate=app.reading.ESTIMATE)
    else:
        say(made.text)


@command("prime")
def prime(caller: Caller, as_json: bool) -> None:
    """Print the brief to start work with.

    In at most 8,000 characters: the project, the index in short, ready and claimed tasks, what was
    left pending, and lint health.

    \b
    Example:
      mem prime
    """
    if as_json:
        report(text=app.reading.prime(caller))
    else:
        say(app.reading.prime(caller, shown))
