"""Keeps an area's index grouped by status."""

from collections import defaultdict

from mem.edit.draft import Draft
from mem.edit.index_page import Entry, IndexPage
from mem.kb.indexes import Group, Groups
from mem.kb.page import Page
from mem.kb.statuses import UMBRELLAS


def add_items(index: IndexPage, items: list[Page]) -> None:
    _place(index, [(item, None) for item in items])


def regroup(draft: Draft, path: str) -> None:
    """Move each entry that stands under another status, and drop the headings that this empties."""
    index = IndexPage(draft, path)
    if index.page.has_conflict:  # a line must not leave its side
        return
    groups, pages = Groups(index.kb, index.page), index.kb.pages
    is_plain_list = all(heading.level == 1 for heading in index.page.headings)
    entries = [entry for entry in index.entries if entry.path and pages[entry.path].is_item]
    astray, covered = [], 0
    for entry in entries:
        item, group = pages[entry.path], groups.at(entry.start)
        # An entry nested under another, as a subtask is, goes along with it.
        if entry.start < covered or item.status.state not in ("open", "closed"):
            continue
        if (is_plain_list and not entry.is_row) or (group and not _suits(group, item, groups)):
            astray.append(entry)
            covered = entry.end
    if not astray:
        return
    settled = {entry.path for entry in set(entries) - set(astray) if groups.at(entry.start)}
    moving = {entry.path: entry for entry in astray if entry.path not in settled}
    for entry in astray:
        index.drop(entry, nested_too=moving.get(entry.path) == entry)
    _place(index, [(pages[path], entry) for path, entry in moving.items()])
    index.save()
    drop_emptied(draft, path, astray)


def drop_emptied(draft: Draft, path: str, dropped: list[Entry]) -> None:
    """The headings of statuses such as Blocked, if these entries were their last."""
    left = {entry.heading.text for entry in dropped if entry.heading}
    index = IndexPage(draft, path)
    for group in Groups(index.kb, index.page).all:
        if group.heading.text in left and group.name not in UMBRELLAS:
            index.drop_if_empty(group.heading)
    index.save()


def _suits(group: Group, item: Page, groups: Groups) -> bool:
    """Stricter than lint: Blocked gets its own heading, but Resolved may stand under Done."""
    is_plain = item.status.name in UMBRELLAS
    return group.name == item.status.name or (is_plain and not groups.misfiles(group, item))


def _place(index: IndexPage, items: list[tuple[Page, Entry | None]]) -> None:
    groups = Groups(index.kb, index.page)
    by_status: dict[str, list[tuple[Page, Entry | None]]] = defaultdict(list)
    for item, entry in sorted(items, key=lambda pair: pair[0].status.state == "closed"):
        implied = "Completed" if item.stage == "done" else "Open"
        by_status[item.status.name or implied].append((item, entry))
    for name, members in by_status.items():
        item = members[0][0]
        exact = (group for group in groups.all if group.name == name)
        near = (group for group in groups.all if item.status.name and _suits(group, item, groups))
        group = next(exact, None) or next(near, None)
        last = next(reversed(index.under(group.heading)), None) if group else None
        lines = [_line(index, item, entry, last) for item, entry in members]
        if last:
            index.add_after(last, lines)
        elif group:
            index.add_under(group.heading, lines)
        elif item.status.state == "closed":
            index.add_section(name, lines)
        else:
            closed = (group.heading for group in groups.all if group.state == "closed")
            index.add_section(name, lines, before=next(closed, None))


def _line(index: IndexPage, item: Page, entry: Entry | None, neighbour: Entry | None) -> str:
    if entry is None:
        return index.line(item, neighbour)
    typed = index.text_of(entry)
    if entry.is_row == (neighbour is not None and neighbour.is_row):
        indent = typed[: len(typed) - len(typed.lstrip())]
        return "\n".join(line.removeprefix(indent) for line in typed.splitlines())
    if entry.is_row:
        cells = map(str.strip, typed.strip().strip("|").split(" | "))
        return "- " + " — ".join(filter(None, cells))
    return "| " + " ".join(typed.split()[1:]).replace("|", r"\|") + " |"
