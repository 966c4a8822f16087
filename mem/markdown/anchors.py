"""Heading anchors, as GitHub makes them."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache


@lru_cache(maxsize=4096)
def slug(heading: str) -> str:
    """Keeps letters, digits, combining marks, `_` and `-`. Each space becomes a hyphen."""
    text = unicodedata.normalize("NFC", heading).lower()
    return re.sub(r"[^a-z0-9_ -]", _kept, text).replace(" ", "-")


def _kept(found: re.Match[str]) -> str:
    category = unicodedata.category(found[0])
    return found[0] if category[0] in "LM" or category in ("Nd", "Nl", "Pc") else ""


class Anchors:
    """Hands out a page's anchors: a repeated heading gets `-1`, `-2` and so on."""

    def __init__(self, slug: Callable[[str], str], repeat: str) -> None:
        self._slug = slug
        self._repeat = repeat
        self._repeats: dict[str, int] = {}

    def take(self, heading: str) -> str:
        anchor = base = self._slug(heading)
        while anchor in self._repeats:
            self._repeats[base] += 1
            anchor = f"{base}{self._repeat}{self._repeats[base]}"
        self._repeats[anchor] = 0
        return anchor
