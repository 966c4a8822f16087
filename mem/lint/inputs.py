"""All that a rule can ask for. It is handed nothing else, so its inputs make its cache key."""

from collections.abc import Callable
from datetime import date
from functools import cached_property

from mem.drift.claims import Claim, Claims
from mem.drift.evidence import Evidence
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.store import PageFile
from mem.lint.validation import Validation

# The attributes of a `CheckedPage`. A rule that takes `page` is called once for each page.
OF_A_PAGE = ("page", "text", "document", "claims")
# For a rule that takes no `page`, and whose findings are never kept: under `--only-new` the files
# that the change made differ, and otherwise None.
DIFFERING = "differing"

OF_A_RUN: dict[str, Callable[[KnowledgeBase, date], object]] = {
    "config": lambda kb, today: kb.config,
    "today": lambda kb, today: today,
    "evidence": lambda kb, today: kb.once(Evidence),
    "validation": lambda kb, today: kb.once(Validation),
    # Any edit would change this one's key, so a rule that takes it runs every time.
    "kb": lambda kb, today: kb,
}


class CheckedPage(PageFile):
    def __init__(self, kb: KnowledgeBase, page: Page) -> None:
        super().__init__(kb.pages, page)
        self._claims = kb.once(Claims)
        if page.path in kb.tree.changed:  # `Evidence` dates such a page differently
            self.key += " uncommitted"

    @property
    def claims(self) -> list[Claim]:
        return self._claims.throughout(self.page)


class TouchedPage(CheckedPage):
    """One of which a change can have affected only some claims."""

    def __init__(self, kb: KnowledgeBase, page: Page, is_affected: Callable[[Claim], bool]) -> None:
        super().__init__(kb, page)
        self._is_affected = is_affected

    @cached_property
    def claims(self) -> list[Claim]:
        claims = super().claims
        if not any(map(self._is_affected, claims)):
            return []
        return [claim._replace(is_settled=not self._is_affected(claim)) for claim in claims]
