"""Somebody's text as Markdown that shows every word of it, and changes nothing around it.

Emphasis, lists, tables, code and links stay what they are. A backslash goes only before a mark that
would hide words, swallow what follows, or make a statement about the page.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import Any, NamedTuple

import pyromark

from mem.base.patterns import regex
from mem.markdown.dates import iso_date
from mem.markdown.fields import labels
from mem.markdown.parser import HTML_TAG, LEAD, OPTIONS, offsets, parse
from mem.markdown.text import Splice, spaced_headings, spliced, unix_lines
from mem.markdown.vocabulary import HTML_ELEMENTS

_DATE_FIELDS = ("date", "updated", "verified", "closed")
_CONFLICT_MARKER = regex(r"(?m)^(?:<{7}|>{7})(?= |$)")
_HASHES = regex(r"#{1,6}(?:\s|\Z)")
_UNDERLINE = regex(r"(?P<marks>-+|=+)\s*\Z")
# Within HTML: a whole comment, or the start of any other markup.
_OPENING = regex(r"(?s)(?P<comment><!--.*?-->)|<[a-zA-Z/!?]")


class Role(Enum):
    """What the text is to become."""

    PAGE = auto()  # it may have comments and underlined headings too
    PASSAGE = auto()
    LINE = auto()  # a list item's text, in which no heading or rule belongs


class _Node(NamedTuple):
    name: str
    detail: Any
    start: int
    end: int


def literal(text: str, role: Role = Role.PASSAGE) -> str:
    text = unix_lines(text).replace("\0", "\ufffd").rstrip()
    text = re.sub(r"\A\s*\n", "", text)
    if role is Role.LINE or not text.startswith(("    ", "\t")):  # that much indentation is code
        text = text.lstrip()
    escaped = _escaped(text, role)
    # With nothing but headings and HTML, a section would count as empty.
    if role is Role.PASSAGE and not _says_something(escaped):
        escaped = _escaped(text, Role.LINE, keeps_html=False)
    return _with_closed_fence(escaped)


def with_tags_as_text(page: str) -> str:
    """For comparing a page that a person wrote with text that went through `literal`."""
    return spliced(page, _html(page, _nodes(page), Role.PAGE, True)) if "<" in page else page


def _escaped(text: str, role: Role, keeps_html: bool = True) -> str:
    """One kind of mark at a time, since each escape changes how the rest is read."""
    while True:
        nodes = _nodes(text)
        kinds = (
            _conflict_markers(text, nodes),
            _html(text, nodes, role, keeps_html),
            _fences_in_prose(text, nodes),
            _headings(text, nodes, role),
            _surplus_cells(text, nodes),
            _subscripts(text, nodes),
            _unused_definitions(text, nodes),
            _date_labels(text),
        )
        edits = next(filter(None, map(list, kinds)), None)
        if edits is None:
            return text
        text = spliced(text, edits)


def _nodes(text: str) -> list[_Node]:
    """Each element, and each run of text."""
    text = spaced_headings(text)
    at, nodes = offsets(text, 0), []
    events: Iterator[tuple[Any, Any]] = pyromark.events_with_range(text, options=OPTIONS)
    for event, span in events:
        name, detail = _named(event)
        if name == "Start":
            name, detail = _named(detail)
        if name != "End":
            nodes.append(_Node(name, detail, at(span["start"]), at(span["end"])))
    return nodes


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _backslash(at: int) -> Splice:
    return at, at, "\\"


def _conflict_markers(text: str, nodes: list[_Node]) -> Iterator[Splice]:
    verbatim = [node for node in nodes if node.name in ("CodeBlock", "Code", "HtmlBlock")]
    for marker in _CONFLICT_MARKER.finditer(text):
        at = marker.start()
        is_verbatim = any(node.start <= at < node.end for node in verbatim)
        yield (at, at, " ") if is_verbatim else _backslash(at)


def _html(text: str, nodes: list[_Node], role: Role, keeps_html: bool) -> Iterator[Splice]:
    """`<kbd>q</kbd>` is markup. `<script>`, `List<T>` and a `<div>` that nothing closes are not."""
    pieces = [node for node in nodes if node.name in ("HtmlBlock", "InlineHtml")]
    markup = _markup(text, pieces) if keeps_html else set()
    for node in pieces:
        openings = list(_OPENING.finditer(text, node.start, node.end))
        if node.name == "InlineHtml":
            del openings[1:]
        stray = [
            opening.start()
            for opening in openings
            if opening.start() not in markup and not (role is Role.PAGE and opening["comment"])
        ]
        if stray and stray[0] == openings[0].start():
            yield from map(_backslash, _leading(text, stray))
        else:  # inside HTML a backslash is only a backslash
            yield from ((at, at + 1, "&lt;") for at in stray)
    code = [node for node in nodes if node.name == "CodeBlock"]
    for node in nodes:
        # Markdown shows a comment that nothing closes, but not every reader of a page does.
        is_bare = node.name == "Text" and text[node.start - 1 : node.start] != "\\"
        is_opening = is_bare and text.startswith("<!--", node.start)
        if is_opening and not any(block.start <= node.start < block.end for block in code):
            yield _backslash(node.start)


def _leading(text: str, starts: list[int]) -> Iterator[int]:
    """The first, and those that open the very next lines. A pass for each took 13 s for 2,000."""
    yield starts[0]
    for previous, start in pairwise(starts):
        if not re.fullmatch(r"[^`\n]*\n[ \t]*", text[previous:start]):
            return
        yield start


def _markup(text: str, pieces: list[_Node]) -> set[int]:
    """Where the tags start that a page may hold, and that are complete."""
    found: set[int] = set()
    unclosed: dict[str, list[int]] = defaultdict(list)
    for piece in pieces:
        for tag in HTML_TAG.finditer(text, piece.start, piece.end):
            closes, name = tag[1], tag[2].lower()
            if name in ("br", "wbr") or (name == "img" and "src" in tag[3]):
                found.add(tag.start())
            elif name in HTML_ELEMENTS and not closes:
                unclosed[name].append(tag.start())
            elif unclosed[name]:
                found |= {unclosed[name].pop(), tag.start()}
    return found


def _fences_in_prose(text: str, nodes: list[_Node]) -> Iterator[Splice]:
    """The words after a fence that nothing closes are a sentence, and not a language's name."""
    for node in nodes:
        if node.name == "CodeBlock" and isinstance(node.detail, dict):
            _, *lines = text[node.start : node.end].rstrip().split("\n")
            is_closed = bool(lines) and lines[-1].endswith(text[node.start] * 3)
            if not is_closed and len(node.detail["Fenced"].split()) > (1 if lines else 0):
                yield _backslash(node.start)


