"""Reads a word that no page has as the start of one that some page has, or as a typo of it."""

from collections.abc import Callable

from mem.base.patterns import regex
from mem.base.stop_words import STOP_WORDS
from mem.recall.query import Query
from mem.recall.words import Stems

MAX_TYPED = 8  # terms; a longer query was pasted, and means what it says
MAX_COMPLETIONS = 8
MIN_FORGIVEN = 5  # letters; a shorter word is one slip away from too many others
ALPHABETS = (
    "abcdefghijklmnopqrstuvwxyz",
    "абвгдежзийклмнопрстуфхцчшщъыьэюяєі",
    "αβγδεζηθικλμνξοπρστυφχψω",
)
_SPELLED = regex("[a-z\u00c0-\u0dff]{2,40}")  # no number, and no script without spaces

# The words with that start, and how many pages use each.
Vocabulary = Callable[[str], dict[str, int]]


def respelled(
    query: Query, is_known: Callable[[str], bool], starting: Vocabulary, stems: Stems
) -> Query:
    if query.volatile or len(query.terms) > MAX_TYPED:
        return query
    last = " ".join(query.whole).rpartition(" ")[2]
    for word in list(query.terms):
        if not _SPELLED.fullmatch(word) or is_known(word):
            continue
        meant = []
        if word == last:
            meant = _commonest(starting(word))[:MAX_COMPLETIONS]
        if not meant:
            meant = _likeliest(word, [word[0], word[1]], starting, stems)
        if not meant:
            meant = _likeliest(word, _with_other_initials(word), starting, stems)
        if meant:
            query = query.replacing(word, meant[0])
            query.volatile.extend(meant[1:])
    return query


def _likeliest(typed: str, starts: list[str], starting: Vocabulary, stems: Stems) -> list[str]:
    """At most one word, with one of those starts, that is a slip away."""
    near = _commonest({word: pages for start in starts for word, pages in starting(start).items()})
    meant = [word for word in near if _is_slip(typed, word)]
    return (meant or [word for word in near if _is_slip(typed, stems[word])])[:1]


def _with_other_initials(typed: str) -> list[str]:
    """What it would be if its first letter were wrong or missing. `rust` is no typo of `trust`."""
    if len(typed) < MIN_FORGIVEN:
        return []
    letters = next((alphabet for alphabet in ALPHABETS if typed[1] in alphabet), "")
    return [letter + rest for letter in letters for rest in (typed[1:], typed)]


def _commonest(pages: dict[str, int]) -> list[str]:
    words = (word for word in pages if word not in STOP_WORDS and _SPELLED.fullmatch(word))
    return sorted(words, key=lambda word: (-pages[word], word))


def difference(first: str, second: str) -> tuple[str, str]:
    """What is left of each word after the start that they share."""
    same = 0
    while same < len(first) and first[same] == second[same : same + 1]:
        same += 1
    return first[same:], second[same:]


def _is_slip(typed: str, word: str) -> bool:
    """Whether one letter is wrong, missing or extra, or two are swapped."""
    if abs(len(typed) - len(word)) > 1 or max(len(typed), len(word)) < MIN_FORGIVEN:
        return False
    a, b = difference(typed, word)
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1::-1] + b[2:]
