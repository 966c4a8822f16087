"""What the indexes list, and what can be reached from them."""

from bisect import bisect_right
from typing import NamedTuple

from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.statuses import UMBRELLAS, recognise_status
from mem.markdown.document import Heading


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


def needs_indexing(page: Page, kb: KnowledgeBase) -> bool:
    """Logs are found by date, extensions through their registry, and `MEM.*` files by name."""
    if kb.is_proposal(page.path):
        return False
    is_core = kb.relative(page.path).startswith("MEM.")
    return not is_core and page.kind not in ("log", "extension") and page.role != "template"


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
        return group.state != state or group.name not in UMBRELLAS or name in self.names
