"""A change to a knowledge base while it is being planned: nothing is on disk yet."""

import copy
import difflib
import os
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mem.base.encodings import Encoding, decode
from mem.base.errors import Refused, Unreadable
from mem.base.files import check_size
from mem.base.secrets import find_secrets, mask
from mem.base.trees import Tree
from mem.kb.knowledge_base import KnowledgeBase


class Edit(NamedTuple):
    path: str  # after any move
    before: bytes | None  # None: there is no such file
    after: bytes | None


class Draft:
    """Every path is the file's path with the draft applied so far."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.original = kb
        self.moves: dict[str, str] = {}  # each new path, with the path on disk
        self.notes: list[str] = []  # what the user should know
        self._contents: dict[str, bytes | None] = {}
        self._on_disk: dict[str, bytes | None] = {}
        self._view: KnowledgeBase | None = kb

    @property
    def kb(self) -> KnowledgeBase:
        """The knowledge base as it would be now."""
        if self._view is None:
            self._view = self.original.over(_DraftTree(self), self.touched)
        return self._view

    @property
    def touched(self) -> set[str]:
        return {*self._contents, *self.moves, *self.moves.values()}

    def copy(self) -> "Draft":
        twin = copy.copy(self)
        twin.moves, twin._contents = dict(self.moves), dict(self._contents)
        twin.notes = list(self.notes)
        return twin

    def exists(self, path: str) -> bool:
        if path in self._contents:
            return self._contents[path] is not None
        is_on_disk = self.original.tree.has_file(path) and path not in self.moves.values()
        return is_on_disk or path in self.moves

    def read(self, path: str) -> bytes | None:
        return self._contents[path] if path in self._contents else self._stored(path)

    def _stored(self, path: str) -> bytes | None:
        if path not in self.moves and path in self.moves.values():
            return None
        origin, tree = self.moves.get(path, path), self.original.tree
        if origin not in self._on_disk:
            self._on_disk[origin] = tree.read(origin) if tree.has_file(origin) else None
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
        self._check_place(path)
        _refuse_new_secrets(path, old, text)
        try:
            data = encoding.encode(text)
            check_size(len(data))
            decode(data)
        except UnicodeEncodeError as error:
            message = f"{path} is in {encoding.name}, which has no {text[error.start]!a}"
            raise Refused(
                "encoding", message, "save the page as UTF-8, or leave that out"
            ) from None
        except Unreadable as error:
            raise Refused("unreadable", f"{path} would be unreadable: {error.message}") from None
        self._contents[path], self._view = data, None

    def create(self, path: str, text: str) -> None:
        self._check_free(path)
        self.write(path, text)

    def add_file(self, path: str, data: bytes) -> None:
        """For what is not text, such as an image."""
        self._check_place(path)
        self._contents[path], self._view = data, None

    def delete(self, path: str) -> None:
        self._check_place(path)
        self._stored(path)
        self._contents[path], self._view = None, None

    def rename(self, moves: dict[str, str]) -> None:
        """Move files, old path to new, and nothing else. `mem.edit.moving` also mends links."""
        for old, new in moves.items():
            self._check_place(old)
            self._check_place(new)
            self._check_free(new, unless=old)
        for old, new in moves.items():
            origin = self.moves.pop(old, old)
            if old in self._contents:
                self._contents[new] = self._contents.pop(old)
            if origin != new and self.original.tree.has_file(origin):
                self.moves[new] = origin
        self._view = None

    def _check_free(self, path: str, unless: str = "") -> None:
        # Names that differ only in case are one file on macOS and Windows.
        twin = self.kb.tree.spelling(path)
        if (twin or self.exists(path)) and twin != unless:
            hint = "revise that page, or choose another name"
            raise Refused("exists", f"{twin or path} already exists", hint)

    def _check_place(self, path: str) -> None:
        kb = self.original
        location = kb.tree.root / path
        is_also = not path.startswith(kb.prefix) and path in kb.also
        if not Path(os.path.realpath(location)).is_relative_to(
            kb.tree.root if is_also else kb.root
        ):
            raise Refused("outside", f"{path} is, or leads, outside the knowledge base")
        if ".git" in path.lower().split("/"):
            raise Refused("outside", f"{path} belongs to git")
        for folder in location.parents:
            if os.path.lexists(folder) and not os.path.isdir(folder):
                raise Refused("in-the-way", f"cannot write {path}: {folder} is not a folder")

    def edits(self) -> list[Edit]:
        edits = (Edit(path, self._stored(path), data) for path, data in self._contents.items())
        return [edit for edit in edits if edit.before != edit.after]

    def actions(self) -> dict[str, str]:
        """For each file that changes: created, revised, moved or deleted."""
        actions = dict.fromkeys(self.moves, "moved")
        for path, before, after in self.edits():
            action = "created" if before is None else "deleted" if after is None else "revised"
            actions.setdefault(path, action)
        return actions

    def diff(self) -> str:
        lines = [f"rename {old} => {new}" for new, old in self.moves.items()]
        for path, before, after in self.edits():
            old, new = (mask(decode(data or b"")[0]).splitlines() for data in (before, after))
            first = "/dev/null" if before is None else f"a/{self.moves.get(path, path)}"
            second = "/dev/null" if after is None else f"b/{path}"
            lines += difflib.unified_diff(old, new, first, second, lineterm="")
        return "\n".join(lines)


def refuse_secrets(text: str) -> None:
    for secret in find_secrets(text):
        raise _secret_refusal(secret.kind)


def _refuse_new_secrets(path: str, old: str, new: str) -> None:
    if secrets := find_secrets(new):
        known = Counter(old[start:end] for start, end, _ in find_secrets(old))
        for start, end, kind in secrets:
            known[new[start:end]] -= 1
            if known[new[start:end]] < 0:
                raise _secret_refusal(kind)


def _secret_refusal(kind: str) -> Refused:
    hint = "name the variable or the vault that holds it instead; nothing was written"
    return Refused("secret", f"the text holds a possible secret: {kind}", hint)


class _DraftTree(Tree):
    is_real = False

    def __init__(self, draft: Draft) -> None:
        self._base = base = draft.original.tree
        super().__init__(base.root, base.repository)
        self._draft = draft.copy()
        self._touched = draft.touched
        self.status, self.tracked, self.opaque = base.status, base.tracked, base.opaque
        self.tracked_paths = base.tracked_paths

    @cached_property
    def files(self) -> set[str]:
        return (self._base.files - self._touched) | set(filter(self._draft.exists, self._touched))

    @cached_property
    def changed(self) -> set[str]:
        return self._base.changed | self._touched

    def has_file(self, path: str) -> bool:
        return self._draft.exists(path)

    def read(self, path: str) -> bytes:
        data = self._draft.read(path) if path in self._touched else self._base.read(path)
        if data is None:
            raise Unreadable("it no longer exists")
        return data
