"""Outside the MEM layout: which pages an index or a navigation claims to list, and does not."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.patterns import regex
from mem.kb.config import matcher
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.page import Page

# Hosts and agents' clients find these by their names.
_FOUND_BY_NAME = regex(
    r"(?i)agents.*|claude.*|gemini|skill|licen[cs]e.*|change.*|contributing|security|code.of.conduct"
    r"|summary|404|_.*|mem\..*"
)
_MOST, _NEARLY_ALL = 0.5, 0.8
_ENOUGH = 5  # entries, for an index to be plainly meant as one


class Unlisted(NamedTuple):
    page: Page
    listing: str  # the index page, or the config file that holds the navigation
    is_sure: bool


def unlisted_pages(kb: KnowledgeBase, pages: list[Page]) -> Iterator[Unlisted]:
    """Those of `pages` that nothing leads to, though their neighbours are listed."""
    pages = [p for p in pages if p.role == "page" and not _FOUND_BY_NAME.fullmatch(stem(p.path))]
    linked = {
        path
        for page in kb.pages.all()
        for _, target in kb.links.of(page)
        for path in target.others or [kb.links.page_at(target)]
        if path != page.path
    }
    by_folder = defaultdict(list)
    for page in pages:
        by_folder[posixpath.dirname(page.path)].append(page)
    for folder, neighbours in by_folder.items():
        alone = [page for page in neighbours if page.path not in linked]
        if alone and (claim := _listing_of(kb, folder, neighbours)):
            listing, listed, is_index = claim
            share = sum(page.path in listed for page in neighbours) / len(neighbours)
            is_sure = is_index and share >= _NEARLY_ALL and len(listed) >= _ENOUGH
            if share >= _MOST:
                yield from (Unlisted(p, listing, is_sure) for p in alone if p.path not in listed)


def _listing_of(
    kb: KnowledgeBase, folder: str, pages: list[Page]
) -> tuple[str, set[str], bool] | None:
    """What lists a folder's pages, those that it accounts for, and whether it is an index page."""
    if publication := kb.publications.of(pages[0].path):
        if not publication.is_navigation_complete:
            return None
        is_excused = matcher(list(publication.unlisted))
        excused = {p.path for p in pages if is_excused(p.path.removeprefix(publication.root))}
        return publication.config, {*publication.navigation, *excused}, False
    # A repository's README is no index of the files beside it.
    while folder or kb.owns(pages[0].path):
        if index := kb.links.index_of(folder):
            links = kb.links.of(kb.pages[index])
            return index, {target.path for link, target in links if link.role == "entry"}, True
        if not folder:
            break
        folder = posixpath.dirname(folder)
    return None
