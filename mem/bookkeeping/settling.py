"""Settles the conflicts of a merge that lie in `mem`'s own bookkeeping, and no others."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mem.base.patterns import regex
from mem.bookkeeping import lists, stamps
from mem.bookkeeping.index_lines import Line
from mem.bookkeeping.lags import is_own
from mem.bookkeeping.merges import Meeting, Merges
from mem.bookkeeping.stamps import Head
from mem.bookkeeping.strays import doubled_items, listed_elsewhere
from mem.drift.whereabouts import whereabouts
from mem.kb.distill import title_and_description
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.privacy import read_privacy
from mem.markdown.conflicts import Conflict, conflicts
from mem.markdown.outline import LINK_PATH, Part, outline
from mem.markdown.parser import parse
from mem.markdown.text import spliced, unix_lines
from mem.markdown.vocabulary import field_name

_MOST_IN_FRONTMATTER = 3  # conflicts; each further try would parse the page again
# Frontmatter, and a log's notice.
_ABOVE_TITLE = regex(r"(?m)^(?:---\n(?:(?!---).+\n)+---\n+)?(?:> MEM auto-update:.*\n+)?\Z")
# `**Last verified:** 2026-03-02`
_DATED_LINE = regex(r"(?P<label>[\W_]*(?P<key>[^\W\d_]+(?: [^\W\d_]+)?)[\W_]+)\d{4}-\d\d-\d\d")


def settled(kb: KnowledgeBase, path: str) -> str | None:
    """The page with fewer conflicts; None if it can have none fewer. Line ends may differ."""
    document = kb.pages.document(path)
    text, found = document.text, conflicts(document)
    if not found:
        return None
    agreed = {each: lines for each in found if (lines := _agreed(kb, path, each)) is not None}
    left = [each for each in found if each not in agreed]

    def taking(side: str, chosen: list[Conflict]) -> str:
        texts = agreed | {each: getattr(each, side) for each in chosen}
        return spliced(text, ((each.start, each.end, new) for each, new in texts.items()))

    base = kb.once(Merges).base_text(path) if left else None
    if base is None and left and all(each.base is not None for each in left):
        base = taking("base", left)
    # Where people's words conflict further down, the frontmatter can be settled all the same.
    fewer = range(min(len(left) - 1, _MOST_IN_FRONTMATTER), 0, -1)
    for count in (len(left), *fewer) if left else ():
        ours, theirs = (taking(side, left[:count]) for side in ("ours", "theirs"))
        is_whole = count == len(left)
        if (both := _merged(kb, path, base, ours, theirs, with_body=is_whole)) is not None:
            return both
    return taking("ours", []) if agreed else None


def as_one(kb: KnowledgeBase, path: str) -> str | None:
    """A page that both sides started, and that git has kept whole twice, one after the other."""
    text = unix_lines(kb.pages.text(path))
    titles = [part for part in outline(text) if part.text.startswith("# ")]
    again = next((part for part in titles[1:] if part.text == titles[0].text), None)
    if again is None or kb.pages[path].has_conflict:
        return None
    above = _ABOVE_TITLE.search(text, titles[0].end, again.start)
    start = above.start() if above else again.start
    return _merged(kb, path, "", text[:start], text[start:])


def _merged(
    kb: KnowledgeBase, path: str, base: str | None, ours: str, theirs: str, with_body: bool = True
) -> str | None:
    if read_privacy(parse(ours)).value != read_privacy(parse(theirs)).value:
        return None
    old, one, other = None if base is None else Head.of(base), Head.of(ours), Head.of(theirs)
    head = stamps.merged(old, one, other, kb.statuses)
    body = one.body if one.body == other.body else None
    listing = lists.Listing.of(path, kb.place(path)) if kb.owns(path) else None
    if body is None and with_body and listing:
        is_ours = partial(_is_own, kb, path)
        body = lists.merged(old and old.body, one.body, other.body, listing, is_ours)
    return None if head is None or body is None else head + body


def _is_own(kb: KnowledgeBase, index: str, part: Part) -> bool:
    for link in parse(part.text.strip()).links[:1]:
        target = kb.links.resolve(index, link)
        if target.state == "missing":
            target = whereabouts(kb, kb.pages[index], link, target) or target
        if page := kb.pages.get(target.path):
            return is_own(kb, index, Line.typed(part.text), page)
    return False


def _agreed(kb: KnowledgeBase, path: str, conflict: Conflict) -> str | None:
    """Its lines, if the sides differ only in dates of mem's own and in links to moved pages."""
    ours, theirs = conflict.ours.splitlines(True), conflict.theirs.splitlines(True)
    if len(ours) != len(theirs):
        return None
    lines = [_agreed_line(kb, path, *pair) for pair in zip(ours, theirs, strict=True)]
    return None if None in lines else "".join(filter(None, lines))


