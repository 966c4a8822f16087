"""A page's text as agents may see it: no secrets, and no trace of withheld pages."""

import re
from collections.abc import Iterator

from mem.base.secrets import mask
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.markdown.document import Document, Link

_GONE = "\0"  # no page holds one


def hidden_links(kb: KnowledgeBase, page: Page) -> list[int]:
    """The positions, among the page's links, of those that may lead to a withheld page."""
    return [
        number
        for number, (_, target) in enumerate(kb.links.of(page))
        for path in target.others or [target.path]
        if target.exists and path != page.path and path in kb.pages
        if not kb.is_served(kb.pages[path])
    ]


def blanked(kb: KnowledgeBase, page: Page) -> str:
    """Every offset and line stays; `readable` tidies any part of the result."""
    text = mask(kb.pages.text(page.path))
    hidden = [page.links[number] for number in hidden_links(kb, page)]
    if not hidden:
        return text
    characters, document = list(text), kb.pages.document(page.path)
    for start, end in (span for link in hidden for span in _spans(document, link)):
        characters[start:end] = re.sub(r"[^\r\n]", _GONE, text[start:end])
    return "".join(characters)


def readable(text: str) -> str:
    text = re.sub(r"\r\n?", "\n", text)
    if _GONE not in text:
        return text
    return re.sub(f"{_GONE}+", "(withheld)", re.sub(rf"(?m)^[ \t]*{_GONE}+(?:\n|\Z)", "", text))


def _spans(document: Document, link: Link) -> Iterator[tuple[int, int]]:
    """The link with its text; for an index's entry, the whole entry."""
    text, block = document.text, document.block_at(link.start)
    if block is None:  # in the frontmatter, or a reference definition
        start = max(text.rfind("\n", 0, link.start), text.rfind("\r", 0, link.start)) + 1
        line = re.compile(r"[^\r\n]*").match(text, start)
        yield (start, line.end()) if line and link.form == "definition" else (link.start, link.end)
        if link.form == "definition" and (
            label := re.search(r"\[([^\]]+)\]:", text[start : link.start])
        ):
            use = rf"(?i)(?:\[[^\[\]]*\])?\[{re.escape(label[1])}\](?:\[\])?(?!:)"
            for found in re.finditer(use, text):
                around = document.block_at(found.start())
                is_entry = around and around.kind in ("item", "row")
                yield (around.start, around.end) if around and is_entry else found.span()
    elif link.role == "entry" and block.kind in ("item", "row"):
        yield block.start, block.end
    elif link.form == "code":
        yield link.start, link.end
    else:
        opening, closing = {
            "html": ("<", "</a>"),
            "wiki": ("[[", "]]"),
            "embed": ("![[", "]]"),
        }.get(link.form, ("[", ")"))
        start = _opening(text, opening, block.start, link.start)
        end = text.find(closing, link.end, block.end)
        yield start, end + len(closing) if end >= 0 else block.end


def _opening(text: str, mark: str, first: int, last: int) -> int:
    at = text.rfind(mark, first, last)
    while mark == "[" and at > first and text.count("]", at, last) > text.count("[", at, last):
        at = text.rfind(mark, first, at)  # the link's text holds brackets of its own
    return max(at, first)
