"""What the knowledge base already says that is the same as a new memory, or close to it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mem.audience.view import View
from mem.base.trees import fold
from mem.kb.learnings import holds_learnings
from mem.kb.page import Page
from mem.markdown.document import Document
from mem.markdown.literal import with_tags_as_text
from mem.markdown.parser import LEAD, parse

MIN_OVERLAP = 0.5
MAX_MATCHES = 5
_HEADING = "\n"  # opens the text of a heading, which so equals no paragraph


class Match(NamedTuple):
    path: str
    title: str
    topic: str
    number: int | None  # of a learning
    score: float  # the share of their words that the two texts have in common
    is_same: bool


def matches(kb: View, parts: Sequence[str]) -> list[Match]:
    """Best first, among the standing pages."""
    wanted = [_paragraphs(parse(LEAD + part))[1:] for part in parts]
    words = _words(" ".join(parts))
    found = []
    for page in kb.pages.all():
        if page.role != "page" or page.kind in ("log", "task") or page.is_retired:
            continue
        # Reading a page is cheap; parsing all of them is not.
        if not _may_match(words, kb.pages.text(page.path)):
            continue
        document = kb.pages.document(page.path)
        if (shown := with_tags_as_text(document.text)) != document.text:
            document = parse(shown)
        for number, paragraphs in _units(page, document):
            is_same = any(wanted) and all(_holds(paragraphs, part) for part in wanted)
            prose = [text for text in paragraphs if not text.startswith(_HEADING)]
            overlap = max(_overlap(words, text) for text in (" ".join(prose), *prose))
            if is_same or overlap >= MIN_OVERLAP:
                score = 1.0 if is_same else round(overlap, 2)
                topic = page.field("topic")
                found.append(Match(page.path, page.title, topic, number, score, is_same))
    return sorted(found, key=lambda match: (not match.is_same, -match.score, match.path))


def _units(page: Page, document: Document) -> Iterator[tuple[int | None, list[str]]]:
    if holds_learnings(page.path):
        for number, start, end in document.numbered:
            yield number, _paragraphs(document, range(start, end))
    else:
        yield None, _paragraphs(document)


def _paragraphs(document: Document, within: range | None = None) -> list[str]:
    """Without markup, letter case or layout, but with the targets of their links."""
    paragraphs = []
    for block in document.blocks:
        if within is None or block.start in within:
            links = (
                link.target for link in document.links if block.start <= link.start < block.end
            )
            text = " ".join(fold(" ".join([block.text, *links])).split())
            paragraphs.append(_HEADING + text if block.kind == "heading" else text)
    return paragraphs


def _holds(paragraphs: list[str], part: list[str]) -> bool:
    """Whether the part is a run of whole paragraphs. Half a sentence may mean the opposite."""
    wanted = " ".join(part)
    for first in range(len(paragraphs)):
        run = ""
        for paragraph in paragraphs[first:]:
            longer = f"{run} {paragraph}".strip(" ")
            if longer == wanted:
                return True
            if wanted.startswith(longer):
                run = longer
            elif not (
                run and paragraph.startswith(_HEADING)
            ):  # a template's heading is passed over
                break
    return False


def _words(text: str) -> set[str]:
    """Cut short, as a rough stem. Each Chinese or Japanese character counts as a word."""
    return {word[:5] for word in re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", fold(text))}


def _may_match(words: set[str], text: str) -> bool:
    folded = fold(text)
    return sum(word in folded for word in words) >= MIN_OVERLAP * len(words)


def _overlap(words: set[str], text: str) -> float:
    others = _words(text)
    return len(words & others) / max(len(words | others), 1)
