"""What do we know about this file, or this symbol?"""

import re
from collections.abc import Callable
from typing import NamedTuple

from mem.drift.evidence import Source
from mem.kb.config import listed_matcher
from mem.kb.page import Page, Reference
from mem.recall.index import SHIFT, Filters, Ranked, SearchIndex
from mem.recall.words import phrase

FILES_FIELD, CONTENT_MENTION, INFERENCE = "files-field", "content-mention", "inference"
_STRENGTH = {FILES_FIELD: 4.0, CONTENT_MENTION: 2.0, INFERENCE: 0.0}


class Related(NamedTuple):
    ranked: Ranked
    link_sources: list[str]


def about_file(index: SearchIndex, source: Source, path: str, filters: Filters) -> list[Related]:
    """`path` may be a former name of the file, or only the end of its path."""
    paths = source.paths
    gone = paths.gone(path, "")
    current = paths.existing(path)[:20] or [gone.successor if gone and gone.successor else path]
    names = {path, *current, *(old for each in current for old in paths.former_names(each))}
    symbols = set()
    if source.history:
        defined = (name for each in current for name in source.symbols.index.defined_in(each))
        symbols = {name for name in sorted(defined)[:300] if len(name) > 2 and " " not in name}

    def sources(page: Page) -> list[str]:
        is_listed = _lists(source, page, names)
        named = (r for r in page.references if r.kind == "symbol" and r.name in symbols)
        homes = (source.symbols.home(reference, page) for reference in named)
        body = index.kb.pages.document(page.path).body
        is_named = (
            not names.isdisjoint(source.files_named(page, _in_body(page)))
            or any(target.path in names for _, target in index.kb.links.of(page))
            or any(_has_word(body, name) for name in names if "/" in name)
            or any(home and home.path in names for home in homes)
            or (is_listed and any(_has_word(body, symbol) for symbol in symbols))
        )
        return [FILES_FIELD] * is_listed + [CONTENT_MENTION] * is_named

    texts = [name.rstrip("/").rpartition("/")[2] for name in names]
    return _related(index, filters, texts, list(symbols), sources)


def about_symbol(index: SearchIndex, source: Source, typed: str, filters: Filters) -> list[Related]:
    """`typed` may be `name`, `Type.name` or `path::name`, and may be a former name."""
    name = re.split(r"::|[.#]", typed.partition("(")[0])[-1]
    names = source.symbols.aliases(name)
    sites = (
        [site for each in names for site in source.symbols.index.sites(each)]
        if source.history
        else []
    )
    given = source.paths.existing(typed.partition("::")[0]) if "::" in typed else []
    homes = set(given) or {site.path for site in sites}

    def sources(page: Page) -> list[str]:
        is_listed = _lists(source, page, homes)
        is_named = any(reference.name in names for reference in page.references) or (
            is_listed and any(_has_word(index.kb.pages.text(page.path), each) for each in names)
        )
        return [FILES_FIELD] * is_listed + [CONTENT_MENTION] * is_named

    return _related(index, filters, names, [], sources)


def _in_body(page: Page) -> tuple[Reference, ...]:
    return tuple(reference for reference in page.references if reference.kind != "file")


def _has_word(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<![\w/]){re.escape(word)}(?!\w)", text))


def _lists(source: Source, page: Page, paths: set[str]) -> bool:
    """Whether `files:` holds one of the paths, a folder above it, or a pattern for it."""
    for reference in (reference for reference in page.references if reference.kind == "file"):
        name = reference.name
        meant = (name.rstrip("/"), *source.files_named(page, [reference]))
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
) -> list[Related]:
    """Pages that hold one of `texts` count in any case; others only if `sources` finds a link."""
    allowed = index.allowed(filters)
    matching = index.holding([phrase(text) for text in texts], filters)
    listing = index.allowed(filters._replace(labels=(*filters.labels, ("has=files",))))
    others = index.holding([phrase(clue) for clue in clues], filters)
    best: dict[int, Ranked] = {}
    for ranked in (*matching, *others, *(Ranked(page << SHIFT, 0) for page in listing)):
        best.setdefault(ranked.page, ranked)
    by_text, related = {ranked.page for ranked in matching}, []
    for number, ranked in best.items():
        path, weight = allowed.get(number, ("", 0))
        found = sources(index.kb.pages[path]) if path else []
        if found := found or [INFERENCE] * (bool(path) and number in by_text):
            score = (
                sum(map(_STRENGTH.__getitem__, found)) + ranked.score / (ranked.score + 5)
            ) * weight
            related.append(Related(Ranked(ranked.row, score), found))
    return sorted(related, key=lambda each: -each.ranked.score)
