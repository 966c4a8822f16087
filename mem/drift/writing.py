"""When a page's lines were written, as its history tells."""

import re
from bisect import bisect_left
from collections.abc import Callable
from datetime import date, timedelta
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import cached_property

from mem.base.git import UNCOMMITTED, Commit
from mem.drift.claims import Claim
from mem.source.codebase import Codebase
from mem.source.versions import Edit

_ALIKE = 0.75  # of the words around the claim
_REACH = 80  # characters to each side
_SOON = timedelta(days=60)
_MOST_PAGES = 10


class Standing(Enum):
    """What the page said just before the commit that made a claim untrue."""

    SAME = auto()
    REWORDED = auto()
    # Nothing like it: the line came with that commit or within some weeks, or later still.
    SOON_AFTER = auto()
    LATER = auto()


class Writing:
    def __init__(self, code: Codebase, path: str, text: str) -> None:
        self._code = code
        self._path = path
        self.text = text
        self._firsts: dict[tuple[str, ...], Commit] = {}

    @cached_property
    def edits(self) -> list[Edit]:
        """The committed ones, oldest first."""
        edits = self._code.history.edits_of(self._path)
        return [edit for edit in edits if edit.after.blob and edit.commit != UNCOMMITTED][::-1]

    def revisions(self) -> int:
        """Writing the page counts, and moving it does not."""
        return sum(edit.before.blob != edit.after.blob for edit in self.edits)

    def line_of(self, claim: Claim) -> str:
        return _line_at(self.text, claim.start, claim.end)

    def standing(self, claim: Claim, commit: Commit) -> Standing:
        history = self._code.history
        names = dict.fromkeys([self._path, *(edit.after.path for edit in reversed(self.edits))])
        own = next(filter(None, (history.text_before(commit, name) for name in names)), "")
        standing = self._standing_in(own, claim)
        if standing is Standing.LATER and len(self.line_of(claim)) > 2 * len(claim.typed):
            # Pages are split, merged and copied.
            others = history.pages_before(commit, claim.typed)[:_MOST_PAGES]
            texts = (history.text_before(commit, path) for path in others)
            if any(self._standing_in(text, claim) is not Standing.LATER for text in texts):
                return Standing.REWORDED
        return self._when_after(claim, commit) if standing is Standing.LATER else standing

    def _when_after(self, claim: Claim, commit: Commit) -> Standing:
        written = self.first_with(self.line_of(claim))
        if UNCOMMITTED in (written, commit):
            return Standing.SOON_AFTER
        # On a branch where it was still true. One that lasts longer is a fork's or a template's.
        if _is_soon(commit, written) and not self._code.history.leads_to(commit, written):
            return Standing.SAME
        is_soon = _is_soon(commit, self.first_with(claim.typed))
        return Standing.SOON_AFTER if is_soon else Standing.LATER

    def _standing_in(self, old: str, claim: Claim) -> Standing:
        line, around = self.line_of(claim), _around(self.text, claim.start, claim.end)
        standing, start = Standing.LATER, old.find(claim.typed)
        for _ in range(200):
            if start < 0:
                break
            end = start + len(claim.typed)
            old_line = _line_at(old, start, end)
            if old_line == line:
                return Standing.SAME
            # A paragraph may have been wrapped anew.
            if _are_alike(old_line, line) or _are_alike(_around(old, start, end), around):
                standing = Standing.REWORDED
            start = old.find(claim.typed, end)
        return standing

    def first_with(self, *words: str) -> Commit:
        """The commit from which on the page has had a line with all those words."""

        def holds(text: str) -> bool:
            lines = (line for line in text.split("\n") if words[0] in line)
            return any(all(word in line for word in words) for line in lines)

        if words not in self._firsts:
            self._firsts[words] = self._first(holds)
        return self._firsts[words]

    def first_with_any(self, spellings: list[str]) -> Commit:
        return self._first(lambda text: any(each in text for each in spellings))

    def _first(self, holds: Callable[[str], bool]) -> Commit:
        text = self._code.versions.text
        at = bisect_left(self.edits, True, key=lambda edit: holds(text(edit.after) or ""))
        return self.edits[at].commit if at < len(self.edits) else UNCOMMITTED

    def first_stated(self, claim: Claim) -> Commit:
        """The same for a value, with its subject's name if the two share a line."""
        is_beside = claim.name in self.line_of(claim)
        return self.first_with(claim.typed, claim.name if is_beside else "")


def _is_soon(commit: Commit, later: Commit) -> bool:
    return date.fromisoformat(later.day) - date.fromisoformat(commit.day) <= _SOON


def _line_at(text: str, start: int, end: int) -> str:
    first = max(text.rfind("\n", 0, start) + 1, start - 1000)
    return text[first : end + 1000].partition("\n")[0].strip()


def _around(text: str, start: int, end: int) -> str:
    before, after = (
        part.replace("\r", "") for part in (text[:start][-_REACH:], text[end : end + _REACH])
    )
    return before.rpartition("\n\n")[2] + text[start:end] + after.partition("\n\n")[0]


def _are_alike(one: str, other: str) -> bool:
    """By their words, or by their characters in a script that has no spaces."""
    first, second = (re.findall(r"[A-Za-z0-9_]+|\w", text) for text in (one, other))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    differing = max(len(first), len(second)) - sum(m.size for m in matcher.get_matching_blocks())
    is_one_word_mended = differing == 1 and len(first) == len(second) > 2
    return matcher.ratio() >= _ALIKE or is_one_word_mended
