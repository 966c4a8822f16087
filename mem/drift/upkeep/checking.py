"""When each passage of a page was last checked, and which of its code has changed since.

A passage is checked by an edit to its own words, or by `mem verify` on its section or its page.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from mem.base.digests import digest
from mem.base.git import UNCOMMITTED, Commit
from mem.drift.claims import Claim
from mem.drift.paths import Paths
from mem.drift.symbols import Symbols
from mem.drift.upkeep import stamps
from mem.drift.upkeep.bodies import Bodies, Body
from mem.drift.upkeep.passages import Passage
from mem.drift.upkeep.revisions import Revisions
from mem.drift.upkeep.stamps import ALL_FILES, Mark
from mem.drift.upkeep.topics import Topic, Topics
from mem.kb.page import Page
from mem.markdown.document import Heading
from mem.source.codebase import Codebase
from mem.source.versions import Edit


class Check(NamedTuple):
    """The last time that somebody looked at a passage."""

    commit: Commit
    day: str
    is_verified: bool = False  # and not merely edited
    is_stamped: bool = False  # by `mem verify`
    section: Heading | None = None  # the one that was verified; None for the page


class Unchecked(NamedTuple):
    """A passage, and code of its own that has changed since it was checked."""

    passage: Passage
    topic: Topic
    check: Check
    before: Body
    after: Body


class Checking:
    """For one page."""

    def __init__(
        self,
        page: Page,
        text: str,
        claims: list[Claim],
        code: Codebase,
        bodies: Bodies,
        paths: Paths,
        symbols: Symbols,
    ) -> None:
        self._page, self._text, self._claims = page, text, claims
        self._code, self._bodies, self._paths, self._symbols = code, bodies, paths, symbols
        self._revisions = Revisions(code, page.path)
        self._marks = stamps.marks_in(page.field("verified_code"))
        self._edited: dict[tuple[Passage, str], Commit] = {}
        self._verified: dict[tuple[Heading | None, str], Check | None] = {}
        self._digests: dict[Heading | None, str] = {}

    @cached_property
    def passages(self) -> list[Passage]:
        return self._revisions.passages(self._text).all

    @cached_property
    def topics(self) -> Topics:
        return Topics(self._page, self.passages, self._claims, self._paths, self._symbols)

    @cached_property
    def all_topics(self) -> list[tuple[Passage, Topic]]:
        return list(self.topics.all())

    @property
    def first_day(self) -> str:
        """That of the page's first commit."""
        return _day_of(self._revisions.first)

    def unchecked(self, marked_only: bool = False) -> Iterator[Unchecked]:
        first = self._revisions.first
        may_differ = first != UNCOMMITTED and self._code.history.has_source_changes_after(first)
        if not (self._claims or self._page.links) or not (self._marks or may_differ):
            return
        for passage, topic in self.topics.marked() if marked_only else self.all_topics:
            if not self._is_stamped_as_it_is(passage, topic):
                yield from self._changed(passage, topic, self.check(passage, topic))

    def changed_since(self, commit: Commit) -> Iterator[Unchecked]:
        """Whether or not anybody has checked since."""
        for passage, topic in self.all_topics:
            yield from self._changed(passage, topic, Check(commit, commit.day))

    def last_change(self, unchecked: Unchecked) -> Commit:
        """The commit that made its code what it is."""
        topic, now = unchecked.topic, unchecked.after.digest
        edits = list(self._code.history.edits_of(topic.path))

        def differs(edit: Edit) -> bool:
            body = self._bodies.in_version(topic, edit.before)
            return body is None or body.digest != now

        at = bisect_left(edits, True, key=differs)
        return edits[min(at, len(edits) - 1)].commit if edits else UNCOMMITTED

    def _changed(self, passage: Passage, topic: Topic, check: Check) -> Iterator[Unchecked]:
        commit = check.commit
        if check.is_stamped and commit == UNCOMMITTED:  # the code has changed again since
            commit = self._code.history.head
        missed = check.is_stamped and self._stamp_saw_other_code(topic, check, commit)
        if self._bodies.is_untouched(topic.path, commit) and not missed:
            return
        before, after = self._bodies.of(topic, commit), self._bodies.of(topic)
        if after and missed:
            yield Unchecked(passage, topic, check, before or after, after)
        elif before and after and before.digest != after.digest:
            yield Unchecked(passage, topic, check, before, after)

    # When a passage was checked

    def check(self, passage: Passage, topic: Topic | None = None) -> Check:
        """The latest of its edit, the page's `verified` day, and the stamps that cover it."""
        commit = self._edit_of(passage, topic)
        edit = Check(commit, _day_of(commit))
        label = topic.label if topic else ALL_FILES
        stamped = (self._stamp_check(section, label) for section in (None, *passage.headings))
        checks = [edit, *filter(None, (self._stated, *stamped))]
        latest = max(reversed(checks), key=lambda check: check.commit.generation)
        if latest.commit == commit and not self._is_text_as_stamped(commit):
            return edit
        return latest

    def _edit_of(self, passage: Passage, topic: Topic | None) -> Commit:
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
                return any(
                    (old.wording == passage.wording or not is_exact)
                    and any(each in old.text for each in names)
                    for old in self._revisions.passages(text).like(passage)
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

        if not holds(self._text):  # as in a table
            return None
        return Check(self._revisions.since(holds), day, is_verified=True)

    def _stamp_check(self, section: Heading | None, label: str) -> Check | None:
        if (section, label) not in self._verified:
            checks = [
                Check(
                    self._stamped_in(mark),
                    mark.day or self._page.verified,
                    is_verified=True,
                    is_stamped=True,
                    section=section,
                )
                for mark in (*self._found(section, label), *self._found(section, ALL_FILES))
            ]
            latest = max(
                checks, key=lambda check: (check.commit.generation, check.day), default=None
            )
            self._verified[section, label] = latest
        return self._verified[section, label]

    def _stamped_in(self, mark: Mark) -> Commit:
        return self._revisions.since(lambda text: str(mark) in text)

    def _is_text_as_stamped(self, commit: Commit) -> bool:
        """If not, the commit holds an edit that was made after `mem verify`."""
        text = self._text if commit == UNCOMMITTED else self._revisions.text_after(commit)
        return stamps.text_mark(self._revisions.passages(text).document) in text

    # What the stamp saw

    def _found(self, section: Heading | None, label: str) -> list[Mark]:
        keys = {stamps.key_of(section, label)}
        if not section:  # the first format knows a method by its name alone
            keys.add(stamps.key_of(None, label.rpartition(".")[2] if "/" not in label else label))
        return [mark for mark in self._marks if mark.key in keys]

    def _is_stamped_as_it_is(self, passage: Passage, topic: Topic) -> bool:
        sections = (None, *passage.headings)
        if any(self._stamp_saw(topic, section, UNCOMMITTED) for section in sections):
            return True
        return not topic.is_marked and any(
            mark.code == self._all_files(section)[:5]
            for section in sections
            for mark in self._found(section, ALL_FILES)
        )

    def _stamp_saw(self, topic: Topic, section: Heading | None, commit: Commit) -> bool:
        codes = {mark.code for mark in self._found(section, topic.label)} if topic.site else ()
        body = self._bodies.of(topic, commit) if codes else None
        return body is not None and (
            body.digest[:5] in codes or self._bodies.by_name_alone(topic, commit)[:5] in codes
        )

    def _stamp_saw_other_code(self, topic: Topic, check: Check, commit: Commit) -> bool:
        """As when the code changed again before the commit, or within a squash."""
        has_mark = bool(topic.site and self._found(check.section, topic.label))
        return has_mark and not self._stamp_saw(topic, check.section, commit)

    def _all_files(self, section: Heading | None) -> str:
        if section not in self._digests:
            paths = {topic.path for _, topic in _within(section, self.all_topics)}
            texts = sorted(digest(self._code.index.text(path)) for path in paths)
            self._digests[section] = digest(" ".join(texts))
        return self._digests[section]

    def stamp(self, sections: list[Heading | None], day: str) -> list[Mark]:
        """The page's marks once those sections have been verified. None stands for all of it."""
        if None in sections:
            return self._marks_for(None, "") if self.all_topics else []
        marks = [mark for section in sections for mark in self._marks_for(section, day)]
        renewed = {mark.key for mark in marks}
        return [*marks, *(mark for mark in self._marks if mark.key not in renewed)]

    def _marks_for(self, section: Heading | None, day: str) -> list[Mark]:
        symbols = (
            stamps.mark(section, topic.label, body.digest)
            for _, topic in _within(section, self.topics.marked())
            if (body := self._bodies.of(topic))
        )
        return [*symbols, stamps.mark(section, ALL_FILES, self._all_files(section), day)]


def _day_of(commit: Commit) -> str:
    return date.today().isoformat() if commit == UNCOMMITTED else commit.day


def _within(
    section: Heading | None, pairs: Iterable[tuple[Passage, Topic]]
) -> Iterator[tuple[Passage, Topic]]:
    return (pair for pair in pairs if section is None or _is_below(pair[0], section))


def _is_below(passage: Passage, section: Heading) -> bool:
    """By position, as a dialect may give the heading another anchor."""
    return any(heading.start == section.start for heading in passage.headings)
