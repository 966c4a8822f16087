"""A repository as it would answer with an earlier commit checked out. Nothing is checked out."""

import posixpath
from functools import cached_property

from mem.base.git.process import Git, fields, temporary_folder
from mem.base.git.records import SYMLINK, IndexEntry, Listing, Status
from mem.base.git.repository import Repository


class PastRepository(Repository):
    """Files that git ignores belong to no commit, so they are taken to have been as they are."""

    def __init__(self, present: Repository, commit: str, status: Status) -> None:
        """`status` is that of the `present` one."""
        boundary = present.shallow_boundary()
        super().__init__(present.root, present.git_dir, commit, present.objects, boundary)
        self._present = present
        self._status = status

    @cached_property
    def tracked(self) -> dict[str, IndexEntry]:
        entries = {}
        for row in fields(self.objects.git.run("ls-tree", "-r", "-z", self.head)):
            details, _, path = row.partition("\t")
            mode, _, blob = details.split()
            entries[path] = IndexEntry(mode, blob)
        return entries

    @cached_property
    def differing(self) -> set[str]:
        """The paths at which the disk may hold something else than the commit does."""
        in_index = {path for path, _ in self.tracked.items() ^ self._present.tracked.items()}
        return in_index.union(self._status.unstaged, self._status.untracked)

    @cached_property
    def listing(self) -> Listing:
        off_the_disk = self.differing | self._present.listing.outside
        return Listing(list(self.tracked), [], [], off_the_disk & self.tracked.keys())

    def status(self) -> Status:
        return Status({}, {}, [], self._status.ignored)

    def _judge_of_ignores(self) -> Git:
        return self._with_own_ignore_files if self._has_other_ignores else self._git

    @cached_property
    def _has_other_ignores(self) -> bool:
        return any(map(_is_ignore_file, self.differing | self.listing.outside))

    @cached_property
    def _with_own_ignore_files(self) -> Git:
        """Git in a work tree that holds nothing but the commit's `.gitignore` files."""
        folder = temporary_folder(self)
        for path, (mode, blob) in self.tracked.items():
            if not _is_ignore_file(path) or mode == SYMLINK:
                continue
            # A commit can be made to hold `../.gitignore`, though git would never check it out.
            if (folder / path).resolve().is_relative_to(folder.resolve()):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(self.content(blob) or b"")
        return self.objects.git._replace(folder=folder).using(GIT_WORK_TREE=str(folder))


def _is_ignore_file(path: str) -> bool:
    return posixpath.basename(path) == ".gitignore"
