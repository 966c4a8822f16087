"""The text that a page takes from other files. All of it comes through the audience's view."""

import io
import re
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from mem.audience.view import View
from mem.base.errors import Unreadable
from mem.base.patterns import regex
from mem.base.trees import is_document
from mem.markdown.frontmatter import read_frontmatter
from mem.markdown.parser import parse
from mem.markdown.text import WITHHELD, unix_lines

MAX_DEPTH = 8
MAX_INCLUDES = 200  # in one page, at any depth
MAX_BYTES = 2_000_000  # of the files that one page includes, each counted every time
MAX_OPEN_PARTS = 100  # marked parts of a file, one within another
_CHOICES = ("part", "after", "before", "lines")
# `--8<-- [start:name]`, `#region name`, `ANCHOR: name`, and what ends each
_MARK = regex(
    r"""(?: -8<-+[ ]+\[(?:start|(?P<end>end)): | \#[ ]?(?P<end_region>end)?region\b[ ]*
          | \bANCHOR(?P<end_anchor>_END)?:[ ]* ) (?P<name>[\w.-]*\w)?""",
    re.VERBOSE,
)


class NotIncluded(Exception):
    """Its message is for readers, and so names no file."""


class Includes:
    """Those of one page."""

    def __init__(self, kb: View, path: str) -> None:
        self._kb = kb
        self._chain: list[tuple[str, Mapping[str, str]]] = [(path, {})]
        self._count = self._bytes = 0

    @contextmanager
    def text_of(self, path: str, options: Mapping[str, str]) -> Iterator[str]:
        """The chosen part of a file. What is included meanwhile counts as nested in it."""
        chosen = {key: options[key] for key in _CHOICES if options.get(key, "").strip(":")}
        if (path, chosen) in self._chain:
            raise NotIncluded("the file includes itself")
        if len(self._chain) > MAX_DEPTH:
            raise NotIncluded(f"includes nest deeper than the limit of {MAX_DEPTH}")
        text = self._chosen(path, unix_lines(self._read(path)), chosen)
        self._chain.append((path, chosen))
        try:
            yield text
        finally:
            self._chain.pop()

    def _read(self, path: str) -> str:
        kb = self._kb
        self._count += 1
        if self._count > MAX_INCLUDES:
            raise NotIncluded(f"the page has more than the limit of {MAX_INCLUDES} includes")
        content = kb.attachment(path) if path and kb.is_served(path) else None
        if content is None:
            raise NotIncluded("the file is missing or not published")
        size = content.stat().st_size if isinstance(content, Path) else len(content)
        self._spend(size)
        # A symlink's own name has none of the cuts of the page that it leads to.
        real = kb.path_of(kb.location(path) or path)
        try:
            if real in kb.pages:
                return kb.pages.text(real)
            # As one word it still ends a link, whose text the writer then leaves out.
            return kb.told(kb.tree.text(real), stand_in=WITHHELD)
        except Unreadable:
            raise NotIncluded("the file is not text") from None

    def _spend(self, size: int) -> None:
        if self._bytes + size > MAX_BYTES:
            raise NotIncluded(f"the page includes more than the limit of {MAX_BYTES:,} bytes")
        self._bytes += size

    def _chosen(self, path: str, text: str, chosen: Mapping[str, str]) -> str:
        if is_document(path) and "lines" not in chosen:
            text = text[read_frontmatter(text).end :]
        if part := chosen.get("part"):
            text = _region(text, part) or self._section(path, text, part)
        if after := chosen.get("after"):
            text = text.partition(after)[2]
        if before := chosen.get("before"):
            text = text.partition(before)[0]
        if ranges := chosen.get("lines"):
            lines = _lines(text)
            taken = "".join(line for each in ranges.split(",")[:20] for line in lines[_slice(each)])
            self._spend(max(len(taken) - len(text), 0))  # ranges may repeat lines
            text = taken
        if chosen and not text.strip():
            raise NotIncluded("the file has no such part")
        return re.sub(r"(?m)^.*-8<-+ +\[(?:start|end):[\w-]+\].*\n?", "", text)

    def _section(self, path: str, text: str, name: str) -> str:
        """What stands below a heading with that anchor, or the block with that `^id`."""
        if not is_document(path):
            return ""
        try:
            document = parse(f"\n{text}", self._kb.publications.dialect_of(path))
        except Unreadable:
            return ""
        if mark := name[0] == "^" and re.search(rf"(?m){re.escape(name)}[ \t]*$", document.text):
            above = [block for block in document.blocks if block.start < mark.start()]
            return document.text[above[-1].start : mark.start()] if above else ""
        for heading in document.headings:
            if heading.anchor == name:
                return document.text[heading.start : document.section_end(heading)]
        return ""


def _region(text: str, name: str) -> str:
    """The lines between each pair of marks with that name, less all marks."""
    lines: list[str] = []
    opened: list[str] = []
    for line in _lines(text):
        mark = _MARK.search(line)
        if mark is None:
            if name in opened:
                lines.append(line)
        elif not (mark["end"] or mark["end_region"] or mark["end_anchor"]):
            opened.append(mark["name"])
            if len(opened) > MAX_OPEN_PARTS:
                raise NotIncluded(f"its parts nest deeper than the limit of {MAX_OPEN_PARTS}")
        elif mark["name"] in opened:
            opened.remove(mark["name"])
        else:
            del opened[-1:]
    return textwrap.dedent("".join(lines))


def _lines(text: str) -> list[str]:
    """As an editor counts them: to `splitlines`, a form feed ends a line too."""
    return io.StringIO(text).readlines()


def _slice(lines: str) -> slice:
    """`3:8` counts from 1 and takes both ends. Either may be left out."""
    first, _, last = (number[:9] for number in lines.partition(":"))
    start = max(int(first) - 1, 0) if first.isdecimal() else 0
    return slice(start, int(last) if last.isdecimal() else None)
