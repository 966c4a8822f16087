"""Text that `mem remember` wrote into a page, and can later replace.

Each paragraph is known by a fingerprint in the frontmatter. With no markers in the body, no text
can imitate one, and whatever a person adds or rewords is simply not recognised, so it stays.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.digests import digest
from mem.edit.fields import set_field
from mem.edit.outlines import gap_in
from mem.edit.text import append, heading_of, insertion, read_section
from mem.markdown.document import Document
from mem.markdown.fields import as_texts
from mem.markdown.literal import literal
from mem.markdown.parser import LEAD, parse
from mem.markdown.sections import section_bounds
from mem.markdown.text import Splice, content_end, splice, spliced

FIELD = "remembered"


class Contribution(NamedTuple):
    part: str  # what a revision replaces as one, such as text, error or fix
    section: str  # empty for the text before all sections
    content: str  # Markdown, as `literal` gives it
    heading: str = ""  # as typed, if the text itself named the section


def contained(content: str) -> str:
    """Text as Markdown that stays inside the section that it is put in."""
    return _in_section(literal(content))


def _in_section(content: str) -> str:
    return read_section(append("## Part\n", content, "Part"), "Part")


def put(text: str, path: str, contribution: Contribution) -> tuple[str, bool]:
    """The page with this in place of its last version, and whether all of that was found."""
    document = parse(text)
    marks = as_texts(document.frontmatter.data.get(FIELD))
    own = [mark for mark in marks if mark.startswith(f"{contribution.part}-")]
    content = _in_section(contribution.content)
    spans = sorted(_located(document, contribution.section, own))
    if spans:
        removals = (_removal(text, *span) for span in spans[1:])
        text = spliced(text, [(*spans[0], content), *removals])
    else:
        text = add(text, contribution)
    fresh = [_mark(contribution.part, lines) for lines in _paragraphs(content)]
    if fresh != own:
        text = set_field(text, path, FIELD, [mark for mark in marks if mark not in own] + fresh)
    return text, len(spans) == len(own)


def add(text: str, contribution: Contribution) -> str:
    """The page with the contribution in the gap that was left for it, or at its section's end."""
    document, content = parse(text), _in_section(contribution.content)
    is_named = bool(contribution.heading)
    heading = heading_of(document, contribution.section, exact=True) if is_named else None
    if is_named and not (heading and heading.level == 2):
        if content and (gap := gap_in(document, "")):  # it stood for the whole page
            text = spliced(text, [_removal(text, *gap)])
        block = f"{contribution.heading}\n\n{content}".rstrip()
        return spliced(text, [insertion(text, content_end(text, 0, len(text)), block)])
    if content and (gap := gap_in(document, contribution.section)):
        return splice(text, *gap, content)
    return append(text, content, contribution.section, exact=is_named)


def _mark(part: str, lines: list[str]) -> str:
    words = " ".join(" ".join(lines).split())
    return f"{part}-{len(lines)}-{digest(words)[:8]}"


def _paragraphs(content: str) -> Iterator[list[str]]:
    """Runs of lines. A code block stays whole, and each item of a list stands alone."""
    document = parse(LEAD + content)
    items = {block.start for block in document.blocks if block.kind == "item"}
    lines: list[str] = []
    for line in re.finditer(r"(?m)^.*$", document.text[len(LEAD) :]):
        start = len(LEAD) + line.start()
        is_gap = not line[0].strip() and not document.in_code(start)
        if lines and (is_gap or start in items):
            yield lines
            lines = []
        if not is_gap:
            lines.append(line[0])
    if lines:
        yield lines


def _located(document: Document, section: str, marks: list[str]) -> Iterator[tuple[int, int]]:
    """Where each paragraph stands now: for choice in its section, but it may have been moved."""
    pattern = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
    lines = list(pattern.finditer(document.text, document.frontmatter.end))
    heading = heading_of(document, section) if section else None
    home = section_bounds(document, heading)[0] if heading else 0
    titles = {heading.start for heading in document.headings if heading.level <= 2}
    free = [n for n, line in enumerate(lines) if line[1].strip() and line.start() not in titles]
    free.sort(key=lambda n: lines[n].start() < home)
    for mark in marks:
        if not (stated := re.fullmatch(r"(?P<part>\w+)-(?P<lines>[1-9][0-9]{0,6})-\w+", mark)):
            continue
        for first in free:
            run = lines[first : first + int(stated["lines"])]
            if _mark(stated["part"], [line[1] for line in run]) == mark:
                free = [n for n in free if not first <= n < first + len(run)]
                yield run[0].start(), run[-1].end(1)
                break


def _removal(text: str, start: int, end: int) -> Splice:
    """With the gap before it, unless a line that follows directly needs that gap."""
    follows = re.compile(r"(\r\n?|\n)[ \t]*\S").match(text, end)
    before = len(text[:start].rstrip())
    if follows and len(re.findall(r"\r\n?|\n", text[before:start])) > 1:
        return start, follows.end(1), ""
    return before, end, ""