def _agreed_line(kb: KnowledgeBase, path: str, ours: str, theirs: str) -> str | None:
    if ours == theirs:
        return ours
    dated = _DATED_LINE.match(ours)
    if dated and field_name(dated["key"]) in ("verified", "updated"):
        other = _DATED_LINE.match(theirs)
        if other and other["label"] == dated["label"]:
            return max(ours, theirs) if theirs[other.end() :] == ours[dated.end() :] else None
        return None
    # Two index lines with the same words may well be about two pages.
    if LINK_PATH.sub("\0", ours) != LINK_PATH.sub("\0", theirs) or kb.place(path).role == "index":
        return None
    splices = []
    for one, other in zip(LINK_PATH.finditer(ours), LINK_PATH.finditer(theirs), strict=True):
        if one[0] != other[0]:
            if (mended := _mended_path(kb, path, one, other)) is None:
                return None
            splices.append((*one.span(), mended))
    return spliced(ours, splices)


def _mended_path(kb: KnowledgeBase, path: str, *typed: re.Match[str]) -> str | None:
    """The one that works. None if they may lead to different pages."""
    working = {each[0]: target for each in typed if (target := _leads_to(kb, path, each))}
    if not working:  # both pages have moved, and the link is mended next
        return typed[0][0] if len({posixpath.basename(each[0]) for each in typed}) == 1 else None
    if len(set(working.values())) > 1:
        return None
    # An old name may still find the page, by its title.
    return max(working, key=lambda name: stem(name) == stem(working[name]))


def _leads_to(kb: KnowledgeBase, path: str, typed: re.Match[str]) -> str:
    indent = len(typed.string) - len(typed.string.lstrip())
    for link in parse(typed.string.lstrip()).links:
        if typed.start() <= link.start + indent < typed.end():
            target = kb.links.resolve(path, link)
            return target.path if target.exists else ""
    return ""


class Astray(NamedTuple):
    """A page that git has left in the wrong place."""

    path: str
    home: str
    text: str | None  # of the page at `home` with this one's changes; None if there is none yet


def astray(kb: KnowledgeBase) -> Iterator[Astray]:
    """Git tells moves by likeness, and errs both ways with pages as short and few as these."""
    merges = kb.once(Merges)
    # The other two are what is left once somebody has staged or committed git's guess.
    for path in sorted({*merges.unmerged, *listed_elsewhere(kb), *doubled_items(kb)}):
        page = kb.pages.get(path)
        if page is None or page.unreadable or page.has_conflict or not kb.owns(path):
            continue
        for meeting in merges.latest_first():
            if found := _misplaced(kb, meeting, path):
                yield found
                break


def _misplaced(kb: KnowledgeBase, meeting: Meeting, path: str) -> Astray | None:
    assert kb.tree.repository
    ours, theirs, result, *_ = meeting.join
    if not meeting.text(result, path):
        return None
    # An unfinished rebase has replayed commits on top of what it started from.
    sides = ours if result else kb.tree.repository.head, theirs
    holders = [side for side in sides if meeting.text(side, path)]
    if len(holders) == 2 or not meeting.base:
        return None
    if not holders:
        return _taken_along(kb, meeting, path, sides)
    mover = sides[1] if holders[0] == sides[0] else sides[0]
    return _left_behind(kb, meeting, path, mover)


def _left_behind(kb: KnowledgeBase, meeting: Meeting, path: str, mover: str) -> Astray | None:
    """One side edited the page. The other moved it, and changed too much of it for git to see."""
    merges = kb.once(Merges)
    blob = merges.unmerged.get(path, {}).get(1)
    base = merges.blob_text(blob) if blob else meeting.text(meeting.base, path)
    if not base:
        return None
    title = title_and_description(parse(base), path)[0]
    namesakes = (page for page in kb.pages.all() if page.title == title and page.path != path)
    added = (page for page in namesakes if not meeting.text(meeting.base, page.path))
    twins = [page for page in added if meeting.text(mover, page.path)]
    if len(twins) != 1 or twins[0].unreadable or twins[0].has_conflict:
        return None
    [twin] = twins
    old, moved, edited = map(Head.of, (base, kb.pages.text(twin.path), kb.pages.text(path)))
    if old.body in (moved.body, edited.body):
        body = edited.body if moved.body == old.body else moved.body
        moved, edited = moved._replace(body=body), edited._replace(body=body)
    text = _merged(kb, path, base, moved.text + moved.body, edited.text + edited.body)
    return Astray(path, twin.path, text) if text else None


def _taken_along(
    kb: KnowledgeBase, meeting: Meeting, path: str, sides: tuple[str, str]
) -> Astray | None:
    """One side put the page in a folder. The other moved all that was there, as closing may."""
    added = (
        new for side in sides for old, new in meeting.differences(meeting.base, side) if not old
    )
    homes = [new for new in added if posixpath.basename(new) == posixpath.basename(path)]
    if len(homes) != 1 or homes[0] in kb.tree.files or not kb.owns(homes[0]):
        return None
    here, there = kb.place(path), kb.place(homes[0])
    if (here.kind, here.stage) == (there.kind, there.stage):  # a whole folder was renamed
        return None
    return Astray(path, homes[0], None)
