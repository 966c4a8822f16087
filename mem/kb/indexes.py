"""What the indexes list, and what can be reached from them."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.kb.statuses import UMBRELLAS, recognise_status
from mem.kb.visibility import Level, Visibility
from mem.markdown.document import Heading, Link
from mem.markdown.vocabulary import words


def reachable(
    kb: KnowledgeBase, start: str, within: str = "", indexes_only: bool = False
) -> set[str]:
    """The pages that links lead to from `start`, passing only through those under `within`."""
    seen, queue = {start}, [start]
    pages = {page.path: page for page in kb.pages.all()}
    for path in queue:
        page = pages[path]
        if indexes_only and page.role != "index":
            continue
        for link, target in kb.links.of(page):
            if target.path in seen and not target.others:
                continue
            if link.form == "code" and page.role != "index":
                continue
            is_plain = target.state == "found" and target.path in pages
            for found in [target.path] if is_plain else target.others or [kb.links.page_at(target)]:
                if found and found not in seen and found in pages:
                    seen.add(found)
                    if found.startswith(within):
                        queue.append(found)
        if len(seen) == len(pages):
            break
    return seen


def included_pages(kb: KnowledgeBase) -> set[str]:
    """Those that a publishing tool pastes into others."""
    including = (page for page in kb.pages.all() if any(k.form == "include" for k in page.links))
    links = (pair for page in including for pair in kb.links.of(page))
    return {target.path for link, target in links if link.form == "include" and target.exists}


def needs_indexing(page: Page, kb: KnowledgeBase) -> bool:
    """Logs are found by date, extensions through their registry, and `MEM.*` files by name."""
    if kb.is_proposal(page.path) or not kb.owns(page.path):
        return False
    is_core = kb.relative(page.path).startswith("MEM.")
    return not is_core and page.kind not in ("log", "extension") and page.role != "template"


def telling_entries(kb: KnowledgeBase, index: Page) -> Iterator[tuple[Link, Page]]:
    """The entries of a served index that say more of a withheld page than its file's name."""
    visibility = kb.once(Visibility)
    if index.role != "index" or not kb.once(_may_withhold):
        return
    if visibility.of(index.path) < Level.SERVED:
        return
    for link, target in kb.links.of(index):
        page = kb.pages.get(target.path) if link.role == "entry" and target.exists else None
        if page is None or not (page.privacy.value or visibility.has_patterns):
            continue
        if visibility.of(page.path) == Level.SERVED:
            continue
        block = kb.pages.document(index.path).block_at(link.start)
        if block and block.kind in ("item", "row") and not block.quoted:
            own = {words(page.title), words(page.description)} - {"", words(stem(page.path))}
            name = f" {words(kb.relative(page.path))} "
            if any(
                f" {text} " in f" {words(block.text)} " and f" {text} " not in name for text in own
            ):
                yield link, page


def _may_withhold(kb: KnowledgeBase) -> bool:
    return kb.once(Visibility).has_patterns or any(page.privacy.value for page in kb.pages.all())


class Group(NamedTuple):
    """A heading of an area's index that names a status."""

    heading: Heading
    name: str
    state: str


class Groups:
    """The status headings of an area's index."""

    def __init__(self, kb: KnowledgeBase, index: Page) -> None:
        self.all: list[Group] = []
        self._starts = [heading.start for heading in index.headings]
        self._in_force: list[Group | None] = [None]
        above: list[Group] = []
        for heading in index.headings:
            above = [group for group in above if group.heading.level < heading.level]
            _, name, state = recognise_status(heading.text, kb.config.statuses)
            if name and heading.level > 1:
                above.append(Group(heading, name, state))
                self.all.append(above[-1])
            self._in_force.append(above[-1] if above else None)
        self.names = {group.name for group in self.all}

    def at(self, offset: int) -> Group | None:
        return self._in_force[bisect_right(self._starts, offset)]

    def misfiles(self, group: Group | None, item: Page) -> bool:
        _, name, state, _, _ = item.status
        if group is None or group.name == name or state not in ("open", "closed"):
            return False
        if item.recurs and item.stage == "current":  # fixed for now, and still of use
            return False
        return group.state != state or group.name not in UMBRELLAS or name in self.names
