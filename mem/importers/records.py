"""What a reader yields: one value for each record of its input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Record:
    """A page to be."""

    origin: str  # where it stands in the input, for messages: `issues.jsonl:12`
    source: str  # the same in every export, and no other record's: `beads:bd-a1b2`
    path: str  # from the knowledge base's root; the pipeline makes it unique
    text: str  # Markdown, with or without frontmatter; kept byte for byte, apart from links
    fields: Mapping[str, Any] = field(default_factory=dict)  # set in the frontmatter
    # Fields that name other records, by `source`: `{"depends_on": ["beads:bd-9"]}`.
    relations: Mapping[str, Sequence[str]] = field(default_factory=dict)
    file: Path | None = None  # the Markdown file that it was, from which its links start
    scope: str = "local"


@dataclass(frozen=True)
class Skipped:
    """Left out by design, such as a deleted record."""

    origin: str
    reason: str


@dataclass(frozen=True)
class Bad:
    """It should have been imported, and cannot be."""

    origin: str
    reason: str


@dataclass(frozen=True)
class Note:
    """Something to tell the user. Not a record, and not counted."""

    text: str


Read = Record | Skipped | Bad | Note
