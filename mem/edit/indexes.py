"""Keeps the indexes true. People's wording, order and prose stay as they are."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from mem.bookkeeping.lags import doubles
from mem.drift.whereabouts import whereabouts
from mem.edit import markup
from mem.edit.draft import Draft
from mem.edit.following import catch_up
from mem.edit.grouping import add_items, drop_emptied, regroup
from mem.edit.index_page import Entry, IndexPage
from mem.edit.merging import untangle
from mem.edit.relinking import respell
from mem.kb.indexes import needs_indexing, reachable, telling_entries
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INDEX
from mem.kb.page import Page, estimate_tokens
from mem.markdown import quoting
from mem.markdown.sections import section_bounds
from mem.markdown.text import spliced

_FEWEST_FOR_AN_INDEX = 3  # entries


def refresh(draft: Draft) -> None:
    """Everything that `mem index` does."""
    if draft.kb.entry is None or (draft.kb.is_mem and not draft.exists(draft.kb.prefix + INDEX)):
        draft.create(draft.kb.prefix + INDEX, "# Index\n")
    indexes = (page for page in draft.kb.pages.all() if page.role == "index")
    paths = [page.path for page in indexes if not (page.unreadable or page.has_conflict)]
    # Step by step, since a second edit to one index has the whole knowledge base made anew.
    for step in (untangle, drop_dead, drop_doubles, reword_withheld, catch_up):
        for path in paths:
            step(draft, path)
    kb = draft.kb
    # Outside the MEM layout, hub pages may stand in for indexes.
    listed = reachable(kb, kb.entry or "", indexes_only=kb.is_mem)
    pages = (page for page in kb.pages.all() if page.path not in listed or page.is_item)
    file(draft, [page.path for page in pages])


def file(draft: Draft, paths: Iterable[str], remark: str = "") -> None:
    """List each page in the index that it belongs in, under its status if it has one."""
    kb = draft.kb
    if kb.entry is None:
        return
    pages = (kb.pages[path] for path in paths if path != kb.entry)
    waiting = [page for page in pages if needs_indexing(page, kb) and not page.unreadable]
    while waiting:
        kb = draft.kb
        reached = reachable(kb, kb.entry or "")
        homes: dict[str, list[Page]] = defaultdict(list)
        for page in waiting:
            homes[_home(kb, page)].append(page)
        _start_missing(draft, homes)
        for index, members in homes.items():
            _list_in(draft, index, members, remark)
        # An index that nothing leads to needs an entry of its own.
        waiting, remark = [draft.kb.pages[index] for index in homes if index not in reached], ""
    while _move_out_categories(draft):
        pass


def _home(kb: KnowledgeBase, page: Page) -> str:
    assert kb.entry
    archive = f"{kb.prefix}archive"
    if page.path.startswith(f"{archive}/") and page.path != kb.links.index_of(archive):
        return kb.links.index_of(archive) or f"{archive}/index.md"
    if page.is_item and page.area and page.stage != "archive":
        index = kb.area_index(page)
        if kb.is_mem or (index and _lists_pages(kb, index)):
            return index or f"{kb.prefix}{page.area}index.md"
    folder = posixpath.dirname(page.path)
    while f"{folder}/" != kb.prefix and folder:
        index = kb.links.index_of(folder)
        if index and index != page.path and _lists_pages(kb, index):
            return index
        folder = posixpath.dirname(folder)
    return kb.entry


def _lists_pages(kb: KnowledgeBase, index: str) -> bool:
    """A README may be all prose, and is then no place for entries."""
    folder = posixpath.dirname(index)
    listed = (target.path for link, target in kb.links.of(kb.pages[index]) if link.role == "entry")
    return any(path.startswith(f"{folder}/") and path != index for path in listed)


def _start_missing(draft: Draft, indexes: Iterable[str]) -> None:
    folders = {path: posixpath.dirname(path) for path in indexes if not draft.exists(path)}
    titles = {path: _title(posixpath.basename(folder)) for path, folder in folders.items()}
    draft.create_all({path: f"# {quoting.plain(title)}\n" for path, title in titles.items()})


def _list_in(draft: Draft, path: str, pages: list[Page], remark: str) -> None:
    index = IndexPage(draft, path)
    kb = index.kb
    linked = {kb.links.page_at(target) for _, target in kb.links.of(index.page)}
    missing = [page for page in pages if page.path not in linked]
    is_area = any(p.is_item and p.stage != "archive" and kb.area_index(p) == path for p in pages)
    if is_area and path != kb.prefix + INDEX:
        add_items(index, [page for page in missing if page.is_item])
        index.save()
        regroup(draft, path)
        index, missing = IndexPage(draft, path), [page for page in missing if not page.is_item]
    folder = path.removesuffix(posixpath.basename(path))
    categories: dict[str, list[Page]] = defaultdict(list)
    for page in missing:
        categories[_category(page.path, folder)].append(page)
    peers: dict[str, list[Entry]] = defaultdict(list)
    for entry in index.entries:
        is_core = posixpath.basename(entry.path).startswith("MEM.")
        if entry.path and entry.path.startswith(folder) and not is_core:
            peers[_category(entry.path, folder)].append(entry)
    for category, members in categories.items():
        _add(index, category, members, peers[category], remark)
    index.save()


def _category(path: str, folder: str) -> str:
    top, slash, _ = path.removeprefix(folder).partition("/")
    return top if slash else ""


def _title(folder: str) -> str:
    return folder[:1].upper() + folder[1:]


def _add(
    index: IndexPage, category: str, pages: list[Page], peers: list[Entry], remark: str
) -> None:
    """After the last entry of the same category; else under its heading; else in a new section."""
    usual = Counter(entry.heading for entry in peers).most_common(1)
    last = next((entry for entry in reversed(peers) if entry.heading == usual[0][0]), None)
    title = _title(category)
    if not title and (len(index.page.headings) > 1 or index.page.path == index.kb.entry):
        title = "Pages"
    heading = index.heading(title) if title else None
    if heading and not last:
        last = next(reversed(index.under(heading)), None)
    lines = [index.line(page, last, remark) for page in pages]
    if last:
        index.add_after(last, lines)
    elif heading:
        index.add_under(heading, lines)
    else:
        index.add_section(title, lines)


def unlist(draft: Draft, path: str) -> None:
    """Drop a page's entries from every index."""
    kb = draft.kb
    for page in kb.pages.all():
        if page.role == "index" and any(target.path == path for _, target in kb.links.of(page)):
            index = IndexPage(draft, page.path)
            for entry in index.entries:
                if entry.target.path == path and _stands_alone(index, entry):
                    index.drop(entry)
            index.save()


