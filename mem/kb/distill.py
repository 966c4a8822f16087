"""From a parsed `Document` to the `Page` that the rest of the knowledge base sees."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from mem.base.digests import digest
from mem.base.scanning import lines_holding
from mem.base.secrets import find_secrets
from mem.kb.banners import is_marked_over
from mem.kb.layout import Place, stem
from mem.kb.learnings import holds_learnings
from mem.kb.page import Ignore, Marker, Page, estimate_tokens
from mem.kb.privacy import read_privacy
from mem.kb.similarity import sketch
from mem.kb.statuses import RETIRED_STATUSES, Status, read_status
from mem.markdown.dates import iso_date
from mem.markdown.document import Block, Document, Link
from mem.markdown.fields import Field, as_texts, read_fields
from mem.markdown.parser import EXPLICIT_ID
from mem.markdown.vocabulary import MARKERS, field_name

RELATIONS = ("supersedes", "superseded_by", "related_tasks", "depends_on", "parent")
_LISTS = ("tags", "files", "aliases", "workstream", *RELATIONS)  # these may be comma-separated
_KEPT = (
    *_LISTS,
    "topic",
    "queries",
    "id",
    "priority",
    "assignee",
    "closed",
    "source",
    "defer_until",
)

_MARKER_NAMES = {name.lower(): name for name in MARKERS}
# In lower case, TODO is a Spanish word.
_ANY_MARKER = "|".join(map(re.escape, MARKERS)).replace("TODO", "(?-i:TODO)")
_MARKER = re.compile(
    rf"""^[ \t]*(?:>[ \t]*)+[*_]*({_ANY_MARKER})\b                     # > Unverified
       | ^[ \t]*(?:[-*+][ \t]+)?[*_]*({_ANY_MARKER})[*_]*[ \t]*(?:[:.—]|\r?$)  # Unverified: ...
       | [(\[]({_ANY_MARKER})[)\]](?![(\[])                            # ... (unverified)
       | (?<![\w-])((?-i:TODO)):""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_IGNORE = re.compile(r"<!--\s*mem-ignore(-file)?(?:\s*:|\s|(?=-->))\s*([\w\s,-]*?)\s*(?:--|[(:]|$)")
_REPLACED = re.compile(r"(?i)\b(?:super[sc]eded|replaced)\b[^.\n]{0,40}?\b(?:by|with)\b")
_PLAIN_LINK = re.compile(r"((?:\.\./)*)([^./%:?#][^%:?#]*)(?:#[^:]*)?")
_PAGE_LINK = re.compile(r"""["']?\[(?:\[|[^\[\]]*\]\([^()\s]*\.md[#)])""")
_PASSING = "passing"  # the role of a link that a field's prose only mentions
_ADR_NUMBER = re.compile(r"(?i)\bADR[- ]?\d+\b")


def distill(document: Document, path: str, place: Place, statuses: Mapping[str, str]) -> Page:
    fields = read_fields(document)
    status = read_status(fields.get("status"), document.text, statuses)

    def text(name: str) -> str:
        return fields[name].text if name in fields else ""

    title = next((h.text for h in document.headings[:1] if h.level == 1), "")
    if place.tense == "present" and _is_over(document, place, status):
        place = place._replace(tense="record")
    kept = {name: _values(fields[name]) for name in _KEPT if name in fields}
    if (stamp := text("verified_code")) and stamp.startswith(body_mark(document)):
        kept["verified_code"] = [stamp]
    in_fields = list(_field_links(document))
    checked = [link for link in in_fields if link.role != _PASSING]
    learnings = document.numbered if holds_learnings(path) else []
    return Page(
        path,
        *place,
        title=_one_line(text("title") or title or stem(path)),
        description=_one_line(text("description")) or _first_sentence(document.blocks),
        status=status,
        date=iso_date(text("date")) or _date_in_name(stem(path)),
        updated=iso_date(text("updated")),
        verified=iso_date(text("verified")),
        privacy=read_privacy(document),
        tokens=estimate_tokens(document.text),
        fields=kept,
        headings=tuple(document.headings),
        ids=(*document.ids, *(str(item.number) for item in learnings)),
        links=(*checked, *_with_paths(_body_links(document, fields, status), path)),
        passing_links=tuple(link for link in in_fields if link.role == _PASSING),
        markers=tuple(_markers(document)),
        ignores=tuple(_ignores(document)),
        secrets=tuple(find_secrets(document.text)),
        sketch=sketch(document.body) if (place.tense, place.role) == ("present", "page") else [],
    )


def body_mark(document: Document) -> str:
    """Opens a `verified_code` stamp, which lapses once the text that was verified changes."""
    return "v" + digest(" ".join(document.body.split()))[:5]


def _is_over(document: Document, place: Place, status: Status) -> bool:
    is_solved = place.kind == "troubleshooting" and status.state == "closed"
    return (
        status.name in RETIRED_STATUSES
        or (is_solved and place.stage != "current")
        or (place.role == "page" and is_marked_over(document))
    )


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text[:500].split()))


def _date_in_name(name: str) -> str:
    return iso_date(name) if name[:4].isdigit() else ""


