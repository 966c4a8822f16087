"""Finds the code that a page names."""

import re
from collections.abc import Iterable, Iterator

from mem.drift.claims import Claim, Setting, Voice
from mem.drift.reading import inline, shell
from mem.drift.reading.narration import Narration
from mem.kb.page import Page
from mem.markdown.document import Document, Snippet, Span

# A claim, and the stretch whose sentence decides its voice.
Placed = tuple[Claim, Span]


def read_claims(document: Document, page: Page) -> list[Claim]:
    """What the page marks as code: `files:`, inline code, and the commands in shell blocks."""
    found = list(marked(document))
    if page.tense == "present":
        claims = voiced(document, page, found)
    else:  # no rule asks what a record says of today
        claims = as_typed(document, (c for c, _ in found if c.kind not in ("value", "hint")))
    return [*as_typed(document, inline.listed_files(document)), *claims]


def read_values(document: Document, page: Page) -> list[Claim]:
    """Only the values among those, which takes a tenth of the time."""
    found = inline.stated_values(document) if page.tense == "present" else ()
    return voiced(document, page, [(claim, Span(span.start, span.end)) for claim, span in found])


def marked(document: Document) -> Iterator[Placed]:
    for claim, span in inline.in_spans(document):
        yield claim, Span(span.start, span.end)
    for block in document.blocks:
        if block.language in shell.SHELLS:
            commands = list(shell.command_lines(lines_of(document.text, *block.span)))
            for claim in shell.targets_and_paths(commands):
                yield claim._replace(setting=Setting.FENCE), claim.span


def lines_of(text: str, start: int, end: int) -> list[Snippet]:
    """Those of a code block that are not empty, without its fences."""
    found = re.compile(r"[^\r\n]+").finditer(text, start, end)
    lines = (Snippet(line[0], *line.span()) for line in found)
    return [line for line in lines if not line.text.lstrip("> \t").startswith(("```", "~~~"))]


def voiced(document: Document, page: Page, found: list[Placed]) -> list[Claim]:
    """Each with its voice, and as typed."""
    if not found:
        return []
    narration = Narration(document, tells_a_story=page.kind == "troubleshooting")
    voices: dict[Span, Voice] = {}
    for _, stretch in found:
        if stretch not in voices:
            voices[stretch] = narration.voice(*stretch)
    return [
        claim._replace(voice=voices[stretch], typed=document.text[claim.start : claim.end])
        for claim, stretch in found
    ]


def as_typed(document: Document, claims: Iterable[Claim]) -> list[Claim]:
    return [claim._replace(typed=document.text[claim.start : claim.end]) for claim in claims]
