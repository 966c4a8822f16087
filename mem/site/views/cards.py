"""What the views repeat of a page."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from mem.kb.page import Page
from mem.markdown.document import Block
from mem.markdown.fields import read_fields
from mem.markdown.sections import headings_for
from mem.site.catalog import Catalog
from mem.site.text import printable


class Card(NamedTuple):
    title: str
    href: str  # from any view; empty for what is no page
    status: str
    tone: str  # open, blocked, closed, standing, retired or empty
    date: str


class Cards:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.kb = catalog.kb
        # Indexes, templates and instructions are about the other pages, not about the project.
        self.pages = [page for page in catalog.pages.values() if page.role == "page"]
        repository = self.kb.tree.repository
        self.chronicle = self.kb.chronicle() if repository and repository.head else None
        self._cards: dict[str, Card] = {}

    def of_kind(self, kind: str) -> list[Page]:
        return [page for page in self.pages if page.kind == kind]

    def of(self, page: Page) -> Card:
        if page.path not in self._cards:
            self._cards[page.path] = Card(
                title=shorten(self.catalog.titles[page.path], 200),
                href=f"../{quote(self.catalog.addresses[page.path])}",
                status=_status(page),
                tone=tone(page),
                date=page.date,
            )
        return self._cards[page.path]

    def at(self, path: str) -> Card | None:
        """None if no published page is there."""
        page = self.catalog.pages.get(path)
        return self.of(page) if page else None

    def all_at(self, paths: Iterable[str]) -> list[Card]:
        return list(filter(None, map(self.at, paths)))

    def gist(self, page: Page) -> str:
        """What a decision decides; of any other page, its description."""
        block = self.opening(page, "decision") if page.kind == "decision" else None
        if block is None or block.kind == "code":
            return page.description
        # The first item of a list may only continue the sentence that leads up to it.
        blocks = self.kb.pages.document(page.path).blocks
        lead = blocks[blocks.index(block) - 1]
        is_continued = block.kind == "item" and lead.kind == "paragraph"
        return f"{lead.text} {block.text}" if is_continued else block.text

    def entries(self, log: Page, most: int) -> list[str]:
        blocks = self.kb.pages.document(log.path).blocks
        said = (b for b in blocks if b.kind in ("item", "paragraph") and not b.quoted)
        return [shorten(block.text, 160) for block in islice(said, most)]

    def after_status(self, page: Page) -> str:
        """`legal must answer`, of the status `Blocked: legal must answer`."""
        field = read_fields(self.kb.pages.document(page.path)).get("status")
        if not (field and page.status.name):
            return ""
        return field.text.partition(page.status.text)[2].strip(" *_:,.;()—–-")

    def opening(self, page: Page, section: str) -> Block | None:
        """The first words of a section, under any name that it goes by."""
        document = self.kb.pages.document(page.path)
        named = headings_for(document, section)
        blocks = (block for heading in named for block in document.section_blocks(heading))
        first = list(islice(_quotable(blocks), 3))
        # "The build fails with:" only leads up to the point.
        return next((block for block in first if not block.text.rstrip().endswith(":")), None)


def current_first(pages: list[Page]) -> list[Page]:
    return sorted(pages, key=lambda page: (page.is_retired, page.tense != "present", page.path))


def _quotable(blocks: Iterable[Block]) -> Iterator[Block]:
    return (block for block in blocks if block.kind not in ("heading", "header", "html"))


def shorten(text: str, limit: int = 240) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def tone(page: Page) -> str:
    """What decides the colour of its status."""
    if page.is_retired:
        return "retired"
    return "blocked" if page.status.name == "Blocked" else page.status.state


def _status(page: Page) -> str:
    if page.stage == "archive" and page.status.state != "closed":
        return "Archived"
    return shorten(page.status.label, 40)
