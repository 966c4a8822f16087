"""What a page states about itself, in frontmatter or in lines such as `**Status:** Done`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mem.base.patterns import regex
from mem.base.scanning import lines_holding
from mem.markdown.document import Document
from mem.markdown.text import unix_returns
from mem.markdown.vocabulary import FIELD_NAMES, field_name

# Further down, a labelled line is about a part of the page, such as one phase of a plan.
_HEAD_LINES = 30
_HEAD = regex(rf"(?:[^\r\n]*+(?:\r\n?|\n)?){{{_HEAD_LINES}}}")
_LABELLED = {*FIELD_NAMES.values(), "assignee", "priority"} - {"description", "depends_on"}
# `**Status:** Done`, `- Due date: soon`, `| Owner | Ana |`
_LABEL = regex(
    r"""^[ \t]{0,8} (?:[-*+>][ \t]+|\#{1,6}[ \t]+|\|[ \t]*){0,3}
        [*_]{0,2} (?P<key>[^\W\d_][^\W_]{1,20}(?:[ _-][^\W_]{1,20}){0,2}) [*_]{0,2} [ \t]{0,40}
        (?:[:：](?:[*_]{1,2}(?=\s))?|(?P<cell>\|)) [ \t]* (?P<value>[^\r\n]*)""",
    re.MULTILINE | re.VERBOSE,
)
# `**Status** Done`, `Status — Done`, `Created: 2026-01-05 · Status: Done`
_LOOSE_STATUS = regex(
    r"""(?: (?:^[ \t>*+-]{0,8})(?:\*\*status\*\*|status[*_]{0,2}\ [—–-])
          | (?:\ [·•|—–]|[.,;])\ [*_]{0,2}(?-i:Status)[*_]{0,2}:[*_]{0,2} )
        [ \t]+(?:[—–-]\ )?(?P<value>[^\r\n]*\S)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# A table with one of these as its second column describes things; it does not describe the page.
_DESCRIBING = regex(r"(?i)\b(?:type|description|meaning|default|purpose|example|values)\b")
# adr-tools lists a record's links under Status, perhaps ahead of the status.
_LINK_LINE = regex(r"(?i)(?:super[sc]edes|replaces|amends|clarifies|relates)\b")
_FIRST_LINE = regex(r"(?:[-+*][ \t]+)?(?P<value>[^\r\n]*\S)")


class Field(NamedTuple):
    """One statement. `start` and `end` enclose the value as typed."""

    name: str
    value: Any
    style: str  # frontmatter, line or section
    key: int
    start: int
    end: int

    @property
    def text(self) -> str:
        return next(iter(as_texts(self.value)), "")


def as_texts(value: Any) -> list[str]:
    if isinstance(value, list):
        return [text for item in value for text in as_texts(item)]
    if value is None or isinstance(value, dict):
        return []
    text = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return [text] if text else []


def read_fields(document: Document) -> dict[str, Field]:
    """The first statement of each field: frontmatter, then labelled lines, then sections."""
    if document.fields is None:
        fields = document.fields = {}
        stated = (*_frontmatter(document), *_head_labels(document), *_sections(document))
        for field in (*stated, *_loose_status(document)):
            if field.name not in fields or fields[field.name].value is None:
                fields[field.name] = field
    return document.fields


def _frontmatter(document: Document) -> list[Field]:
    data, places = document.frontmatter.data, document.frontmatter.places
    # `status` outranks its synonym `state`, wherever each stands.
    keys = sorted(data, key=lambda key: field_name(key) != key.lower())
    return [Field(field_name(key), data[key], "frontmatter", *places[key,]) for key in keys]


def labels(document: Document) -> list[Field]:
    """Lines of the form `Label: value`, also as a bullet, quote, heading or table row."""
    if document.labels is None:
        document.labels = list(_labels(document, len(document.text)))
    return document.labels


def _labels(document: Document, end: int) -> Iterator[Field]:
    text, start = unix_returns(document.text[:end]), document.frontmatter.end
    for first, _ in lines_holding(text, ":：|", start):
        line = _LABEL.match(text, first)
        block = line and document.block_at(line.start("key"))
        if not line or not block or block.kind in ("code", "html", "header"):
            continue
        if line["cell"] and block.kind != "row":
            continue
        value = (line["value"].partition("|")[0] if block.kind == "row" else line["value"]).rstrip()
        at = line.start("value")
        yield Field(field_name(line["key"]), value, "line", line.start(), at, at + len(value))


def _head_labels(document: Document) -> Iterator[Field]:
    head = _HEAD.match(document.text, document.frontmatter.end)
    assert head
    for field in _labels(document, head.end()):
        if field.value and field.name in _LABELLED and not _is_in_data_table(document, field):
            yield field


def _is_in_data_table(document: Document, field: Field) -> bool:
    """A table of the page's own fields has two columns: the label and the value."""
    block = document.block_at(field.start)
    if block is None or block.kind != "row":
        return False
    headers = [b for b in document.blocks if b.kind == "header" and b.start < block.start]
    columns = re.split(r"(?<!\\)\|", document.text[slice(*headers[-1].span)].strip()[1:-1])
    return len(columns) > 2 or bool(_DESCRIBING.search(columns[-1]))


def _loose_status(document: Document) -> Iterator[Field]:
    """Only what stands straight under the title can be this free in its form."""
    for block in document.blocks[:4]:
        line = _LOOSE_STATUS.search(document.text[block.start : block.end][:400])
        if line and block.kind in ("paragraph", "item"):
            start, end = (block.start + offset for offset in line.span("value"))
            yield Field("status", line["value"], "line", block.start + line.start(), start, end)


def _sections(document: Document) -> Iterator[Field]:
    for heading in document.headings:
        if heading.level > 3 or len(heading.text) >= 25:
            continue
        name = field_name(heading.text)
        if name not in ("status", "date", "updated"):
            continue
        blocks = [block for block in document.section_blocks(heading) if block.kind != "html"]
        blocks = [block for block in blocks if not _LINK_LINE.match(block.text)]
        is_prose = blocks and blocks[0].kind in ("paragraph", "item")
        if is_prose and (line := _FIRST_LINE.match(document.text, blocks[0].start)):
            yield Field(name, line["value"], "section", heading.start, *line.span("value"))
