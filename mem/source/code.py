"""The lines that each definition in a file takes up, going by their shapes and indentation.

The first format of verify stamps holds these digests, so what goes into them must stay as it is.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mem.base.digests import digest
from mem.source.definitions import body_end, definitions
from mem.source.lexing import canonical


class Code(NamedTuple):
    """One version of a source file."""

    path: str
    text: str  # without comments

    def spans(self) -> Iterator[tuple[str, int, int]]:
        """Each definition's name, first line and end line, from 0."""
        lines = self.text.split("\n")
        for name, kind, _, line in definitions(lines, self.path):
            if kind in ("function", "type", "constant"):
                yield name, line, body_end(lines, line)

    def bodies(self) -> dict[str, str]:
        """For each name, a digest of its definitions that comments and layout do not affect."""
        lines, bodies = self.text.split("\n"), dict[str, str]()
        for name, first, end in self.spans():
            bodies[name] = digest(bodies.get(name, "") + canonical("\n".join(lines[first:end])))
        return bodies
