"""What commits changed, as far as the objects at hand can tell.

Git dies part-way when it needs an object that it lacks, so what is lacking is asked first. The
answer for a commit thus depends on the objects alone, never on which other commits were asked for.
"""

import os
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from mem.base.git.objects import Objects
from mem.base.git.process import GitFailed, fields, joined, text
from mem.base.git.records import SUBMODULE
from mem.base.patterns import regex

RENAMES = ("-M", "-l3000")
_REMOVED, _ADDED = regex(rb"\n-(.*)"), regex(rb"\n\+(.*)")


class Change(NamedTuple):
    """What a commit did to one file."""

    status: str  # A, M, D, T, or R with the similarity: R100
    path: str
    origin: str  # set for a rename
    before: str  # the blob's id; empty where there was none
    after: str

    @property
    def blobs(self) -> list[str]:
        return [blob for blob in (self.before, self.after) if blob]


class Changes(NamedTuple):
    """What one commit did."""

    commit: str
    files: list[Change]
    lacks: str = ""  # an object without which files, or renames with edits, are not in the list
    absent: frozenset[str] = frozenset()  # holds each of its blobs that git lacks


class Patch(NamedTuple):
    """The lines that an edit took out of a file, and those that it put in."""

    removed: bytes
    added: bytes


def changes(objects: Objects, commits: Sequence[str]) -> list[Changes]:
    trees = {commit: f"{commit}^{{tree}}" for commit in commits}
    missing = objects.missing(trees.values())
    found = [Changes(commit, [], tree) for commit, tree in trees.items() if tree in missing]

    # Exact renames need no file's content.
    listed = list(_listed(objects, [c for c in commits if trees[c] not in missing], "-M100%"))
    blobs = (blob for each in listed for file in each.files for blob in file.blobs)
    absent = frozenset(objects.missing(blobs))
    comparable = []
    for each in listed:
        unpaired = [file for file in each.files if file.status in ("A", "D")]
        if len({file.status for file in unpaired}) < 2:
            found.append(each)
        elif lacks := first_absent(unpaired, absent):
            found.append(each._replace(lacks=lacks))
        else:
            comparable.append(each.commit)
    found += _listed(objects, comparable, *RENAMES)
    return [each._replace(absent=absent) for each in found]


def first_absent(files: list[Change], absent: frozenset[str]) -> str:
    return next((blob for file in files for blob in file.blobs if blob in absent), "")


def _listed(objects: Objects, commits: Sequence[str], *renames: str) -> Iterator[Changes]:
    for commit, output, lacks in _diff_each(objects, commits, "--raw", "-z", *renames):
        files = []
        rows = iter(fields(output))
        for row in rows:  # such as `:100644 100644 0a1b… 2c3d… R087`, then the paths
            old_mode, new_mode, old, new, status = row[1:].split()
            sides = (old_mode, old), (new_mode, new)
            before, after = ("" if mode in ("000000", SUBMODULE) else blob for mode, blob in sides)
            origin = next(rows) if status[0] == "R" else ""
            files.append(Change(status, next(rows), origin, before=before, after=after))
        yield Changes(commit, files, lacks)


def _diff_each(
    objects: Objects, commits: Sequence[str], *options: str
) -> Iterator[tuple[str, bytes, str]]:
    """Each commit with git's output for it, or else with the object that git died for."""
    # Git echoes a line that is no commit id, which shows how far it got.
    end = f"#{os.urandom(8).hex()}\n"
    command = ("diff-tree", "--stdin", "--no-commit-id", "--root", "-r", *options)
    while commits:
        lacks = ""
        try:
            output = objects.git.run(*command, stdin=joined(commits, f"\n{end}"))
        except GitFailed as failure:
            if not failure.lacks:
                raise
            output, lacks = failure.output, failure.lacks
        finished = output.split(end.encode())[:-1]
        yield from ((commit, diff, "") for commit, diff in zip(commits, finished, strict=False))
        commits = commits[len(finished) :]
        if commits and not lacks:
            raise GitFailed("diff-tree", "it stopped early")
        if commits:
            yield commits[0], b"", lacks
            commits = commits[1:]


def patches(objects: Objects, edits: Sequence[tuple[str, str]]) -> Iterator[Patch]:
    """For pairs of different blobs, of which the second is empty if the file was deleted.

    Git compares two blobs in bulk only as files of two trees, so those are made for it. That lets
    the caller choose the files and their order, and spares looking for renames a second time.
    """
    befores, afters = (
        "".join(f"100644 blob {blob}\t{place:09}\n" for place, blob in enumerate(side) if blob)
        for side in zip(*edits, strict=True)
    )
    git = objects.writable
    trees = text(git.run("mktree", "--batch", stdin=f"{befores}\n{afters}\n".encode())).split()
    return _by_file(git.run("diff-tree", "-U0", *trees))


def _by_file(output: bytes) -> Iterator[Patch]:
    for section in output.split(b"\ndiff --git "):
        hunks = section.partition(b"\n@@ ")[2]
        yield Patch(b"\n".join(_REMOVED.findall(hunks)), b"\n".join(_ADDED.findall(hunks)))


def pages_holding(objects: Objects, commit: str, words: str) -> list[str]:
    """The Markdown files of a commit in which that text stands."""
    options = ("-l", "-z", "-F", "-I", "-e", words, commit, "--", "*.md", "*.mdx", "*.mdc")
    return [
        row.partition(":")[2] for row in fields(objects.git.run("grep", *options, exits=(0, 1)))
    ]


def line_days(objects: Objects, commit: str, path: str) -> dict[str, str]:
    """The day on which each line of a file was written, by the line's stripped text."""
    days, day = {}, ""
    output = objects.git.run("blame", "-w", "--line-porcelain", commit, "--", path)
    for line in text(output).split("\n"):
        if line.startswith("author-time "):
            day = (date(1970, 1, 1) + timedelta(seconds=int(line.split()[1]))).isoformat()
        elif line.startswith("\t"):
            days[line.strip()] = day
    return days
