"""What git's answers are made of."""

from typing import NamedTuple

SYMLINK, SUBMODULE = "120000", "160000"  # modes


class Commit(NamedTuple):
    id: str
    day: str  # the author's own calendar day, which survives a rebase
    generation: int = 0  # greater than that of any ancestor

    def __str__(self) -> str:
        return f"{self.id[:7]} ({self.day})" if self.id else "the uncommitted change"


UNCOMMITTED = Commit("", "9999-12-31", 2**62)


class IndexEntry(NamedTuple):
    mode: str
    blob: str  # empty during a merge conflict


class Listing(NamedTuple):
    """The files in the index, and those of them that git has been told not to look at."""

    paths: list[str]
    assume_unchanged: list[str]
    skip_worktree: list[str]  # but on disk
    outside: set[str]  # skip-worktree and not on disk, as in a sparse checkout


class Status(NamedTuple):
    """How the index and the work tree differ from HEAD: each file's letter, as git prints it."""

    staged: dict[str, str]
    unstaged: dict[str, str]
    untracked: list[str]
    ignored: list[str]  # a folder ends in `/`
