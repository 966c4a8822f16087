"""Turns pages and queries into the words that the index holds. Both must go the same way."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

MAX_QUERY_WORDS = 200

# Scripts without spaces are indexed a character at a time, and searched in runs.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Between the words of `utf8Text`, `userID` and `HTTPServer`.
_HUMP = r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_VOLATILE = re.compile(
    r"""^\W*\d                    # a number: 404
      | \d\W*\d.*\d.*\d.*\d       # an address or a time: ip-10.0.0.1
      | :\d                       # a line or a port: cart.py:12
      | \d[a-f]+\d                # an id: c3f9
      | ://                       # a URL
      | ^["'`]?(?:~?/|\w:\\)      # a path on some machine: /home/me, C:\Users""",
    re.VERBOSE,
)
_STOP_WORDS = frozenset(
    """a about after all also an and any anyone are as at be been being but by can could did do does
    for from had has have how i if in into is it its me my no not of on or our s should so some such
    t than that the their them then there these they this to us was we were what when where which
    while who why will with would you your""".split()  # noqa: SIM905
)


def indexable(text: str) -> str:
    """`flushWriteBuffer` is indexed as its parts, in order, and also whole."""
    if not text.isascii():
        text = _spaced(unicodedata.normalize("NFKC", text))
    if not re.search(r"[a-z][A-Z]|[A-Z0-9][A-Z][a-z]", text):
        return text
    wholes = (word for word in re.findall(r"[A-Za-z0-9]{2,80}", text) if re.search(_HUMP, word))
    return f"{re.sub(_HUMP, ' ', text)} . {' '.join(wholes)}"


def _spaced(text: str) -> str:
    return re.sub(f"[{_UNSPACED}]+", lambda run: f" {' '.join(run[0])} ", text)


class Query(NamedTuple):
    """Each part is a list of phrases, and each phrase is words with spaces between them."""

    terms: list[str]
    compounds: list[str]  # what was typed as one: a path, an identifier, a version, a quotation
    pairs: list[str]  # neighbouring words
    volatile: list[str]  # in a pasted error, what differs from one occurrence to the next
    whole: str

    @classmethod
    def parse(cls, text: str) -> "Query":
        text = unicodedata.normalize("NFKC", text.encode("utf-8", "replace").decode()[:20_000])
        chunks = [(chunk, _words(chunk)) for chunk in re.findall(r"[^\s=,;()\[\]]+", text)]
        chunks = [(chunk, words) for chunk, words in chunks if words][:MAX_QUERY_WORDS]
        is_pasted = sum(not _VOLATILE.search(chunk) for chunk, _ in chunks) >= 3
        sequence, compounds, volatile, wholes = list[str](), list[str](), list[str](), list[str]()
        for chunk, words in chunks:
            if is_pasted and _VOLATILE.search(chunk):
                volatile += [" ".join(words[:20]), *filter(str.isalpha, words[-2:])]
                sequence.append("")
                continue
            sequence += _runs(words)
            if len(words) > 1:
                compounds.append(" ".join(words[:40]))
            wholes += (w.lower() for w in re.findall(r"[^\W_]+", chunk) if re.search(_HUMP, w))
        sequence = sequence[:MAX_QUERY_WORDS]
        quoted = (" ".join(_words(phrase)[:40]) for phrase in re.findall(r'"([^"]+)"', text))
        terms = [word for word in sequence if word and word not in _STOP_WORDS]
        pairs = [
            f"{first} {second}"
            for first, second in pairwise(sequence)
            if first and second and " " not in first and not {first, second} <= _STOP_WORDS
        ]
        return cls(
            terms=_distinct(terms or sequence),
            compounds=_distinct([*compounds, *wholes, *quoted]),
            pairs=_distinct(pairs),
            volatile=_distinct(volatile),
            whole=" ".join([word for _, words in chunks for word in words][:40]),
        )


def _words(text: str) -> list[str]:
    spaced = re.sub(_HUMP, " ", text)
    if not text.isascii():  # the pattern for the unspaced scripts is slow to compile
        spaced = _spaced(spaced)
    return re.findall(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff])+", spaced.lower())


def _runs(words: list[str]) -> list[str]:
    """Most words in an unspaced script are two characters long, so each two make a term."""
    lone = [len(word) == 1 and word >= "\u0e00" for word in words]
    terms = []
    for at, word in enumerate(words):
        if lone[at] and lone[at + 1 : at + 2] == [True]:
            terms.append(f"{word} {words[at + 1]}")
        elif not lone[at] or not (at and lone[at - 1]):
            terms.append(word)
    return terms


def _distinct(phrases: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, phrases)))


def phrase(text: str) -> str:
    """`text` as one phrase to look for."""
    return " ".join(_words(text.encode("utf-8", "replace").decode())[:40])


def match(phrases: list[str], operator: str = "OR") -> str:
    """An FTS5 expression. Phrases hold only letters, digits and spaces, so none is syntax."""
    return f" {operator} ".join(f'"{each}"' for each in phrases)
