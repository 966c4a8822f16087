"""Which passages a page's stamp covers, which code it saw, and how to renew it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from mem.base.digests import digest
from mem.base.git import UNCOMMITTED, Commit
from mem.drift.upkeep import stamps
from mem.drift.upkeep.bodies import Bodies
from mem.drift.upkeep.passages import BlockPassage
from mem.drift.upkeep.revisions import Revisions
from mem.drift.upkeep.stamps import ALL_FILES, WHOLE_PAGE, Mark
from mem.drift.upkeep.topics import Topic, Topics
from mem.kb.page import Page


class Verified(NamedTuple):
    """One run of `mem verify`."""

    section: str  # by the name that it had then
    commit: Commit  # the one that brought the mark
    day: str


class Verification:
    def __init__(self, page: Page, revisions: Revisions, topics: Topics, bodies: Bodies) -> None:
        self.marks = stamps.marks_in(page.field("verified_code"))
        self._day = page.verified
        self._revisions, self._topics, self._bodies = revisions, topics, bodies
        self._commits: dict[Mark, Commit] = {}
        self._digests: dict[str, str] = {}

    def of(self, passage: BlockPassage, topic: Topic | None) -> list[Verified]:
        """Those that cover the passage. The page's come first, as they replace all before them."""
        labels = (topic.label, ALL_FILES) if topic else (ALL_FILES,)
        marks = (mark for label in labels for mark in self._found(WHOLE_PAGE, label))
        whole = [Verified(WHOLE_PAGE, self._commit_of(mark), self._day) for mark in marks]
        return whole + [each for each in self._sections if self._covers(each, passage)]

    def _covers(self, verified: Verified, passage: BlockPassage) -> bool:
        """By where it stood then: headings are reworded, and passages move between them."""
        then = self._revisions.passages_after(verified.commit)
        alike = (old for old in then.like(passage) if verified.section in old.sections)
        twins = self._revisions.present.like(passage)
        if len(twins) == 1:
            return any(alike)
        # Such as the rows of a table, which differ only in names and numbers.
        is_repeated = sum(twin.text == passage.text for twin in twins) > 1
        is_in_place = verified.section in passage.sections
        return any(old.text == passage.text and (is_in_place or not is_repeated) for old in alike)

    @cached_property
    def _sections(self) -> list[Verified]:
        found: list[Verified] = []
        for mark in sorted((mark for mark in self.marks if mark.day), key=lambda mark: mark.day):
            commit = self._commit_of(mark)
            names = self._revisions.passages_after(commit).sections
            named = (name for name in names if stamps.key_of(name, ALL_FILES) == mark.key)
            found += (Verified(name, commit, mark.day) for name in named)
        return found

    def _commit_of(self, mark: Mark) -> Commit:
        if mark not in self._commits:
            self._commits[mark] = self._revisions.since(lambda text: str(mark) in text)
        return self._commits[mark]

    def _found(self, section: str, label: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.key in _keys(section, label)]

    def was_followed_by_an_edit(self, commit: Commit) -> bool:
        """Within the one commit that holds both."""
        document = self._revisions.passages_after(commit).document
        return stamps.text_mark(document) not in document.text

    def saw_todays_code(self, verified: Verified, topic: Topic) -> bool:
        if topic.is_marked:
            return self._saw(verified, topic, UNCOMMITTED)
        marks = self._found(verified.section, ALL_FILES)
        return any(mark.code == self._all_files(verified.section)[:5] for mark in marks)

    def saw_other_code(self, verified: Verified, topic: Topic, commit: Commit) -> bool:
        """As when the code changed again before the commit, or within a squash."""
        has_mark = bool(topic.site and self._found(verified.section, topic.label))
        return has_mark and not self._saw(verified, topic, commit)

    def _saw(self, verified: Verified, topic: Topic, commit: Commit) -> bool:
        codes = {mark.code for mark in self._found(verified.section, topic.label)}
        body = self._bodies.of(topic, commit) if codes else None
        return body is not None and (
            body.digest[:5] in codes or self._bodies.by_name_alone(topic, commit)[:5] in codes
        )

    def _all_files(self, section: str) -> str:
        if section not in self._digests:
            paths = {topic.path for topic in _within(section, self._topics.all)}
            self._digests[section] = digest(" ".join(sorted(map(self._bodies.of_file, paths))))
        return self._digests[section]

    def renewed(self, sections: list[str], day: str) -> list[Mark]:
        """The marks once those sections have been verified, without any that no longer count."""
        if WHOLE_PAGE in sections:
            return self._marks_for(WHOLE_PAGE, "") if self._topics.all else []
        others = {WHOLE_PAGE, *(each.section for each in self._sections)} - set(sections)
        labels = {ALL_FILES, *(topic.label for _, topic in self._topics.marked)}
        kept = {key for section in others for label in labels for key in _keys(section, label)}
        fresh = [mark for section in sections for mark in self._marks_for(section, day)]
        return fresh + [mark for mark in self.marks if mark.key in kept]

    def _marks_for(self, section: str, day: str) -> list[Mark]:
        symbols = (
            stamps.mark(section, topic.label, body.digest)
            for topic in _within(section, self._topics.marked)
            if (body := self._bodies.of(topic))
        )
        return [*symbols, stamps.mark(section, ALL_FILES, self._all_files(section), day)]


def _keys(section: str, label: str) -> set[str]:
    """The first format of stamps knows a method by its name alone."""
    names = [label, label.rpartition(".")[2]] if section == WHOLE_PAGE else [label]
    return {stamps.key_of(section, name) for name in names}


def _within(section: str, pairs: list[tuple[BlockPassage, Topic]]) -> Iterator[Topic]:
    return (topic for passage, topic in pairs if section in (WHOLE_PAGE, *passage.sections))
