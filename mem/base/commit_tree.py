"""The files of a commit. Those that have not changed since are read from disk, which is quicker."""

import os
import posixpath
from functools import cached_property

from mem.base.errors import Unreadable
from mem.base.git import SYMLINK
from mem.base.git.past import PastRepository
from mem.base.trees import MOST_LINKS, Tree


class CommitTree(Tree):
    """To the rest of `Tree`, a file that differs on disk is one outside a sparse checkout."""

    repository: PastRepository
    _LACKS_FILES = "git lacks the content of some files; run `git fetch --refetch --no-filter`"

    def __init__(self, present: Tree, commit: str) -> None:
        assert present.repository
        super().__init__(present.root, PastRepository(present.repository, commit, present.status))
        self.encoding_of = present.encoding_of

    @cached_property
    def _added_since(self) -> set[str]:
        return self.repository.differing - self.tracked.keys()

    @cached_property
    def files(self) -> set[str]:
        return self.tracked.keys() | (self._walked - self._added_since)

    def has_file(self, path: str) -> bool:
        return path not in self._added_since and super().has_file(path)

    def scan(self, prefix: str) -> dict[str, str]:
        stamps = super().scan(prefix)
        absent = self._added_since | self.lacking
        return {path: stamp for path, stamp in stamps.items() if path not in absent}

    def _stamp_of(self, path: str, settled: int) -> str:
        return "" if path in self.outside else super()._stamp_of(path, settled)

    def read(self, path: str) -> bytes:
        for _ in range(MOST_LINKS):
            if path in self._added_since:
                raise Unreadable("no such file or directory")
            if path not in self.tracked or self.tracked[path].mode != SYMLINK:
                return self._read_from_index(path) if path in self.outside else super().read(path)
            # Even a link that is unchanged may lead to a file that is not.
            target = os.fsdecode(self._read_from_index(path)).replace("\0", "")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            if path.startswith(("/", "../")):
                raise Unreadable("it is a symlink that leads outside the project")
        raise Unreadable("too many levels of symbolic links")
