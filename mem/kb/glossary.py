"""The terms that glossary pages define."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.similarity import likeness
from mem.markdown.document import Span
from mem.markdown.vocabulary import section_names, words


class Term(NamedTuple):
    name: str
    meaning: str
    path: str
    start: int
    anchor: str = ""

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.name))


def terms(kb: KnowledgeBase, page: Page) -> list[Term]:
    """Entries in bold or in table rows; else subheadings; else the page is one term."""
    if page.unreadable:
        return []
    document, found = kb.pages.document(page.path), []
    for block in document.blocks:
        source = document.text[block.start : min(block.end, block.start + 200)]
        bold = re.match(r"(?:[-*+] +)?\*\*([^*\n]+?):?\*\*", source)
        if block.kind == "row" or (bold and block.kind in ("item", "paragraph")):
            name = (bold[1] if bold else block.text.partition(" | ")[0]).replace("`", "")
            meaning = block.text.replace("`", "").removeprefix(name)
            meaning = meaning.removeprefix(". ").lstrip(" :|—–-")
            found.append(Term(name, " ".join(meaning.split()), page.path, block.start))
    headed = [
        Term(
            heading.text, " ".join(blocks[0].text.split()), page.path, heading.start, heading.anchor
        )
        for heading in document.headings
        if heading.level > 1 and not _is_label(heading.text)
        if (blocks := document.section_blocks(heading)) and blocks[0].kind == "paragraph"
        if not any(term.start == blocks[0].start for term in found)
    ]
    found = [term for term in found if not _is_label(term.name)]
    return sorted(found + headed, key=lambda term: term.start) or [
        Term(page.title, page.description, page.path, 0)
    ]


def _is_label(text: str) -> bool:
    """A part that every entry may have, rather than a term."""
    parts = {"definition", "meaning", "example", "examples", "see also", "notes", "usage", "status"}
    return bool(section_names(text) & {*parts, "related files", "terms", "synonyms", "source"})


def repeated_terms(
    kb: KnowledgeBase, pages: list[Page], alike: float
) -> Iterator[tuple[Term, Term]]:
    """Each entry that has the name, or nearly the meaning, of an earlier one."""
    earlier: dict[str, list[Term]] = defaultdict(list)
    for term in (term for page in pages for term in terms(kb, page)):
        name, meaning = words(term.name), words(term.meaning).split()
        ends = [" ".join(meaning[:4]), " ".join(meaning[-4:])] if len(meaning) > 5 else []
        copies = (
            o
            for end in ends
            for o in earlier[end][:20]
            if likeness(o.meaning, term.meaning) >= alike
        )
        if original := next(iter(earlier[f"={name}"]), None) or next(copies, None):
            yield original, term
        for key in (f"={name}", *ends):
            earlier[key].append(term)
