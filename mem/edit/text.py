"""Edits to a page's text that leave every other byte alone. New lines take the page's line ends."""

import re
from collections.abc import Iterable

from mem.base.encodings import newline_of
from mem.edit.markup import plain
from mem.markdown.document import Document, Heading
from mem.markdown.parser import LEAD, parse
from mem.markdown.vocabulary import section_names, words

Splice = tuple[int, int, str]


def splice(text: str, start: int, end: int, new: str) -> str:
    return spliced(text, [(start, end, new)])


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Replace several stretches at once. Of two that overlap, the first wins."""
    newline, pieces, position = newline_of(text), list[str](), 0
    for start, end, new in sorted(splices, key=lambda each: each[:2]):
        if start >= position:
            pieces += text[position:start], re.sub(r"\r\n?|\n", newline, new)
            position = end
    return "".join(pieces) + text[position:]


def line_bounds(text: str, start: int, end: int) -> tuple[int, int]:
    """The whole lines that hold a stretch, with the last one's line end."""
    first = text.rfind("\n", 0, start) + 1
    first = max(first, text.rfind("\r", first, start) + 1)
    if end > start and text[end - 1] in "\r\n" and not text.startswith("\r\n", end - 1):
        return first, end
    rest = re.compile(r"[^\r\n]*(?:\r\n?|\n)?").match(text, end)
    return first, rest.end() if rest else end


def content_end(text: str, start: int, end: int) -> int:
    """The end of the last line before `end` that is not blank."""
    last = start + len(text[start:end].rstrip())
    return line_bounds(text, last - 1, last)[1] if last > start else start


def insertion(text: str, at: int, block: str, tight: bool = False) -> Splice:
    """`block` as whole lines at a line's start, with a blank line before it unless `tight`."""
    lead = "\n" if at and text[at - 1] not in "\r\n" else ""
    if at and not tight and not re.search(r"(?:\n\r?\n|\r\r)\Z", text[max(at - 3, 0) : at]):
        lead += "\n"
    runs_on = not tight and text[at : at + 1] not in ("", "\r", "\n")
    return at, at, f"{lead}{block}\n" + "\n" * runs_on


def find_section(document: Document, name: str, exact: bool = False) -> Heading | None:
    """By its own heading, else by one that stands for the same section."""
    headings = [heading for heading in document.headings if heading.level > 1]
    wanted = words(name)
    same = (heading for heading in headings if words(heading.text) == wanted)
    alias = (heading for heading in headings if wanted in section_names(heading.text))
    meant = (heading for heading in headings if words(heading.text) in section_names(name))
    return next(same, None) or (None if exact else next(alias, None) or next(meant, None))


def section_bounds(document: Document, heading: Heading) -> tuple[int, int]:
    """The section's content, subsections included, without the blank lines around it."""
    block = document.block_at(heading.start)
    start = line_bounds(document.text, heading.start, block.end if block else heading.start)[1]
    end = content_end(document.text, start, _line_start(document, document.section_end(heading)))
    blank = re.compile(r"(?:[ \t]*(?:\r\n?|\n))*").match(document.text, start, end)
    return blank.end() if blank else start, end


def _line_start(document: Document, offset: int) -> int:
    return offset if offset == len(document.text) else line_bounds(document.text, offset, offset)[0]


def read_section(text: str, name: str) -> str:
    document = parse(text)
    heading = find_section(document, name)
    return text[slice(*section_bounds(document, heading))].rstrip("\r\n") if heading else ""


def set_section(text: str, name: str, content: str) -> str:
    """Replace a section's content, adding the section if the page has none."""
    document = parse(text)
    heading = find_section(document, name)
    start, end = section_bounds(document, heading) if heading else (0, 0)
    if heading is None or start == end:
        return append(text, content, name)
    return splice(
        text, start, start + len(text[start:end].rstrip("\r\n")), _below(content, heading.level)
    )


def append(text: str, block: str, section: str = "", exact: bool = False) -> str:
    """Add a block at the end of a section, or of the text that comes before all sections."""
    document = parse(text)
    heading = find_section(document, section, exact) if section else None
    if section and heading is None:
        end = content_end(text, 0, len(text))
        title = plain(section[0].upper() + section[1:])
        return spliced(text, [insertion(text, end, f"## {title}\n\n{_below(block, 2)}".rstrip())])
    first = next((each.start for each in document.headings if each.level > 1), len(text))
    end = (
        section_bounds(document, heading)[1]
        if heading
        else content_end(text, 0, _line_start(document, first))
    )
    last = document.block_at(len(text[:end].rstrip()) - 1)
    continues_list = last is not None and last.kind == "item" and block.startswith("- ")
    block = _below(block, heading.level if heading else 1)
    return spliced(text, [insertion(text, end, block, tight=continues_list)]) if block else text


def _below(content: str, level: int) -> str:
    """Content that stays inside its section: its headings go deeper, and open code is closed."""
    content = content.strip("\r\n").rstrip()
    document = parse(f"{LEAD}{content}\n\n# End")
    headings = (h._replace(start=h.start - len(LEAD)) for h in document.headings)
    marks = [h for h in headings if content.startswith("#", h.start)]
    if (shift := level + 1 - min((h.level for h in marks), default=7)) > 0:
        deeper = ((h.start, h.start, "#" * min(shift, 6 - h.level)) for h in marks)
        content = spliced(content, deeper)
    last = document.blocks[-1]
    if last.kind == "code" and (fence := re.match(r"`+|~+", document.text[last.start :])):
        content += f"\n{fence[0]}"
    return content + " -->" * (
        last.kind == "html" and "-->" not in last.text and "<!--" in last.text
    )
