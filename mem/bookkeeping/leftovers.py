"""What a merge by lines leaves wrong in an index, a log or a page of learnings.

`merge=union` keeps both sides' lines, in a row. So a line can end up below a heading that the other
side added, and one that a side changed or removed comes back if the other wrote next to it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from mem.bookkeeping.lists import Listing, Side, beyond, placed, rivals
from mem.bookkeeping.merges import Meeting, Merges
from mem.bookkeeping.strays import doubled_headings, strays
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import Place
from mem.markdown.outline import Part, outline, replaced, with_items


class Fault(StrEnum):
    """Each says what a leftover's `other` is."""

    STRAY = auto()  # the heading that it was written under
    REPLACED = auto()  # the words that took its place
    TORN = auto()  # its whole text: git kept only once an ending that two items had in common
    TWICE = auto()  # nothing; it is a heading that both sides added
    DELETED = auto()  # nothing
    RIVAL = auto()  # a line of the other side's wording, as `words` is one of this side's

    @property
    def is_fixable(self) -> bool:
        return self not in (Fault.DELETED, Fault.RIVAL)


class Leftover(NamedTuple):
    fault: Fault
    heading: str
    words: str
    other: str = ""

    def found_in(self, parts: list[Part]) -> Part | None:
        """None once it has been mended."""
        if self.fault is Fault.RIVAL:
            holders = {line.strip(): part for part in parts for line in part.text.split("\n")}
            return holders.get(self.words) if self.other in holders else None
        here = [part for part in parts if part.heading == self.heading]
        if self.fault is Fault.STRAY:
            has_home = any(part.heading == self.other for part in parts)
            return next((p for p in here if p.wording == self.words and has_home), None)
        same = [part for part in here if part.words == self.words]
        if self.fault is Fault.TWICE:
            is_list = same and all(part.kind == "item" for part in _section(parts, same[-1])[1:])
            return same[-1] if len(same) > 1 and is_list else None
        if self.fault is Fault.REPLACED and same:
            return same[0] if any(p.words == self.other and p != same[0] for p in parts) else None
        return same[0] if same else None


def leftovers(kb: KnowledgeBase) -> dict[str, list[tuple[Leftover, Part]]]:
    """Those that are still there, by page, each with the part that it is about."""
    known = defaultdict(list)
    for rows in kb.once(Merges).each(_of_meeting, _Places(kb)):
        for path, (fault, *rest) in rows:
            known[path].append(Leftover(Fault(fault), *rest))
    for path, leftover in _without_a_trace(kb):
        known[path].append(leftover)
    found = {}
    for path, left in known.items():
        page = kb.pages.get(path)
        if page and not (page.unreadable or page.has_conflict):
            parts = parts_of(kb, path, kb.pages.text(path))
            pairs = ((each, each.found_in(parts)) for each in dict.fromkeys(left))
            found[path] = [(each, part) for each, part in pairs if part]
    return found


def _without_a_trace(kb: KnowledgeBase) -> Iterator[tuple[str, Leftover]]:
    for path, title in doubled_headings(kb):
        yield path, Leftover(Fault.TWICE, f"## {title}", f"## {title}")
    for stray in strays(kb):
        wording = outline(stray.line.text)[0].wording
        yield kb.entry or "", Leftover(Fault.STRAY, stray.heading, wording, stray.home)


def parts_of(kb: KnowledgeBase, path: str, text: str) -> list[Part]:
    listing = Listing.of(path, kb.place(path))
    return listing.parts(text) if listing else []


def mended(kb: KnowledgeBase, path: str, left: list[Leftover]) -> str:
    text = kb.pages.text(path)
    # An item's heading is what tells it from its twin, so that changes last.
    for leftover in sorted(left, key=lambda each: (each.fault is Fault.STRAY, each.fault)):
        parts = parts_of(kb, path, text)
        if not (leftover.fault.is_fixable and (part := leftover.found_in(parts))):
            continue
        if leftover.fault is Fault.TWICE:
            section = _section(parts, part)
            text = replaced(text, ((each, "") for each in section))
            text = with_items(text, part.heading, [each.text for each in section[1:]])
        elif leftover.fault is Fault.STRAY:
            text = with_items(replaced(text, [(part, "")]), leftover.other, [part.text])
        elif leftover.fault is Fault.TORN:
            text = replaced(text, [(part, leftover.other)])
        else:  # git puts a side's new version after all the lines of the other
            new = next(each for each in parts if each.words == leftover.other and each != part)
            is_further_down = new.heading == part.heading and new.start > part.start
            text = replaced(
                text, [(part, new.text), (new, "")] if is_further_down else [(part, "")]
            )
    return text


def _section(parts: list[Part], heading: Part) -> list[Part]:
    section = [heading]
    for part in parts[parts.index(heading) + 1 :]:
        if part.kind == "heading":
            break
        section.append(part)
    return section


