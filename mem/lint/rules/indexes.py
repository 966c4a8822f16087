"""Can every page be found from the index, and do the indexes tell the truth?"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from mem.kb.base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.statuses import UMBRELLAS, recognise_status
from mem.lint.context import Context
from mem.lint.finding import Finding, Scope, Severity, rule


def reachable(kb: KnowledgeBase, start: str, within: str = "") -> set[str]:
    """The pages that links lead to from `start`, passing only through those under `within`."""
    seen, queue = {start}, [start]
    for path in queue:
        page = kb.pages[path]
        for link, target in kb.links.of(page):
            if link.form == "code" and page.role != "index":
                continue
            for found in target.others or [kb.links.page_at(target)]:
                if found and found not in seen and found in kb.pages:
                    seen.add(found)
                    if found.startswith(within):
                        queue.append(found)
    return seen


def needs_indexing(page: Page, kb: KnowledgeBase) -> bool:
    """Logs are found by date, extensions through their registry, and `MEM.*` files by name."""
    is_core = kb.relative(page.path).startswith("MEM.")
    return not is_core and page.kind not in ("log", "extension") and page.role != "template"


@rule("orphan-page", Severity.ERROR, Scope.KB)
def orphan_page(context: Context) -> Iterator[Finding]:
    """No chain of links leads to the page from the index.

    Agents start at `MEM.index.md` (else `index.md` or `README.md`) and will never see it. Pages
    that only link to each other are orphans too. In an index, a backticked path counts as a link;
    a link to a folder reaches that folder's own index. Logs, extensions, templates and the `MEM.*`
    files are exempt. A README that leaves out nearly every page gets one finding.

    Bad: `docs/billing.md`, which nothing mentions.
    Good: `- [Billing](docs/billing.md): how invoices are made` in the index.
    """
    kb = context.kb
    pages = kb.pages.all()
    if kb.entry is None or kb.pages[kb.entry].unreadable:
        return
    reached = reachable(kb, kb.entry)
    orphans = [p for p in pages if p.path not in reached and needs_indexing(p, kb)]
    if not kb.is_mem and len(orphans) >= max(10, 3 * len(reached)):
        message = f"{len(orphans):,} of {len(pages):,} pages cannot be reached from here"
        yield Finding(message, "this is not an index; `mem init` writes one", path=kb.entry)
        return
    for page in orphans:
        area_index = kb.area_index(page) if page.stage != "archive" else None
        index = kb.relative(area_index if area_index and area_index in reached else kb.entry)
        if not page.unreadable:
            message = f"not reachable from {kb.relative(kb.entry)}"
            yield Finding(message, f"link it from {index}", path=page.path, cause="unlisted")


class _Group(NamedTuple):
    """A heading of an area's index, read as a status."""

    heading: str = ""
    name: str = ""
    state: str = ""


def _groups(index: Page, context: Context) -> dict[str, list[_Group]]:
    """For each page that the index lists, the status headings that it is listed under."""
    kb = context.kb
    groups, above = [_Group()], dict[int, _Group]()
    for level, text, _, _ in index.headings:
        above = {depth: group for depth, group in above.items() if depth < level}
        _, name, state = recognise_status(text, context.config.statuses)
        if name and level > 1:
            above[level] = _Group(text, name, state)
        groups.append(above[max(above)] if above else _Group())
    starts = [heading.start for heading in index.headings]
    listed: dict[str, list[_Group]] = {}
    for link, target in kb.links.of(index):
        if path := kb.links.page_at(target):
            group = groups[bisect_right(starts, link.start)]
            listed.setdefault(path, []).extend([group] if link.role == "entry" else [])
    return listed


@rule("index-mismatch", Severity.WARNING, Scope.KB)
def index_mismatch(context: Context) -> Iterator[Finding]:
    """An item is missing from its area's index, or stands there under the wrong status.

    Agents read `tasks/index.md` to learn what is open, and believe it.

    Bad: a task with `Status: Blocked`, listed under `## Completed`.
    Good: the same, under `## Blocked`.
    """
    kb = context.kb
    areas: dict[str, list[Page]] = {}
    for page in kb.pages.all():
        if page.is_item and page.stage != "archive" and not page.unreadable:
            areas.setdefault(page.area, []).append(page)
    for items in areas.values():
        path = kb.area_index(items[0])
        if path is None or kb.pages[path].unreadable:
            continue
        listed, name = _groups(kb.pages[path], context), kb.relative(path)
        # Outside the MEM layout, a README that lists no item is not meant as their index.
        if not kb.is_mem and not any(item.path in listed for item in items):
            continue
        headings = {group.name for groups in listed.values() for group in groups}
        for item in items:
            status, groups = item.status, listed.get(item.path)
            if groups is None:
                hint = f"list it there under {status.name or 'its status'}"
                yield Finding(f"missing from {name}", hint, path=item.path, cause="unlisted")
            elif status.name and groups and all(_is_wrong(g, item, headings) for g in groups):
                message = f"status is {status.text}, but {name} lists it under {groups[0].heading}"
                place = status.start, status.end, status.text, item.path
                yield Finding(message, f"move it under {status.name}", *place, cause="status")


def _is_wrong(group: _Group, item: Page, headings: set[str]) -> bool:
    if not group.name or group.name == item.status.name or item.status.state == "standing":
        return False
    is_umbrella = group.name in UMBRELLAS and item.status.name not in headings
    return group.state != item.status.state or not is_umbrella


@rule("oversized-index", Severity.WARNING, Scope.KB)
def oversized_index(context: Context) -> Iterator[Finding]:
    """The main index is over its token budget.

    Agents read all of it at the start of every session. The budget is `lint.index_tokens`.

    Bad: 400 decisions, one line each, in `MEM.index.md`.
    Good: one line that links to `decisions/index.md`.
    """
    entry, budget = context.kb.entry, context.config["lint.index_tokens"]
    if entry and (tokens := context.kb.pages[entry].tokens) > budget:
        message = f"the index costs about {tokens:,} tokens, over the budget of {budget:,}"
        yield Finding(message, "move large categories to their folder's own index", path=entry)
