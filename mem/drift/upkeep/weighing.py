"""How likely it is that a change to its code has made a passage wrong.

The code is the passage's own already. Within it, what counts is whether the lines that changed are
those with the passage's terms. The weights were chosen with `benchmarks/trial.py`.
"""

import math
import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from mem.base.patterns import regex
from mem.drift.reading.shapes import FILE_NAME
from mem.drift.upkeep.bodies import Body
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
from mem.drift.upkeep.phrases import (
    closed_kinds,
    denied_in,
    is_counting,
    is_sweeping,
    speaks_of_dependencies,
)
from mem.drift.upkeep.topics import FILES, Closeness
from mem.source.facts import Kind, folded
from mem.source.project import last_part
from mem.source.syntaxes import is_code

# What a passage gives as code or as a value
_STATED = regex(r"""`[^`]+`|"[^"\n]{1,40}"|\b\d[\d.]*\b|\w+_\w+|\w*[a-z][A-Z]\w*""")
_UNSAID = regex(
    r"""[\w.-]+(?:/[\w.-]+)+\.\w+  # src/cart.py, which is checked as a path
      | ^\s*\d+[.)](?=\s)         # the number of a list item
      | (?<=^```|^~~~).*          # the language of a code block
    """,
    re.VERBOSE,
)
_IN_BACKTICKS = regex(r"(?<=`)[\w*-]+\.\w+(?=`)")  # `cart.py`, but also `cart.total`
_LOST, _EXACT, _STEM, _ANYWHERE = 0.55, 0.6, 0.3, 0.2
_DENIED, _CONTRADICTED, _OUTGROWN, _DROPPED = 0.3, 0.8, 0.65, 0.45
_MILD = 0.8  # a passage that rules nothing out turns false about half as often
_MOST = 0.6  # of a set; a passage that names as many means to give them all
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


def weighed(unchecked: Unchecked, project: str) -> Weighed:
    passage, topic, _, before, after = unchecked
    change = difference(before, after)
    own = _terms_of(passage.text) - exact_terms(topic.name)
    if topic.closeness is Closeness.LISTED:  # the project's name stands everywhere, and is no tie
        own -= terms(project)
    weights = {term: weight for term in own if (weight := _weight(term, change))}
    if topic.members:
        return Weighed(unchecked, change, weights, _weight_of_set(unchecked))
    if topic.is_clue and topic.claim and weights.keys().isdisjoint(exact_terms(topic.claim.typed)):
        return Weighed(unchecked, change, weights, 0)  # the lines with its name are as they were
    signs = sorted(weights.values())[-_MOST_TERMS:]
    if topic.closeness is not Closeness.LISTED:
        signs.append(_ANYWHERE * change.share)
    if any(map(change.has_gained, _terms_of(denied_in(passage.text)))):
        signs.append(_DENIED)
    weight = 1 - math.prod(1 - sign for sign in signs)
    return Weighed(unchecked, change, weights, weight * (1 if is_sweeping(passage.text) else _MILD))


def _weight_of_set(unchecked: Unchecked) -> float:
    """A set matters if a member that the passage names came or went, or if it gave them all."""
    passage, topic, _, before, after = unchecked
    old, new = _members(before), _members(after)
    quoted = re.findall(r"`([^`]+)`", passage.text)
    if topic.members != FILES:  # `pdm.lock` is not the dependency `pdm`, but `vue.js` is `vue`
        quoted = [name for name in quoted if is_code(name) or not FILE_NAME.search(name)]
    named = set(map(_bare, quoted))
    if named & (old.keys() ^ new.keys()):
        # A library may be in use still, through another.
        is_aside = topic.members == Kind.DEPENDENCY and not speaks_of_dependencies(passage.text)
        return _DROPPED if is_aside else _CONTRADICTED
    gained = [line for name, line in new.items() if name not in old]
    lines = sorted(new[name] for name in named & new.keys())
    if topic.members == Kind.DEPENDENCY and len(lines) > 2:  # a manifest has several groups
        return _OUTGROWN if any(lines[0] <= line <= lines[-1] + 1 for line in gained) else 0
    if topic.members == FILES:
        is_closed = is_counting(passage.text)
    else:
        is_closed = topic.members in closed_kinds(passage.text)
    return _OUTGROWN if gained and (is_closed or len(lines) >= max(2, _MOST * len(old))) else 0


def _members(body: Body) -> dict[str, int]:
    return {_bare(name): line for line, name in body.lines}


def _bare(name: str) -> str:
    """A page may leave out a file's ending, and where a dependency is hosted."""
    return folded(posixpath.splitext(last_part(name.rstrip("/")))[0])


def _weight(term: Term, change: Difference) -> float:
    if not term.is_exact:
        return _STEM * change.around(term)
    # A lone digit or letter may be anything.
    is_lost = change.has_lost(term) and len(term.text) > 1
    return max(_EXACT * change.around(term), _LOST if is_lost else 0)


@lru_cache(maxsize=256)
def _terms_of(text: str) -> frozenset[Term]:
    text = _UNSAID.sub(" ", text)
    text = _IN_BACKTICKS.sub(lambda name: " " if is_code(name[0]) else name[0], text)
    is_example = text.lstrip().startswith(("```", "~~~"))
    return exact_terms(text if is_example else " ".join(_STATED.findall(text))) | stems(text)
