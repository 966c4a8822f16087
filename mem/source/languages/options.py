"""The flags and variables that a text in the code declares, whatever the library."""

import re
from collections.abc import Iterable, Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind

# `--dry-run`, `-n, --dry-run <mode>`, `--shout/--no-shout`, `--[no-]color`, `--level=N`
_FLAG = regex(r"(?<![\w-])--(?P<negatable>\[no-\])?(?P<name>[A-Za-z0-9][\w-]*)")
_VARIABLE = regex(r"[A-Z][A-Z0-9_]{2,}")


def flags_in(texts: Iterable[str], line: int, default: str = "") -> Iterator[Fact]:
    """The long flags in the texts that open with a dash. Others are help."""
    for text in texts:
        for found in _FLAG.finditer(text) if text.startswith("-") else ():
            yield Fact(Kind.FLAG, f"--{found['name']}", line, value=default)
            if found["negatable"]:
                yield Fact(Kind.FLAG, f"--no-{found['name']}", line)


def dashed(name: str) -> str:
    """`dry-run` for `dry_run`, `dryRun` or `DryRun`, as libraries derive flags and subcommands."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", name.strip("_")).lower()


def variable(name: str, line: int, default: str = "") -> Iterator[Fact]:
    if _VARIABLE.fullmatch(name):
        yield Fact(Kind.VARIABLE, name, line, value=default)
