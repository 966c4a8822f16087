"""What do we know about this file, or this symbol?"""

import re
from collections.abc import Callable
from typing import NamedTuple

from mem.audience.view import View
from mem.drift.whereabouts import files_claimed
from mem.kb.config import listed_matcher
from mem.kb.page import Page
from mem.recall.index import SHIFT, Filters, Ranked, SearchIndex
from mem.recall.query import phrase

FILES_FIELD, CONTENT_MENTION, INFERENCE = "files-field", "content-mention", "inference"
_STRENGTH = {FILES_FIELD: 4.0, CONTENT_MENTION: 2.0, INFERENCE: 0.0}


class Connection(NamedTuple):
    ranked: Ranked
    link_sources: list[str]


def about_file(index: SearchIndex, path: str, filters: Filters) -> list[Connection]:
    """`path` may be a former name of the file, or only the end of its path."""
    view, evidence = index.view, index.view.evidence
    paths = evidence.paths
    gone = paths.gone(path, "")
    current = paths.existing(path)[:20] or [(gone and gone.successor) or path]
    names = {path, *current, *(old for each in current for old in paths.former_names(each))}
    symbols = set()
    if evidence.history:
        defined = (name for each in current for name in evidence.symbols.defined_in(each))
        symbols = {name for name in sorted(defined)[:300] if len(name) > 2 and " " not in name}

    def sources(page: Page) -> list[str]:
        is_listed, claims = _lists(view, page, names), view.claims.of(page)
        named = (claim for claim in claims if claim.kind == "symbol" and claim.name in symbols)
        homes = (evidence.symbols.home(claim, page) for claim in named)
        in_body = [claim for claim in claims if claim.kind != "file"]
        body = view.pages.document(page.path).body
        is_named = (
            not names.isdisjoint(files_claimed(view, page, in_body))
            or any(target.path in names for _, target in view.links.of(page))
            or any(_has_word(body, name) for name in names if "/" in name)
            or any(home and home.path in names for home in homes)
            or (is_listed and any(_has_word(body, symbol) for symbol in symbols))
        )
        return _sources(is_listed, is_named)

    texts = [name.rstrip("/").rpartition("/")[2] for name in names]
    return _related(index, filters, texts, list(symbols), sources)


def about_symbol(index: SearchIndex, typed: str, filters: Filters) -> list[Connection]:
    """`typed` may be `name`, `Type.name` or `path::name`, and may be a former name."""
    view, evidence = index.view, index.view.evidence
    name = re.split(r"::|[.#]", typed.partition("(")[0])[-1]
    names = evidence.symbols.aliases(name)
    sites = [site for each in names for site in evidence.symbols.sites(each)]
    given = evidence.paths.existing(typed.partition("::")[0]) if "::" in typed else []
    homes = set(given) or {site.path for site in sites}

    def sources(page: Page) -> list[str]:
        is_listed = _lists(view, page, homes)
        is_named = any(claim.name in names for claim in view.claims.of(page)) or (
            is_listed and any(_has_word(view.pages.text(page.path), each) for each in names)
        )
        return _sources(is_listed, is_named)

    return _related(index, filters, names, [], sources)


def _sources(is_listed: bool, is_named: bool) -> list[str]:
    holds = {FILES_FIELD: is_listed, CONTENT_MENTION: is_named}
    return [source for source in holds if holds[source]]


def _has_word(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<![\w/]){re.escape(word)}(?!\w)", text))


def _lists(view: View, page: Page, paths: set[str]) -> bool:
    """Whether `files:` holds one of the paths, a folder above it, or a pattern for it."""
    for claim in (claim for claim in view.claims.of(page) if claim.kind == "file"):
        name = claim.name
        meant = (name.rstrip("/"), *files_claimed(view, page, [claim]))
        if any(f"{path}/".startswith(f"{each}/") for path in paths for each in meant):
            return True
        if "*" in name and any(map(listed_matcher(name), paths)):
            return True
    return False


def _related(
    index: SearchIndex,
    filters: Filters,
    texts: list[str],
    clues: list[str],
    sources: Callable[[Page], list[str]],
) -> list[Connection]:
    """Pages that hold one of `texts` count in any case; others only if `sources` finds a link."""
    allowed = index.allowed(filters)
    matching = index.holding([phrase(text) for text in texts], filters)
    listing = index.allowed((*filters, ("has=files",)))
    others = index.holding([phrase(clue) for clue in clues], filters)
    best: dict[int, Ranked] = {}
    for ranked in (*matching, *others, *(Ranked(page << SHIFT, 0) for page in listing)):
        best.setdefault(ranked.page, ranked)
    by_text, related = {ranked.page for ranked in matching}, []
    for number, ranked in best.items():
        if number not in allowed:
            continue
        path, weight = allowed[number]
        found = sources(index.view.pages[path])
        if not found and number in by_text:
            found = [INFERENCE]
        if found:
            strength = sum(_STRENGTH[source] for source in found)
            score = (strength + ranked.score / (ranked.score + 5)) * weight
            related.append(Connection(Ranked(ranked.row, score), found))
    return sorted(related, key=lambda each: -each.ranked.score)
