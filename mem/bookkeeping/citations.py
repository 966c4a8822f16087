"""Which learning the author of each citation meant, when its number has stood for two.

A citation is known by its page and the words around it, and a learning by its words. So both are
found again in any commit, whatever has been renumbered or moved.
"""

import posixpath
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from mem.base.digests import digest
from mem.base.errors import Unreadable
from mem.base.git import UNCOMMITTED, Commit
from mem.bookkeeping.merges import Meeting, Merges
from mem.drift.evidence import Evidence
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import PREFIX, holds_learnings
from mem.markdown.document import Document, Link
from mem.markdown.outline import LINK_PATH, Part, outline
from mem.markdown.parser import parse
from mem.markdown.text import line_bounds

_ALIKE = 0.75  # two items that may be two wordings of one


class Citation(NamedTuple):
    path: str  # of the page that cites
    link: Link
    context: str
    number: int


class Learning(NamedTuple):
    part: Part
    number: int
    identity: str


class _Sighting(NamedTuple):
    """A citation as one side of a join had it."""

    path: str
    context: str
    number: int
    identity: str  # of the learning that it led to there


def learnings_in(text: str) -> list[Learning]:
    numbered = (part for part in outline(text) if part.number is not None)
    return [Learning(part, part.number or 0, _identity(part.text)) for part in numbered]


def _identity(text: str) -> str:
    unnumbered = re.sub(r"^\s*\d+[.)]|(?<=#)\d+", "", LINK_PATH.sub("", text))
    return digest(" ".join(unnumbered.split()))


def _citations_in(document: Document, path: str) -> Iterator[Citation]:
    """Every link to a number, of whatever page."""
    seen = Counter[int]()
    items = document.numbered if holds_learnings(path) else []
    for link in document.links:
        number = link.target.partition("#")[2]
        if re.fullmatch(r"[0-9]{1,9}", number) and "://" not in link.target:
            start, end = line_bounds(document.text, *link.span)
            # Within a learning, one line is often the same as in another.
            at = bisect_right(items, link.start, key=lambda item: item.start) - 1
            if at >= 0 and link.start < items[at].end:
                start, end = items[at].start, items[at].end
            seen[start] += 1
            context = f"{_identity(document.text[start:end])} {seen[start]}"
            yield Citation(path, link, context, int(number))


def _citations_once_in(text: str, path: str) -> list[Citation]:
    """Of an old version, which may be past the parser's limits though the page no longer is."""
    try:
        return list(_citations_in(parse(text), path))
    except Unreadable:
        return []


def _cited_name(citation: Citation) -> str:
    name = citation.link.target.partition("#")[0] or citation.path
    return posixpath.basename(name).removesuffix(".md")


