"""Pages that `mem` adds lines to, and a merge of them that goes by items and headings."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from enum import Enum, auto
from typing import NamedTuple

from mem.kb.layout import Place
from mem.kb.learnings import holds_learnings
from mem.markdown.outline import LINK_PATH, Part, outline, replaced, with_items

_ALIKE = 0.6
_DATED_SECTIONS = ("## Comments", "## Resolutions")
_LOG_NOTICE = "> MEM auto-update:"


class Listing(Enum):
    INDEX = auto()
    LOG = auto()
    LEARNINGS = auto()
    ITEM = auto()  # a task or a troubleshooting page, of which only the dated sections are lists

    @classmethod
    def of(cls, path: str, place: Place) -> "Listing | None":
        if place.role == "index":
            return cls.INDEX
        if place.role != "page":
            return None
        if holds_learnings(path):
            return cls.LEARNINGS
        if place.kind == "log":
            return cls.LOG
        return cls.ITEM if place.kind in ("task", "troubleshooting") else None

    def parts(self, text: str) -> list[Part]:
        return outline(text, nested=self is not Listing.INDEX)

    def is_bookkeeping(self, part: Part) -> bool:
        if self is Listing.ITEM and part.heading not in _DATED_SECTIONS:
            return False
        if part.kind == "line":
            return self is Listing.LOG and part.text.startswith(_LOG_NOTICE)
        if part.kind == "heading":
            return part.text.startswith("##")
        if self is Listing.INDEX:
            return bool(LINK_PATH.search(part.text))
        return self is not Listing.LEARNINGS or part.number is not None


Placed = tuple[str, str]  # a part's heading and its words


def placed(part: Part) -> Placed:
    return part.heading, part.words


class Side(NamedTuple):
    """What one side did to the base."""

    parts: list[Part]
    added: list[Part]
    removed: list[Part]  # of the base's

    @classmethod
    def of(cls, base: list[Part], parts: list[Part]) -> "Side":
        return cls(parts, beyond(parts, base), beyond(base, parts))

    def successor(self, old: Part, listing: Listing) -> Part | None:
        """What took the place of a part that it removed."""
        others = [new for new in self.added if new.kind == old.kind]
        for identity in (_subject, _wording):
            wanted = identity(old, listing)
            if same := [new for new in others if wanted and identity(new, listing) == wanted]:
                return same[0]
        if _subject(old, listing) or old.kind == "heading":
            return None
        likeness = {new: SequenceMatcher(None, old.words, new.words).ratio() for new in others}
        best = max(likeness, key=likeness.__getitem__, default=None)
        is_swapped = len(others) == 1 and old.kind == "line"
        return best if best and (likeness[best] >= _ALIKE or is_swapped) else None


def _subject(part: Part, listing: Listing) -> str:
    """What an item is about, however it is worded: its page, or its number."""
    if listing is Listing.INDEX and (link := LINK_PATH.search(part.text)):
        return posixpath.basename(link[0].lstrip("<")) if part.kind == "item" else ""
    return str(part.number or "") if listing is Listing.LEARNINGS else ""


def _wording(part: Part, listing: Listing) -> str:
    return part.wording


def beyond(parts: list[Part], others: Iterable[Part]) -> list[Part]:
    """Those that the `others` lack, counting each repetition."""
    left, extra = Counter(map(placed, others)), []
    for part in parts:
        left[placed(part)] -= 1
        if left[placed(part)] < 0:
            extra.append(part)
    return extra


def rivals(ours: Side, theirs: Side, listing: Listing) -> Iterator[tuple[Part | None, Part | None]]:
    """What each made of a part that both changed in different words. None if it deleted it."""
    gone_from_theirs = set(theirs.removed)
    for old in ours.removed:
        if old in gone_from_theirs and old.kind != "heading":
            pair = ours.successor(old, listing), theirs.successor(old, listing)
            wordings = {new.wording if new else "" for new in pair}
            if len(wordings) == 2 and old.wording not in wordings:
                yield pair


def merged(
    base: str | None, ours: str, theirs: str, listing: Listing, is_own: Callable[[Part], bool]
) -> str | None:
    """None where people's words conflict. `is_own` says whether `mem` worded an index line."""
    our_parts, their_parts = listing.parts(ours), listing.parts(theirs)
    differing = [*beyond(our_parts, their_parts), *beyond(their_parts, our_parts)]
    if not all(map(listing.is_bookkeeping, differing)):
        return None
    if base is None:
        base_parts = beyond(our_parts, beyond(our_parts, their_parts))
        if _may_be_rivals(differing, listing, is_own):
            return None
    else:
        base_parts = listing.parts(base)
    our_side, their_side = Side.of(base_parts, our_parts), Side.of(base_parts, their_parts)
    for pair in rivals(our_side, their_side, listing):
        # An index line goes with its page, and one of mem's gives way to a person's.
        if listing is not Listing.INDEX or all(new and not is_own(new) for new in pair):
            return None
    if _renames_differently(our_side, their_side):
        return None
    return _with_changes(ours, our_side, their_side, listing)


def _may_be_rivals(differing: list[Part], listing: Listing, is_own: Callable[[Part], bool]) -> bool:
    """Without the base, two wordings for one page may both be changes."""
    if listing is not Listing.INDEX:
        return False
    worded = {part.wording: part for part in differing if part.kind == "item" and not is_own(part)}
    subjects = Counter(_subject(part, listing) for part in worded.values())
    return max(subjects.values(), default=0) > 1


def _renames_differently(ours: Side, theirs: Side) -> bool:
    """Whether each gave one heading another name, which shows in where its items now stand."""
    gone = {part.text for part in set(ours.removed) & set(theirs.removed) if part.kind == "heading"}
    stood_there = {part.words for part in ours.removed if part.heading in gone}
    here, there = ({p.words: p.heading for p in side.added} for side in (ours, theirs))
    return any(here[words] != there[words] for words in stood_there & here.keys() & there.keys())


def _with_changes(text: str, ours: Side, theirs: Side, listing: Listing) -> str:
    """`text` is our side's."""
    adding = [part for part in beyond(theirs.added, ours.added) if part.kind != "line"]
    standing = {placed(part): part for part in ours.parts}
    gone_from_ours, changes, headings = set(ours.removed), {}, []
    for old in theirs.removed:
        new = theirs.successor(old, listing)
        if old.kind == "heading":
            headings.append(old.text)
        elif old not in gone_from_ours:
            changes[standing[placed(old)]] = ""
            if new and new in adding and new.heading == old.heading:  # it takes the old one's place
                changes[standing[placed(old)]] = new.text
                adding = beyond(adding, [new])
        elif new and new in adding and listing is not Listing.INDEX:  # one only mended a link
            adding.remove(new)
            if new.wording != old.wording and (mended := ours.successor(old, listing)):
                changes[mended] = new.text
    text = replaced(text, changes.items())
    sections: dict[str, list[str]] = defaultdict(list)
    for part in adding:
        sections[part.heading] += [part.text] if part.kind == "item" else []
    their_headings = [part.text for part in theirs.parts if part.kind == "heading"]
    for heading, items in sections.items():
        later = their_headings[their_headings.index(heading) :] if heading else []
        text = with_items(text, heading, items, before=later)
    return _without_empty(text, headings)


def _without_empty(text: str, headings: list[str]) -> str:
    parts = outline(text)
    unfilled = set(headings) - {part.heading for part in parts if part.kind != "heading"}
    empty = (part for part in parts if part.kind == "heading" and part.text in unfilled)
    return replaced(text, ((part, "") for part in empty))
