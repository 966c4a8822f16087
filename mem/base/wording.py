"""Small pieces of English that messages share."""

from collections.abc import Iterable


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    import difflib

    nearest = difflib.get_close_matches(word[:100], list(choices), n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {conjunction} {last}" if first else last
