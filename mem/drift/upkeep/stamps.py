"""`verified_code`: what `mem verify` saw. It names no commit, so it outlives squash and rebase.

    v9f3a1 03be4a9c1@2026-03-02 5c1e07d42 b7a9e11f0

The first word stands for the page's text. In each other word, four characters say what was checked,
and five stand for its code. That is a symbol, or all the files that the page or one of its sections
is about. A section's word also has the day, as `verified` is only for the whole page.
"""

from collections.abc import Iterable
from typing import NamedTuple

from mem.base.digests import digest
from mem.markdown.dates import iso_date
from mem.markdown.document import Document

WHOLE_PAGE = ""  # in place of a section
ALL_FILES = "*"  # in place of a symbol


class Mark(NamedTuple):
    key: str
    code: str
    day: str = ""

    def __str__(self) -> str:
        return f"{self.key}{self.code}@{self.day}" if self.day else f"{self.key}{self.code}"


def mark(section: str, label: str, code: str, day: str = "") -> Mark:
    return Mark(key_of(section, label), code[:5], day)


def key_of(section: str, label: str) -> str:
    return digest(f"{section}#{label}" if section else label)[:4]


def text_mark(document: Document) -> str:
    return "v" + digest(" ".join(document.body.split()))[:5]


def marks_in(stamp: str) -> list[Mark]:
    return [Mark(word[:4], word[4:9], iso_date(word[10:])) for word in stamp.split()[1:]]


def written(document: Document, marks: Iterable[Mark]) -> str:
    return " ".join([text_mark(document), *sorted(set(map(str, marks)))])
