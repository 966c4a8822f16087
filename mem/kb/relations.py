"""The links by which a page says how it stands to others, in its frontmatter or its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.patterns import regex
from mem.markdown.document import Document, KeyPath, Link, Span
from mem.markdown.fields import as_texts
from mem.markdown.vocabulary import field_name, says_nothing

RELATIONS = ("supersedes", "superseded_by", "related_tasks", "depends_on", "parent")
LISTS = ("tags", "files", "aliases", "workstream", *RELATIONS)  # these may be comma-separated
PASSING = "passing"  # the role of a link that a field's prose only mentions

_PAGE_LINK = regex(r"""["']?\[(?:\[|[^\[\]]*\]\([^()\s]*\.md[#)])""")
_WRITTEN_LINK = regex(r"\[\[(?P<wiki>[^\[\]|\n]+)[^\[\]\n]*\]\]|\]\((?P<markdown>[^()\s]+)\)")
# All of a folded value, and each part between commas or line ends.
_FOLDED_NAMES = regex(r"(?s)[\w.].*\w"), regex(r"[\w.][^,\r\n]*\w")


class Mention(NamedTuple):
    """A stretch of text that names another page, and what that page is to this one."""

    role: str
    span: Span
    name: str = ""  # what to look for if the stretch is no link, such as `ADR-7`


def field_links(document: Document) -> Iterator[Link]:
    """Frontmatter values that name a page: relations, wikilinks and `.md` paths."""
    data, places = document.frontmatter[:2]
    stating = {key for key, value in data.items() if as_texts(value)}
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
                role = PASSING
            for found in _WRITTEN_LINK.finditer(raw):
                form = str(found.lastgroup)
                first, last = found.span(form)
                yield Link(form, found[form], start + first, start + last, role)
        elif "\n" not in raw and (role or name not in ("source", "files", "title")):
            is_relation = role and path[0] in stating and not says_nothing(raw)
            if is_relation or ".md" in raw:
                for link in _names(raw, start, role, is_list=len(path) == 1 and name in LISTS):
                    if is_relation or link.target.partition("#")[0].endswith(".md"):
                        yield link
        elif "\n" in raw and (role or ".md" in raw) and _is_text(data, path):
            yield from _folded_names(raw, start, is_relation=bool(role))


def _is_text(data: object, path: KeyPath) -> bool:
    for key in path:
        if isinstance(data, dict):
            data = data.get(key)
        elif isinstance(data, list) and isinstance(key, int) and key < len(data):
            data = data[key]
    return isinstance(data, str)


def _folded_names(raw: str, start: int, is_relation: bool) -> Iterator[Link]:
    """A value of several lines may be one name or many. None is checked, as it may be prose."""
    for pattern in _FOLDED_NAMES:
        for found in pattern.finditer(raw):
            name = " ".join(found[0].split())
            if is_relation or name.endswith(".md"):
                yield Link("field", name, start + found.start(), start + found.end(), PASSING)


def _names(raw: str, start: int, role: str, is_list: bool) -> Iterator[Link]:
    is_quoted = raw[:1] in "\"'"
    if is_quoted:
        raw, start = raw[1:-1], start + 1
    for item in re.finditer(r"[^,\s](?:[^,]*[^,\s])?" if is_list else r"\S.*", raw):
        target = item[0].replace("''", "'") if is_quoted else item[0]
        yield Link("field", target, start + item.start(), start + item.end(), role)


def with_roles(document: Document, links: list[Link], mentions: list[Mention]) -> list[Link]:
    """The links, each with the role that the text gives it, and one more for each bare name."""
    if not mentions:
        return links
    links = list(links)
    at_start = {link.start: number for number, link in enumerate(links)}
    defined = {link.target: n for n, link in enumerate(links) if link.form == "definition"}
    whole = {snippet.start: snippet.text for snippet in document.whole_links}
    for role, span, name in dict.fromkeys(mentions):
        within = [at_start[start] for start in range(*span) if start in at_start]
        if not within and whole.get(span.start) in defined:  # `[text][label]`
            within = [defined[whole[span.start]]]
        for number in within:
            links[number] = links[number]._replace(role=role)
        if name and not within:
            links.append(Link("field", name, *span, role))
    return links
