"""The commit since which a page has said something."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property, lru_cache

from mem.base.git import UNCOMMITTED, Commit
from mem.drift.upkeep.passages import BlockPassage, BlockPassages
from mem.markdown.document import Document
from mem.source.codebase import Codebase
from mem.source.versions import Edit, Version

_VERSIONS_KEPT = 160  # of a long page with a long history, all would fill a gigabyte


class Revisions:
    """The versions of one page, under all its names."""

    def __init__(
        self, code: Codebase, path: str, text: str, parse: Callable[[str], Document]
    ) -> None:
        self.today = text
        self._code = code
        self._path = path
        self._parsed = lru_cache(_VERSIONS_KEPT)(lambda text: BlockPassages(parse(text)))
        self._folded = lru_cache(_VERSIONS_KEPT)(str.casefold)

    @cached_property
    def _edits(self) -> list[Edit]:
        return list(self._code.history.edits_of(self._path))[::-1]

    @cached_property
    def _committed(self) -> list[Edit]:
        """Oldest first."""
        return [edit for edit in self._edits if edit.after.blob and edit.commit != UNCOMMITTED]

    @property
    def first(self) -> Commit:
        return self._committed[0].commit if self._committed else UNCOMMITTED

    @cached_property
    def _at_head(self) -> Version:
        pending = [edit.before for edit in self._edits if edit.commit == UNCOMMITTED]
        return pending[0] if pending else self._code.versions.now(self._path)

    def _text(self, version: Version) -> str:
        return self._code.versions.text(version) or ""

    def passages(self, text: str) -> BlockPassages:
        return self.present if text == self.today else self._parsed(text)

    def may_word(self, text: str, passage: BlockPassage) -> bool:
        """If not, no passage of that version is like it."""
        if not text:  # as before the page's first commit
            return False
        words = (word for word in passage.wording.split() if len(word) > 1 and word.isalpha())
        return all(word in self._folded(text) for word in words)

    @cached_property
    def present(self) -> BlockPassages:
        return self._parsed(self.today)

    def passages_after(self, commit: Commit) -> BlockPassages:
        edits = (edit for edit in self._committed if edit.commit == commit)
        return self.passages(next((self._text(edit.after) for edit in edits), self.today))

    def since(self, holds: Callable[[str], bool]) -> Commit:
        """The commit that made the page's text so. `holds` is true of today's."""
        edits = self._committed
        if not edits or not holds(self._text(self._at_head)):
            return UNCOMMITTED
        at = bisect_left(edits, True, key=lambda edit: holds(self._text(edit.after)))
        # Edits on parallel branches lack each other's words, which can mislead the search.
        for edit in (*edits[at : at + 1], *reversed(edits)):
            if holds(self._text(edit.after)) and not holds(self._text(edit.before)):
                return edit.commit
        return edits[-1].commit  # it was written while a conflict was settled
