"""Learnings: the numbered items of a `learnings-<topic>.md` page. A number is an item's anchor."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mem.markdown.document import Document

PREFIX = "learnings-"


def holds_learnings(path: str) -> bool:
    return path.rpartition("/")[2].startswith(PREFIX)


def learning_at(document: "Document", number: int) -> tuple[int, int] | None:
    """Where the item typed with this number starts and ends."""
    return next(((i.start, i.end) for i in document.numbered if i.number == number), None)