def _first_sentence(blocks: list[Block], limit: int = 140) -> str:
    for block in blocks[:12]:
        is_prose = block.kind == "paragraph" and not block.quoted
        if is_prose and not re.match(r"\w[\w ]{0,20}[:：]", block.text):
            sentence = re.split(r"(?<=[.!?])\s|(?<=。)", _one_line(block.text), maxsplit=1)[0]
            if len(sentence) > limit:
                return sentence[:limit].rsplit(" ", 1)[0].replace("`", "") + "…"
            if len(sentence) > 12 and not EXPLICIT_ID.match(sentence):
                return sentence
    return ""


def _values(field: Field) -> list[str]:
    if field.name in _LISTS and isinstance(field.value, str):
        return as_texts(field.value.split(","))
    return as_texts(field.value)


def _field_links(document: Document) -> Iterator[Link]:
    """Frontmatter values that name a page: relations, wikilinks and `.md` paths."""
    data, places = document.frontmatter[:2]
    for path, (_, start, end) in places.items():
        raw = document.text[start:end]
        if not path or (raw[:1] in "[{-" and (*path, 0) in places):
            continue
        name = field_name(str(path[0]))
        role = name if name in RELATIONS else ""
        # Unquoted, `[[page]]` is a list in a list.
        if len(path) > 2 and document.text.startswith("[[", start - 2):
            raw, start = document.text[start - 2 : end + 2], start - 2
        if "[[" in raw or "](" in raw:
            if not role and not _PAGE_LINK.match(raw):
                role = _PASSING
            for link in re.finditer(r"\[\[([^\[\]|\n]+)[^\[\]\n]*\]\]|\]\(([^()\s]+)\)", raw):
                group = link.lastindex or 0
                form, (first, last) = ("wiki", "markdown")[group - 1], link.span(group)
                yield Link(form, link[group], start + first, start + last, role)
        elif (
            role or (".md" in raw and name not in ("source", "files", "title"))
        ) and "\n" not in raw:
            is_list = len(path) == 1 and name in _LISTS
            quoted = raw[:1] in "\"'"
            body = raw[1:-1] if quoted else raw
            for item in re.finditer(r"[^,\s](?:[^,]*[^,\s])?" if is_list else r"\S.*", body):
                target = item[0].replace("''", "'") if quoted else item[0]
                named = target.partition("#")[0].endswith(".md")
                if (role and as_texts(data.get(str(path[0])))) or named:
                    first = start + quoted + item.start()
                    yield Link("field", target, first, first + len(item[0]), role)


def _body_links(document: Document, fields: dict[str, Field], status: Status) -> list[Link]:
    """The body's links, with those that name a successor or a predecessor marked as such."""
    stretches = [
        (field.start, field.end, name)
        for name in ("supersedes", "superseded_by")
        if (field := fields.get(name)) and field.style != "frontmatter"
    ]
    if status.name == "Superseded":
        stretches += ((*span, "superseded_by") for span in _forward(document, fields["status"]))
    if not stretches:
        return document.links

    def role(start: int) -> str:
        return next((name for first, last, name in stretches if first <= start < last), "")

    links = [link._replace(role=role(link.start) or link.role) for link in document.links]
    if not any(link.role == "superseded_by" for link in links):
        links += (
            Link("field", number[0], *number.span(), name)
            for first, last, name in stretches
            for number in _ADR_NUMBER.finditer(document.text, first, last)
            if name == "superseded_by"
        )
    return links


def _with_paths(links: list[Link], source: str) -> Iterator[Link]:
    folders = source.split("/")[:-1]
    for link in links:
        plain = _PLAIN_LINK.fullmatch(link.target) if link.form == "markdown" else None
        kept = len(folders) - len(plain[1]) // 3 if plain else -1
        yield (
            Link(*link[:5], "/".join([*folders[:kept], plain[2]])) if plain and kept >= 0 else link
        )


def _forward(document: Document, status: Field) -> Iterator[tuple[int, int]]:
    """The stretches of a superseded page in which a link points to its successor."""
    yield status.start, status.end
    for heading in document.headings:
        if heading.start == status.key or field_name(heading.text) == "superseded_by":
            for block in document.section_blocks(heading):
                if not re.match(r"(?i)\W*(super[sc]edes|replaces|amends)", block.text):
                    yield block.start, block.end
    for phrase in _REPLACED.finditer(document.text):
        if (around := document.block_at(phrase.start())) and around.kind != "code":
            yield phrase.end(), around.end


def _markers(document: Document) -> Iterator[Marker]:
    for start, end in lines_holding(document.lowered, _MARKER_NAMES, document.frontmatter.end):
        for found in _MARKER.finditer(document.text, start, end):
            group = found.lastindex or 0
            name = _MARKER_NAMES.get(found[group].lower())
            if name and document.in_prose(found.start(group)):
                yield Marker(name, found.start(group), document.text[start:end].strip()[:2000])


def _ignores(document: Document) -> Iterator[Ignore]:
    """A comment covers the block it is in; on a line of its own, the block after it."""
    for comment in document.comments:
        found = _IGNORE.match(" ".join(comment.text[:500].split()))
        if not found:
            continue
        block = document.block_at(comment.start)
        start, end = (block.start, block.end) if block else (comment.start, comment.end)
        if found[1]:
            start, end = 0, len(document.text)
        elif block and block.kind == "html" and block.text.strip() == comment.text:
            at = bisect_left(document.blocks, end, key=lambda other: other.start)
            end = next((b for b in document.blocks[at : at + 20] if b.kind != "html"), block).end
        for rule in re.findall(r"[\w-]+", found[2]) or ["all"]:
            yield Ignore(rule, start, end)
