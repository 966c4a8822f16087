"""`mem mv`: from the two names that were typed to a move that leaves the indexes right."""

import posixpath
from collections import defaultdict
from pathlib import Path

from mem.base.errors import Refused
from mem.bookkeeping.strays import strays
from mem.edit import indexes
from mem.edit.draft import Draft
from mem.edit.index_page import IndexPage
from mem.edit.merging import untangle
from mem.edit.moving import destination, move
from mem.kb.indexes import reachable
from mem.kb.knowledge_base import KnowledgeBase
from mem.markdown.vocabulary import words


def move_as_typed(draft: Draft, old: str, new: str, start: Path) -> str:
    kb = draft.kb
    readings = from_start, from_root = kb.path_of(old, start), kb.path_of(old, kb.root)
    inside = [path for path in readings if path.startswith(kb.prefix) and path in kb.tree and path]
    if not inside and from_start in kb.tree and from_start:
        hint = "move it with `git mv`; `mem lint --fix` then mends the links to it"
        raise Refused("outside", f"{from_start} is outside the knowledge base", hint)
    source = inside[0] if inside else kb.find(old, start).path
    if kb.relative(source).startswith("MEM.") and "/" not in kb.relative(source):
        raise Refused("core-file", f"{source} must keep its name and place")
    # Both names are read from the same place.
    if source == from_root != from_start and not _is_explicit(kb, new, start):
        start = kb.root
    target = destination(kb, source, _target(kb, new, start), into=new.endswith(("/", "\\")))
    if target == source:
        return source
    reached = reachable(kb, kb.entry) if kb.entry else set()
    move(draft, {source: target})
    _mend_indexes(draft, kb, reached)
    return target


def _is_explicit(kb: KnowledgeBase, typed: str, start: Path) -> bool:
    """`MEM/docs/a.md`, typed from outside, can only be meant from there."""
    is_outside = not f"{kb.path_of('.', start)}/".startswith(kb.prefix)
    return is_outside and f"{kb.path_of(typed, start)}/".startswith(kb.prefix)


def _target(kb: KnowledgeBase, typed: str, start: Path) -> str:
    path = kb.path_of(typed, start)
    return path if f"{path}/".startswith(kb.prefix) else kb.path_of(typed, kb.root)


def _mend_indexes(draft: Draft, before: KnowledgeBase, reached: set[str]) -> None:
    """An item that changes area changes index, and no page that could be reached is cut off."""
    kb = draft.kb
    if not kb.is_mem:
        return
    refiled, archived = [], defaultdict(list)
    for new, old in draft.moves.items():
        was, now = before.pages.get(old), kb.pages.get(new)
        if was and now and now.is_item and (not was.is_item or was.area != now.area):
            refiled.append(new)
        elif was and now and now.stage == "archive" != was.stage:
            archived[posixpath.dirname(kb.relative(old))].append(new)
    if refiled:
        indexes.file(draft, refiled)
    for folder, paths in archived.items():
        indexes.file(draft, paths, f"moved from {folder}/")
    if kb.entry:
        # A line that is not committed yet has no place of its own to keep.
        if lines := {stray.line.start for stray in strays(draft.kb)}:
            untangle(draft, kb.entry, lines)
        still = reachable(draft.kb, kb.entry)
        if lost := [p for p in kb.pages if draft.moves.get(p, p) in reached and p not in still]:
            indexes.file(draft, lost)
        _note_old_headings(draft, kb.entry)


def _note_old_headings(draft: Draft, entry: str) -> None:
    """A line keeps its place, which a person may have chosen."""
    index, headings = IndexPage(draft, entry), []
    for listed in index.entries:
        if listed.heading and listed.path in draft.moves:
            paths = draft.moves[listed.path], listed.path
            was, now = (words(index.kb.relative(path).partition("/")[0]) for path in paths)
            if was == words(listed.heading.text) != now:
                headings.append(listed.heading.text)
    for title in dict.fromkeys(headings):
        draft.notes.append(f"{entry} still lists what moved under its old heading, {title}")
