"""The first `MEM.index.md`: what it lists, and under which category."""

from typing import NamedTuple

from mem.edit.index_page import wording
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import PROJECT


class IndexLine(NamedTuple):
    path: str  # from the knowledge base's root
    title: str
    description: str = ""


def lines_for(kb: KnowledgeBase) -> list[IndexLine]:
    """Every page, except the core files and the items that their area's index links already."""
    pages = [p for p in kb.pages.all() if p.role != "core" and kb.relative(p.path) != PROJECT]
    indexes = {index for page in pages if page.is_item and (index := kb.area_index(page))}
    linked = {
        (index, kb.links.page_at(target))
        for index in indexes
        for _, target in kb.links.of(kb.pages[index])
    }
    return [
        IndexLine(kb.relative(page.path), *wording(kb, page))
        for page in sorted(pages, key=lambda page: page.role != "index")
        if not (page.is_item and (kb.area_index(page), page.path) in linked)
    ]


def by_category(lines: list[IndexLine]) -> dict[str, list[IndexLine]]:
    """A category is a top-level folder. Pages beside the index come first."""
    categories: dict[str, list[IndexLine]] = {}
    for line in sorted(lines, key=lambda line: _folder(line).casefold()):
        name = _folder(line) or "pages"
        categories.setdefault(name[0].upper() + name[1:], []).append(line)
    return categories


def _folder(line: IndexLine) -> str:
    return line.path.partition("/")[0] if "/" in line.path else ""
