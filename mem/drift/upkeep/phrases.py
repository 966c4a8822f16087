"""The ways in which a passage says that it has told everything, or that something is absent."""

import re

from mem.base.patterns import regex
from mem.source.facts import Kind

_COUNT = r"only|exactly|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_COUNTING = regex(rf"(?i)(?<![\w-])(?:{_COUNT})\b")
_SWEEPING = regex(
    rf"(?i)(?<![\w-])(?:{_COUNT}|no|not|cannot|never|nothing|none|without|always|every|all|single)"
    r"(?![\w-])"
)
_NOUNS = {
    Kind.SUBCOMMAND: "(?:sub)?commands?",
    Kind.FLAG: "flags?|options?",
    Kind.VARIABLE: "variables?",
    Kind.DEPENDENCY: "dependency|dependencies",
}
_DENIAL = regex(r"(?i)\b(?:no|not|cannot|never|nothing|without)\s+((?:[\w`-]+\s*){1,3})")
# "`tar`, `gzip` and `zip`"
_LIST = regex(r"`[\w-]+`(?:(?:,|,?\s+(?:and|or))\s+`[\w-]+`){2,}")


def is_sweeping(text: str) -> bool:
    """Whether code that is merely added can make it false."""
    return bool(_SWEEPING.search(text))


def denied_in(text: str) -> str:
    """The words that follow a negation: "locks" in "it takes no locks"."""
    return " ".join(_DENIAL.findall(text))


def is_counting(text: str) -> bool:
    return bool(_COUNTING.search(text))


def speaks_of_dependencies(text: str) -> bool:
    return "dependenc" in text.lower()


def closed_kinds(text: str) -> list[Kind]:
    """As in "five built-in subcommands" and "there is no `--all` flag"."""
    closing = rf"(?i)(?<![\w-])(?:{_COUNT}|no|these)\s+(?:[\w`-]+\s+){{0,2}}"
    return [kind for kind, noun in _NOUNS.items() if re.search(rf"{closing}(?:{noun})\b", text)]


def lists_in(text: str) -> list[list[str]]:
    return [run.split("`")[1::2] for run in _LIST.findall(text)]
