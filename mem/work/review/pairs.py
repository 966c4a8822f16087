"""Pairs of pages that should agree, or link to each other."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from mem.audience.view import View
from mem.kb.copies import alike_pages
from mem.kb.page import Page
from mem.lint.report import Selection
from mem.work.review.items import Item, some


def contradictions(kb: View, pages: dict[str, Page]) -> Iterator[Item]:
    for finding in kb.lint(Selection(select=["conflicting-value"])).findings:
        named = [related.path for related in finding.related if related.path in pages]
        if finding.path in pages and named:
            yield Item([finding.path, *named], finding.message)
    for first, second, share in sorted(alike_pages(kb, 2), key=lambda pair: -pair[2]):
        if 0.25 <= share < 1 and first.path in pages and second.path in pages:
            reason = f"{share:.0%} of the text is shared; the rest differs"
            yield Item([first.path, second.path], reason)


def unlinked(kb: View, pages: dict[str, Page]) -> list[Item]:
    naming: dict[str, set[str]] = defaultdict(set)
    for page in pages.values():
        for claim in kb.claims.of(page):
            if claim.is_current and claim.kind in ("path", "file", "symbol"):
                naming[claim.name].add(page.path)
    shared: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, paths in naming.items():
        # What many pages name says little about any two of them.
        if len(paths) <= 4:
            for pair in combinations(sorted(paths), 2):
                shared[pair].append(name)

    def links_to(source: str, target: str) -> bool:
        return any(found.path == target for _, found in kb.links.of(pages[source]))

    return [
        Item([first, second], f"both name {some(names)}")
        for (first, second), names in sorted(shared.items(), key=lambda pair: -len(pair[1]))
        if (len(names) > 2 or (len(names) == 2 and any("/" in name for name in names)))
        and not links_to(first, second)
        and not links_to(second, first)
    ]