def _stands_alone(index: IndexPage, entry: Entry) -> bool:
    """Whether the entry can go without cutting off another page."""
    links = [target for link, target in index.links_in(entry)[1:] if link.start < entry.own_end]
    others = {target.path for target in links if target.path in index.kb.pages}
    return not others or others <= {other.path for other in index.entries}


def drop_dead(draft: Draft, path: str, only: Collection[int] = ()) -> None:
    """An entry for a page that has moved follows it; one for a page that is gone goes."""
    index = IndexPage(draft, path)
    dead = [entry for entry in index.entries if entry.target.state == "missing"]
    ignored = index.kb.tree.ignored(entry.target.path for entry in dead)
    for entry in dead:
        if entry.target.path in ignored or (only and entry.link.start not in only):
            continue
        found = whereabouts(index.kb, index.page, entry.link, entry.target)
        if found and not _is_in_archive_index(index, found.path):
            link = entry.link
            index.replace(link.start, link.end, respell(index.kb, index.text, link, path, found))
        elif _stands_alone(index, entry):
            index.drop(entry)
    index.save()


def was_unlisted(draft: Draft, path: str, start: int, moved_to: str) -> bool:
    """Whether the link at `start` is a dead entry that must go, and not follow its page."""
    page = draft.kb.pages.get(path)
    if page is None or page.role != "index" or "archive/" not in moved_to:
        return False
    index = IndexPage(draft, path)
    dead = (entry.link.start for entry in index.entries if entry.target.state == "missing")
    return start in dead and _is_in_archive_index(index, moved_to)


def _is_in_archive_index(index: IndexPage, path: str) -> bool:
    """Archiving takes a page out of the other indexes, and a merge may have brought it back."""
    kb = index.kb
    archive = kb.links.index_of(f"{kb.prefix}archive")
    if not archive or archive == index.page.path or not path.startswith(f"{kb.prefix}archive/"):
        return False
    return any(target.path == path for _, target in kb.links.of(kb.pages[archive]))


