"""What commits changed, as far as the objects at hand can tell.

Git dies part-way when it needs an object that it lacks, so what is lacking is asked first. The
answer for a commit thus depends on the objects alone, never on which other commits were asked for.
"""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from fnmatch import translate
from typing import NamedTuple

from mem.base.git.objects import Objects
from mem.base.git.process import GitFailed, fields, joined, text
from mem.base.git.records import SUBMODULE
from mem.base.patterns import regex

RENAMES = ("-M", "-l3000")
# None of these is source, and their diffs are long.
_NEVER_PATCHED = (
    *("*.md", "*.mdx", "*.rst", "*.lock", "*-lock.*", "*.jsonl", "*.min.js", "*.min.css"),
    *("*.snap", "*.svg", "*.po", "*.map", "*.csv", "*.ipynb", "*go.sum"),
)
_is_never_patched = regex("|".join(map(translate, _NEVER_PATCHED))).match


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
    """What one commit did. Each `lacks` names an object that must arrive before more is known."""

    commit: str
    files: list[Change]
    lacks: str = ""  # files, or renames with edits, are missing from the list
    patch_lacks: str = ""


class Patch(NamedTuple):
    """The lines that a commit took out of one file, and those that it put in."""

    before: str  # as in `Change`
    after: str
    removed: str
    added: str


def changes(objects: Objects, commits: Sequence[str]) -> Iterator[Changes]:
    trees = {commit: f"{commit}^{{tree}}" for commit in commits}
    missing = objects.missing(trees.values())
    yield from (Changes(commit, [], tree) for commit, tree in trees.items() if tree in missing)

    # Exact renames need no file's content.
    listed = list(_listed(objects, [c for c in commits if trees[c] not in missing], "-M100%"))
    missing = objects.missing(b for each in listed for file in each.files for b in file.blobs)
    comparable = {}
    for each in listed:
        patched = [f for f in each.files if f.status != "A" and not _is_never_patched(f.path)]
        each = each._replace(patch_lacks=_first_missing(patched, missing))
        unpaired = [file for file in each.files if file.status in ("A", "D")]
        if len({file.status for file in unpaired}) < 2:
            yield each
        elif lacks := _first_missing(unpaired, missing):
            yield each._replace(lacks=lacks)
        else:
            comparable[each.commit] = each.patch_lacks
    for each in _listed(objects, list(comparable), *RENAMES):
        yield each._replace(patch_lacks=comparable[each.commit])


def _first_missing(files: list[Change], missing: set[str]) -> str:
    return next((blob for file in files for blob in file.blobs if blob in missing), "")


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


def patches(objects: Objects, commits: Sequence[str]) -> Iterator[tuple[str, list[Patch] | None]]:
    """Each commit's changes to the files that it found there; None if git lacks one of them."""
    excluded = (f":(exclude){pattern}" for pattern in _NEVER_PATCHED)
    options = ("-U0", *RENAMES, "--diff-filter=MDR", "--full-index", "--", *excluded)
    for commit, output, lacks in _diff_each(objects, commits, *options):
        yield commit, None if lacks else _by_file(output)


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


def _by_file(output: bytes) -> list[Patch]:
    found = []
    for section in f"\n{output.decode('utf-8', 'replace')}".split("\ndiff --git ")[1:]:
        header, _, hunks = section.partition("\n@@ ")
        if blobs := re.search(r"\nindex (?P<before>\w+)\.\.(?P<after>\w+)", header):
            after = blobs["after"] if blobs["after"].strip("0") else ""
            removed, added = ("\n".join(re.findall(rf"\n\{sign}(.*)", hunks)) for sign in "-+")
            found.append(Patch(blobs["before"], after, removed, added))
    return found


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
