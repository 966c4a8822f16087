"""How the indexes of the present and of history store words, and are asked for them.

They ignore case, `_` and `-`, so they find every spelling of a name and some more. A parser then
says what each hit is.
"""

import re
from collections import Counter

from mem.base.patterns import regex
from mem.source.facts import folded

TABLE_OPTIONS = "detail = none, columnsize = 0, tokenize = ascii"
# Splitting bytes takes a fifth of the time of a pattern. It leaves what is not ASCII in its word.
_PUNCTUATION = bytes(c for c in range(128) if not re.match(r"""[\w"'-]""", chr(c)))
_SPACED = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_UNQUOTED = bytes.maketrans(_PUNCTUATION + b"\"'", b" " * (len(_PUNCTUATION) + 2))
# `// …`, `# …`, `/* …` and `* …` after a space; then a sentence in either kind of quotes
_NO_CODE = regex(
    rb"""/(?<!\S/)(?:/|\*\ ).* | \#(?<!\S\#)\ .* | \*(?<!\S\*)\ .*
      | "[\w.()`']+\ [^"\n]*" | '\w+\ [^'\n]*' """,
    re.VERBOSE,
)


def _words(data: bytes) -> list[bytes]:
    """Each with the quote that opens it."""
    return data.translate(_SPACED).replace(b'"', b' "').replace(b"'", b" '").split()


def searchable(text: str) -> str:
    """Its words with spaces between. `max-age` may be one or a subtraction, so gives all three."""
    return _searchable(text.encode(errors="replace"))


def _searchable(data: bytes) -> str:
    distinct = b" ".join(set(data.translate(_UNQUOTED, delete=b"_").split()))
    words = distinct.decode(errors="replace")
    if not words.isascii():
        words = " ".join(re.findall(r"[\w-]+", words))
    joined = [word.replace("-", "") for word in words.split() if "-" in word]
    return " ".join([words.replace("-", " "), *joined]).lower()


def lost(removed: bytes, added: bytes) -> str:
    """The words that an edit took out more often than it put them back, as `searchable` has them.

    A name that comes back only in a comment, in a sentence or in quotes is lost all the same.
    """
    if not (removed and added):
        return _searchable(removed)
    taken, returned = Counter(_words(removed)), Counter(_words(_NO_CODE.sub(b" ", added)))
    return _searchable(b" ".join([word for word, n in taken.items() if n > returned.get(word, 0)]))


def query(*names: str) -> str:
    """Matches what holds all words of all the names."""
    words = re.findall(r"\w+", folded(" ".join(names)))
    return " ".join(f'"{word}"' for word in words) or '""'
