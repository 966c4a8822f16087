"""Which pages have replaced which. Either end may be the one that says so."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from mem.kb.page import Page
from mem.markdown.document import Link

Newer = dict[str, list[str]]  # for each replaced page, those that took its place

_ROLES = ("supersedes", "superseded_by")
_NOT_ADOPTED = ("Proposed", "Rejected", "Won't fix", "Duplicate")
# Said of a decision, these open statuses mean that it has been taken.
_UNDER_WAY = ("active", "current", "implementing", "in progress", "ongoing", "partially", "partial")


class Succession(NamedTuple):
    """The pages that came after one."""

    direct: list[str]
    later: list[str]  # those, and all that replaced them in turn; nearest first
    final: list[str]  # the ones among them that hold now


def supersessions(pages: Mapping[str, Page], resolve: Callable[[str, Link], list[str]]) -> Newer:
    """`resolve` gives the paths that a page's link may mean."""
    newer: Newer = {}
    for old, new in _stated(pages, resolve):
        counts = old.status.name == "Superseded" or _is_adopted(new)
        if counts and old.role == "page" and new.path not in newer.get(old.path, ()):
            newer.setdefault(old.path, []).append(new.path)
    return newer


def _stated(
    pages: Mapping[str, Page], resolve: Callable[[str, Link], list[str]]
) -> Iterator[tuple[Page, Page]]:
    for page in pages.values():
        for link in page.links:
            if link.role not in _ROLES or page.role != "page":
                continue
            paths = resolve(page.path, link)
            if len(paths) > 1:  # each package may number its decisions from 1
                paths = [path for path in paths if _folder(path) == _folder(page.path)]
            if len(paths) != 1 or paths[0] == page.path or paths[0] not in pages:
                continue
            if link.role == "superseded_by":
                yield page, pages[paths[0]]
            elif _is_adopted(page) and "#" not in link.target:  # a section is only a part
                yield pages[paths[0]], page


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _is_adopted(page: Page) -> bool:
    status = page.status
    if page.kind == "draft" or status.name in _NOT_ADOPTED:
        return False
    return page.kind != "decision" or status.state != "open" or status.text.lower() in _UNDER_WAY


def succession(newer: Newer, path: str) -> Succession:
    queue, seen = [path], {path}
    for each in queue:
        unseen = [new for new in newer.get(each, ()) if new not in seen]
        seen.update(unseen)
        queue += unseen
    later = queue[1:]
    # In a circle no page holds, and the farthest stands in.
    final = [each for each in later if each not in newer] or later[-1:]
    return Succession(direct=newer.get(path, []), later=later, final=final)