class Meanings:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._evidence = kb.once(Evidence)

    @cached_property
    def _meetings(self) -> list[tuple[list[_Sighting], list[str]]]:
        results = self._kb.once(Merges).each(_of_meeting)
        return [([_Sighting(*row) for row in rows], order) for rows, order in results]

    @cached_property
    def _meant(self) -> dict[tuple[str, str, int], set[str]]:
        """The oldest join knows best: a side of a later one may have had it wrong already."""
        meant: dict[tuple[str, str, int], set[str]] = {}
        for sightings, _ in reversed(self._meetings):
            of_meeting = defaultdict(set)
            for path, context, number, identity in sightings:
                of_meeting[self._present_path(path), context, number].add(identity)
            meant |= of_meeting
        return meant

    def _present_path(self, path: str) -> str:
        if path in self._kb.tree.files:
            return path
        gone = self._evidence.paths.fate(path)
        namesakes = self._kb.links.named(posixpath.basename(path))
        return (gone and gone.successor) or (namesakes[0] if len(namesakes) == 1 else "")

    @cached_property
    def _citing(self) -> dict[str, set[str]]:
        """For each page of learnings, the pages that cite it."""
        kb, citing = self._kb, defaultdict(set)
        for page in (*kb.pages.all(), *kb.other_pages.values()):
            if any("#" in link.target and link.target[-1].isdigit() for link in page.links):
                for _, target in kb.links.of(page):
                    if target.anchor.isdigit() and holds_learnings(target.path):
                        citing[target.path].add(page.path)
        return citing

    def citations_of(self, path: str, among: set[str] | None = None) -> Iterator[Citation]:
        kb, pages = self._kb, self._citing.get(path, set())
        for citing in sorted(pages if among is None else pages & among):
            for citation in _citations_in(kb.pages.document(citing), citing):
                if kb.links.resolve(citing, citation.link).path == path:
                    yield citation

    def misled(self) -> Iterator[tuple[Citation, str, int]]:
        """Each citation whose learning has another number now, with its page and that number."""
        kb = self._kb
        for path in sorted(self._citing) if self._citing and self._meant else ():
            page = kb.pages.get(path)
            if page is None or page.unreadable or page.has_conflict:
                continue
            learnings = learnings_in(kb.pages.text(path))
            number_of = {each.identity: each.number for each in learnings}
            # Parsing is what costs, so only the pages that once cited another number are read.
            doubted = {
                citing
                for (citing, _, number), identities in self._meant.items()
                if any(number_of.get(identity, number) != number for identity in identities)
            }
            citations = list(self.citations_of(path, among=doubted))
            cited = {(each.path, each.context, each.number) for each in citations}
            for citation in citations:
                meant = self._meant.get((citation.path, citation.context, citation.number), ())
                numbers = {each.number for each in learnings if each.identity in meant}
                # Of several lines that differ only in their numbers, another may be the one.
                if len(numbers) == 1 and (citation.path, citation.context, *numbers) not in cited:
                    yield citation, path, numbers.pop()

    def in_order(self, path: str, twins: list[Learning]) -> list[Learning] | None:
        """Items with one number, earliest first. None if they may be two wordings of one."""
        orders = [order for _, order in self._meetings]
        # Of three, two may have met before, and then come as one side.
        known = {identity: (-n, at) for n, o in enumerate(orders) for at, identity in enumerate(o)}
        if all(twin.identity in known for twin in twins):
            return sorted(twins, key=lambda twin: known[twin.identity])
        if births := self._births(path, twins):
            return sorted(twins, key=lambda twin: births[twin.identity].generation)
        return None

    def meant_by(self, citation: Citation, path: str, twins: list[Learning]) -> Learning | None:
        meant = self._meant.get((citation.path, citation.context, citation.number))
        if meant is None:  # it may have followed its learning to this number
            place = citation.path, citation.context
            meant = {i for key, ids in self._meant.items() if key[:2] == place for i in ids} or None
        if meant is None and (births := self._births(path, twins)):
            # Its author saw the one that came with it, or else the only one that there was.
            written = self._first(citation.path, citation)
            meant = {identity for identity, commit in births.items() if commit == written}
            meant = meant or {key for key, commit in births.items() if self._leads(commit, written)}
        fitting = [twin for twin in twins if twin.identity in (meant or ())]
        return fitting[0] if len(fitting) == 1 else None

    # A squash, or a rebase in another clone, leaves only the order of commits to go by.

    def _versions(self, path: str) -> Iterator[tuple[Commit, str]]:
        code = self._evidence.code
        edits = list(code.history.edits_of(path))[::-1] if code else []
        for edit in edits:
            if code and edit.commit != UNCOMMITTED:
                yield edit.commit, code.versions.text(edit.after) or ""
        yield UNCOMMITTED, self._kb.pages.text(path)

    def _births(self, path: str, twins: list[Learning]) -> dict[str, Commit]:
        """Empty unless each came in a commit of its own, and the number never had other words."""
        births: dict[str, Commit] = {}
        number, present = twins[0].number, learnings_in(self._kb.pages.text(path))
        renumbered = {each.identity for each in present if each.number != number}
        for commit, text in self._versions(path):
            for each in learnings_in(text):
                if each.number == number and each.identity not in renumbered:
                    births.setdefault(each.identity, commit)
        texts = [twin.part.words for twin in twins]
        likeness = (SequenceMatcher(None, texts[0].split(), t.split()).ratio() for t in texts[1:])
        is_apart = len(set(births.values())) == len(births) == len(twins)
        return births if is_apart and max(likeness) < _ALIKE else {}

    def _first(self, path: str, wanted: Citation) -> Commit:
        for commit, text in self._versions(path):
            cited = ((each.context, each.number) for each in _citations_once_in(text, path))
            if (wanted.context, wanted.number) in cited:
                return commit
        return UNCOMMITTED

    def _leads(self, commit: Commit, other: Commit) -> bool:
        history = self._evidence.history
        if UNCOMMITTED in (commit, other) or not history:
            return other == UNCOMMITTED
        return history.leads_to(commit, other)

    def awaits_rebase(self) -> bool:
        """Whether commits that a rebase has yet to replay add or cite learnings.

        They were written for the old numbers, and would apply without a conflict.
        """
        merges = self._kb.once(Merges)
        tip = merges.ask(lambda joins: joins.rebased_tip(), "")
        if not (tip and merges.unfinished):
            return bool(tip)
        meeting = Meeting(merges, merges.unfinished)
        for _, changed in meeting.differences(meeting.join.theirs, tip):
            if changed and (holds_learnings(changed) or _cites(meeting.text(tip, changed))):
                return True
        return False


