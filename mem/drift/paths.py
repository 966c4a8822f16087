"""What became of the files and folders that pages name."""

import posixpath
from collections import Counter, defaultdict
from functools import cache, cached_property
from typing import NamedTuple

from mem.base.git import Commit
from mem.base.patterns import regex
from mem.kb.config import listed_matcher
from mem.kb.knowledge_base import KnowledgeBase
from mem.source.history import History
from mem.source.index import is_source

# A page that gives one of these without its folder may mean anybody's.
_GENERIC = regex(r"(?:__\w+__|app|config|conftest|index|lib|main|mod|server|setup|types|utils)\.")
_MOST_ENTRIES = 50
_MANIFESTS = (
    *("package.json", "Cargo.toml", "pyproject.toml", "go.mod", "composer.json"),
    *("pom.xml", "build.gradle", "build.gradle.kts", "setup.py"),
)


class Gone(NamedTuple):
    path: str  # the whole path that the page meant
    commit: Commit  # the one that deleted or first renamed it
    successor: str  # where it is now, through any number of renames; empty if nowhere


class Paths:
    def __init__(self, kb: KnowledgeBase, history: History | None) -> None:
        self._kb = kb
        self._tree = kb.tree
        self._history = history
        self._fates: dict[str, Gone | None] = {}
        self.entries = cache(self._entries)
        self._package_of = cache(self._nearest_package)

    def readings(self, name: str, page: str) -> list[str]:
        """From the repository root, the page's folder or its package, or the knowledge base."""
        bases = ("", posixpath.dirname(page), self._package_of(page), self._kb.prefix)
        return list(dict.fromkeys(posixpath.normpath(posixpath.join(b, name)) for b in bases))

    def _nearest_package(self, page: str) -> str:
        """The nearest folder above it with a manifest; empty for the root."""
        folder = posixpath.dirname(page)
        while folder and not any(f"{folder}/{name}" in self._tree.files for name in _MANIFESTS):
            folder = posixpath.dirname(folder)
        return folder

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        parts = defaultdict(list)
        for path in (*self._tree.files, *self._tree.folders):
            parts[path.rpartition("/")[2]].append(path)
        return dict(parts)

    def existing(self, name: str, page: str = "") -> list[str]:
        """What `name` may mean today: itself, or else whatever ends with it."""
        if name in self._tree.files:
            return [name]
        whole = [path for path in self.readings(name, page) if path in self._tree]
        name = name.rstrip("/")
        namesakes = self._by_last_part.get(name.rpartition("/")[2], ())
        return whole[:1] or sorted(path for path in namesakes if path.endswith(f"/{name}"))

    def file_now(self, name: str, page: str) -> str:
        """The one file or folder that `name` means, or has become; empty if there is none."""
        found = self.existing(name, page)
        if not found and (gone := self.gone(name, page)):
            found = [gone.successor]
        return found[0] if len(found) == 1 else ""

    def listed(self, entry: str, page: str) -> list[str]:
        """The files that an entry of `files:` covers, which may be a folder or a pattern."""
        if "*" in entry or "?" in entry:
            return sorted(filter(listed_matcher(entry), self._tree.files))
        path = self.file_now(entry, page)
        if path and path in self._tree.folders:
            return sorted(file for file in self._tree.files if file.startswith(f"{path}/"))
        return [path]

    def _entries(self, folder: str) -> list[str]:
        """The names of the source files and folders in one that is small enough to be listed."""
        if not folder or folder not in self._tree.folders:
            return []
        within = (path for path in self._tree.files if path.startswith(f"{folder}/"))
        names = {path[len(folder) :].split("/")[1] for path in within if self.is_source(path)}
        return sorted(names) if len(names) <= _MOST_ENTRIES else []

    def is_source(self, path: str) -> bool:
        return path in self._tree.files and is_source(self._kb, path)

    def has_stem(self, path: str) -> bool:
        """Whether a file is called that, but for an ending."""
        return "." not in posixpath.basename(path) and path in self._stems

    @cached_property
    def _stems(self) -> set[str]:
        return {posixpath.splitext(path)[0] for path in self._tree.files}

    def is_or_was(self, name: str, page: str) -> bool:
        """Whether `name` is the whole path of a file that the repository has or had."""
        readings = self.readings(name, page)
        return any(path in self._tree.files or self._file_fate(path) for path in readings)

    def is_unknown(self, name: str, page: str) -> bool:
        """Whether a path or pattern that should name files of the repository names none."""
        if not self._history or "://" in name or name.startswith(self._tree.opaque):
            return False
        if "*" in name or "?" in name:
            return not any(map(listed_matcher(name), self._tree.files))
        return not self.existing(name.lstrip("/"), page)

    def gone(self, name: str, page: str, whole_only: bool = False) -> Gone | None:
        """The fate of what `name` once meant, if it means nothing now."""
        if name in self._tree.files or not self._history:
            return None
        readings = self.readings(name, page)
        if any(path in self._tree or path.startswith(self._tree.opaque) for path in readings):
            return None
        if name.endswith("/") and name.count("/") == 1:  # a bare `lib/` means the top level
            readings = readings[:1]
        # In a package's page, it is that package's file, whatever namesakes others have.
        package = self._package_of(page)
        is_nested = package and "/" in name.rstrip("/")
        if is_nested and (own := self.fate(posixpath.normpath(posixpath.join(package, name)))):
            return own
        gone = next(filter(None, map(self.fate, readings)), None)
        if namesakes := self.existing(name, page):
            # It may be short for one of those, unless that is the very file, moved further down.
            is_moved = gone and "/" in name.rstrip("/") and namesakes == [gone.successor]
            is_beside = page.startswith(namesakes[0].removesuffix(name.rstrip("/")))
            return gone if is_moved and not is_beside else None
        if gone or whole_only:
            return gone
        return self._gone_by_ending(name.rstrip("/"))

    def gone_exactly(self, path: str) -> Gone | None:
        is_there = path in self._tree or path.startswith(self._tree.opaque)
        return None if is_there else self.fate(path)

    def left_with_its_package(self, path: str, commit: Commit) -> bool:
        """Whether that commit deleted a manifest above the file: the package may live elsewhere."""
        folder = posixpath.dirname(path)
        while folder and folder not in self._tree.folders:
            fates = filter(None, (self._file_fate(f"{folder}/{name}") for name in _MANIFESTS))
            if any(fate.commit == commit and not fate.successor for fate in fates):
                return True
            folder = posixpath.dirname(folder)
        return False

    def _gone_by_ending(self, name: str) -> Gone | None:
        assert self._history
        last = name.rpartition("/")[2]
        if "/" not in name and ("." not in last or _GENERIC.match(last)):
            return None
        former = [path for path in self._history.former_paths(last) if path.endswith(f"/{name}")]
        fates = [fate for fate in map(self.fate, former) if fate]
        # Several former paths are still one file if each was renamed to the next.
        last_stops = [fate for fate in fates if self._next_stop(fate.path) not in former]
        if len(last_stops) > 1:  # whichever was meant, it is gone
            return max(last_stops, key=lambda fate: fate.commit.generation)._replace(successor="")
        return last_stops[0] if last_stops else None

    def _next_stop(self, path: str) -> str:
        departure = self._history.departure(path) if self._history else None
        return departure[1] if departure else ""

    def fate(self, path: str) -> Gone | None:
        """What history says of a whole path, of a file or a folder, that is not there now."""
        if path not in self._fates:
            self._fates[path] = self._file_fate(path) or self._folder_fate(path)
        return self._fates[path]

    def _file_fate(self, path: str) -> Gone | None:
        departure = self._history.departure(path) if self._history else None
        if not departure:
            return None
        seen, stop = {path}, departure[1]
        while stop and stop not in self._tree.files and stop not in seen:
            seen.add(stop)
            stop = self._next_stop(stop)
        return Gone(path, departure[0], stop if stop in self._tree.files else "")

    def _folder_fate(self, folder: str) -> Gone | None:
        files = self._history.last_files(folder) if self._history else []
        fates = [fate for fate in map(self._file_fate, files[:200]) if fate]
        if not fates:
            return None
        # The folder was renamed if most of its last files kept their place within it.
        places = ((fate.successor, fate.path.removeprefix(folder)) for fate in fates)
        votes = Counter(new.removesuffix(rest) for new, rest in places if new.endswith(rest))
        successor, count = votes.most_common(1)[0] if votes else ("", 0)
        return Gone(folder, fates[0].commit, successor if count * 2 > len(fates) else "")

    def former_names(self, path: str) -> list[str]:
        """The paths that a file had before, latest first."""
        names = [path]
        while self._history and (origin := self._history.origin(names[-1])) and origin not in names:
            names.append(origin)
        return names[1:]
