"""How likely it is that a change to its code has made a passage wrong.

The code is the passage's own already. Within it, what counts is whether the lines that changed are
those with the passage's terms. The weights were chosen with `benchmarks/trial.py`.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from mem.drift.upkeep.checking import Unchecked
from mem.drift.upkeep.difference import (
    Difference,
    Hunk,
    Term,
    difference,
    exact_terms,
    stems,
    terms,
)
from mem.drift.upkeep.topics import Closeness

# What a passage gives as code or as a value
_STATED = re.compile(r"""`[^`]+`|"[^"\n]{1,40}"|\b\d[\d.]*\b|\w+_\w+|\w*[a-z][A-Z]\w*""")
_LOST, _EXACT, _STEM, _ANYWHERE = 0.5, 0.6, 0.3, 0.2
_MOST_TERMS = 5


class Weighed(NamedTuple):
    unchecked: Unchecked
    difference: Difference
    weights: dict[Term, float]  # of the passage's terms that the change touches
    weight: float  # from 0 to 1

    def bearing(self, line: str) -> float:
        """How much a line of a hunk has to do with the passage."""
        if not self.difference.is_changed(line):
            return 0
        return 0.01 + sum(self.weights.get(term, 0) for term in terms(line.strip()))

    def best_hunk(self) -> Hunk | None:
        def bearing(hunk: Hunk) -> float:
            removed = max(map(self.bearing, hunk.removed), default=0)
            return 2 * removed + max(map(self.bearing, hunk.added), default=0)

        return max(self.difference.hunks, key=bearing, default=None)


def weighed(unchecked: Unchecked) -> Weighed:
    passage, topic, _, before, after = unchecked
    change = difference(before, after)
    own = _terms_of(passage.text) - exact_terms(topic.name)
    weights = {term: weight for term in own if (weight := _weight(term, change))}
    signs = sorted(weights.values())[-_MOST_TERMS:]
    if topic.closeness is not Closeness.LISTED:
        signs.append(_ANYWHERE * change.share)
    return Weighed(unchecked, change, weights, 1 - math.prod(1 - sign for sign in signs))


def _weight(term: Term, change: Difference) -> float:
    if not term.is_exact:
        return _STEM * change.around(term)
    # A lone digit or letter may be anything.
    is_lost = change.has_lost(term) and len(term.text) > 1
    return max(_EXACT * change.around(term), _LOST if is_lost else 0)


@lru_cache(maxsize=256)
def _terms_of(text: str) -> frozenset[Term]:
    text = re.sub(r"[\w.-]+(?:/[\w.-]+)+\.\w+", " ", text)  # a path is checked as one
    is_example = text.lstrip().startswith(("```", "~~~"))
    return exact_terms(text if is_example else " ".join(_STATED.findall(text))) | stems(text)
