"""A change to a knowledge base while it is being planned: nothing is on disk yet."""

from typing import NamedTuple

from mem.errors import Refused, Unreadable
from mem.files import Encoding, decode
from mem.kb.base import KnowledgeBase


class FileChange(NamedTuple):
    path: str
    before: bytes | None  # None: the file does not exist
    after: bytes | None
    origin: str = ""  # the path that it moves from


class Draft:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}

    def _bytes(self, path: str) -> bytes | None:
        if path not in self._before:
            tree = self.kb.tree
            try:
                self._before[path] = tree.read(path) if tree.has_file(path) else None
            except Unreadable as error:
                raise Refused("unreadable", f"{path} cannot be read: {error.message}") from None
        return self._after.get(path, self._before[path])

    def text(self, path: str) -> str:
        return self._decoded(path)[0]

    def _decoded(self, path: str) -> tuple[str, Encoding]:
        try:
            return decode(self._bytes(path) or b"")
        except Unreadable as error:
            raise Refused("unreadable", f"{path} cannot be read: {error.message}") from None

    def write(self, path: str, text: str) -> None:
        """Give a file new text, in the encoding that it has."""
        self._after[path] = self._decoded(path)[1].encode(text)

    def changes(self) -> list[FileChange]:
        changes = (FileChange(p, self._before[p], data) for p, data in self._after.items())
        return [change for change in changes if change.before != change.after]
