"""What a view may repeat of a page: no secret, and no word about a page that is withheld."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from mem.base.secrets import mask
from mem.kb.page import Page
from mem.markdown.document import Block
from mem.markdown.vocabulary import section_names
from mem.site.catalog import Catalog, printable


class Card(NamedTuple):
    title: str
    href: str  # from any view
    status: str
    tone: str  # open, blocked, closed, standing, retired or empty
    date: str


class Cards:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.kb = catalog.kb
        # Indexes, templates and instructions are about the other pages, not about the project.
        self.pages = [page for page in catalog.pages.values() if page.role == "page"]
        self._cards: dict[str, Card] = {}
        self._hidden: dict[str, list[tuple[int, str]]] = {}

    def of_kind(self, kind: str) -> list[Page]:
        return [page for page in self.pages if page.kind == kind]

    def of(self, page: Page) -> Card:
        if page.path not in self._cards:
            href = f"../{quote(self.catalog.addresses[page.path])}"
            title = shorten(self.catalog.title(page), 200)
            self._cards[page.path] = Card(title, href, self._status(page), _tone(page), page.date)
        return self._cards[page.path]

    def at(self, path: str) -> Card | None:
        """None if no published page is there."""
        page = self.catalog.pages.get(path)
        return self.of(page) if page else None

    def description(self, page: Page) -> str:
        """It may have been taken from anywhere in the page, a withheld link's words included."""
        return "" if self._hidden_links(page) else shorten(page.description)

    def opening(self, page: Page, section: str) -> Block | None:
        """The first words of a section, under any name that it goes by."""
        document = self.kb.pages.document(page.path)
        named = [h for h in document.headings if h.level > 1 and section in section_names(h.text)]
        # "Symptom" says more than "Problem", which may stand before it.
        named.sort(key=lambda heading: section not in heading.text.lower())
        blocks = (block for heading in named for block in document.section_blocks(heading))
        first = list(islice(self.quotable(page, blocks), 3))
        # "The build fails with:" only leads up to the point.
        return next((block for block in first if not block.text.rstrip().endswith(":")), None)

    def quotable(self, page: Page, blocks: Iterable[Block]) -> Iterator[Block]:
        """The blocks that say something, and nothing of a withheld page."""
        for block in blocks:
            if block.kind not in ("heading", "header", "html") and not self.tells(page, block):
                yield block

    def tells(self, page: Page, block: Block) -> bool:
        source = self.kb.pages.text(page.path)[block.start : block.end]
        return any(
            block.start <= start < block.end or (form == "definition" and "[" in source)
            for start, form in self._hidden_links(page)
        )

    def _hidden_links(self, page: Page) -> list[tuple[int, str]]:
        if page.path not in self._hidden:
            links = (link for link, to in self.kb.links.of(page) if self.catalog.withholds(to))
            self._hidden[page.path] = [(link.start, link.form) for link in links]
        return self._hidden[page.path]

    def _status(self, page: Page) -> str:
        if page.stage == "archive" and page.status.state != "closed":
            return "Archived"
        unknown = "" if self._hidden_links(page) else page.status.text
        return shorten(page.status.name or unknown, 40)


def shorten(text: str, limit: int = 240) -> str:
    """One line that is safe to publish. It is masked first: half a secret would not be found."""
    line = " ".join(printable(mask(text)).split())
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def _tone(page: Page) -> str:
    if page.is_retired:
        return "retired"
    return "blocked" if page.status.name == "Blocked" else page.status.state
