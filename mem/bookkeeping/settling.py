"""Settles the conflicts of a merge that lie in `mem`'s own bookkeeping, and no others."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from mem.bookkeeping import lists, stamps
from mem.bookkeeping.index_lines import Line
from mem.bookkeeping.lags import is_own
from mem.bookkeeping.merges import Meeting, Merges
from mem.bookkeeping.stamps import Head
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

# Frontmatter, and a log's notice.
_ABOVE_TITLE = re.compile(r"(?m)^(?:---\n(?:(?!---).+\n)+---\n+)?(?:> MEM auto-update:.*\n+)?\Z")
# `**Last verified:** 2026-03-02`
_DATED_LINE = re.compile(r"(?P<label>[\W_]*(?P<key>[^\W\d_]+(?: [^\W\d_]+)?)[\W_]+)\d{4}-\d\d-\d\d")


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
    for count in range(len(left), 0, -1) if len(left) < 5 else (len(left), 3, 2, 1):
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
        is_same = other and (other["label"], theirs[other.end() :]) == (
            dated["label"],
            ours[dated.end() :],
        )
        return max(ours, theirs) if is_same else None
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
    for path, stages in merges.unmerged.items():
        page = kb.pages.get(path)
        if page is None or page.unreadable or page.has_conflict or not kb.owns(path):
            continue
        if len(stages) == 2 and 1 in stages:
            yield from _left_behind(kb, path, merges.blob_text(stages[1]))
        elif len(stages) == 1 and merges.unfinished:
            yield from _taken_along(kb, path, is_ours=2 in stages)


def _left_behind(kb: KnowledgeBase, path: str, base: str | None) -> Iterator[Astray]:
    """One side edited the page. The other moved it, and changed too much of it for git to see."""
    merges = kb.once(Merges)
    meeting = merges.unfinished and Meeting(merges, merges.unfinished)
    if base is None or not (meeting and meeting.base):
        return
    title = title_and_description(parse(base), path)[0]
    namesakes = (page for page in kb.pages.all() if page.title == title and page.path != path)
    twins = [page for page in namesakes if not meeting.text(meeting.base, page.path)]
    if len(twins) != 1 or twins[0].unreadable or twins[0].has_conflict:
        return
    [twin] = twins
    old, moved, edited = map(Head.of, (base, kb.pages.text(twin.path), kb.pages.text(path)))
    if old.body in (moved.body, edited.body):
        body = edited.body if moved.body == old.body else moved.body
        moved, edited = moved._replace(body=body), edited._replace(body=body)
    if text := _merged(kb, path, base, moved.text + moved.body, edited.text + edited.body):
        yield Astray(path, twin.path, text)


def _taken_along(kb: KnowledgeBase, path: str, is_ours: bool) -> Iterator[Astray]:
    """One side added the page. The other moved its only neighbours, as closing a task does."""
    merges = kb.once(Merges)
    assert merges.unfinished and kb.tree.repository
    meeting = Meeting(merges, merges.unfinished)
    side = kb.tree.repository.head if is_ours else meeting.join.theirs
    if not meeting.base or meeting.text(side, path):
        return
    added = (new for old, new in meeting.differences(meeting.base, side) if not old)
    homes = [new for new in added if posixpath.basename(new) == posixpath.basename(path)]
    if len(homes) == 1 and homes[0] not in kb.tree.files and kb.owns(homes[0]):
        here, there = kb.place(path), kb.place(homes[0])
        if (here.kind, here.stage) != (there.kind, there.stage):  # or a whole folder was renamed
            yield Astray(path, homes[0], None)