class _Places:
    """What each path is, which depends on no page's text."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    @property
    def key(self) -> str | None:
        return self._kb.once(Merges).key

    def of(self, path: str) -> Place | None:
        return self._kb.place(path) if self._kb.owns(path) else None


def _of_meeting(meeting: Meeting, places: _Places) -> list[tuple[str, Leftover]]:
    ours, theirs, result, *_ = meeting.join
    found: list[tuple[str, Leftover]] = []
    for path, other in meeting.differences(ours, theirs):
        place = places.of(path) if path == other else None
        listing = place and Listing.of(path, place)
        if not place or not listing or listing is Listing.ITEM:
            continue
        texts = [meeting.text(commit, path) for commit in (ours, theirs, result)]
        # Where one side only deleted a learning, undoing that gives just the other side's text.
        is_mixed = texts[2] not in texts[:2] or listing is Listing.LEARNINGS
        if is_mixed and texts[2] and meeting.base:
            base, *sides, merged = map(listing.parts, [meeting.text(meeting.base, path), *texts])
            left = _compared(base, [Side.of(base, side) for side in sides], merged, listing)
            # An item's status says where it belongs, whatever heading it was written under.
            is_by_status = listing is Listing.INDEX and place.kind in ("task", "troubleshooting")
            found += ((path, e) for e in left if not (is_by_status and e.fault is Fault.STRAY))
    return found


def _compared(
    base: list[Part], sides: list[Side], result: list[Part], listing: Listing
) -> Iterator[Leftover]:
    ours, theirs = sides
    # What a merge by items would have kept.
    due = [*beyond(ours.parts, theirs.removed), *theirs.added]
    unexpected = beyond(result, due)
    yield from _doubled_headings(sides, result)
    yield from _strays(base, sides, unexpected)
    yield from _revived(sides, unexpected, listing)
    if listing is not Listing.INDEX:  # whose lines are told apart by the pages that they list
        yield from _repeated(base, sides, result)
        yield from _torn(sides, result, unexpected)
    for one, other in rivals(ours, theirs, listing):
        if one and other:
            own = [line.strip() for line in one.text.split("\n") if line not in other.text]
            rival = [line.strip() for line in other.text.split("\n") if line not in one.text]
            own, rival = own or [one.text.strip()], rival or [other.text.strip()]
            yield Leftover(Fault.RIVAL, "", own[0], rival[0])


def _doubled_headings(sides: list[Side], result: list[Part]) -> Iterator[Leftover]:
    ours, theirs, merged = (
        Counter(part.text for part in parts if part.kind == "heading")
        for parts in (sides[0].parts, sides[1].parts, result)
    )
    for heading, count in merged.items():
        if count > 1 and heading.startswith("##") and max(ours[heading], theirs[heading]) == 1:
            yield Leftover(Fault.TWICE, heading, " ".join(heading.split()))


def _strays(base: list[Part], sides: list[Side], unexpected: list[Part]) -> Iterator[Leftover]:
    """Under a heading that the base had, somebody may have put it while merging."""
    old_headings = {part.heading for part in base}
    homes = defaultdict(set)
    for side in sides:
        for part in side.parts:
            homes[part.wording].add(part.heading)
    for part in unexpected:
        home = homes[part.wording]
        if part.kind == "item" and len(home) == 1 and part.heading not in {*home, *old_headings}:
            yield Leftover(Fault.STRAY, part.heading, part.wording, *home)


def _revived(sides: list[Side], unexpected: list[Part], listing: Listing) -> Iterator[Leftover]:
    for side in sides:
        removed = {placed(old): old for old in side.removed if old.kind != "heading"}
        for part in unexpected:
            if old := removed.get(placed(part)):
                if new := side.successor(old, listing):
                    yield Leftover(Fault.REPLACED, part.heading, part.words, new.words)
                elif listing is not Listing.INDEX:  # there, its link is dead or its page unlisted
                    yield Leftover(Fault.DELETED, part.heading, part.words)


def _repeated(base: list[Part], sides: list[Side], result: list[Part]) -> Iterator[Leftover]:
    """Items that were written once, and differ at most in the paths of their links."""
    due = Counter(part.wording for side in sides for part in side.parts)
    due.subtract(part.wording for part in base)
    twins = defaultdict(list)
    for part in result:
        if part.kind == "item" and due[part.wording] == 1:
            twins[part.wording].append(part)
    in_base = {part.words for part in base}
    for parts in twins.values():
        first, *others = sorted(parts, key=lambda part: part.words in in_base)
        for part in others:
            yield Leftover(Fault.REPLACED, part.heading, part.words, first.words)


def _torn(sides: list[Side], result: list[Part], unexpected: list[Part]) -> Iterator[Leftover]:
    for side, other in (sides, sides[::-1]):
        for whole in beyond(side.added, result):
            for part in unexpected:
                ending = whole.text.removeprefix(part.text)
                is_cut = ending != whole.text and ending.startswith("\n")
                if is_cut and any(each.text.endswith(ending) for each in other.added):
                    yield Leftover(Fault.TORN, part.heading, part.words, whole.text)
