"""The files that a run sees: those on disk, or those about to be committed."""

import os
import sys
import time
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path

from mem.base import files
from mem.base.digests import digest
from mem.base.encodings import Encoding, detect
from mem.base.errors import Unreadable
from mem.base.git import SUBMODULE, SYMLINK, IndexEntry, Repository, Status

_NOT_NOTES = frozenset({"node_modules", "__pycache__", "site-packages"})
# File times tick coarsely, so a file this young may change again without its stamp changing.
_SETTLING_NS = 2_000_000_000
MOST_LINKS = 40  # in a chain of symlinks, as on Linux


def is_markdown(path: str) -> bool:
    return path.endswith(".md") or path.lower().endswith((".md", ".markdown"))


def is_document(path: str) -> bool:
    """Also the relatives of Markdown that a knowledge base does not take for pages."""
    return is_markdown(path) or path.lower().endswith((".mdx", ".mdc"))


def is_hidden(relative: str) -> bool:
    return any(part.startswith(".") or part in _NOT_NOTES for part in relative.split("/"))


def fold(path: str) -> str:
    """The same for any two spellings that a forgiving file system takes for one name."""
    return unicodedata.normalize("NFC", path).casefold()


def _as_git_lists(name: str) -> str:
    """Finder stores `é` as two characters and git lists it as one. On macOS either opens it."""
    return unicodedata.normalize("NFC", name) if sys.platform == "darwin" else name


