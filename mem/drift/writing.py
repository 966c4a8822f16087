"""When a page's lines were written, as its history tells."""

from bisect import bisect_left
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import cached_property

from mem.base.git import UNCOMMITTED, Commit
from mem.drift.claims import Claim
from mem.source.codebase import Codebase
from mem.source.versions import Edit

_ALIKE = 0.75  # of the words around the claim
_REACH = 80  # characters to each side
_MOST_PAGES = 10


class Standing(Enum):
    """What the page said just before the commit that made a claim untrue."""

    SAME = auto()
    REWORDED = auto()
    LATER = auto()  # nothing like it: the line came with that commit, or after


class Writing:
    def __init__(self, code: Codebase, path: str, text: str) -> None:
        self._code = code
        self._path = path
        self._text = text

    @cached_property
    def edits(self) -> list[Edit]:
        """The committed ones, oldest first."""
        edits = self._code.history.edits_of(self._path)
        return [edit for edit in edits if edit.after.blob and edit.commit != UNCOMMITTED][::-1]

    def line_of(self, claim: Claim) -> str:
        return _line_at(self._text, claim.start, claim.end)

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
        return standing

    def _standing_in(self, old: str, claim: Claim) -> Standing:
        line, around = self.line_of(claim), _around(self._text, claim.start, claim.end)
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

    def first_with(self, words: str) -> Commit:
        """The commit from which on the page has held that text."""

        def holds(edit: Edit) -> bool:
            return words in (self._code.versions.text(edit.after) or "")

        at = bisect_left(self.edits, True, key=holds)
        return self.edits[at].commit if at < len(self.edits) else UNCOMMITTED


def _line_at(text: str, start: int, end: int) -> str:
    first = max(text.rfind("\n", 0, start) + 1, start - 1000)
    return text[first : end + 1000].partition("\n")[0].strip()


def _around(text: str, start: int, end: int) -> str:
    before, after = (
        part.replace("\r", "") for part in (text[:start][-_REACH:], text[end : end + _REACH])
    )
    return before.rpartition("\n\n")[2] + text[start:end] + after.partition("\n\n")[0]


def _are_alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one.split(), other.split(), autojunk=False).ratio() >= _ALIKE