def _cites(text: str) -> bool:
    return PREFIX in text and bool(re.search(r"#[0-9]", text))


def _of_meeting(meeting: Meeting, merges: Merges) -> tuple[list[_Sighting], list[str]]:
    """What each side's citations meant, and the learnings that the sides added, earliest first."""
    ours, theirs, _, is_merge, _ = meeting.join
    paths = {path for pair in meeting.differences(ours, theirs) for path in pair}
    paths = set(filter(holds_learnings, paths))
    if not paths or not meeting.base:
        return [], []
    old = {path: learnings_in(meeting.text(meeting.base, path)) for path in paths}
    old_identities = {each.identity for learnings in old.values() for each in learnings}
    sightings, arrivals = list[_Sighting](), list[tuple[int, int, str]]()
    for rank, side in enumerate((ours, theirs)):
        pages = {path: learnings_in(meeting.text(side, path)) for path in sorted(paths)}
        sightings += _sightings(meeting, side, pages)
        for path, learnings in pages.items():
            taken = {each.number for each in old[path]}
            new = [
                e for e in learnings if e.identity not in old_identities and e.number not in taken
            ]
            # What a rebase puts on top is the later, whenever it was written.
            times = _times_written(meeting, side, path) if new and is_merge else {}
            arrivals += ((times.get(each.identity, 0), rank, each.identity) for each in new)
    order = [identity for *_, identity in sorted(arrivals, key=lambda arrival: arrival[:2])]
    return sightings, order


def _times_written(meeting: Meeting, side: str, path: str) -> dict[str, int]:
    times: dict[str, int] = {}
    for time, commit in meeting.edits(side, path):
        for each in learnings_in(meeting.text(commit, path)):
            times.setdefault(each.identity, time)
    return times


def _sightings(
    meeting: Meeting, side: str, pages: dict[str, list[Learning]]
) -> Iterator[_Sighting]:
    by_number = defaultdict(list)
    for path, learnings in pages.items():
        for each in learnings:
            by_number[posixpath.basename(path).removesuffix(".md"), each.number].append(each)
    for _, path in meeting.differences(meeting.base, side):
        text = meeting.text(side, path) if path else ""
        if not (_cites(text) or holds_learnings(path)):
            continue
        for citation in _citations_once_in(text, path):
            cited = by_number[_cited_name(citation), citation.number]
            if len(cited) == 1:
                yield _Sighting(path, citation.context, citation.number, cited[0].identity)


class Clash(NamedTuple):
    """Items of one page that have one number."""

    twins: list[Learning]  # earliest first
    meant: dict[Citation, Learning | None]
    is_ordered: bool

    @property
    def unclear(self) -> list[Citation]:
        return [citation for citation, learning in self.meant.items() if learning is None]


def clashes(kb: KnowledgeBase, path: str) -> Iterator[Clash]:
    meanings, by_number = kb.once(Meanings), defaultdict(list)
    for each in learnings_in(kb.pages.text(path)):
        by_number[each.number].append(each)
    for number, twins in by_number.items():
        if len(twins) > 1:
            citations = (each for each in meanings.citations_of(path) if each.number == number)
            meant = {each: meanings.meant_by(each, path, twins) for each in citations}
            ordered = meanings.in_order(path, twins)
            yield Clash(ordered or twins, meant, is_ordered=ordered is not None)
