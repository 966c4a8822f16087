"""The files that a run sees: those on disk, or those about to be committed."""

import os
import time
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from mem.base import files
from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.base.git import SUBMODULE, SYMLINK, Entry, Repository, Status

_NOT_NOTES = frozenset({"node_modules", "__pycache__", "site-packages"})
# File times tick coarsely, so a file this young may change again without its stamp changing.
_SETTLING_NS = 2_000_000_000


def is_markdown(path: str) -> bool:
    return path.endswith(".md") or path.lower().endswith((".md", ".markdown"))


def is_hidden(relative: str) -> bool:
    return any(part.startswith(".") or part in _NOT_NOTES for part in relative.split("/"))


def fold(path: str) -> str:
    """The same for any two spellings that a forgiving file system takes for one name."""
    return unicodedata.normalize("NFC", path).casefold()


class Tree:
    """The work tree, less what git ignores. Paths are relative to `root` and use `/`.

    `root` is the repository's; outside git it is the knowledge base's.
    """

    is_staged = False
    is_real = True  # False for one that shows a planned change

    def __init__(self, root: Path, repository: Repository | None) -> None:
        self.root = root
        self.repository = repository
        self.unlisted: dict[str, str] = {}  # folders that could not be listed, with the cause
        self._prefix = os.path.join(root, "")
        self._walked: list[str] = []
        self._symlinks: set[str] = set()
        self._plain: dict[str, str] = {}

    @property
    def gaps(self) -> set[str]:
        """What this run has failed to see so far. No result is kept while there is any."""
        return self.repository.gaps if self.repository else set()

    @cached_property
    def status(self) -> Status:
        return self.repository.status() if self.repository else Status({}, {}, [], [])

    @cached_property
    def tracked(self) -> dict[str, Entry]:
        return self.repository.tracked() if self.repository else {}

    @cached_property
    def tracked_paths(self) -> list[str]:
        """Much cheaper than `tracked`, and enough for most runs."""
        return self.repository.tracked_paths() if self.repository else []

    @cached_property
    def branch(self) -> str:
        return self.repository.branch() if self.repository else ""

    @property
    def untracked(self) -> list[str]:
        return [] if self.is_staged else [p for p in self.status.untracked if not p.endswith("/")]

    @cached_property
    def changed(self) -> set[str]:
        """The files that differ from HEAD: added, edited or deleted."""
        return {*self.status.staged, *self.status.unstaged, *self.status.untracked}

    @cached_property
    def files(self) -> set[str]:
        deleted = {path for path, letter in self.status.unstaged.items() if letter == "D"}
        untracked = (path.rstrip("/") for path in self.status.untracked)
        return (set(self.tracked_paths) - deleted).union(untracked, self._walked)

    @cached_property
    def folders(self) -> set[str]:
        folders = {""}
        for folder in {path.rpartition("/")[0] for path in self.files}:
            while folder not in folders:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        return folders

    @cached_property
    def opaque(self) -> tuple[str, ...]:
        """Submodules and symlinks, as prefixes: git does not list what lies below them."""
        links = [path for path, (mode, _) in self.tracked.items() if mode in (SUBMODULE, SYMLINK)]
        nested = [path for path in self.status.untracked if path.endswith("/")]
        return (*(f"{path}/" for path in [*links, *self._symlinks]), *nested)

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {fold(path): path for path in sorted(self.files | self.folders)}

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def has_file(self, path: str) -> bool:
        """Cheaper than `in`, and also true of a file that git ignores."""
        return os.path.lexists(self._prefix + path)

    def spelling(self, path: str) -> str | None:
        """The file or folder whose name differs from `path` at most in letter case and accents."""
        return path if path in self else self._folded.get(fold(path))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        # Git refuses the whole question if one path lies outside, or below a link.
        askable = (p for p in paths if p and not f"{p}/".startswith(("../", *self.opaque)))
        return self.repository.ignored(askable) if self.repository else set()

    def scan(self, prefix: str) -> dict[str, str]:
        """The Markdown files below `prefix`, each with a stamp that changes when the file does.

        An empty stamp proves nothing: read the file. This walks the disk rather than ask git,
        which does not mention special files and can miss an edit that keeps size and time.
        """
        # A knowledge base that git ignores as a whole is private, not absent.
        ignored = {p.rstrip("/") for p in self.status.ignored if not prefix.startswith(p)}
        if ignored and not any(
            path.startswith(prefix) for path in (*self.status.untracked, *self.tracked_paths)
        ):
            ignored.clear()
        settled = time.time_ns() - _SETTLING_NS
        folders = [prefix]
        for folder in folders:
            for entry in self._entries(folder):
                name = entry.name
                path = folder + name
                if path in ignored or name == ".git":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if not is_hidden(name):
                        folders.append(f"{path}/")
                    continue
                self._walked.append(path)
                if entry.is_symlink():
                    self._symlinks.add(path)
                elif name[0] != "." and (name[-3:] == ".md" or is_markdown(name)):
                    self._plain[path] = _stamp(entry, settled)
        for derived in ("files", "folders", "opaque", "_folded"):
            self.__dict__.pop(derived, None)
        linked = (p for p in self._symlinks if is_markdown(p) and not is_hidden(p[len(prefix) :]))
        return self._plain | dict.fromkeys(linked, "")

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(self._prefix + folder))
        except OSError as error:
            self.unlisted[folder.rstrip("/")] = str(error.strerror).lower()
            return []

    def read(self, path: str) -> bytes:
        location = self._prefix + path
        # The scan followed no link, so a plain file that it met is inside.
        if path not in self._plain and not Path(os.path.realpath(location)).is_relative_to(
            self.root
        ):
            raise Unreadable("it is a symlink that leads outside the project")
        return files.read_bytes(location)

    def text(self, path: str) -> str:
        return decode(self.read(path))[0]


class StagedTree(Tree):
    """The index: what `git commit` would record, whatever else lies on disk."""

    is_staged = True
    repository: Repository

    @cached_property
    def changed(self) -> set[str]:
        return set(self.status.staged)

    @cached_property
    def files(self) -> set[str]:
        intended = {path for path, letter in self.status.unstaged.items() if letter == "A"}
        return set(self.tracked_paths) - intended

    def has_file(self, path: str) -> bool:
        return path in self.files

    def scan(self, prefix: str) -> dict[str, str]:
        on_disk = super().scan(prefix)
        return {
            path: "" if path in self.status.unstaged else on_disk.get(path, "")
            for path in self.files
            if path.startswith(prefix) and is_markdown(path) and not is_hidden(path[len(prefix) :])
        }

    def read(self, path: str) -> bytes:
        if path not in self.status.unstaged and os.path.lexists(self._prefix + path):
            return super().read(path)
        data = self.repository.blob("", path)
        if data is None:
            raise Unreadable("it has an unresolved merge conflict, or git lacks its content")
        files.check_size(len(data))
        return data


def _stamp(entry: os.DirEntry[str], settled: int) -> str:
    try:
        status = entry.stat()
    except OSError:
        return ""
    # No program can set ctime, so it betrays an edit that restores the modification time.
    if status.st_ctime_ns > settled or status.st_mtime_ns > settled:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
