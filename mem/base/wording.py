"""Small pieces of English that messages share."""

import difflib
from collections.abc import Iterable, Sequence


def nearest(word: str, choices: Iterable[str], likeness: float = 0.6) -> str:
    matches = difflib.get_close_matches(word[:100], list(choices), n=1, cutoff=likeness)
    return next(iter(matches), "")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    meant = nearest(word, choices)
    return meant and f"did you mean `{meant}`?"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def on_lines(numbers: Sequence[int], most: int = 8) -> str:
    """As in `line 12`, `lines 12, 40` and `lines 12, 40 and 3 more`."""
    more = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    noun = "line" if len(numbers) == 1 else "lines"
    return f"{noun} {', '.join(map(str, numbers[:most]))}{more}"


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {conjunction} {last}" if first else last