def _surplus_cells(text: str, nodes: list[_Node]) -> Iterator[Splice]:
    """A table drops what a row has beyond the columns of its header."""
    last_cell: dict[int, int] = {}  # by where a row ends, where its last cell does
    row_end = 0
    for node in nodes:
        if node.name in ("TableHead", "TableRow"):
            row_end = node.end
        elif node.name == "TableCell":
            last_cell[row_end] = node.end
    for row_end, cell_end in last_cell.items():
        if text.startswith("|", cell_end) and text[cell_end:row_end].strip("| \t\n"):
            yield _backslash(cell_end)


def _headings(text: str, nodes: list[_Node], role: Role) -> Iterator[Splice]:
    for node in nodes:
        if node.name == "Heading" and not _HASHES.match(text, node.start):
            underline = _UNDERLINE.search(text, node.start, node.end)
            assert underline
            # `---` under a line parts it from the next; a longer rule underlines it.
            is_meant = len(underline["marks"]) > 3 and text.count("\n", node.start, node.end) <= 2
            is_nested = text[node.start - 1 : node.start] not in ("", "\n")
            if role is not Role.PAGE or is_nested or not is_meant:
                yield _backslash(underline.start())
        elif node.name in ("Heading", "Rule") and role is Role.LINE:
            yield _backslash(node.start)


def _subscripts(text: str, nodes: list[_Node]) -> Iterator[Splice]:
    """`handlers[0](event)` and `rows[[1]]` are no links, and `<![CDATA[` opens no image."""
    for node in nodes:
        if node.name == "Image" and text.startswith("<![CDATA", node.start - 1):
            yield _backslash(node.start + 1)
        is_link = node.name == "Link" and text[node.start] == "["
        follows_name = re.fullmatch(r"[A-Za-z0-9)\]]", text[node.start - 1 : node.start])
        if is_link and follows_name and not re.search(r"[./#:]", node.detail["dest_url"]):
            yield _backslash(node.start)


def _unused_definitions(text: str, nodes: list[_Node]) -> Iterator[Splice]:
    """`[ERROR]: timeout` would define a link, and show nothing."""
    if "]:" not in text:
        return
    used = {_label(node.detail["id"]) for node in nodes if node.name in ("Link", "Image")}
    for label, definition in pyromark.reference_definitions(text, options=OPTIONS).items():
        if _label(label) not in used:
            yield _backslash(text.index("[", offsets(text, 0)(definition["span"]["start"])))
    cited = {_label(node.detail) for node in nodes if node.name == "FootnoteReference"}
    for node in nodes:
        if node.name == "FootnoteDefinition" and _label(node.detail) not in cited:
            yield _backslash(text.index("[", node.start))


def _label(text: str) -> str:
    return " ".join(text.casefold().split())


def _date_labels(text: str) -> Iterator[Splice]:
    """`Completed: the first step` would be the page's date, and a later date would replace it."""
    page = LEAD + text
    for field in labels(parse(page)):
        is_day = field.text == iso_date(field.text)
        colon = page.find(":", field.key, field.start)
        if field.name in _DATE_FIELDS and not is_day and colon >= 0:
            yield _backslash(colon - len(LEAD))


def _says_something(text: str) -> bool:
    return any(block.kind not in ("heading", "html") for block in parse(LEAD + text).blocks[1:])


def _with_closed_fence(text: str) -> str:
    for node in _nodes(f"{text}\n\nEnd"):
        if node.name == "CodeBlock" and node.end > len(text) + 2:
            fence = re.compile(r"`+|~+").search(text, node.start)
            assert fence
            return f"{text}\n{fence[0]}"
    return text
