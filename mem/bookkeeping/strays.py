"""Signs in the pages themselves that git has put a line or a page in the wrong place.

A squash, a cherry-pick and a stash leave no trace of their two sides. These signs need none, and
cost little enough to look for on every run.
"""

import posixpath
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress

from mem.bookkeeping.index_lines import Listed, listed_pages, opening_of
from mem.bookkeeping.openings import Openings
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page


class Stray:
    """A line of the main index in another folder's section, as the subject of kept work."""

    def __init__(self, kb: KnowledgeBase, listed: Listed, heading: str, home: str) -> None:
        _, self.line, self.page = listed
        self.heading, self.home = f"## {heading}", f"## {home}"
        self.path = self.page.path
        self.key = (
            f"{self.line.start} {kb.pages.digest(kb.entry or '')} {kb.pages.digest(self.path)}"
        )


def strays(kb: KnowledgeBase) -> list[Stray]:
    """One side added a line to the last section, and git put it after the other's new sections."""
    index = kb.pages.get(kb.entry or "")
    if index is None or not kb.is_mem:
        return []
    titles = [heading.text for heading in index.headings]
    names = [title.lower() for title in titles]
    openers: dict[int, str] = {}  # the folder of each section's first page
    doubted = []
    for listed in listed_pages(kb, index):
        at = bisect_right(index.headings, listed.line.start, key=lambda each: each.start) - 1
        folder = kb.relative(listed.page.path).partition("/")[0]
        opener = openers.setdefault(at, folder)
        is_foreign = at >= 0 and names[at] == opener != folder
        if is_foreign and folder in names[:at] and not listed.line.text[0].isspace():
            doubted.append(Stray(kb, listed, titles[at], home=titles[names.index(folder)]))
    if not doubted:
        return []
    verdicts = kb.memo.each(_is_unmeant, doubted, Openings(kb, index.path))
    return list(compress(doubted, verdicts))


def _is_unmeant(stray: Stray, openings: Openings) -> bool:
    """A line that somebody has reworded or moved is where they want it."""
    wordings = opening_of(stray.page), *openings.former(stray.path, stray.line)
    is_mems = any(map(stray.line.comes_from, wordings))
    return is_mems and openings.arrived_under(stray.line, stray.heading)


def doubled_headings(kb: KnowledgeBase) -> Iterator[tuple[str, str]]:
    """Each index that has a section twice in a plain row of them, with that section's title."""
    for index in _indexes(kb):
        if all(heading.level == 2 for heading in index.headings[1:]):
            counts = Counter(heading.text for heading in index.headings[1:])
            yield from ((index.path, title) for title, count in counts.items() if count > 1)


def listed_elsewhere(kb: KnowledgeBase) -> set[str]:
    """Pages that no index lists, though one has a dead link to a file of their name."""
    targets = [target for index in _indexes(kb) for _, target in kb.links.of(index)]
    dead = {posixpath.basename(target.path) for target in targets if target.state == "missing"}
    namesakes = {path for name in dead for path in kb.links.named(name)}
    return namesakes - {target.path for target in targets}


def doubled_items(kb: KnowledgeBase) -> set[str]:
    """Tasks and troubleshooting pages that are in two folders of one area."""
    alike = defaultdict(list)
    for page in kb.pages.all():
        if page.is_item:
            alike[page.kind, posixpath.basename(page.path), page.title].append(page.path)
    return {path for paths in alike.values() if len(paths) > 1 for path in paths}


def _indexes(kb: KnowledgeBase) -> Iterator[Page]:
    return (page for page in kb.pages.all() if page.role == "index")
