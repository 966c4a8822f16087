"""What each page claims about the code."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.store import PageFile
from mem.markdown.document import Span


class Claim(NamedTuple):
    """Code that the page names. `start` and `end` enclose it as typed; for a value, the value."""

    # path; file (listed in `files:`); argument (a path in a command); command;
    # symbol; word (may be a symbol or an ordinary word); owner (the `Cart` of `Cart.total`);
    # value (stated for the setting `name`); hint (a value that stands near the setting's name).
    kind: str
    name: str
    start: int
    end: int
    detail: str = ""  # the file that a symbol is said to be in, or the value
    unit: str = ""
    is_current: bool = True  # False where the text speaks of the past, of plans or of examples
    typed: str = ""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Claims:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._known: dict[str, list[Claim]] = {}

    def of(self, page: Page) -> list[Claim]:
        if page.path not in self._known:
            self.load([page])
        return self._known[page.path]

    def load(self, pages: Iterable[Page]) -> "Claims":
        """Much quicker than asking for many pages in turn."""
        files = [PageFile(self._kb.pages, page) for page in pages if page.path not in self._known]
        found = self._kb.memo.each(_read, files, restore=_restored)
        self._known.update(zip((file.path for file in files), found, strict=True))
        return self


def _read(file: PageFile) -> list[Claim]:
    from mem.drift.extraction import read_claims  # late: its patterns are slow to compile

    if file.page.unreadable:
        return []
    claims, text = read_claims(file.document, file.page), file.document.text
    return [claim._replace(typed=text[claim.start : claim.end]) for claim in claims]


def _restored(rows: list[Any]) -> list[Claim]:
    return list(map(Claim._make, rows))
