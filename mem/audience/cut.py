"""The stretches of a page that an audience does not see."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from mem.markdown.document import Span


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


class Offsets:
    """Translates between a page's whole text and what its disjoint cuts leave of it."""

    def __init__(self, cuts: list[Cut]) -> None:
        self._cuts = cuts
        self._lost = [0, *accumulate(cut.end - cut.start - len(cut.text) for cut in cuts)]
        self._ends = [cut.end for cut in cuts]
        self._ends_left = [end - lost for end, lost in zip(self._ends, self._lost[1:], strict=True)]

    def is_cut(self, span: Span) -> bool:
        following = bisect_right(self._ends, span.start)
        return any(span.overlaps(Span(*cut[:2])) for cut in self._cuts[following : following + 1])

    def is_cut_whole(self, span: Span) -> bool:
        following = bisect_right(self._ends, span.start)
        cuts = self._cuts[following : following + 1]
        return any(cut.start <= span.start and span.end <= cut.end for cut in cuts)

    def in_redacted(self, offset: int) -> int:
        return offset - self._lost[bisect_right(self._ends, offset)]

    def in_whole(self, offset: int) -> int:
        return offset + self._lost[bisect_right(self._ends_left, offset)]
