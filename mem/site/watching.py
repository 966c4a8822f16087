"""Tells when a site is out of date: a page, a source file, the index or HEAD has changed."""

import os
from collections.abc import Iterator
from pathlib import Path
from stat import S_ISDIR

from mem.base.errors import MemError
from mem.base.git import Repository
from mem.base.trees import is_hidden
from mem.kb.layout import CONFIG

_PACKAGES = "node_modules"


class Watch:
    """Keeps no handle on any folder, so one may go and come back."""

    def __init__(self, top: Path, home: Path, root: Path, own: list[Path]) -> None:
        """`top` is the repository's root, and `own` the folders that a build writes to."""
        self._top, self._root = top, root
        self._configs = [str(folder / CONFIG) for folder in (home, *home.parents)]
        self._own = tuple(os.path.join(os.path.realpath(folder), "") for folder in own)

    def state(self) -> object:
        """Equal to an earlier one if a build would see the same."""
        try:
            repository = Repository.containing(self._top) if self._top.is_dir() else None
            listed = repository.unignored(except_folder=_PACKAGES) if repository else {}
            history = repository and (repository.head, repository.branch(), repository.shallow)
        except (MemError, OSError) as error:  # the build will say it in full
            return str(error)
        start = os.path.join(repository.root if repository else self._top, "")
        index = {
            start + path: entry
            for path, entry in listed.items()
            if f"/{_PACKAGES}/" not in f"/{path}" and not (start + path).startswith(self._own)
        }
        paths = [*index, *self._configs, *self._unknown_to_git(index)]
        return history, index, {path: _stamp(path) for path in paths}

    def _unknown_to_git(self, index: dict[str, str]) -> Iterator[str]:
        """The files of a knowledge base that is ignored or outside git, and of its submodules."""
        inside = os.path.join(self._root, "")
        known = [path for path in index if path.startswith(inside)]
        folders = list(filter(os.path.isdir, known)) if known else [inside]
        for top in folders:
            if not os.path.islink(top):
                yield from self._files_below(top)

    def _files_below(self, top: str) -> Iterator[str]:
        for folder, below, names in os.walk(top):
            below[:] = (
                name
                for name in below
                if not is_hidden(name) and os.path.join(folder, name, "") not in self._own
            )
            yield from (os.path.join(folder, name) for name in names if not is_hidden(name))


def _stamp(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    if S_ISDIR(status.st_mode):  # its times change with files that do not count
        return (status.st_mode,)
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
