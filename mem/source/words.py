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
# `// …`, `# …`, `/* …` and `* …` after a space; then a sentence in either kind of quotes
_NO_CODE = regex(
    r"""/(?<!\S/)(?:/|\*\ ).* | \#(?<!\S\#)\ .* | \*(?<!\S\*)\ .*
      | "[\w.()`']+\ [^"\n]*" | '\w+\ [^'\n]*' """,
    re.VERBOSE,
)


def _words(text: str) -> list[bytes]:
    """Each with the quote that opens it."""
    data = text.encode(errors="replace").translate(_SPACED)
    return data.replace(b'"', b' "').replace(b"'", b" '").split()


def searchable(text: str) -> str:
    """`max-age` may be one word or a subtraction, so it is stored both ways."""
    distinct = b" ".join(set(_words(text))).decode()
    words = " ".join(re.findall(r"[\w-]+", distinct)).lower().replace("_", "")
    return f"{words} {words.replace('-', '')}"


def lost(removed: str, added: str) -> str:
    """The words that an edit took out more often than it put them back, for `searchable`.

    A name that comes back only in a comment, in a sentence or in quotes is lost all the same.
    """
    if not removed:
        return ""
    taken, returned = Counter(_words(removed)), Counter(_words(_NO_CODE.sub(" ", added)))
    return b" ".join([word for word, n in taken.items() if n > returned.get(word, 0)]).decode()


def query(*names: str) -> str:
    """Matches what holds all words of all the names."""
    words = re.findall(r"\w+", folded(" ".join(names)))
    return " ".join(f'"{word}"' for word in words) or '""'
