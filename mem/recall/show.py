"""One page, or one part of it, with the reasons to doubt it."""

from pathlib import Path
from typing import NamedTuple

from mem.audience.view import View
from mem.base.errors import MemError
from mem.kb.learnings import learning_at
from mem.kb.page import Page
from mem.kb.sections import no_such_section, section_called
from mem.markdown.text import unix_lines
from mem.recall.trust import warnings


class Shown(NamedTuple):
    path: str
    title: str
    section: str
    line: int
    status: str
    warnings: list[str]
    text: str


def show(view: View, typed: str, start: Path | None = None) -> Shown:
    """`typed` is PAGE or PAGE#SECTION, which may be a citation such as `[learnings-a.md#3]`."""
    if typed.startswith("["):
        typed = typed.strip("[]")
    name, _, part = typed.partition("#")
    page = view.find(name, start)
    if page.unreadable:
        raise MemError("unreadable", f"{page.path} cannot be read: {page.unreadable}")
    text = view.pages.text(page.path)
    first, last = _bounds(view, page, part) if part else (0, len(text))
    return Shown(
        path=page.path,
        title=page.title,
        section=part,
        line=view.line(page.path, first),
        status=page.status.name or page.status.text,
        warnings=warnings(view, page),
        text=unix_lines(text[first:last]).rstrip(),
    )


def _bounds(view: View, page: Page, part: str) -> tuple[int, int]:
    document = view.pages.document(page.path)
    if heading := section_called(view, page, part):
        return heading.start, document.section_end(heading)
    if part.isdecimal() and (item := learning_at(document, int(part[:9]))):
        return item
    raise no_such_section(page, part)
