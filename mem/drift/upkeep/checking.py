"""When each passage of a page was last checked, and which of its code has changed since.

A passage is checked by an edit to its own words, or by `mem verify` on its section or its page.
"""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from mem.base.git import UNCOMMITTED, Commit
from mem.drift.claims import Claim
from mem.drift.paths import Paths
from mem.drift.symbols import Symbols
from mem.drift.upkeep.bodies import Bodies, Body
from mem.drift.upkeep.clues import Clues
from mem.drift.upkeep.passages import BlockPassage, BlockPassages
from mem.drift.upkeep.revisions import Revisions
from mem.drift.upkeep.topics import FILES, Topic, Topics
from mem.drift.upkeep.verification import Verification, Verified
from mem.kb.page import Page
from mem.source.codebase import Codebase


class Check(NamedTuple):
    """The last time that somebody looked at a passage."""

    commit: Commit
    day: str
    is_edit: bool = True
    stamp: Verified | None = None  # if `mem verify` left one


class Unchecked(NamedTuple):
    """A passage, and code of its own that has changed since it was checked."""

    passage: BlockPassage
    topic: Topic
    check: Check
    before: Body
    after: Body


class Checking:
    """For one page."""

    def __init__(
        self,
        page: Page,
        revisions: Revisions,
        claims: list[Claim],
        code: Codebase,
        bodies: Bodies,
        paths: Paths,
        symbols: Symbols,
    ) -> None:
        self._page, self._revisions, self._claims = page, revisions, claims
        self._code, self._bodies, self._symbols = code, bodies, symbols
        clues = Clues(page.path, code, paths)
        self.topics = Topics(page, self._revisions, claims, paths, symbols, clues.of)
        self.verification = Verification(page, self._revisions, self.topics, bodies)
        self._edited: dict[tuple[BlockPassage, str], Commit] = {}

    @property
    def passages(self) -> BlockPassages:
        return self._revisions.present

    @property
    def first_day(self) -> str:
        """That of the page's first commit."""
        return _day_of(self._revisions.first)

    def unchecked(self, among: Literal["marked", "given", "all"] = "all") -> Iterator[Unchecked]:
        """`among` is one of the lists of `Topics`, which is made only if anything may differ."""
        first, verification = self._revisions.first, self.verification
        may_differ = first != UNCOMMITTED and self._code.history.has_source_changes_after(first)
        if not (verification.marks or may_differ):
            return
        for passage, topic in getattr(self.topics, among):
            stamped = verification.of(passage, topic)
            if not any(verification.saw_todays_code(each, topic) for each in stamped):
                yield from self._changed(passage, topic, self.check(passage, topic))

    def changed_since(self, commit: Commit) -> Iterator[Unchecked]:
        """Whether or not anybody has checked since."""
        for passage, topic in self.topics.all:
            yield from self._changed(passage, topic, Check(commit, commit.day))

    def _changed(self, passage: BlockPassage, topic: Topic, check: Check) -> Iterator[Unchecked]:
        commit, stamp = check.commit, check.stamp
        if stamp and commit == UNCOMMITTED:  # the code has changed again since
            commit = self._code.history.head
        missed = stamp and self.verification.saw_other_code(stamp, topic, commit)
        if topic.members != FILES and self._bodies.is_untouched(topic.path, commit) and not missed:
            return
        before, after = self._bodies.of(topic, commit), self._bodies.of(topic)
        if after and missed:
            yield Unchecked(passage, topic, check, before or after, after)
        elif before and after and before.digest != after.digest:
            yield Unchecked(passage, topic, check, before, after)

    def last_change(self, topic: Topic) -> Commit:
        """That of its file. Finding the symbol's own would nearly double the time of a lint."""
        edits = self._code.history.edits_of(topic.path)
        return next(
            (edit.commit for edit in edits if edit.before.blob != edit.after.blob), UNCOMMITTED
        )

    def check(self, passage: BlockPassage, topic: Topic | None = None) -> Check:
        """The latest of its edit, the page's `verified` day, and the stamps that cover it."""
        commit = self._edit_of(passage, topic)
        edit = Check(commit, _day_of(commit))
        checks = [edit, self._stated] if self._stated else [edit]
        for stamp in self.verification.of(passage, topic):
            checks.append(Check(stamp.commit, stamp.day, is_edit=False, stamp=stamp))
        latest = max(reversed(checks), key=lambda check: check.commit.generation)
        is_tied = latest.stamp and latest.commit == commit
        return edit if is_tied and self.verification.was_followed_by_an_edit(commit) else latest

    def _edit_of(self, passage: BlockPassage, topic: Topic | None) -> Commit:
        """Another layout, link or path is no edit, and nor is a symbol's new name."""
        valued = {
            claim.name
            for claim in self._claims
            if claim.kind in ("value", "version") and claim.span.overlaps(passage.span)
        }
        name = topic.name if topic and topic.span.overlaps(passage.span) else ""
        # A tool may put in a new value too, and that vouches only for what has the value.
        is_exact = not valued or name in valued

        def since(*names: str) -> Commit:
            def holds(text: str) -> bool:
                # The first two answer for most versions, which then need no parse.
                if self.passages.stands_in(text, passage):
                    return True
                if not self._revisions.may_word(text, passage):
                    return False
                passages = self._revisions.passages(text)
                if passages.has(passage):
                    return True
                return any(
                    (old.wording == passage.wording or not is_exact)
                    and any(each in old.text for each in names)
                    for old in passages.like(passage)
                )

            return self._revisions.since(holds)

        if (passage, name) not in self._edited:
            commit = since(name if name in passage.text else "")
            if name and commit != since(""):
                commit = since(*self._symbols.aliases(name))
            self._edited[passage, name] = commit
        return self._edited[passage, name]

    @cached_property
    def _stated(self) -> Check | None:
        """`verified` counts for the whole page, also if it was set by hand."""
        day = self._page.verified
        if not day:
            return None

        def holds(text: str) -> bool:
            return any("verified" in line.lower() and day in line for line in text.splitlines())

        if not holds(self._revisions.today):  # as in a table
            return None
        return Check(self._revisions.since(holds), day, is_edit=False)


def _day_of(commit: Commit) -> str:
    return date.today().isoformat() if commit == UNCOMMITTED else commit.day