def reword_withheld(draft: Draft, path: str) -> None:
    """A page that has been withheld since it was listed keeps only its file name there."""
    index = IndexPage(draft, path)
    telling = dict(telling_entries(index.kb, index.page))
    for entry in index.entries:
        if page := telling.get(entry.link):
            end = entry.start + len(index.text[entry.start : entry.own_end].rstrip())
            index.replace(entry.start, end, index.line(page, entry))
    index.save()


def drop_doubles(draft: Draft, path: str) -> None:
    """Undo what a union merge leaves: a heading twice in a row of sections, an entry twice."""
    index = IndexPage(draft, path)
    if all(heading.level <= 2 for heading in index.page.headings):
        _join_double_sections(index)
    index, seen, dropped = IndexPage(draft, path), set(), []
    needless = {listed.link for listed in doubles(index.kb, index.page)}
    for entry in index.entries:
        key = entry.heading, index.text[entry.start : entry.own_end].strip()
        is_double = entry.link in needless or (entry.path and key in seen)
        if is_double and _stands_alone(index, entry):
            index.drop(entry)
            dropped.append(entry)
        else:
            seen.add(key)
    index.save()
    if any(entry.heading and entry.heading.level > 1 for entry in dropped):
        drop_emptied(draft, path, dropped)


def _join_double_sections(index: IndexPage) -> None:
    for heading in index.page.headings:
        first = index.heading(heading.text)
        entries = index.under(heading)
        start, end = section_bounds(index.document, heading)
        only_entries = _length(entries) >= end - start
        if first and first != heading and only_entries and (anchor := index.under(first)):
            if entries:
                index.add_after(anchor[-1], [index.text_of(entry) for entry in entries])
            index.replace(heading.start, end, "")
    index.save()


def _length(entries: list[Entry]) -> int:
    return sum(entry.end - entry.start for entry in entries)


def _move_out_categories(draft: Draft) -> bool:
    """Past the budget, the largest categories go to their folders' own indexes."""
    kb = draft.kb
    if not kb.entry:
        return False
    excess = estimate_tokens(draft.text(kb.entry)) - kb.config["lint.index_tokens"]
    if excess <= 0:
        return False
    index = IndexPage(draft, kb.entry)
    leaving = _largest_categories(index, excess)
    homes = {
        category: kb.links.index_of(kb.prefix + category) or f"{kb.prefix}{category}/index.md"
        for category in leaving
    }
    _start_missing(draft, homes.values())
    listed = {entry.path for entry in index.entries}
    for category, entries in leaving.items():
        own = IndexPage(draft, homes[category])
        _hand_over(index, entries, own)
        if own.page.path not in listed:
            link = markup.link(own.kb, index.page.path, own.page.path, own.page.title)
            index.add_after(entries[0], [f"- {link}: every page in {quoting.plain(category)}/"])
    index.save()
    return bool(leaving)


def _largest_categories(index: IndexPage, tokens: int) -> dict[str, list[Entry]]:
    """As few as hold that many tokens, if there are enough that are worth an index."""
    kb = index.kb
    categories: dict[str, list[Entry]] = defaultdict(list)
    for entry in index.entries:
        is_nested = index.text[entry.start] in " \t"
        is_page = entry.path and kb.pages[entry.path].role != "index"
        if is_page and not entry.is_row and not is_nested:
            categories[_category(entry.path, kb.prefix)].append(entry)
    categories.pop("", None)
    largest = {}
    for name, entries in sorted(categories.items(), key=lambda pair: -_length(pair[1])):
        if tokens > 0 and len(entries) >= _FEWEST_FOR_AN_INDEX:
            largest[name] = entries
            tokens -= estimate_tokens("".join(index.text[e.start : e.end] for e in entries))
    return largest


def _hand_over(index: IndexPage, entries: list[Entry], own: IndexPage) -> None:
    present = {entry.path for entry in own.entries}
    sections: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        index.drop(entry, nested_too=True)
        if entry.path not in present or entry.end != entry.own_end:
            title = entry.heading.text if entry.heading else ""
            sections[title].append(_rebased(index, entry, own))
    for title, lines in sections.items():
        own.add_section(title if len(sections) > 1 else "", lines)
    own.save()


def _rebased(index: IndexPage, entry: Entry, destination: IndexPage) -> str:
    """An entry's text, with its links as another index must write them."""
    splices = []
    for link, target in index.links_in(entry):
        if target.state in ("found", "no-anchor", "loose"):
            new = respell(destination.kb, index.text, link, destination.page.path, target)
            splices.append((link.start - entry.start, link.end - entry.start, new))
    return spliced(index.text_of(entry), splices)
