"""How old a page's words are, and how much of its code has changed in that time."""

from typing import TYPE_CHECKING

from mem.base.wording import counted

if TYPE_CHECKING:  # a warm lint needs no parser
    from mem.drift.upkeep.checking import Checking


def half_checked(checking: "Checking") -> str:
    """The latest day since which more than half of the words were written or verified."""
    days = sorted((checking.check(each).day, len(each.text)) for each in checking.passages.all)
    left = sum(length for _, length in days) / 2
    for day, length in days:
        left -= length
        if left <= 0:
            return day
    return ""


def share_changed(checking: "Checking") -> str:
    """As in `changed since: 2 of its 5 symbols and 1 of its 3 files`."""
    named = {(topic.label, bool(topic.site)) for _, topic in checking.topics.given}
    if not named:
        return "it names no code"
    changed = {each.topic.label for each in checking.unchecked("given")}
    parts = []
    for noun, is_symbol in (("symbol", True), ("file", False)):
        if labels := {label for label, kind in named if kind is is_symbol}:
            parts.append(f"{len(labels & changed):,} of its {counted(len(labels), noun)}")
    return (
        f"changed since: {' and '.join(parts)}" if changed else "none of its code has changed since"
    )
