"""A page as a row of headings, items and other lines, and edits to that row.

It goes by the shapes of lines. That is many times as fast as the parser, which matters for the old
versions of a long index, and it still reads a page that a merge has left malformed.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mem.base.patterns import regex
from mem.markdown.frontmatter import read_frontmatter
from mem.markdown.text import Splice, spliced, unix_lines, unix_returns

_LINE = regex(r"(?P<indent>[ \t]*)(?P<words>[^\r\n]*)(?:\r\n?|\n|\Z)")
_ITEM = regex(r"(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)|\|")
_HEADING = regex(r"#{1,6}(?:[ \t\xa0]|$)")
_FENCE = regex(r"`{3,}(?!.*`)|~{3,}")
# The `a.md` of `[A](a.md#top)`, `[[a.md|A]]` and `[learnings-a.md#3]`, and never a URL.
LINK_PATH = regex(
    r"""(?<=\]\() (?!<?\w+:) (?: <[^<>\n#]* | [^\s()<>#]+ )
      | (?<=\[\[) [^\]|#\\\n]+
      | (?<=\[) (?:[^\s#:\[\]]*/)? learnings-[^\s#/:\[\]]+\.md (?=\#\d+\])""",
    re.VERBOSE,
)


class Part(NamedTuple):
    kind: str  # heading, item (of a list or a table) or line
    start: int
    end: int  # after its last line's end
    text: str  # as typed, with Unix line ends
    heading: str  # the line of the heading above it; a heading's own

    @property
    def words(self) -> str:
        return " ".join(self.text.split())

    @property
    def wording(self) -> str:
        """What stays the same when the pages that it links to move."""
        return " ".join(LINK_PATH.sub("", self.text).split())

    @property
    def number(self) -> int | None:
        typed = re.match(r"(\d+)[.)]", self.text)
        return int(typed[1]) if typed and self.kind == "item" else None


def outline(text: str, nested: bool = True) -> list[Part]:
    """An item includes what is indented below it; other items only if `nested`."""
    spans: list[tuple[str, int, int]] = []
    fence = ""
    for line in _LINE.finditer(text, read_frontmatter(unix_returns(text)).end):
        indent, words = line["indent"], line["words"].rstrip()
        if not words:
            continue
        is_item = bool(_ITEM.match(words))
        in_item = bool(indent and spans and spans[-1][0] == "item" and (nested or not is_item))
        if fence or in_item:
            spans[-1] = (*spans[-1][:2], line.end())
            if fence and words.startswith(fence) and not words.strip(fence[0]):
                fence = ""
        elif is_item:
            spans.append(("item", *line.span()))
        else:
            spans.append(("heading" if _HEADING.match(words) else "line", *line.span()))
            fence = opening[0] if (opening := _FENCE.match(words)) else ""
    parts, heading = [], ""
    for kind, start, end in spans:
        typed = unix_lines(text[start:end]).rstrip()
        heading = typed if kind == "heading" else heading
        parts.append(Part(kind, start, end, typed, heading))
    return parts


def replaced(text: str, changes: Iterable[tuple[Part, str]]) -> str:
    """Each part gets its new text, or goes if that is empty."""
    splices: list[Splice] = []
    for part, new in changes:
        splices.append((part.start, part.end, f"{new}\n" if new else ""))
    # Last first, so that the blank lines around a whole run of parts close up.
    for start, end, new in sorted(splices, reverse=True):
        before, after = text[:start], text[end:]
        if not new and re.search(r"(?:\n\r?\n|\r\r)\Z", before) and after[:1] in "\r\n":
            if after.strip():
                end += len(after) - len(after.lstrip("\r\n"))
            else:
                start -= 2 if before.endswith("\r\n") else 1
        text = spliced(text, [(start, end, new)])
    return text


def with_items(text: str, heading: str, items: list[str], before: Iterable[str] = ()) -> str:
    """After the last item under `heading`.

    If the page lacks that, it is put above the first heading of `before` that the page has.
    """
    parts = outline(text)
    section: list[Part] = []
    for part in parts:
        if part.kind == "heading" and section:
            break
        if part.heading == heading:
            section.append(part)
    is_loose = bool(items) and items[0][:1].isdigit()  # as learnings are
    block = ("\n\n" if is_loose else "\n").join(items)
    last = next((part for part in reversed(section) if part.kind == "item"), None)
    if last:
        return _inserted(text, last.end, block, is_tight=not is_loose)
    if section:
        return _inserted(text, section[-1].end, block, is_tight=False)
    starts = {part.text: part.start for part in parts if part.kind == "heading"}
    stop = next((starts[other] for other in before if other in starts), len(text))
    at = max((part.end for part in parts if part.end <= stop), default=stop)
    return _inserted(text, at, f"{heading}\n\n{block}".strip("\n"), is_tight=False)


def _inserted(text: str, at: int, block: str, is_tight: bool) -> str:
    if not block:
        return text
    lead = "\n" if at and text[at - 1] not in "\r\n" else ""
    if at and not is_tight:
        lead += "\n"
    tail = "" if text[at : at + 1] in "\r\n" else "\n"
    return spliced(text, [(at, at, f"{lead}{block}\n{tail}")])