class Tree:
    """The work tree, less what git ignores. Paths are relative to `root` and use `/`.

    `root` is the repository's; outside git it is the knowledge base's. Files that a sparse
    checkout leaves out belong to the tree, and are read from git.
    """

    is_staged = False
    is_real = True  # False for one that shows a planned change
    _LACKS_FILES = (
        "git lacks the content of some files outside the sparse checkout, so they were not checked;"
        " run `git sparse-checkout disable`"
    )

    def __init__(self, root: Path, repository: Repository | None) -> None:
        self.root = root
        self.repository = repository
        self.encoding_of: Callable[[str, bytes], Encoding] = lambda path, data: detect(data)
        self._content_keys: dict[str, str] = {}
        self.unlisted: dict[str, str] = {}  # folders that could not be listed, with the cause
        self.lacking: set[str] = set()  # Markdown that scans left out, as git lacks the content
        self._prefix = os.path.join(root, "")
        # What the scans so far have met. No scan's own result depends on these.
        self._walked: set[str] = set()
        self._symlinks: set[str] = set()
        self._consulted: set[str] = set()  # paths that were looked for, listed or read on disk

    @property
    def gaps(self) -> set[str]:
        """What this run has failed to see so far. No result is kept while there is any."""
        return self.repository.gaps if self.repository else set()

    def key(self, except_content_of: Container[str]) -> str | None:
        """Changes with history, with which files exist, and with what they hold.

        None outside git, where file times decide; for a planned change; and once there is a gap.
        """
        content = self.key_however_staged(except_content_of)
        return content and digest(repr((content, self.is_staged, self.status.staged)))

    def key_however_staged(self, except_content_of: Container[str]) -> str | None:
        """For work that never reads the index. So `git add` of an edit leaves its results valid."""
        if not self.repository or not self.is_real or self.gaps:
            return None
        changes = [
            (path, "" if path in except_content_of else self._content_key(path))
            for path in sorted(self.changed)
            if path not in except_content_of or not self._is_only_edited(path)
        ]
        # Git finds renames in another way among staged files.
        is_staged = self.is_staged and not all(map(self._is_only_edited, self.changed))
        history = self.repository.head, self.repository.shallow_boundary()
        return digest(repr((history, is_staged, changes, self.status.ignored)))

    def unkeyed(self) -> dict[str, str]:
        """What this run has consulted and `key` does not cover, since git does not look there.

        Each path comes with its state, which `is_as_before` can confirm in a later run.
        """
        nested = [path for path in self.status.untracked if path.endswith("/")]
        unseen = {path.rstrip("/") for path in (*self.status.ignored, *nested)}
        pages = set(filter(is_markdown, self._walked))  # their content is in other keys
        paths = (path for path in self._consulted - pages if unseen and is_within(path, unseen))
        return {path: self._state(path) for path in sorted(paths)}

    @property
    def consulted(self) -> frozenset[str]:
        """The paths that this run has looked for, listed or read so far."""
        return frozenset(self._consulted)

    def is_as_before(self, states: Mapping[str, str]) -> bool:
        self._consulted.update(states)
        return all(state and state == self._state(path) for path, state in states.items())

    def _state(self, path: str) -> str:
        if not os.path.lexists(self._prefix + path):
            return "absent"
        return _stamp(self.root / path, time.time_ns() - _SETTLING_NS)

    def _is_only_edited(self, path: str) -> bool:
        return {self.status.unstaged.get(path), self.status.staged.get(path)} - {None} == {"M"}

    def _content_key(self, path: str) -> str:
        if path not in self._content_keys:
            try:
                self._content_keys[path] = digest(self.read(path))
            except Unreadable as error:
                self._content_keys[path] = error.message
        return self._content_keys[path]

    @cached_property
    def status(self) -> Status:
        return self.repository.status() if self.repository else Status({}, {}, [], [])

    @cached_property
    def tracked(self) -> dict[str, IndexEntry]:
        return self.repository.tracked if self.repository else {}

    @cached_property
    def tracked_paths(self) -> list[str]:
        """Much cheaper than `tracked`, and enough for most runs."""
        return self.repository.listing.paths if self.repository else []

    @property
    def outside(self) -> set[str]:
        """The files that git leaves off the disk, as in a sparse checkout."""
        return self.repository.listing.outside if self.repository else set()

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
        self._consulted.add(path)
        return os.path.lexists(self._prefix + path) or path in self.outside

    def is_symlink(self, path: str) -> bool:
        """On disk. A scan has already told of the files that it met."""
        if path in self._walked:
            return path in self._symlinks
        return os.path.islink(self._prefix + path)

    def names_below(self, path: str) -> Iterator[str]:
        """The names of all files on disk below a folder, whether or not git ignores them."""
        for folder, _, names in os.walk(self._prefix + path):
            self._consulted.add(Path(folder).relative_to(self.root).as_posix())
            yield from names

    def spelling(self, path: str) -> str | None:
        """The file or folder whose name differs from `path` at most in letter case and accents."""
        return path if path in self else self._folded.get(fold(path))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        # Git refuses the whole question if one path lies outside, or below a link.
        askable = (p for p in paths if p and not f"{p}/".startswith(("../", *self.opaque)))
        return self.repository.ignored(askable) if self.repository else set()

    def scan(self, prefix: str) -> dict[str, str]:
        """The Markdown files below `prefix`, each with a stamp that changes when the file does.

        An empty stamp proves nothing: read the file. Any number of folders may be scanned.
        """
        stamps = self._scan_disk(prefix)
        wanted = {p: self.tracked[p] for p in self.outside if _is_page_below(prefix, p)}
        if self.repository and wanted:
            lacking = self.repository.objects.missing(entry.blob for entry in wanted.values())
            for path, (mode, blob) in wanted.items():
                if blob in lacking:
                    self.lacking.add(path)
                    self.gaps.add(self._LACKS_FILES)
                elif mode != SUBMODULE:
                    stamps[path] = "" if mode == SYMLINK else blob
        return stamps

    def stamps(self, paths: Iterable[str]) -> dict[str, str]:
        """The same for given files, wherever they lie."""
        settled = time.time_ns() - _SETTLING_NS
        return {path: self._stamp_of(path, settled) for path in paths}

    def _stamp_of(self, path: str, settled: int) -> str:
        is_on_disk = not (self.is_staged and path in self.status.unstaged)
        return _stamp(self.root / path, settled) if is_on_disk else ""

    def _scan_disk(self, prefix: str) -> dict[str, str]:
        """Git does not mention special files, and can miss an edit that keeps size and time."""
        ignored = set(map(_as_git_lists, self._ignored_below(prefix)))
        settled = time.time_ns() - _SETTLING_NS
        stamps, folders = {}, [prefix]
        for folder in folders:
            for entry in self._entries(folder):
                name = _as_git_lists(entry.name)
                path = folder + name
                if path in ignored or name == ".git":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if not is_hidden(name):
                        folders.append(f"{path}/")
                    continue
                self._walked.add(path)
                is_link = entry.is_symlink()
                if is_link:
                    self._symlinks.add(path)
                if name[0] != "." and is_markdown(name):
                    stamps[path] = "" if is_link else _stamp(entry, settled)
        for derived in ("files", "folders", "opaque", "_folded"):
            self.__dict__.pop(derived, None)
        return stamps

    def _ignored_below(self, prefix: str) -> set[str]:
        """A folder in which git ignores everything is private, not absent."""
        ignored = {p.rstrip("/") for p in self.status.ignored if not prefix.startswith(p)}
        listed = chain(self.status.untracked, self.tracked_paths)
        return ignored if ignored and any(path.startswith(prefix) for path in listed) else set()

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(self._prefix + folder))
        except OSError as error:
            is_left_out = isinstance(error, FileNotFoundError) and any(
                path.startswith(folder) for path in self.outside
            )
            if not is_left_out:
                self.unlisted[folder.rstrip("/")] = str(error.strerror).lower()
            return []

    def read(self, path: str) -> bytes:
        self._consulted.add(path)
        # A scan follows no link, so a plain file that it met is inside.
        if path in self._walked and path not in self._symlinks:
            return files.read_bytes(self._prefix + path)
        for _ in range(MOST_LINKS):
            real = Path(os.path.realpath(self._prefix + path))
            if not real.is_relative_to(self.root):
                raise Unreadable("it is a symlink that leads outside the project")
            path = real.relative_to(self.root).as_posix()
            self._consulted.add(path)
            if os.path.lexists(real) or path not in self.outside:
                return files.read_bytes(real)
            data = self._read_from_index(path)
            if self.tracked[path].mode != SYMLINK:
                return data
            target = real.parent / os.fsdecode(data).replace("\0", "")
            path = os.path.relpath(target, self.root)
        raise Unreadable("too many levels of symbolic links")

    def _read_from_index(self, path: str) -> bytes:
        self._consulted.add(path)
        entry = self.tracked.get(path)
        if not (self.repository and entry and entry.blob):
            raise Unreadable("it is not staged, or has an unresolved merge conflict")
        if entry.mode == SUBMODULE:
            raise Unreadable("it is not a regular file")
        data = self.repository.content(entry.blob, if_lacking=self._LACKS_FILES)
        if data is None:
            raise Unreadable("git lacks its content")
        files.check_size(len(data))
        return data

    def text(self, path: str) -> str:
        data = self.read(path)
        return self.encoding_of(path, data).decode(data)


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
        stamps = super().scan(prefix)
        return {
            path: "" if path in self.status.unstaged else stamps.get(path, "")
            for path in self.files
            if _is_page_below(prefix, path) and (path in stamps or path not in self.outside)
        }

    def read(self, path: str) -> bytes:
        if path in self.status.unstaged:
            return self._read_from_index(path)
        return super().read(path)


def is_within(path: str, places: Container[str]) -> bool:
    while path and path not in places:
        path = path.rpartition("/")[0]
    return bool(path)


def _is_page_below(prefix: str, path: str) -> bool:
    return path.startswith(prefix) and is_markdown(path) and not is_hidden(path[len(prefix) :])


def _stamp(entry: os.DirEntry[str] | Path, settled: int) -> str:
    try:
        status = entry.stat()
    except OSError:
        return ""
    # No program can set ctime, so it betrays an edit that restores the modification time.
    if status.st_ctime_ns > settled or status.st_mtime_ns > settled:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
