"""A repository as it stands: its HEAD, its index and its work tree."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from mem.base.errors import MemError
from mem.base.git import diffs
from mem.base.git.objects import Objects
from mem.base.git.process import (
    LACKS_HISTORY,
    Git,
    GitFailed,
    fields,
    joined,
    noting_failure,
    text,
)
from mem.base.git.records import Commit, IndexEntry, Listing, Status
from mem.base.time_limits import check_time

_OLDEST_GIT = "2.25"  # for `%as` and `add --pathspec-from-file`
_LOCATION = (
    "--show-object-format",  # as new as the oldest git that will do; an older one echoes it
    *("--show-toplevel", "--absolute-git-dir", "--git-path", "objects", "--git-path", "shallow"),
)


class Repository:
    def __init__(
        self, root: Path, git_dir: Path, head: str, objects: Objects, shallow_boundary: str
    ) -> None:
        self.root = root
        self.git_dir = git_dir
        self.head = head  # empty before the first commit
        self.objects = objects
        self.shallow = bool(shallow_boundary)
        self.gaps: set[str] = set()  # what git could not tell this run, each as a reason
        # Long reads of history go through this, with a label, so that a terminal can show a bar.
        self.progress: Callable[[range, str], Iterator[int]] = lambda steps, label: iter(steps)
        self._shallow_boundary = shallow_boundary
        self._git = Git.at(root)
        self._index = git_dir / "index"
        # `git commit -a` hands its hooks a temporary index: that one is about to be committed.
        index = os.environ.get("GIT_INDEX_FILE")
        if index and Path(index).resolve().is_relative_to(git_dir):
            self._index = Path(index).resolve()
            self._git = self._git.using(GIT_INDEX_FILE=str(self._index))

    @classmethod
    def containing(cls, folder: Path) -> "Repository | None":
        """The repository around `folder`; None outside one, or where git is not installed."""
        try:
            output = Git.at(folder).run("rev-parse", *_LOCATION, "--revs-only", "HEAD")
        except GitFailed as failure:
            if "dubious ownership" in failure.complaint:
                hint = failure.complaint.strip()
                raise MemError("git", f"git does not trust {folder}", hint) from None
            if _means_no_repository(failure, folder):
                return None
            raise
        hash_name, *rows = text(output).splitlines()
        if hash_name.startswith("--"):
            raise MemError("git", "this git is too old", f"install git {_OLDEST_GIT} or later")
        root, git_dir, objects, shallow = ((folder / row).resolve() for row in rows[:4])
        boundary = shallow.read_text("ascii") if shallow.exists() else ""
        return cls(
            root=root,
            git_dir=git_dir,
            head="".join(rows[4:]),
            objects=Objects(Git.at(root), objects, hash_name, boundary),
            shallow_boundary=boundary,
        )

    def unknowns(self) -> list[str]:
        """Why answers about the past may be incomplete, as far as this run has seen."""
        shallow = ["this is a shallow clone; run `git fetch --unshallow`"] if self.shallow else []
        return sorted(self.gaps) + shallow

    def shallow_boundary(self) -> str:
        """The commits whose parents a shallow clone lacks."""
        return self._shallow_boundary

    def worktrees(self) -> list[Path]:
        listing = text(self._git.run("worktree", "list", "--porcelain"))
        return [Path(path).resolve() for path in re.findall(r"(?m)^worktree (.*)", listing)]

    def branch(self) -> str:
        """Empty on a detached head."""
        name = self._git.run("symbolic-ref", "--quiet", "HEAD", exits=(0, 1))
        return text(name).strip().removeprefix("refs/heads/")

    def default_branch(self) -> str:
        """That of `origin`. Empty if this clone has not recorded it."""
        name = self._git.run("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD", exits=(0, 1))
        return text(name).strip().removeprefix("refs/remotes/origin/")

    def setting(self, name: str) -> str:
        return text(self._git.run("config", "--get", name, exits=(0, 1))).strip()

    @cached_property
    def listing(self) -> Listing:
        rows = fields(self._git.run("ls-files", "-z", "-v"))  # each after a tag: `H src/a.py`
        listing = Listing([row[2:] for row in rows], [], [], set())
        exists = cache(lambda path: os.path.lexists(os.path.join(self.root, path)))
        for tag, path in ((row[0], row[2:]) for row in rows if row[0] != "H"):
            if tag in "hs":
                listing.assume_unchanged.append(path)
            if tag in "Ss":
                # Asking for the folder first spares a large sparse checkout most of the calls.
                if exists(path.rpartition("/")[0]) and exists(path):
                    listing.skip_worktree.append(path)
                else:
                    listing.outside.add(path)
        return listing

    @cached_property
    def tracked(self) -> dict[str, IndexEntry]:
        entries = {}
        for row in fields(self._git.run("ls-files", "-z", "--stage")):
            details, _, path = row.partition("\t")
            mode, blob, stage = details.split()
            entries[path] = IndexEntry(mode, blob if stage == "0" else "")
        return entries

    def unignored(self, except_folder: str) -> dict[str, str]:
        """Each file that git does not ignore, with what the index holds for it. Reads no object."""
        untracked = ("--others", "--exclude-standard", f"--exclude={except_folder}/")
        files = {}
        for row in fields(self._git.run("ls-files", "-z", "-t", "--stage", *untracked)):
            if row.startswith("? "):
                files[row[2:]] = ""
            else:
                entry, _, path = row.partition("\t")
                files[path] = entry
        return files

    def status(self) -> Status:
        output = self._watchful.run(
            *("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all"),
            *("--untracked-files=all", "--ignored=matching"),
        )
        status = Status({}, {}, [], [])
        for row in fields(output):
            staged, unstaged, path = row[0], row[1], row[3:]
            if staged == "?":
                status.untracked.append(path)
            elif staged == "!":
                status.ignored.append(path)
            else:
                if staged != " ":
                    status.staged[path] = staged
                if unstaged != " ":
                    status.unstaged[path] = unstaged
        if self._watchful is self._git:  # any of these may differ, so must not be cached as git's
            for path in (*self.listing.assume_unchanged, *self.listing.skip_worktree):
                status.unstaged.setdefault(path, "M")
        return status

    @cached_property
    def _watchful(self) -> Git:
        """Git with an index that hides no edit to a file on disk."""
        flagged = {
            "--no-assume-unchanged": self.listing.assume_unchanged,
            "--no-skip-worktree": self.listing.skip_worktree,
        }
        if any(flagged.values()):
            with noting_failure(self.gaps, "edits to files that git skips are unknown"):
                git = self._on_copy_of_index(self._git)
                for option, paths in flagged.items():
                    git.run("update-index", option, "-z", "--stdin", stdin=joined(paths, "\0"))
                return git
        return self._git

    def _on_copy_of_index(self, git: Git) -> Git:
        """Git that may write to its index and add objects, and leaves the repository alone."""
        folder = self.objects.overlay()
        index = Path(git.environment.get("GIT_INDEX_FILE", self._index))
        if index.exists():
            (folder / "index").write_bytes(index.read_bytes())
            # Git rereads any file that is as young as the index, so the copy keeps its age.
            os.utime(folder / "index", ns=(0, index.stat().st_mtime_ns))
        return git.using(GIT_INDEX_FILE=str(folder / "index"), GIT_OBJECT_DIRECTORY=str(folder))

    def pending_renames(self, staged: bool, untracked: Sequence[str]) -> dict[str, str]:
        """The new path of each file that has moved since HEAD, with or without `git mv`."""
        return self.renames_since(self.head, staged, untracked)

    def renames_since(self, commit: str, staged: bool, untracked: Sequence[str]) -> dict[str, str]:
        """The same since any commit."""
        options = ["-z", "--name-status", "--diff-filter=R", *diffs.RENAMES]
        if staged:
            options.append("--cached")
        with noting_failure(self.gaps, "uncommitted renames are unknown"):
            git = self._watchful
            if untracked:  # git compares only files in the index
                git = self._on_copy_of_index(git).using(GIT_LITERAL_PATHSPECS="1")
                git = git.setting("core.sparseCheckout=false")  # or it refuses files outside
                source = ("--pathspec-from-file=-", "--pathspec-file-nul")
                git.run("add", "--intent-to-add", *source, stdin=joined(untracked, "\0"))
            rows = fields(git.run("diff-index", *options, commit, "--"))
            return dict(zip(rows[1::3], rows[2::3], strict=True))
        return {}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of `paths` that the repository's own `.gitignore` files cover, present or not.

        Personal excludes do not count: a fresh clone has none, and must give the same answer.
        """
        # `./` keeps a leading `:` from being read as pathspec magic.
        asked = {f"./{path}{end}": path for path in paths for end in ("", "/") if "\0" not in path}
        if not asked:
            return set()
        options = ["-z", "--stdin", "--verbose"]
        # Only the index has the `.gitignore` files that lie outside a sparse checkout.
        if not any(path.endswith(".gitignore") for path in self.listing.outside):
            options.append("--no-index")
        rows = []
        with noting_failure(self.gaps, "it is unknown which missing files are ignored ones"):
            git = self._judge_of_ignores().setting("core.excludesFile=")
            rows = fields(
                git.run("check-ignore", *options, stdin=joined(asked, "\0"), exits=(0, 1))
            )
        return {
            asked[path]
            for source, pattern, path in zip(rows[::4], rows[2::4], rows[3::4], strict=True)
            # A blank line with a CR in it matches every folder.
            if source.endswith(".gitignore") and pattern.strip()[:1] not in ("", "!")
        }

    def _judge_of_ignores(self) -> Git:
        return self._git

    def blob(self, revision: str, path: str) -> bytes | None:
        """A file at `revision`, or in the index when that is empty. None if it is not there."""
        if not revision:
            entry = self.tracked.get(path)
            return self.content(entry.blob) if entry and entry.blob else None
        if not (commit := self._commit_id(revision)):
            return None
        with noting_failure(self.gaps, "some old files are unknown"):
            is_one_line = "\n" not in path and "\r" not in path
            if is_one_line and (data := self.objects.read(f"{commit}:{path}")) is not None:
                return data
            # Git says "missing" both of a path that the commit never had and of what it lacks.
            if blob := self.objects.blob_at(commit, path):
                return self.content(blob)
        return None

    def content(self, blob: str, if_lacking: str = LACKS_HISTORY) -> bytes | None:
        """A file by its id. None always comes with a gap."""
        check_time()
        with noting_failure(self.gaps, "some files were not read"):
            if (data := self.objects.read(blob)) is not None:
                return data
            self.gaps.add(if_lacking)
        return None

    def line_days(self, path: str) -> dict[str, str]:
        """The day on which each line of a file at HEAD was written, by the line's stripped text."""
        with noting_failure(self.gaps, "the age of some lines is unknown"):
            if self.objects.blob_at(self.head, path):
                return diffs.line_days(self.objects, self.head, path)
        return {}

    def _commit_id(self, revision: str) -> str:
        """Empty if git does not know it."""
        if revision == "HEAD":
            return self.head
        if re.fullmatch(r"[0-9a-f]{40,64}", revision):
            return revision
        return self._verified(revision)

    def has_commit(self, revision: str) -> bool:
        return bool(self._verified(revision))

    def _verified(self, revision: str) -> str:
        if revision.startswith("-"):  # `--end-of-options` came only with git 2.30
            return ""
        # A reflog entry or an upstream that does not exist gives 128.
        query = ("rev-parse", "-q", "--verify", f"{revision}^{{commit}}")
        return text(self._git.run(*query, exits=(0, 1, 128))).strip()

    def merge_base(self, revision: str) -> str:
        """Where HEAD and `revision` parted."""
        hint = "a shallow clone lacks it: run `git fetch --unshallow`" if self.shallow else ""
        if re.fullmatch("0{7,}", revision):
            hint = "CI gives zeros where a push has no earlier commit; name the default branch"
            raise MemError("bad-revision", f"{revision} is no commit", hint)
        if not (commit := self._verified(revision)):
            hint = hint or "check its spelling, or fetch it; in CI a branch is often `origin/NAME`"
            raise MemError("bad-revision", f"git does not know {revision}", hint)
        base = self.head and text(self._git.run("merge-base", commit, self.head, exits=(0, 1)))
        if not base:
            raise MemError("bad-revision", f"HEAD has no history in common with {revision}", hint)
        return base.strip()

    def subjects(self, count: int) -> list[tuple[str, str]]:
        """The id and the first line of the latest commits, merges aside."""
        if not self.head:
            return []
        options = ("--no-merges", f"--max-count={count}", "--encoding=UTF-8", "--format=>%H %s")
        lines = text(self._git.run("rev-list", *options, self.head, "--"))
        return re.findall(r"(?m)^>(\w+) (.*)", lines)

    def is_ancestor(self, commit: str, other: str) -> bool:
        return not self._git.run("rev-list", "--max-count=1", commit, f"^{other}", "--")

    def commits_since(self, revision: str) -> set[str]:
        """Those after HEAD's merge base with `revision`."""
        return {commit.id for commit, _ in self.commits(self.head, self.merge_base(revision))}

    def commits(self, tip: str, exclude: str = "") -> list[tuple[Commit, list[str]]]:
        """Commits with their parents, ancestors first."""
        revisions = [tip, f"^{exclude}"] if exclude else [tip]
        layout = ("--topo-order", "--reverse", "--format=%as %P")
        lines = text(self._git.run("rev-list", *layout, *revisions, "--")).splitlines()
        pairs = zip(lines[::2], map(str.split, lines[1::2]), strict=True)
        return [(Commit(head.split()[1], day), parents) for head, (day, *parents) in pairs]


def _means_no_repository(failure: GitFailed, folder: Path) -> bool:
    if re.search("not a git repository|run in a work tree|cannot be started", failure.complaint):
        return True
    # A git that is broken, or only a stub that offers to install it, matters only in a repository.
    return not any((each / ".git").exists() for each in (folder, *folder.parents))
