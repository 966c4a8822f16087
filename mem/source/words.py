"""How the indexes of the present and of history store words, and are asked for them.

They ignore case, `_` and `-`, so they find every spelling of a name and some more. A parser then
says what each hit is.
"""

import re
from collections import Counter

from mem.source.facts import folded

TABLE_OPTIONS = "detail = none, columnsize = 0, tokenize = ascii"
_WORD = re.compile(r"""["']?[\w-]+""")
_NO_CODE = re.compile(r"""(?m)(?:^|\s)(?://|# |/?\* ).*|"[\w.()`']+ [^"\n]*"|'\w+ [^'\n]*'""")


def searchable(text: str) -> str:
    """`max-age` may be one word or a subtraction, so it is stored both ways."""
    words = " ".join(set(re.findall(r"[\w-]+", text))).lower().replace("_", "")
    return f"{words} {words.replace('-', '')}"


def lost(removed: str, added: str) -> str:
    """The words that an edit took out more often than it put them back, for `searchable`.

    A name that comes back only in a comment, in a sentence or in quotes is lost all the same.
    """
    added = _NO_CODE.sub(" ", added)
    return " ".join(Counter(_WORD.findall(removed)) - Counter(_WORD.findall(added)))


def query(*names: str) -> str:
    """Matches what holds all words of all the names."""
    words = re.findall(r"\w+", folded(" ".join(names)))
    return " ".join(f'"{word}"' for word in words) or '""'
