"""The markers that git leaves in a page where it cannot merge."""

import re
from typing import NamedTuple

from mem.base.patterns import regex
from mem.markdown.document import Document, Span

_EDGE = regex(r"(?<![^\r\n])(?:<{7}|>{7})(?: [^\r\n]*)?(?![^\r\n])")
_REST_OF_LINE = r"(?:\ [^\r\n]*)? (?:\r\n?|\n|\Z)"
_CONFLICT = regex(
    rf"""<{{7}} {_REST_OF_LINE} (?P<ours>.*?)
         (?: (?<=[\r\n]) \|{{7}} {_REST_OF_LINE} (?P<base>.*?) )?
         (?<=[\r\n]) ={{7}} (?:\r\n?|\n) (?P<theirs>.*?)
         (?<=[\r\n]) >{{7}} {_REST_OF_LINE}""",
    re.VERBOSE | re.DOTALL,
)


class Conflict(NamedTuple):
    start: int
    end: int
    ours: str
    theirs: str
    base: str | None  # only the styles diff3 and zdiff3 give it


def conflict_markers(document: Document) -> list[Span]:
    """The first marker of each conflict. A whole one inside one code block is an example."""
    if "<<<<<<<" not in document.text and ">>>>>>>" not in document.text:
        return []
    markers, found = list(_EDGE.finditer(document.text)), []
    while markers:
        first = last = markers.pop(0)
        if first[0][0] == "<" and markers and markers[0][0][0] == ">":
            last = markers.pop(0)
        block = document.block_at(first.start())
        if not (block and block.kind == "code" and last.end() <= block.end):
            found.append(Span(*first.span()))
    return found


def conflicts(document: Document) -> list[Conflict]:
    """None at all if one has lost a marker, or lies within another: its sides are then unclear."""
    whole = []
    for marker in conflict_markers(document):
        found = _CONFLICT.match(document.text, marker.start)
        if not found or len(_EDGE.findall(found[0])) > 2:
            return []
        if len(re.findall(r"(?<=[\r\n])={7}(?=[\r\n])", found[0])) > 1:  # one underlines a heading
            return []
        whole.append(Conflict(*found.span(), found["ours"], found["theirs"], found["base"]))
    return whole
