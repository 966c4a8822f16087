"""Narrows a pattern's search to the few lines or words that could match, which is far quicker."""

import re
from collections.abc import Iterable


def lowered(text: str) -> str:
    """For finding ASCII words in any case. Unlike with `str.lower`, no offset moves."""
    return (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()


def lines_holding(text: str, clues: Iterable[str], start: int = 0) -> list[tuple[int, int]]:
    """Where each line from `start` on that holds a clue starts and ends, in order."""
    lines = set()
    for clue in clues:
        end = start
        while (at := text.find(clue, end)) >= 0:
            end = newline if (newline := text.find("\n", at)) >= 0 else len(text)
            lines.add((text.rfind("\n", start, at) + 1 or start, end))
    return sorted(lines)


def words_holding(text: str, clue: re.Pattern[str], start: int, end: int) -> list[tuple[int, int]]:
    """Where each word that holds a clue starts and ends. The pattern takes the rest of its word."""
    words = []
    for found in clue.finditer(text, start, end):
        words.append((max(text.rfind(" ", start, found.start()), start), found.end()))
        start = found.end()
    return words
