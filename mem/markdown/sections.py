"""The one way to find and read a page's sections, under every name that they go by."""

import re
from bisect import bisect_right

from mem.base.patterns import regex
from mem.markdown.document import Block, Document, Heading
from mem.markdown.fields import as_texts, labels
from mem.markdown.text import content_end, line_bounds
from mem.markdown.vocabulary import section_names, words

# `**Symptom**`, `- **Root cause.** The lock…`, `Exact error/symptom: …`, `Fix — restart it`
_RUN_IN = regex(
    r"""(?:[-*+]\s+|\d+\.\s+)?
        (?: (?:\*\*|__)(?P<bold>[^*_\r\n]{3,40})(?:\*\*|__)
          | (?P<plain>[^\W\d_][\w /()]{2,40}?)(?::|\ [—–-]\ ) )""",
    re.VERBOSE,
)
# A Y-statement is a whole decision in one sentence.
_Y_STATEMENT = regex(r"(?s)in the context of\b.{1,2000}?\bwe\W+(?:have\W+)?(?:decided|chose)\b")


def headings_for(document: Document, name: str, exact: bool = False) -> list[Heading]:
    """Those of a section, best first: by its own name, then by another that it goes by."""
    headings = [heading for heading in document.headings if heading.level > 1]
    wanted = words(name)
    same = [heading for heading in headings if words(heading.text) == wanted]
    if exact:
        return same
    aliases = [heading for heading in headings if wanted in section_names(heading.text)]
    # "Exact symptom" says more than "Problem", which may stand before it.
    aliases.sort(key=lambda heading: wanted not in words(heading.text))
    meant = [heading for heading in headings if words(heading.text) in section_names(name)]
    return list(dict.fromkeys([*same, *aliases, *meant]))


def find_section(document: Document, name: str, exact: bool = False) -> Heading | None:
    return next(iter(headings_for(document, name, exact)), None)


def section_bounds(document: Document, heading: Heading) -> tuple[int, int]:
    """The section's content, subsections included, without the blank lines around it."""
    block = document.block_at(heading.start)
    start = line_bounds(document.text, heading.start, block.end if block else heading.start)[1]
    end = content_end(document.text, start, line_start(document, document.section_end(heading)))
    blank = re.compile(r"(?:[ \t]*(?:\r\n?|\n))*").match(document.text, start, end)
    return blank.end() if blank else start, end


def line_start(document: Document, offset: int) -> int:
    return offset if offset == len(document.text) else line_bounds(document.text, offset, offset)[0]


def section_text(document: Document, heading: Heading | None) -> str:
    return (
        document.text[slice(*section_bounds(document, heading))].rstrip("\r\n") if heading else ""
    )


def entry_bounds(document: Document, block: Block) -> tuple[int, int, int]:
    """Where a list item or a table row starts, where its own lines end, and those nested in it."""
    text = document.text
    start = line_bounds(text, block.start, block.start)[0]
    own_end = content_end(text, start, block.end)
    indent = len(text[start:own_end]) - len(text[start:own_end].lstrip(" \t"))
    blank_lines, line_end = r"(?:[ \t]*(?:\r\n?|\n))*", r"(?:\r\n?|\n)?"
    nested = re.compile(rf"(?:{blank_lines}[ \t]{{{indent + 1},}}\S[^\r\n]*{line_end})*")
    found = nested.match(text, own_end) if block.kind == "item" else None
    return start, own_end, found.end() if found else own_end


def sections(document: Document) -> dict[str, bool]:
    """Each section by every name that it goes by, and whether it says anything."""
    found: list[tuple[str, bool]] = [
        (key, bool(as_texts(value)) or isinstance(value, dict))
        for key, value in document.frontmatter.data.items()
    ]
    # A title such as "Error in the build" is not a section.
    several_tops = sum(heading.level == 1 for heading in document.headings) > 1
    said = [block.start for block in document.blocks if _says_something(block)]
    for heading in document.headings:
        if heading.level > 1 or several_tops:
            first = bisect_right(said, heading.start)
            filled = first < len(said) and said[first] < document.section_end(heading)
            found.append((heading.text, filled or ": " in heading.text))
    titles = {heading.start for heading in document.headings}
    found += ((label.name, True) for label in labels(document) if label.key not in titles)
    for block in document.blocks:
        is_prose = block.kind in ("paragraph", "item")
        if is_prose and (label := _RUN_IN.match(document.text, block.start, block.end)):
            found.append((label["bold"] or label["plain"], True))
    if _Y_STATEMENT.search(document.lowered):
        found += (("context", True), ("decision outcome", True))
    names: dict[str, bool] = {}
    for text, filled in found:
        for name in section_names(text[:200]):
            names[name] = names.get(name, False) or filled
    return names


def _says_something(block: Block) -> bool:
    is_gap = block.text.startswith(("TODO", "TBD")) or not block.text[:9].strip(" .?-…")
    return block.kind not in ("heading", "html") and (not is_gap or block.kind == "code")
