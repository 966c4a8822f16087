"""`mem search`, `show`, `context` and `prime`."""

from functools import partial
from typing import TYPE_CHECKING

import click

from mem.base.errors import MemError
from mem.cli.options import (
    PATH,
    TEXT,
    all_option,
    comma_list,
    command,
    json_option,
    kb_option,
    limit_option,
    open_kb,
    open_view,
)
from mem.cli.terminal import progress, report, say, shown, style

if TYPE_CHECKING:
    from mem.app.recalling import ScopedHit

_mode_option = click.option(
    "--mode",
    type=click.Choice(["keyword", "semantic", "hybrid"]),
    help="How to rank. The last two need the `semantic` extra.",
)
_filter = partial(click.option, metavar="NAME,…", multiple=True, callback=comma_list)


@command("search")
@click.argument("words", metavar="[QUERY]", nargs=-1, type=TEXT)
@click.option("--file", metavar="PATH", default="", help="Pages about this file, through renames.")
@click.option("--symbol", metavar="NAME", default="", help="Pages about this symbol, likewise.")
@_filter("--kind", "kinds", help="Only pages of these kinds, such as decision or task.")
@_filter("--status", "statuses", help="Only these statuses; open and closed cover several.")
@_filter("--tag", "tags", help="Only pages with all of these tags.")
@_filter("--workstream", "workstreams", help="Only pages in these workstreams.")
@_filter("--scope", "scopes", help="local (the default), group, global or all.")
@_mode_option
@all_option
@limit_option(10)
@json_option
@kb_option
def search(
    words: tuple[str, ...],
    file: str,
    symbol: str,
    kinds: list[str],
    statuses: list[str],
    tags: list[str],
    workstreams: list[str],
    scopes: list[str],
    mode: str | None,
    withheld_too: bool,
    limit: int,
    as_json: bool,
) -> None:
    """Find pages from a question, an error, a file or a symbol.

    Each hit says why it may be out of date. With no query, shows what changed recently. A QUERY of
    - is read from standard input.

    \b
    Examples:
      mem search "connection refused on port 5432"
      mem search --file src/payments.py
    """
    from mem.app.recalling import search_scopes
    from mem.audience.view import Audience
    from mem.recall.search import Request

    scopes = scopes or ["local"]
    try:
        kb = open_kb()
        kb.require_pages()
    except MemError as error:
        if error.code != "no-kb" or not set(scopes) <= {"global", "all"}:
            raise
        kb = None
    if file and kb and (from_here := kb.path_of(file)) in kb.tree:
        file = from_here
    filters = kinds, statuses, tags, workstreams
    request = Request(" ".join(words), file, symbol, *filters, limit, mode or "", progress)
    hits, truncated = search_scopes(
        kb, scopes, request, Audience.OWNER if withheld_too else Audience.AGENTS
    )
    if as_json:
        report(hits=[each.as_json() for each in hits], truncated=truncated)
        return
    for each in hits:
        _print(each, labelled=scopes != ["local"])
    if truncated:
        say("More pages match; narrow the search or raise --limit.")
    elif not hits:
        asked = ", ".join(value for values in filters for value in values)
        say(f"No page matches with the filters: {asked}." if asked else "No page matches.")


def _print(found: "ScopedHit", labelled: bool) -> None:
    hit = found.hit
    tags = [found.scope * labelled, hit.status, *hit.link_sources]
    title = " › ".join(filter(None, (hit.title, hit.section)))
    labels = f" [{', '.join(filter(None, tags))}]" if any(tags) else ""
    say(
        style(f"{shown(found.kb.tree.root, hit.path)}:{hit.line}", "bold"),
        f"  {title}",
        style(labels, "dim"),
    )
    if hit.snippet:
        say(f"  {hit.snippet}")
    for warning in hit.warnings:
        say(style(f"  warning: {warning}", "warning"))
    say("")


@command("show")
@click.argument("page", metavar="PAGE[#SECTION]", type=PATH)
@all_option
@json_option
@kb_option
def show(page: str, withheld_too: bool, as_json: bool) -> None:
    """Print a page, a section or a learning, with its warnings.

    \b
    Examples:
      mem show architecture/auth.md#tokens
      mem show "[learnings-helm.md#3]"
    """
    from mem.recall.show import show
    from mem.work import usage

    kb = open_view(withheld_too)
    found = show(kb, page)
    usage.record(kb, "read", paths=[found.path])
    if as_json:
        report(**found._asdict())
        return
    say(style(f"{shown(kb.tree.root, found.path)}:{found.line}", "bold"))
    for warning in found.warnings:
        say(style(f"warning: {warning}", "warning"))
    say("\n", found.text)


@command("context")
@click.argument("words", metavar="QUERY", nargs=-1, required=True, type=TEXT)
@click.option(
    "--max-tokens", metavar="N", type=click.IntRange(50), default=4000, help="Default: 4000."
)
@_mode_option
@json_option
@kb_option
def context(words: tuple[str, ...], max_tokens: int, mode: str | None, as_json: bool) -> None:
    """Build one brief for a task, within a budget.

    It holds the pinned pages, the best sections, the source that they cite, and other pages about
    that source. It names what did not fit.

    \b
    Example:
      mem context "retry failed charges" --max-tokens 2000
    """
    from mem.recall.context import ESTIMATE, brief
    from mem.recall.search import Request
    from mem.work import usage

    kb = open_view()
    kb.require_pages()
    request = Request(" ".join(words), mode=mode or "", progress=progress)
    made = brief(kb, request, max_tokens, str if as_json else partial(shown, kb.tree.root))
    usage.record(kb, "read", query=request.query, paths=made.pages)
    if as_json:
        report(**made._asdict(), estimate=ESTIMATE)
    else:
        say(made.text)


@command("prime")
@json_option
@kb_option
def prime(as_json: bool) -> None:
    """Print the brief to start work with.

    In at most 8,000 characters: the project, the index in short, ready and claimed tasks, what was
    left pending, and lint health.

    \b
    Example:
      mem prime
    """
    from mem.recall.prime import prime

    kb = open_view()
    if as_json:
        report(text=prime(kb))
    else:
        say(prime(kb, partial(shown, kb.tree.root)))
