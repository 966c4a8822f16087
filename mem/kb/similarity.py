"""How alike two texts are, by the runs of three words that they share."""

import heapq
import re
from collections.abc import Iterator
from zlib import crc32

MIN_WORDS = 15
SKETCH_SIZE = 12

_PUNCTUATION = bytes(32 if code < 128 and not chr(code).isalnum() else code for code in range(256))


def _words(text: str) -> list[bytes]:
    if not text.isascii():  # each Chinese or Japanese character counts as a word
        text = re.sub(r"[\u3040-\u9fff]+", lambda run: f" {' '.join(run[0])} ", text)
    return text.lower().encode().translate(_PUNCTUATION).split()


def _runs(words: list[bytes]) -> Iterator[bytes]:
    return map(b" ".join, zip(words, words[1:], words[2:], strict=False))


def sketch(text: str) -> list[int]:
    """The smallest hashes of the text's runs. Near copies share most of them; others few."""
    words = _words(text)
    if len(words) < MIN_WORDS:
        return []
    # A checksum can carry on from another, so no run has to be joined.
    hashes = list(map(crc32, words[2:], map(crc32, words[1:], map(crc32, words))))
    heapq.heapify(hashes)
    smallest: set[int] = set()
    while hashes and len(smallest) < SKETCH_SIZE:
        smallest.add(heapq.heappop(hashes))
    return sorted(smallest)


def likeness(one: str, other: str) -> float:
    """From 0 to 1: the share of the longer text's runs that the other has too."""
    first, second = set(_runs(_words(one))), set(_runs(_words(other)))
    return len(first & second) / max(len(first), len(second), 1)


def share_found_in(part: str, whole: str) -> float:
    """From 0 to 1: the share of the runs of `part` that `whole` has too. A few words are none."""
    words = _words(part)
    if len(words) < MIN_WORDS:
        return 0
    runs = set(_runs(words))
    return len(runs.intersection(_runs(_words(whole)))) / len(runs)
