"""Which tasks can be started, and in what order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from graphlib import CycleError, TopologicalSorter

from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.markdown.document import Link

DEFAULT_PRIORITY = 2
PRIORITIES = {
    "critical": 0,
    "urgent": 0,
    "high": 1,
    "medium": 2,
    "normal": 2,
    "low": 3,
    "backlog": 4,
}


def tasks(kb: KnowledgeBase) -> list[Page]:
    """Most urgent first, then oldest."""
    found = (page for page in kb.pages.all() if page.is_item and page.kind == "task")
    return sorted(found, key=lambda task: (priority(task), task.date or "9999", _as_counted(task)))


def _as_counted(task: Page) -> list[str]:
    """`task-2` comes before `task-10`, and before its own part `task-2.1`."""
    names = task.field("id") or task.path, task.path
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), name.lower()) for name in names]


def parse_priority(text: str) -> int | None:
    number = re.fullmatch(r"[pP]?0*([0-4])(?:[.,]0+)?", text)  # spreadsheets write `1.0`
    return int(number[1]) if number else PRIORITIES.get(text.lower())


def priority(task: Page) -> int:
    stated = parse_priority(task.field("priority"))
    return DEFAULT_PRIORITY if stated is None else stated


def is_open(page: Page) -> bool:
    """Without a known status, the folder decides."""
    state = page.status.state or ("closed" if page.stage == "done" else "open")
    return state != "closed" and page.stage != "archive"


def is_claimed(task: Page) -> bool:
    return task.status.name in ("In progress", "Active")


def blockers(kb: KnowledgeBase, task: Page) -> list[str]:
    """The paths of its open dependencies, and the words of those that are no page.

    Its parent is one too if that is blocked. A merely open parent is not.
    """
    found = _open_dependencies(kb, task)
    for parent in kb.links.related(task, "parent"):
        line, seen = [parent], {task.path}
        for path in line:
            ancestor = kb.pages[path]
            if path in seen or not is_open(ancestor):
                continue
            seen.add(path)
            if _is_stuck(ancestor) or set(_open_dependencies(kb, ancestor)) - seen:
                found.append(parent)
                break
            line += kb.links.related(ancestor, "parent")
    return found


def _is_stuck(task: Page) -> bool:
    """Putting a task off is no obstacle to its parts."""
    return task.status.name == "Blocked" and task.status.text.lower() != "deferred"


def stated_blockers(task: Page) -> list[str]:
    """As the task gives them."""
    return [link.target for link in _dependencies(task)]


def _dependencies(task: Page) -> list[Link]:
    in_words = [Link("field", text, 0, 0) for text in task.fields.get("blockers", ())]
    return [*(link for link in task.links if link.role == "depends_on"), *in_words]


def _open_dependencies(kb: KnowledgeBase, task: Page) -> list[str]:
    found = []
    for link in _dependencies(task):
        target = kb.links.resolve(task.path, link)
        # `#12` is an issue somewhere else, and no heading of the task's own.
        if not target.exists or link.target.startswith("#"):
            found.append(link.target)
            continue
        pages = [kb.pages[path] for path in target.others or [target.path] if path in kb.pages]
        found += (p.path for p in pages if is_open(p) and (p.is_item or p.status.state == "open"))
    return list(dict.fromkeys(found))


def is_ready(kb: KnowledgeBase, task: Page) -> bool:
    waits = task.status.name in ("Blocked", "Proposed") or is_claimed(task)
    waits = waits or task.is_replaced
    return is_open(task) and not waits and not _is_for_later(kb, task) and not blockers(kb, task)


def _is_for_later(kb: KnowledgeBase, task: Page) -> bool:
    """Its `defer_until`, or its parent's, is still to come."""
    parents = (kb.pages[path] for path in kb.links.related(task, "parent"))
    return any(_is_future(page.field("defer_until")) for page in (task, *parents))


def _is_future(moment: str) -> bool:
    try:
        stated = datetime.fromisoformat(moment)
    except ValueError:
        return False
    return stated > datetime.now(UTC if stated.tzinfo else None)


def cycle(kb: KnowledgeBase, task: Page, role: str) -> list[str]:
    """The shortest chain of `role` relations that leads from the task back to it."""
    came_from: dict[str, str] = {}
    queue = [task.path]
    for path in queue:
        for following in kb.links.related(kb.pages[path], role):
            if following not in came_from:
                came_from[following] = path
                queue.append(following)
        if task.path in came_from:
            chain = [came_from[task.path]]
            while chain[-1] != task.path:
                chain.append(came_from[chain[-1]])
            return chain[::-1]
    return []


def entangled(kb: KnowledgeBase) -> dict[str, set[str]]:
    """By role, the pages that lie on a circle or between two. Only these need a search for it."""
    found = {}
    for role in ("depends_on", "parent"):
        graph = {page.path: kb.links.related(page, role) for page in kb.pages.all()}
        backwards = defaultdict(list)
        for path, following in graph.items():
            for other in following:
                backwards[other].append(path)
        found[role] = _leading_to_a_circle(graph) & _leading_to_a_circle(backwards)
    return found


def _leading_to_a_circle(graph: Mapping[str, Iterable[str]]) -> set[str]:
    sorter, left = TopologicalSorter(graph), set(graph)
    with suppress(CycleError):  # it still hands out all that no circle holds up
        sorter.prepare()
    while ready := sorter.get_ready():
        sorter.done(*ready)
        left.difference_update(ready)
    return left
