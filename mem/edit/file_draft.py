"""A change to files while it is being planned: nothing is on disk yet."""

import copy
import difflib
import os
import stat
from pathlib import Path
from typing import NamedTuple, Self

from mem.base.encodings import Encoding, decode
from mem.base.errors import Refused, Unreadable
from mem.base.files import check_size
from mem.base.secrets import mask
from mem.base.trees import Tree


class Edit(NamedTuple):
    path: str  # after any move
    before: bytes | None  # None: there is no such file
    after: bytes | None

    @property
    def action(self) -> str:
        if self.before is None:
            return "created"
        return "deleted" if self.after is None else "revised"

    def diff(self, old_label: str, new_label: str, context: int = 3) -> list[str]:
        old = mask(decode(self.before or b"")[0]).splitlines()
        new = mask(decode(self.after or b"")[0]).splitlines()
        return list(difflib.unified_diff(old, new, old_label, new_label, n=context, lineterm=""))


class FileDraft:
    """Paths start at the tree's root, and each is the file's with the draft applied so far."""

    def __init__(self, tree: Tree, limit: Path) -> None:
        self.tree = tree
        self.limit = limit  # the folder outside which nothing is written
        self.moves: dict[str, str] = {}  # each new path, with the path on disk
        self.notes: list[str] = []  # what the user should know
        self._contents: dict[str, bytes | None] = {}
        self._on_disk: dict[str, bytes | None] = {}

    @property
    def touched(self) -> set[str]:
        return {*self._contents, *self.moves, *self.moves.values()}

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.moves, twin._contents = dict(self.moves), dict(self._contents)
        twin.notes = list(self.notes)
        return twin

    def path_of(self, location: Path) -> str:
        return Path(os.path.relpath(location, self.tree.root)).as_posix()

    def exists(self, path: str) -> bool:
        if path in self._contents:
            return self._contents[path] is not None
        is_on_disk = self.tree.has_file(path) and path not in self.moves.values()
        return is_on_disk or path in self.moves

    def read(self, path: str) -> bytes | None:
        return self._contents[path] if path in self._contents else self._stored(path)

    def _stored(self, path: str) -> bytes | None:
        if path not in self.moves and path in self.moves.values():
            return None
        origin = self.moves.get(path, path)
        if origin not in self._on_disk:
            self._on_disk[origin] = self.tree.read(origin) if self.tree.has_file(origin) else None
        return self._on_disk[origin]

    def text(self, path: str) -> str:
        """Empty if there is no such file."""
        return self._decoded(path)[0]

    def _decoded(self, path: str) -> tuple[str, Encoding]:
        try:
            return decode(self.read(path) or b"")
        except Unreadable as error:
            raise Refused("unreadable", f"{path} cannot be read: {error.message}") from None

    def write(self, path: str, text: str) -> None:
        """Give a file new text, in the encoding that it has."""
        old, encoding = self._decoded(path)
        if text == old and self.exists(path):
            return
        self._check_changeable(path)
        self._check_text(old, text)
        try:
            data = encoding.encode(text)
            check_size(len(data))
            decode(data)
        except UnicodeEncodeError as error:
            message = f"{path} is in {encoding.name}, which has no {text[error.start]!a}"
            hint = "save the page as UTF-8, or leave that out"
            raise Refused("encoding", message, hint) from None
        except Unreadable as error:
            raise Refused("unreadable", f"{path} would be unreadable: {error.message}") from None
        self._contents[path] = data
        self._on_change()

    def create(self, path: str, text: str) -> None:
        self.create_all({path: text})

    def create_all(self, texts: dict[str, str]) -> None:
        for path in texts:  # first, as a check after each write would list all files anew
            self._check_free(path)
        for path, text in texts.items():
            self.write(path, text)

    def add_file(self, path: str, data: bytes) -> None:
        """For what is not text, such as an image."""
        self._check_changeable(path)
        self._contents[path] = data
        self._on_change()

    def delete(self, path: str) -> None:
        self._check_changeable(path)
        self._stored(path)
        self._contents[path] = None
        self._on_change()

    def rename(self, moves: dict[str, str]) -> None:
        """Move files, old path to new, and nothing else. `mem.edit.moving` also mends links."""
        for old, new in moves.items():
            self._check_changeable(old)
            self.check_place(new, self._limit_for(new))
            self._check_free(new, unless=old)
        for old, new in moves.items():
            origin = self.moves.pop(old, old)
            if old in self._contents:
                self._contents[new] = self._contents.pop(old)
            if origin != new and self.tree.has_file(origin):
                self.moves[new] = origin
        self._on_change()

    def edits(self) -> list[Edit]:
        edits = (Edit(path, self._stored(path), data) for path, data in self._contents.items())
        return [edit for edit in edits if edit.before != edit.after]

    def actions(self) -> dict[str, str]:
        """For each file that changes: created, revised, moved or deleted."""
        actions = dict.fromkeys(self.moves, "moved")
        for edit in self.edits():
            actions.setdefault(edit.path, edit.action)
        return actions

    def check_place(self, path: str, limit: Path) -> None:
        """Refuse a path that leads out of `limit` or into git's own files, or through a file."""
        location = self.tree.root / path
        if not Path(os.path.realpath(location)).is_relative_to(limit):
            raise Refused("outside", self._outside(path, limit))
        if ".git" in path.lower().split("/"):
            raise Refused("outside", f"{path} belongs to git")
        for folder in location.parents:
            if os.path.lexists(folder) and not os.path.isdir(folder):
                raise Refused("in-the-way", f"cannot write {path}: {folder} is not a folder")

    def _check_changeable(self, path: str) -> None:
        self.check_place(path, self._limit_for(path))
        origin = self.moves.get(path, path)
        if not self.exists(path) or not self.tree.has_file(origin):
            return
        location = self.tree.root / origin
        if not os.path.lexists(location):
            hint = "add its folder with `git sparse-checkout add`; nothing was changed"
            raise Refused("not-checked-out", f"{origin} would change, but is not checked out", hint)
        if _is_read_only(location):
            hint = "make it writable first; nothing was changed"
            raise Refused("read-only", f"{origin} would change, but is read-only", hint)

    def _check_free(self, path: str, unless: str = "") -> None:
        # Names that differ only in case are one file on macOS and Windows.
        twin = self._spelling(path)
        if (twin or self.exists(path)) and twin != unless:
            hint = "revise that page, or choose another name"
            raise Refused("exists", f"{twin or path} already exists", hint)

    # A draft of a knowledge base knows more about each of these.

    def _limit_for(self, path: str) -> Path:
        return self.limit

    def _outside(self, path: str, limit: Path) -> str:
        return f"cannot write {path}: a symlink leads outside {limit}"

    def _spelling(self, path: str) -> str | None:
        return self.tree.spelling(path)

    def _check_text(self, old: str, new: str) -> None:
        pass

    def _on_change(self) -> None:
        pass


def _is_read_only(location: Path) -> bool:
    """Replacing a file takes only its folder's permission, and root has every permission."""
    if not location.exists():  # a symlink that leads nowhere
        return False
    return not location.stat().st_mode & stat.S_IWUSR or not os.access(location, os.W_OK)
