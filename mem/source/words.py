"""How the indexes of the present and of history store words, and are asked for them.

They ignore case, `_` and `-`, so they find every spelling of a name and some more. A parser then
says what each hit is.
"""

import re

from mem.source.facts import folded

TABLE_OPTIONS = "detail = none, columnsize = 0, tokenize = ascii"


def searchable(text: str) -> str:
    """`max-age` may be one word or a subtraction, so it is stored both ways."""
    words = " ".join(set(re.findall(r"[\w-]+", text))).lower().replace("_", "")
    return f"{words} {words.replace('-', '')}"


def query(*names: str) -> str:
    """Matches what holds all words of all the names."""
    words = re.findall(r"\w+", folded(" ".join(names)))
    return " ".join(f'"{word}"' for word in words) or '""'
