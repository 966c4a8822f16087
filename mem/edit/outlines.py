"""A new page's sections: those of its template, or those that its author brought."""

import re

from mem.base.wording import listed
from mem.edit.draft import Draft
from mem.edit.templates import render
from mem.edit.text import append, heading_of, insertion, own_sections, set_section
from mem.lint.validation import Validation
from mem.markdown.document import Document, Heading
from mem.markdown.literal import Role, literal
from mem.markdown.parser import LEAD, parse
from mem.markdown.sections import find_section, line_start, section_bounds, section_text
from mem.markdown.text import Splice, content_end, spliced

_GAP = "> TODO: this was not recorded."
# The pages that `mem init` leaves to be filled in.
SYSTEM_OVERVIEW, CODING_STYLE = "architecture/system-overview.md", "conventions/coding-style.md"


def with_body(template: str, title: str, body: str) -> str:
    """A body with sections of its own stays as it is. Any other fills the first section."""
    body = _below_title(literal(body, Role.PAGE), title)
    if not body:
        return template
    document = parse(template)
    sections = [heading for heading in document.headings if heading.level > 1]
    own = parse(LEAD + body)
    if any(heading.level <= 2 or heading.start == len(LEAD) for heading in own_sections(own)):
        return _in_place_of_outline(document, own)
    if sections:
        return set_section(template, sections[0].text, body)
    return append(template, body)


def with_section(text: str, template: str, name: str, content: str) -> str:
    """It replaces what the template says there, and never what the author has said."""
    document, blank = parse(text), parse(template)
    heading = heading_of(document, name)
    present = section_text(document, heading)
    if heading and present and present != section_text(blank, find_section(blank, heading.text)):
        return append(text, literal(content), name, exact=True)
    return set_section(text, name, literal(content))


def complete(draft: Draft, path: str) -> None:
    """Add the sections without which lint would fail, as gaps. Name those that it only wants."""
    kb = draft.kb
    found = Validation(kb).findings(kb.pages[path], kb.pages.document(path), "missing-section")
    absent = [f for f in found if not find_section(kb.pages.document(path), f.subject)]
    if needed := [finding.subject for finding in absent if not finding.minor]:
        for name in needed:
            draft.write(path, append(draft.text(path), _GAP, name, exact=True))
        draft.notes.append(f"{path} must have {listed(needed)}; fill in the TODO at its end")
    if wanted := [finding.subject for finding in absent if finding.minor]:
        draft.notes.append(f"{path} has no {listed(wanted, 'or')}; lint warns about that")


def gap_in(document: Document, section: str) -> tuple[int, int] | None:
    """The line that `mem` left to be filled in a section, or before all sections."""
    if section:
        heading = heading_of(document, section)
        start, end = section_bounds(document, heading) if heading else (0, 0)
    else:
        start = document.frontmatter.end
        end = next((h.start for h in document.headings if h.level > 1), len(document.text))
    lines = re.compile(r"(?m)^> TODO: [^\r\n]*").finditer(document.text, start, end)
    return next((line.span() for line in lines if line[0] in _gaps()), None)


def _gaps() -> list[str]:
    outlines = (render(name, links=[]) for name in (SYSTEM_OVERVIEW, CODING_STYLE))
    return [_GAP, *(line for text in outlines for line in text.splitlines())]


def _below_title(body: str, title: str) -> str:
    """A page has one title. The body's own goes if it says the same, and else stays as a line."""
    document = parse(LEAD + body)
    headings = own_sections(document)
    tops = [heading for heading in headings if heading.level == 1]
    edits = [_as_section(document, heading) for heading in tops]
    if tops and tops[0].start == len(LEAD):
        start, end = document.span_of(tops[0])
        if tops[0].text.casefold() == title.replace("`", "").casefold():
            edits[0] = start, end, ""
        elif len(tops) == 1:
            line = re.sub(r"\A#(?:\s+|\Z)|\n *=+\s*\Z", "", document.text[start:end]).strip()
            below = section_bounds(document, tops[0])[0]
            edits[0] = start, below, f"{literal(line, Role.LINE)}\n\n"
    return spliced(document.text, edits).removeprefix(LEAD).strip("\n")


def _as_section(document: Document, heading: Heading) -> Splice:
    start, end = document.span_of(heading)
    if underline := re.compile(r"\n *(=+)\s*\Z").search(document.text, start, end):
        return *underline.span(1), "-" * len(underline[1])
    return start, start, "#"


def _in_place_of_outline(template: Document, body: Document) -> str:
    """A template's section stays if it says something, and the body has none like it."""
    text = template.text
    headings = [heading for heading in template.headings if heading.level > 1]
    level = min((heading.level for heading in headings), default=2)
    before, after = list[str](), list[str]()
    kept = before
    for heading in (heading for heading in headings if heading.level == level):
        blocks = template.section_blocks(heading)
        if any(b.kind != "heading" for b in blocks) and not find_section(body, heading.text):
            kept.append(text[heading.start : template.section_end(heading)].strip())
        else:
            kept = after
    first = line_start(template, headings[0].start) if headings else len(text)
    head = text[: content_end(text, 0, first)]
    own = body.text.removeprefix(LEAD)
    opening = line_start(body, own_sections(body)[0].start) - len(LEAD)
    parts = (own[:opening].rstrip(), *before, own[opening:], *after)
    return spliced(head, [insertion(head, len(head), "\n\n".join(filter(None, parts)))])
