"""A page as the rest of the knowledge base sees it: small, plain data that the cache can hold.

Positions are offsets in characters into the decoded file, line ends as they are.
"""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from mem.base.secrets import Secret
from mem.kb.kinds import KINDS
from mem.kb.privacy import Privacy
from mem.kb.statuses import RETIRED_STATUSES, Status
from mem.markdown.document import Heading, Link, Span


class Marker(NamedTuple):
    """A doubt marker."""

    name: str
    start: int
    line: str  # its text, by which history knows it


class Ignore(NamedTuple):
    """A `mem-ignore` comment: one rule (or `all`), and the stretch of text it covers."""

    rule: str
    start: int
    end: int


class Page(NamedTuple):
    path: str
    kind: str
    role: str
    stage: str
    tense: str
    area: str
    title: str
    unreadable: str = ""  # why the file could not be read
    is_generated: bool = False  # it says that a program wrote it
    is_legacy: bool = False  # in an 8-bit encoding, which can only be guessed
    has_conflict: bool = False  # a merge has left its markers
    description: str = ""
    status: Status = Status()
    is_replaced: bool = False  # by another page; the store sets it, as either may say so
    is_list: bool = False  # of many tasks, as a backlog is
    recurs: bool = False  # a runbook for a fault that comes back
    date: str = ""  # YYYY-MM-DD or empty, like the next two
    updated: str = ""
    verified: str = ""
    privacy: Privacy = Privacy()
    tokens: int = 0
    fields: dict[str, list[str]] = {}  # noqa: RUF012 - the known keys, each as a list of texts
    headings: tuple[Heading, ...] = ()
    ids: tuple[str, ...] = ()  # anchors other than the headings' own
    has_unknown_anchors: bool = False  # building its site adds more
    unpublished: tuple[Span, ...] = ()  # comments that its tool shows to no reader
    links: tuple[Link, ...] = ()
    passing_links: tuple[Link, ...] = ()  # within the frontmatter's prose, and never checked
    markers: tuple[Marker, ...] = ()
    ignores: tuple[Ignore, ...] = ()
    secrets: tuple[Secret, ...] = ()
    sketch: Sequence[int] = ()  # of a present-tense page's text, to find near copies

    @property
    def is_item(self) -> bool:
        """A task or a troubleshooting page: something that is opened and closed."""
        return KINDS[self.kind].is_item and self.role == "page" and not self.is_list

    @property
    def speaks_of_today(self) -> bool:
        is_about_project = self.role in ("page", "index") and self.kind != "extension"
        return self.tense == "present" and is_about_project

    @property
    def is_binding(self) -> bool:
        """An accepted decision: a record, but one that agents are told to follow."""
        is_decision = self.kind == "decision" and self.role == "page"
        return is_decision and self.status.name == "Accepted" and not self.is_retired

    @property
    def is_retired(self) -> bool:
        return self.is_replaced or self.stage == "archive" or self.status.name in RETIRED_STATUSES

    @property
    def is_superseded(self) -> bool:
        return self.is_replaced or self.status.name == "Superseded"

    @property
    def is_pinned(self) -> bool:
        return self.privacy.value == "ai-pinned"

    def replaced(self) -> "Page":
        """As it stands once superseded. An item keeps its status, which says where it belongs."""
        status = self.status
        if not self.is_item and status.name not in RETIRED_STATUSES:
            status = status._replace(text="Superseded", name="Superseded", state="closed")
        return self._replace(is_replaced=True, status=status, tense="record", sketch=())

    def field(self, name: str) -> str:
        return next(iter(self.fields.get(name, ())), "")

    def dump(self) -> str:
        return _encode(self)

    @classmethod
    def load(cls, data: str) -> "Page":
        values: list[Any] = _decode(data)[0]
        values[_STATUS] = _new(Status, values[_STATUS])
        values[_PRIVACY] = _new(Privacy, values[_PRIVACY])
        values[_IDS] = tuple(values[_IDS])
        for position, make in _RECORDS:
            values[position] = tuple(map(make, values[position])) if values[position] else ()
        return _new(cls, values)


def estimate_tokens(text: str) -> int:
    """One token for every four bytes of UTF-8, which also allows for scripts that cost more."""
    return (len(text.encode("utf-8", "replace")) + 3) // 4


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode
_new = tuple.__new__  # skips argument parsing, which adds up over 100,000 links
_STATUS, _PRIVACY, _IDS = map(Page._fields.index, ("status", "privacy", "ids"))
_RECORDS: list[tuple[int, Any]] = [
    (Page._fields.index(name), partial(_new, record))
    for name, record in {
        "headings": Heading,
        "unpublished": Span,
        "links": Link,
        "passing_links": Link,
        "markers": Marker,
        "ignores": Ignore,
        "secrets": Secret,
    }.items()
]
