"""What a set-up command will write, worked out in full before any file is touched."""

import os
from pathlib import Path
from typing import NamedTuple

from mem.base import files
from mem.base.encodings import Encoding, decode
from mem.base.errors import Refused, Unreadable


class Write(NamedTuple):
    path: Path
    data: bytes
    action: str  # created or revised


class Plan(NamedTuple):
    root: Path  # reported paths start here
    path: Path  # what the command is about
    writes: list[Write]
    notes: list[str]  # what the user should know, or do next

    @property
    def action(self) -> str:
        return self.writes[0].action if self.writes else "unchanged"

    def apply(self) -> None:
        # The first write says that the job is done, so it waits for the others.
        for write in reversed(self.writes):
            files.write_atomically(write.path, write.data)


class TextFile(NamedTuple):
    """One of the user's files, which may not exist yet."""

    path: Path
    text: str
    encoding: Encoding

    @classmethod
    def read(cls, root: Path, name: str) -> "TextFile":
        path = root / name
        check_writable(root, path)
        if not path.exists():
            return cls(path, "", Encoding())
        try:
            return cls(path, *decode(files.read_bytes(path)))
        except Unreadable as error:
            raise Refused("unreadable", f"cannot add to {name}: {error.message}") from None

    def holding(self, text: str) -> Write:
        try:
            data = self.encoding.encode(text)
        except UnicodeEncodeError as error:
            cause = f"{self.encoding.name} has no {text[error.start]!r}"
            raise Refused("encoding", f"cannot add to {self.path.name}: {cause}") from None
        return Write(self.path, data, "revised" if self.path.exists() else "created")


def check_writable(root: Path, path: Path) -> None:
    """Refuse a path that a symlink takes out of `root`, or that has a file for a folder."""
    name = path.relative_to(root).as_posix()
    if not Path(os.path.realpath(path)).is_relative_to(root):
        raise Refused("outside", f"cannot write {name}: a symlink leads outside {root}")
    for folder in path.parents:
        if os.path.lexists(folder) and not folder.is_dir():
            raise Refused("in-the-way", f"cannot write {name}: {folder} is not a folder")
