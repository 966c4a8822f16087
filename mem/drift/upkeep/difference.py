"""How two versions of some code differ, as a whole and around each word."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple

from mem.base.stop_words import STOP_WORDS
from mem.drift.upkeep.bodies import Body
from mem.source.facts import folded
from mem.source.lexing import canonical

_LONGEST = 20_000  # lines; finding the hunks takes up to the square of that
_COMMON = 20  # lines with one term, at which it counts half
_ADDED = 0.25  # an added line makes a statement false less often than a removed one


class Term(NamedTuple):
    text: str
    is_exact: bool  # a whole name or number; otherwise the stem of a word, or of part of a name


class Hunk(NamedTuple):
    line: int  # in today's file
    above: str  # the unchanged line before it, if any
    removed: tuple[str, ...]
    added: tuple[str, ...]


class Difference:
    """A line that only moved, or was indented anew, has not changed."""

    def __init__(self, before: Body, after: Body) -> None:
        self._before, self._after = before, after
        old, new = (_counted(line for _, line in body.lines) for body in (before, after))
        self._removed, self._added = old - new, new - old
        self._old_terms, self._new_terms = _terms_in(old), _terms_in(new)
        self._removed_terms, self._added_terms = _terms_in(self._removed), _terms_in(self._added)
        self.share = _share(old.total(), self._removed.total(), self._added.total())

    def around(self, term: Term) -> float:
        """The share of the lines with that term which have changed; less for a common term."""
        old = self._old_terms[term]
        share = _share(old, self._removed_terms[term], self._added_terms[term])
        return share / (1 + old / _COMMON)

    def has_gained(self, term: Term) -> bool:
        return term in self._new_terms and term not in self._old_terms

    def has_lost(self, term: Term) -> bool:
        return term in self._old_terms and term not in self._new_terms

    def is_changed(self, line: str) -> bool:
        return _plain(line) in self._removed or _plain(line) in self._added

    @cached_property
    def hunks(self) -> list[Hunk]:
        """Without those that only a formatter would make."""
        return list(_hunks(self._before.lines[:_LONGEST], self._after.lines[:_LONGEST]))


difference = lru_cache(maxsize=256)(Difference)


def _share(old: int, removed: int, added: int) -> float:
    """Below 1, and the more so the fewer lines it rests on."""
    return (removed + _ADDED * added) / (old + _ADDED * added + 1)


def _plain(line: str) -> str:
    return " ".join(line.replace("'", '"').split()).rstrip(",;")


def _counted(lines: Iterable[str]) -> Counter[str]:
    return Counter(_plain(line) for line in lines if re.search(r"\w", line))


def _terms_in(lines: Counter[str]) -> Counter[Term]:
    return Counter(term for line in lines.elements() for term in terms(line))


@lru_cache(maxsize=100_000)
def terms(line: str) -> frozenset[Term]:
    return exact_terms(line) | stems(line)


def exact_terms(text: str) -> frozenset[Term]:
    """Names and numbers, with `--dry-run`, `dry_run` and `DryRun` as one."""
    found = re.findall(r"\d+(?:[._]\d+)*|[^\W\d]\w*(?:-[a-z]\w*)*", text)
    return frozenset(Term(folded(name), is_exact=True) for name in found if folded(name))


def stems(text: str) -> frozenset[Term]:
    """`redirect` for "redirects" and for `maxRedirects`, cut to six letters."""
    words = {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)}
    telling = (word for word in words - STOP_WORDS if len(word) > 3)
    return frozenset(Term(word[:6].rstrip("s"), is_exact=False) for word in telling)


def _hunks(old: tuple[tuple[int, str], ...], new: tuple[tuple[int, str], ...]) -> Iterator[Hunk]:
    old_texts, new_texts = ([line.strip() for _, line in side] for side in (old, new))
    for tag, old_start, old_end, start, end in SequenceMatcher(
        None, old_texts, new_texts
    ).get_opcodes():
        if tag == "equal":
            continue
        removed = tuple(line for _, line in old[old_start:old_end])
        added = tuple(line for _, line in new[start:end])
        if canonical("\n".join(removed)) != canonical("\n".join(added)):
            above = new[start - 1][1] if start else ""
            yield Hunk(new[min(start, len(new) - 1)][0], above, removed, added)
