"""The lines that each definition in a file takes up, going by their shapes and indentation.

Verify stamps hold these digests, so what goes into them must stay as it is.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mem.base.digests import digest
from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.source.definitions import body_end, definitions
from mem.source.lexing import STRING_INDENT, canonical, without_comments
from mem.source.syntaxes import DATA, is_data_dump, syntax_of


class Code(NamedTuple):
    """One version of a source file."""

    path: str
    text: str  # without comments

    @classmethod
    def of(cls, path: str, data: bytes | None) -> "Code":
        try:
            text = decode(data)[0] if data and not is_data_dump(path, len(data)) else ""
        except Unreadable:
            text = ""
        return cls(path, without_comments(text, syntax_of(path) or DATA))

    def spans(self) -> Iterator[tuple[str, int, int]]:
        """Each definition's name, first line and end line, from 0."""
        lines = self.text.split("\n")
        for name, kind, _, line in definitions(lines, self.path):
            if kind in ("function", "type", "constant"):
                yield name, line, body_end(lines, line)

    def lines_of(self, name: str) -> list[str]:
        lines = self.text.replace(STRING_INDENT, "").split("\n")
        spans = (lines[first:end] for defined, first, end in self.spans() if defined == name)
        return [line.rstrip() for span in spans for line in span if line.strip()]

    def bodies(self) -> dict[str, str]:
        """For each name, a digest of its definitions that comments and layout do not affect."""
        lines, bodies = self.text.split("\n"), dict[str, str]()
        for name, first, end in self.spans():
            bodies[name] = digest(bodies.get(name, "") + canonical("\n".join(lines[first:end])))
        return bodies
