"""A change to one page's text as a unified diff, which a person can read and `mem` can apply."""

import difflib
import re

from mem.base.digests import digest
from mem.base.encodings import newline_of
from mem.base.patterns import regex
from mem.edit.text import append

_LINE = regex(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
# `@@ -12,3 +12,4 @@`
_HUNK = regex(r"@@ -(?P<first>\d{1,9})(?:,(?P<count>\d+))? \+\d+(?:,\d+)? @@")


def _bare_lines(text: str) -> list[str]:
    return [line.rstrip("\r\n") for line in _LINE.findall(text)]


def fingerprint(text: str) -> str:
    """The same in any checkout, whatever line ends git gave it."""
    return digest("\n".join(_bare_lines(text)))[:16]


def make_patch(old: str, new: str, whole: bool = False) -> str:
    before, after = _bare_lines(old), _bare_lines(new)
    lines = difflib.unified_diff(before, after, lineterm="", n=len(before) if whole else 3)
    return "\n".join(list(lines)[2:])


def apply_patch(text: str, patch: str) -> str | None:
    """None unless it fits exactly. The lines that stay keep their own line ends."""
    old: list[str] = _LINE.findall(text)
    newline = newline_of(text)
    new, at = list[str](), 0
    for line in patch.split("\n") if patch else ():
        if hunk := _HUNK.fullmatch(line):
            # A hunk that replaces nothing names the line before it.
            start = int(hunk["first"]) - (0 if hunk["count"] == "0" else 1)
            if not at <= start <= len(old):
                return None
            new += old[at:start]
            at = start
        elif line.startswith("+"):
            if new and new[-1][-1] not in "\r\n":
                new[-1] += newline
            new.append(line[1:] + newline)
        elif line[:1] in " -" and at < len(old) and old[at].rstrip() == line[1:].rstrip():
            if not line.startswith("-"):
                new.append(old[at])
            at += 1
        else:
            return None
    return "".join(new + old[at:])


def add_lines(text: str, patch: str) -> str | None:
    """What a `whole` patch adds, each part at the end of its section. None if it removes any."""
    lines = patch.split("\n")[1:]
    if any(line.startswith("-") for line in lines):
        return None
    title = next((number for number, line in enumerate(lines) if line.startswith("+# ")), -1)
    added, section = dict[str, list[str]](), ""
    for line in lines[title + 1 :]:
        if heading := re.match(r"[+ ]##+ (.*)", line):
            section = heading[1]
        elif line.startswith("+"):
            added.setdefault(section, []).append(line[1:])
    for section, block in added.items():
        text = append(text, "\n".join(block).strip("\n"), section, exact=True)
    return text
