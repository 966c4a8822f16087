"""One way in to what the source and its history say, each part opened on first need."""

from __future__ import annotations

from datetime import date
from functools import cached_property, partial
from typing import TYPE_CHECKING

from mem.drift.claims import Claim
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.markdown.dialect import GITHUB
from mem.markdown.document import Document

if TYPE_CHECKING:
    from mem.drift.drift import Verdict
    from mem.drift.judge import Judge
    from mem.drift.paths import Paths
    from mem.drift.symbols import Symbols
    from mem.drift.upkeep.bodies import Bodies
    from mem.drift.upkeep.checking import Checking
    from mem.source.codebase import Codebase
    from mem.source.history import History


class Evidence:
    """It opens only the page asked about, so an edit to one leaves the answers for others valid."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._bodies: Bodies | None = None

    @property
    def key(self) -> str | None:
        tree = self._kb.tree
        state = tree.key_however_staged(except_content_of=self._kb.pages)
        # A folder that git ignores may hold pages. An uncommitted change is as new as the day.
        return state and f"{state} {len(tree.files)} {date.today()}"

    @cached_property
    def code(self) -> Codebase | None:
        from mem.source.codebase import (
            Codebase,  # late, like the next two: a warm search needs none
        )

        return Codebase(self._kb) if self._kb.tree.repository else None

    @property
    def history(self) -> History | None:
        return self.code.history if self.code else None

    @property
    def project_name(self) -> str:
        return self.code.project.name if self.code else ""

    @cached_property
    def paths(self) -> Paths:
        from mem.drift.paths import Paths

        return Paths(self._kb, self.history)

    @cached_property
    def symbols(self) -> Symbols:
        from mem.drift.symbols import Symbols

        return Symbols(self.code, self.paths)

    def checking(self, page: Page, text: str, claims: list[Claim]) -> Checking | None:
        """None outside git."""
        from mem.drift.readers import is_readers_file  # late: these need the parser
        from mem.drift.upkeep.bodies import Bodies
        from mem.drift.upkeep.checking import Checking
        from mem.drift.upkeep.revisions import Revisions

        if self.code is None or self._judge is None:
            return None
        self._bodies = self._bodies or Bodies(self.code, self.paths)
        if any(map(is_readers_file, claims)) and self._judge.is_guide(page, text, claims):
            claims = [claim for claim in claims if not is_readers_file(claim)]
        revisions = Revisions(self.code, page.path, text, partial(self._parsed, page.path))
        return Checking(page, revisions, claims, self.code, self._bodies, self.paths, self.symbols)

    def _parsed(self, path: str, text: str) -> Document:
        """A version of that page, in no dialect. Today's has mostly been parsed already."""
        from mem.markdown.parser import parse  # late, as above

        pages = self._kb.pages
        if self._kb.reader.dialect(path) is GITHUB and text == pages.text(path):
            return pages.document(path)
        return parse(text)

    @cached_property
    def _judge(self) -> Judge | None:
        from mem.drift.judge import Judge  # late: a warm run needs none of the checks

        return Judge(self._kb, self.code, self.paths) if self.code else None

    def verdicts(self, page: Page, text: str, claims: list[Claim]) -> list[Verdict]:
        """On each of the page's claims that the code no longer bears out."""
        return self._judge.verdicts(page, text, claims) if claims and self._judge else []

    def is_mem(self, page: Page) -> bool:
        """Whether it lies in a knowledge base with the MEM layout."""
        return self._kb.is_mem and self._kb.owns(page.path)

    def last_touched(self, page: Page) -> str:
        """The last day on which the page was changed or verified; empty if nothing says."""
        tree, stated = self._kb.tree, max(page.updated, page.verified)
        if page.path in tree.changed:
            return max(stated, date.today().isoformat())
        if self.history is None:
            return stated or date.fromtimestamp((tree.root / page.path).stat().st_mtime).isoformat()
        commit = self.history.last_change(page.path)
        return max(stated, commit.day) if commit else stated


def days_between(day: str, today: date) -> int:
    return (today - date.fromisoformat(day)).days if day else 0
