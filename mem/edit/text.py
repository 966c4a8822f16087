"""Edits to a page's text that leave every other byte alone. New lines take the page's line ends."""

import re

from mem.markdown.parser import LEAD, parse
from mem.markdown.quoting import plain
from mem.markdown.sections import find_section, line_start, section_bounds, section_text
from mem.markdown.text import Splice, content_end, splice, spliced


def insertion(text: str, at: int, block: str, tight: bool = False) -> Splice:
    """`block` as whole lines at a line's start, with a blank line before it unless `tight`."""
    lead = "\n" if at and text[at - 1] not in "\r\n" else ""
    if at and not tight and not re.search(r"(?:\n\r?\n|\r\r)\Z", text[max(at - 3, 0) : at]):
        lead += "\n"
    runs_on = not tight and text[at : at + 1] not in ("", "\r", "\n")
    return at, at, f"{lead}{block}\n\n" if runs_on else f"{lead}{block}\n"


def removal_start(text: str, start: int, end: int) -> int:
    """Lines that are a paragraph of their own take the blank line before them along."""
    blank = re.search(r"(?:\r\n|\n|\r(?!\n))(\r\n?|\n)\Z", text[max(start - 4, 0) : start])
    is_last = text[end : end + 1] in ("", "\r", "\n")
    return start - len(blank[1]) if blank and is_last else start


def read_section(text: str, name: str) -> str:
    document = parse(text)
    return section_text(document, find_section(document, name))


def set_section(text: str, name: str, content: str) -> str:
    """Replace a section's content, adding the section if the page has none."""
    document = parse(text)
    heading = find_section(document, name)
    start, end = section_bounds(document, heading) if heading else (0, 0)
    if heading is None or start == end:
        return append(text, content, name)
    end = start + len(text[start:end].rstrip("\r\n"))
    return splice(text, start, end, _below(content, heading.level))


def append(text: str, block: str, section: str = "", exact: bool = False) -> str:
    """Add a block at the end of a section, or of the text that comes before all sections."""
    document = parse(text)
    heading = find_section(document, section, exact) if section else None
    if section and heading is None:
        end = content_end(text, 0, len(text))
        title = plain(section[0].upper() + section[1:])
        return spliced(text, [insertion(text, end, f"## {title}\n\n{_below(block, 2)}".rstrip())])
    if heading:
        end = section_bounds(document, heading)[1]
    else:
        first = next((each.start for each in document.headings if each.level > 1), len(text))
        end = content_end(text, 0, line_start(document, first))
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
    if last.kind == "html" and "<!--" in last.text and "-->" not in last.text:
        content += " -->"
    return content
