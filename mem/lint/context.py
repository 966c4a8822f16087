"""What rules may ask about, each answer worked out once a run."""

import os
from collections.abc import Callable
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from mem.base.errors import MemError, Unreadable
from mem.drift.evidence import Source
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import OWN_FOLDER
from mem.kb.page import Page
from mem.source.history import History

if TYPE_CHECKING:
    from mem.markdown.document import Document

T = TypeVar("T")


class Context:
    def __init__(self, kb: KnowledgeBase, today: date | None = None) -> None:
        self.kb = kb
        self.config = kb.config
        self.today = today or date.today()
        self.source = Source(kb)
        self.on_finish: list[Callable[[], None]] = []  # for rules with something to cache
        self._answers: dict[Callable[..., Any], Any] = {}

    def once(self, work: "Callable[[Context], T]") -> T:
        """Lets rules share a result that takes all pages to compute."""
        if work not in self._answers:
            self._answers[work] = work(self)
        answer: T = self._answers[work]
        return answer

    def save(self) -> None:
        for save in self.on_finish:
            save()

    def document(self, page: Page) -> "Document":
        return self.kb.pages.document(page.path)

    @property
    def history(self) -> History | None:
        return self.source.history

    @cached_property
    def own_schemas(self) -> dict[str, str]:
        """The text of the knowledge base's own schemas, by path."""
        tree, folder = self.kb.tree, f"{self.kb.prefix}{OWN_FOLDER}/schemas"
        names = os.listdir(tree.root / folder) if (tree.root / folder).is_dir() else []
        schemas = {}
        for path in sorted(f"{folder}/{name}" for name in names if name.endswith(".schema.json")):
            try:
                if tree.has_file(path):
                    schemas[path] = tree.text(path)
            except Unreadable as error:
                raise MemError("bad-schema", f"{path}: {error.message}") from None
        return schemas

    def last_touched(self, page: Page) -> str:
        """The last day on which the page was changed or verified; empty if nothing says."""
        stated = max(page.updated, page.verified)
        if self.history is None and page.path not in self.kb.tree.changed:
            modified = (self.kb.tree.root / page.path).stat().st_mtime
            return stated or date.fromtimestamp(modified).isoformat()
        if self.history is None or page.path in self.kb.tree.changed:
            return max(stated, date.today().isoformat())
        commit = self.history.last_change(page.path)
        return max(stated, commit.day) if commit else stated

    def days_since(self, day: str) -> int:
        return (self.today - date.fromisoformat(day)).days if day else 0
