"""A stretch of a page that an audience does not see."""

from collections.abc import Iterable
from typing import NamedTuple


class Cut(NamedTuple):
    start: int
    end: int
    text: str  # what stands there instead


def disjoint(cuts: Iterable[Cut]) -> list[Cut]:
    """In order, with those that overlap joined into the first, so that all they cover goes."""
    joined: list[Cut] = []
    for each in sorted(cuts, key=lambda each: (each.start, -each.end)):
        if joined and each.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(each.end, joined[-1].end))
        else:
            joined.append(each)
    return joined
