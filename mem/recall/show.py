"""One page, or one part of it, with the reasons to doubt it."""

import re
from pathlib import Path
from typing import NamedTuple

from mem.audience.redaction import blanked, readable
from mem.base.errors import MemError
from mem.base.secrets import mask
from mem.kb.knowledge_base import KnowledgeBase, no_such_page
from mem.kb.learnings import learning_at
from mem.kb.page import Page
from mem.markdown.document import Link
from mem.markdown.vocabulary import section_names, words
from mem.recall.trust import warnings


class Shown(NamedTuple):
    path: str
    title: str
    section: str
    line: int
    status: str
    warnings: list[str]
    text: str


def find_served(kb: KnowledgeBase, typed: str, start: Path | None = None) -> Page:
    """A withheld page gives the same error as one that does not exist."""
    page = kb.find(typed, start)
    if not kb.is_served(page):
        raise no_such_page(typed)
    return page


def show(
    kb: KnowledgeBase, typed: str, withheld_too: bool = False, start: Path | None = None
) -> Shown:
    """`typed` is PAGE or PAGE#SECTION, which may be a citation such as `[learnings-a.md#3]`."""
    name, _, part = (typed.strip("[]") if typed.startswith("[") else typed).partition("#")
    page = kb.find(name, start) if withheld_too else find_served(kb, name, start)
    if page.unreadable:
        raise MemError("unreadable", f"{page.path} cannot be read: {page.unreadable}")
    text = mask(kb.pages.text(page.path)) if withheld_too else blanked(kb, page)
    first, last = _bounds(kb, page, part, text) if part else (0, len(text))
    withheld = [] if withheld_too else [p.path for p in kb.pages.all() if not kb.is_served(p)]
    return Shown(
        path=page.path,
        title=mask(page.title),
        section=part,
        line=len(re.findall(r"\r\n?|\n", text[:first])) + 1,
        status=page.status.name or page.status.text,
        warnings=warnings(kb, [page], withheld)[page.path],
        text=readable(text[first:last]).rstrip(),
    )


def _bounds(kb: KnowledgeBase, page: Page, part: str, text: str) -> tuple[int, int]:
    document = kb.pages.document(page.path)
    anchor = kb.links.resolve(page.path, Link("wiki", f"#{part}", 0, 0)).anchor
    exact = (heading for heading in page.headings if heading.anchor == anchor)
    alias = (h for h in page.headings if h.level > 1 and words(part) in section_names(h.text))
    if heading := next(exact, None) or next(alias, None):
        return heading.start, document.section_end(heading)
    if part.isdecimal() and (item := learning_at(document, int(part[:9]))):
        return item
    visible = (h for h in page.headings if "\0" not in text[h.start : h.start + len(h.text) + 8])
    choices = ", ".join(f"#{heading.anchor}" for heading in list(visible)[:20])
    raise MemError(
        "no-such-section", f"{page.path} has no #{part}", choices and f"it has {choices}"
    )
