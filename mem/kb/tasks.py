"""Which tasks can be started, and in what order."""

import re
from datetime import UTC, datetime

from mem.kb.graphs import Graph, reached, reversed_graph, shortest_circle, tangles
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
    parents = (path for path in kb.links.related(task, "parent") if path in kb.once(_held_up))
    return [*_open_dependencies(kb, task), *parents]


def _held_up(kb: KnowledgeBase) -> set[str]:
    """The open parents whose parts must wait. One that waits only for its own parts is none."""
    parents = _graph(kb, "parent")
    parts = reversed_graph(parents)
    open_parts = {
        parent: [path for path in paths if is_open(kb.pages[path])]
        for parent, paths in parts.items()
    }
    held: set[str] = set()
    for path in parts:
        parent = kb.pages[path]
        if path in held or not is_open(parent):
            continue
        awaited = _open_dependencies(kb, parent)
        if _is_stuck(parent) or not all(path in reached(parents, each) for each in awaited):
            held.update(reached(open_parts, path, avoiding=held))
    return held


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
    return shortest_circle(_graph(kb, role), task.path)


def cycles(kb: KnowledgeBase, role: str) -> dict[str, list[str]]:
    """The circles that hold up an open task, each under the first of its tasks by path."""
    found: dict[str, list[str]] = {}
    for tangle in tangles(_graph(kb, role)):
        covered: set[str] = set()
        for path in sorted(tangle):
            if path in covered or not is_open(kb.pages[path]):
                continue
            circle = shortest_circle(tangle, path)
            covered.update(circle)
            if items := [each for each in circle if kb.pages[each].is_item]:
                start = circle.index(min(items))
                found.setdefault(circle[start], circle[start:] + circle[:start])
    return found


def _graph(kb: KnowledgeBase, role: str) -> Graph:
    related = ((page.path, kb.links.related(page, role)) for page in kb.pages.all())
    return {path: others for path, others in related if others}
