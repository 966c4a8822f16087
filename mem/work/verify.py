"""Records in a page that somebody checked it, or a section of it, against the code."""

from datetime import date
from pathlib import Path

from mem.audience.view import View
from mem.base.trees import is_document
from mem.drift.claims import Claims
from mem.drift.evidence import Evidence
from mem.drift.upkeep import stamps
from mem.drift.upkeep.checking import Checking
from mem.drift.upkeep.passages import OPENING
from mem.edit.draft import Draft
from mem.edit.fields import remove_field, set_field
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.sections import no_such_section, section_called
from mem.markdown.document import Heading
from mem.markdown.parser import parse

_OPENING = Heading(level=1, text="", anchor=OPENING, start=-1)


def part_called(
    known: KnowledgeBase, view: View, typed: str, start: Path
) -> tuple[Page, Heading | None]:
    """`typed` is PAGE or PAGE#SECTION. The files of `lint.also` count as pages here."""
    name, _, part = typed.rpartition("#")
    if not name or is_document(typed):  # a file's name may hold a `#`
        name, part = typed, ""
    others = (known.other_pages.get(path) for path in (known.path_of(name, start), name))
    page = next(filter(None, others), None) or known.find(name, start)
    if name == typed:
        return page, None
    if known is not view and (heading := section_called(known, page, part)):
        return page, heading
    # A review gives the anchor that agents see, which lacks any words about withheld pages.
    if heading := section_called(view, view.pages.read(page.path), part):
        return page, view.whole_heading(page, heading)
    if part == OPENING:
        return page, _OPENING
    raise no_such_section(page, part)


def mark_verified(draft: Draft, parts: list[tuple[Page, Heading | None]], today: date) -> str:
    """Each part is a page, with a section or with None for all of it."""
    by_page: dict[str, list[Heading | None]] = {}
    for page, section in parts:
        by_page.setdefault(page.path, []).append(section)
    for path, sections in by_page.items():
        _mark(draft, path, sections, today.isoformat())
    return parts[0][0].path


def _mark(draft: Draft, path: str, sections: list[Heading | None], day: str) -> None:
    kb, text = draft.original, draft.text(path)
    page = kb.pages.read(path)
    checking = kb.once(Evidence).checking(page, text, kb.once(Claims).throughout(page))
    if None in sections or checking is None:
        text = set_field(text, path, "verified", day)
    if checking and (marks := _renewed(checking, sections, day)):
        text = set_field(text, path, "verified_code", stamps.written(parse(text), marks))
    elif checking:
        text = remove_field(text, path, "verified_code")
    draft.write(path, text)


def _renewed(checking: Checking, sections: list[Heading | None], day: str) -> list[stamps.Mark]:
    names = [
        checking.passages.section_at(section.start) if section else stamps.WHOLE_PAGE
        for section in sections
    ]
    return checking.verification.renewed(names, day)
