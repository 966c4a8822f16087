"""Cuts a page into the passages that search ranks."""

import posixpath
import re
from typing import NamedTuple

from mem.audience.view import View
from mem.base.patterns import regex
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.markdown.document import Block, Document
from mem.markdown.fields import as_texts
from mem.markdown.text import WITHHELD
from mem.markdown.vocabulary import field_name, section_names

MAX_PASSAGES = 1024
FIELD_WEIGHTS = (4.0, 4.0, 2.0, 1.0)
_DATES = ("date", "updated", "closed", "verified")
_BOOKKEEPING = ("title", "status", "verified_code", "remembered", *_DATES)
# `a.py` or `a.py#L3`, but not `a.md`
_SOURCE_ENDING = regex(r"\.(?!md\b|markdown\b)\w+(?:#L.*)?$", re.IGNORECASE)
_LONG = 2400  # characters; a longer section is cut between blocks


class Passage(NamedTuple):
    section: str
    anchor: str
    start: int
    end: int
    keys: str  # the words by which the page asks to be found
    body: str
    unseen: str = ""  # the file's name, its other fields, and the code that it links to

    def fields(self, title: str) -> tuple[str, str, str, str]:
        """What is searched, in the order of `FIELD_WEIGHTS`."""
        return title, self.keys, self.section, f"{self.body}\n{self.unseen}".strip()


def passages(view: View, page: Page) -> list[Passage]:
    return passages_in(view.pages.document(page.path), page, view.relative(page.path))


def passages_in(document: Document, page: Page, relative: str) -> list[Passage]:
    """A section each. The first is the page's opening, and carries its frontmatter."""
    titles = {heading.start: heading for heading in page.headings}
    # An index's entries repeat other pages' titles, and would compete with those pages.
    links = (link for link in page.links if page.role == "index" and link.role == "entry")
    entries = {document.block_at(link.start) for link in links if "://" not in link.target}
    groups: list[tuple[str, str, list[Block]]] = [("", "", [])]
    for block in document.blocks:
        section, anchor, blocks = groups[-1]
        heading = titles.get(block.start) if block.kind == "heading" else None
        is_long = blocks and block.end - blocks[0].start > _LONG and blocks[-1].kind != "heading"
        is_title = heading and heading.level == 1 and len(groups) == 1 and not blocks
        if ((heading and not is_title) or is_long) and len(groups) < MAX_PASSAGES:
            if heading:
                section, anchor = _words(block), heading.anchor
            groups.append((section, anchor, []))
        if block.kind not in ("item", "row") or block not in entries:
            groups[-1][2].append(block)
    found = []
    for section, anchor, blocks in groups:
        body = "\n".join(_words(b) for b in blocks if b.kind != "heading")
        start = end = document.frontmatter.end
        if blocks:
            start, end = blocks[0].start, blocks[-1].end
        if page.kind == "troubleshooting" and "symptom" in section_names(section):
            found.append(Passage(section, anchor, start, end, keys=body, body=""))
        else:
            found.append(Passage(section, anchor, start, end, keys="", body=body))
    found = _with_bare_headings_merged(found)
    keys, others = _frontmatter(page, document.frontmatter.data)
    if page.role == "index":  # it goes by its folder's name
        keys += f"\n{posixpath.basename(posixpath.dirname(relative))}"
    local = (link.target for link in page.links if "://" not in link.target)
    sources = " ".join(filter(_SOURCE_ENDING.search, local))
    found[0] = found[0]._replace(
        keys=f"{found[0].keys}\n{keys}".strip(),
        unseen=f"{others}\n{sources}",
    )
    return found


def _with_bare_headings_merged(found: list[Passage]) -> list[Passage]:
    """A heading with nothing under it is no answer; its words go to the passage beside it."""
    merged, carried = list[Passage](), list[str]()
    for passage in found:
        if passage.keys or passage.body:
            merged.append(passage._replace(body="\n".join([*carried, passage.body])))
            carried = []
        elif passage.section:
            carried.append(passage.section)
    last = merged.pop() if merged else found[0]
    return [*merged, last._replace(body="\n".join([last.body, *carried]))]


def _words(block: Block) -> str:
    text = block.text.replace(WITHHELD, "")
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)|<[^<>]*>", " ", text) if block.kind == "html" else text


def _frontmatter(page: Page, data: dict[str, object]) -> tuple[str, str]:
    keys, others = list[str](), [stem(page.path)]
    for key, value in data.items():
        name = field_name(key)
        is_key = name in ("topic", "queries", "aliases", "id") or "symptom" in section_names(key)
        if name not in _BOOKKEEPING:
            (keys if is_key else others).extend(t.replace(WITHHELD, "") for t in as_texts(value))
    return "\n".join(keys), "\n".join(others)
