"""Pages that are near copies of each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, combinations

from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.similarity import likeness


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
    for (first, second), count in sorted(shared.items()):
        if count >= shared_hashes:
            texts = (kb.pages.document(path).body for path in (first, second))
            yield kb.pages[first], kb.pages[second], likeness(*texts)
