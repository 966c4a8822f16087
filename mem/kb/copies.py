"""Pages that are near copies of each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, combinations

from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.similarity import likeness
from mem.kb.store import PageFile


def alike_pages(kb: KnowledgeBase, shared_hashes: int) -> Iterator[tuple[Page, Page, float]]:
    """Pairs of present-tense pages whose sketches overlap that much, with their true likeness."""
    pages = [page for page in kb.pages.all() if page.sketch]
    counts = Counter(chain.from_iterable(page.sketch for page in pages))
    repeated = {value for value, count in counts.items() if count > 1}
    holders: dict[int, list[str]] = defaultdict(list)
    for page in pages:
        for value in repeated.intersection(page.sketch):
            holders[value].append(page.path)
    # Beyond this many pages, a shared run is boilerplate; comparing with the first few is enough.
    shared = Counter(
        pair
        for paths in holders.values()
        for pair in (
            combinations(paths, 2) if len(paths) < 30 else ((paths[0], p) for p in paths[1:])
        )
    )
    pairs = [_Pair(kb, *paths) for paths, count in sorted(shared.items()) if count >= shared_hashes]
    for pair, share in zip(pairs, kb.memo.each(_likeness, pairs), strict=True):
        yield pair.first.page, pair.second.page, share


class _Pair:
    """Two pages, as the subject of work whose result is kept."""

    def __init__(self, kb: KnowledgeBase, first: str, second: str) -> None:
        self.first = PageFile(kb.pages, kb.pages[first])
        self.second = PageFile(kb.pages, kb.pages[second])
        self.path = repr((first, second))
        self.key = self.first.key + self.second.key


def _likeness(pair: _Pair) -> float:
    return likeness(pair.first.document.body, pair.second.document.body)
