"""Every call to git. Paths are relative to the repository root and use `/`."""

import os
import re
import subprocess
import weakref
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from mem.base.errors import MemError

SYMLINK, SUBMODULE = "120000", "160000"

# Hooks export these. In a linked worktree GIT_DIR makes any folder look like the root.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_SETTINGS = (
    *("-c", "core.quotePath=false"),
    *("-c", "log.showSignature=false"),
    # A partial clone would otherwise fetch what it lacks, and `mem` stays off the network.
    *("-c", "protocol.allow=never"),
)
_SMALL = ("-c", "core.bigFileThreshold=1m")  # larger files count as binary
_PATCH = (
    *("-r", "-U0", "-M", "--diff-filter=MDR", "--no-prefix", "--no-ext-diff", "--no-textconv"),
    *("--", ":(exclude)*.md", ":(exclude)*.lock", ":(exclude)*-lock.*", ":(exclude)*.jsonl"),
)


class Commit(NamedTuple):
    id: str
    day: str  # the author's own calendar day, which survives a rebase
    generation: int = 0  # greater than that of any ancestor

    def __str__(self) -> str:
        return f"{self.id[:7]} ({self.day})" if self.id else "the uncommitted change"


UNCOMMITTED = Commit("", "9999-12-31", 2**62)


class Entry(NamedTuple):
    """A file in the index."""

    mode: str
    blob: str


class Change(NamedTuple):
    """What a commit did to one file. `origin` is set for a rename."""

    status: str  # A, M, D, T, or R with the similarity: R100
    path: str
    origin: str = ""


class Status(NamedTuple):
    """How the index and the work tree differ from HEAD: each file's letter, as git prints it."""

    staged: dict[str, str]
    unstaged: dict[str, str]
    untracked: list[str]
    ignored: list[str]  # a folder ends in `/`


class Repository:
    def __init__(self, root: Path, git_dir: Path, head: str, shallow: bool) -> None:
        self.root = root
        self.git_dir = git_dir
        self.head = head  # empty before the first commit
        self.shallow = shallow
        self.gaps: set[str] = set()  # what git could not tell this run, each as a reason
        self._environment = _environment()
        # `git commit -a` hands its hooks a temporary index: that one is about to be committed.
        index = os.environ.get("GIT_INDEX_FILE")
        if index and Path(index).resolve().is_relative_to(git_dir):
            self._environment["GIT_INDEX_FILE"] = os.path.abspath(index)

    @classmethod
    def containing(cls, folder: Path) -> "Repository | None":
        """The repository around `folder`; None outside one, or where git is not installed."""
        query = ["--show-toplevel", "--absolute-git-dir", "--is-shallow-repository"]
        try:
            done = _run(["rev-parse", *query, "-q", "--verify", "HEAD"], folder, _environment())
        except FileNotFoundError:
            return None
        if b"dubious ownership" in done.stderr:
            raise MemError("git", f"git does not trust {folder}", _text(done.stderr).strip())
        root, git_dir, shallow, head = (*_text(done.stdout).splitlines(), "", "", "", "")[:4]
        if not shallow:
            return None
        return cls(Path(root).resolve(), Path(git_dir).resolve(), head, shallow == "true")

    def attempt(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return _run(arguments, self.root, self._environment, stdin)

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*arguments, stdin=stdin)
        if done.returncode:
            raise MemError("git", f"git {arguments[0]} failed: {_text(done.stderr).strip()}")
        return done.stdout

    def worktrees(self) -> list[Path]:
        rows = _text(self.run("worktree", "list", "--porcelain")).splitlines()
        return [Path(row[9:]).resolve() for row in rows if row.startswith("worktree ")]

    def branch(self) -> str:
        """Empty on a detached head."""
        return _text(self.attempt("symbolic-ref", "--quiet", "--short", "HEAD").stdout).strip()

    def setting(self, name: str) -> str:
        return _text(self.attempt("config", "--get", name).stdout).strip()

    def tracked_paths(self) -> list[str]:
        return _fields(self.run("ls-files", "-z"))

    def tracked(self) -> dict[str, Entry]:
        rows = (row.partition("\t") for row in _fields(self.run("ls-files", "-z", "--stage")))
        return {path: Entry(details[:6], details[7:-2]) for details, _, path in rows}

    def status(self) -> Status:
        output = self.run(
            *("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all"),
            *("--untracked-files=all", "--ignored=matching"),
        )
        status = Status({}, {}, [], [])
        for row in _fields(output):
            staged, unstaged, path = row[0], row[1], row[3:]
            if staged in "?!":
                (status.untracked if staged == "?" else status.ignored).append(path)
                continue
            if staged != " ":
                status.staged[path] = staged
            if unstaged != " ":
                status.unstaged[path] = unstaged
        return status

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of `paths` that the repository's own `.gitignore` files cover, present or not.

        Personal excludes do not count: a fresh clone has none, and must give the same answer.
        """
        # `./` keeps a leading `:` from being read as pathspec magic.
        asked = {f"./{path}{end}": path for path in paths for end in ("", "/")}
        if not asked:
            return set()
        options = ("-z", "--stdin", "--no-index", "--verbose")
        done = self.attempt("check-ignore", *options, stdin=_nul_joined(asked))
        fields = _fields(done.stdout)
        return {
            asked[path]
            for source, pattern, path in zip(fields[::4], fields[2::4], fields[3::4], strict=True)
            if source.endswith(".gitignore")
            and not os.path.isabs(source)
            # A blank line with a CR in it matches every folder.
            and pattern.strip()[:1] not in ("", "!")
        }

    def blob(self, revision: str, path: str) -> bytes | None:
        """A file at `revision`, or in the index when that is empty."""
        name = f"{revision or ':0'}:{path}"
        if "\n" in path or "\r" in path:
            done = self.attempt("cat-file", "blob", name)
            return None if done.returncode else done.stdout
        questions, answers = self._reader
        questions.write(_lines([name]))
        questions.flush()
        if not (line := answers.readline()):  # git dies on some absent objects
            del self._reader
        header = re.fullmatch(rb"[0-9a-f]+ (\w+) (\d+)\n", line)
        data = answers.read(int(header[2]) + 1)[:-1] if header else None
        return data if header and header[1] == b"blob" else None

    @cached_property
    def _reader(self) -> tuple[IO[bytes], IO[bytes]]:
        """One process serves every file that a run asks for."""
        command, pipe = ["git", *_SETTINGS, "cat-file", "--batch"], subprocess.PIPE
        process = subprocess.Popen(
            command,
            cwd=self.root,
            env=self._environment,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin and process.stdout
        weakref.finalize(self, process.communicate)
        return process.stdin, process.stdout

    def commits_since(self, revision: str) -> set[str]:
        """Those after HEAD's merge base with `revision`."""
        found = self.attempt(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
        base = _text(self.attempt("merge-base", _text(found.stdout).strip() or "-", "HEAD").stdout)
        if not base:
            cause = (
                "git does not know" if found.returncode else "HEAD has no history in common with"
            )
            hint = "a shallow clone lacks it: run `git fetch --unshallow`" if self.shallow else ""
            raise MemError("bad-revision", f"{cause} {revision}", hint)
        return {commit.id for commit, _ in self.commits(self.head, base.strip()) or ()}

    def shallow_boundary(self) -> str:
        if not self.shallow:
            return ""
        path = _text(self.run("rev-parse", "--git-path", "shallow")).strip()
        return (self.root / path).read_text("ascii")

    def commits(self, tip: str, exclude: str = "") -> list[tuple[Commit, list[str]]] | None:
        """Commits with their parents, ancestors first. None if git has lost either revision."""
        revisions = [tip, f"^{exclude}"] if exclude else [tip]
        layout = ("--topo-order", "--reverse", "--format=%as %P")
        done = self.attempt("rev-list", *layout, *revisions, "--")
        if done.returncode:
            return None
        lines = _text(done.stdout).splitlines()
        pairs = zip(lines[::2], map(str.split, lines[1::2]), strict=True)
        return [(Commit(head.split()[1], day), parents) for head, (day, *parents) in pairs]

    def changes(self, commits: Sequence[str]) -> Iterator[tuple[str, list[Change], bool]]:
        """What each commit changed, and whether its renames are complete.

        Git dies part-way when it needs an absent blob to compare files. That commit is then read
        again for exact renames alone, which need none; after several, so is all the rest.
        """
        remaining, failures = list(commits), 0
        while remaining:
            read, finished = self._diff_tree(remaining, "-M")
            yield from ((commit, changes, True) for commit, changes in read)
            if finished:
                return
            failures += 1
            stop = len(read) + 1 if failures < 20 else len(remaining)
            exact, _ = self._diff_tree(remaining[len(read) : stop], "-M100%")
            yield from ((commit, changes, False) for commit, changes in exact)
            remaining = remaining[stop:]

    def _diff_tree(
        self, commits: Sequence[str], renames: str
    ) -> tuple[list[tuple[str, list[Change]]], bool]:
        options = ("--stdin", "--always", "--root", "-r", "-z", "--name-status", "-l3000")
        done = self.attempt("diff-tree", *options, renames, stdin=_lines(commits))
        read: list[tuple[str, list[Change]]] = []
        fields = iter(_fields(done.stdout))
        for field in fields:
            if len(field) >= 40:
                read.append((field, []))
            elif field[0] == "R":
                origin, path = next(fields), next(fields)
                read[-1][1].append(Change(field, path, origin))
            else:
                read[-1][1].append(Change(field, next(fields)))
        return read, not done.returncode

    def patches(self, commits: Sequence[str]) -> Iterator[tuple[str, str]]:
        """The lines that each commit changed, leaving out commits that need an absent blob."""
        remaining, failures = list(commits), 0
        while remaining and failures < 20:
            done = self.attempt(
                *_SMALL, "diff-tree", "--stdin", "--always", *_PATCH, stdin=_lines(remaining)
            )
            output = "\n" + done.stdout.decode("utf-8", "replace")
            _, *parts = re.split(r"\n([0-9a-f]{40,64})(?=\n)", output)
            read = list(zip(parts[::2], parts[1::2], strict=True))
            # Git may or may not have printed the id of the commit at which it died.
            complete = read[:-1] if done.returncode and read and not read[-1][1].strip() else read
            yield from complete
            remaining = remaining[len(complete) + 1 :] if done.returncode else []
            failures += 1

    def pending_patch(self, staged: bool) -> str:
        """The lines that differ from HEAD, in the index or in the work tree."""
        done = self.attempt(*_SMALL, "diff-index", *["--cached"] * staged, "HEAD", *_PATCH)
        return done.stdout.decode("utf-8", "replace")

    def pending_renames(self, staged: bool, untracked: Sequence[str]) -> dict[str, str]:
        """The new path of each file that has moved since HEAD, with or without `git mv`."""
        import shutil
        import tempfile

        with tempfile.TemporaryDirectory() as scratch:
            environment = self._environment
            index = environment.get("GIT_INDEX_FILE", self.git_dir / "index")
            if untracked and os.path.exists(index):
                # Git compares only files in the index, so add them to a copy of it.
                objects = self.root / _text(self.run("rev-parse", "--git-path", "objects")).strip()
                environment = environment | {
                    "GIT_INDEX_FILE": str(shutil.copy2(index, scratch)),
                    "GIT_OBJECT_DIRECTORY": scratch,
                    "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(objects),
                }
                add = (
                    "--literal-pathspecs",
                    "add",
                    "-N",
                    "--pathspec-from-file=-",
                    "--pathspec-file-nul",
                )
                _run(add, self.root, environment, _nul_joined(untracked))
            options = ("-z", "-M", "--name-status", "--diff-filter=R", *["--cached"] * staged)
            fields = _fields(_run(("diff-index", *options, "HEAD"), self.root, environment).stdout)
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    def line_dates(self, path: str) -> dict[str, str]:
        """The day on which each line of a file at HEAD was written, by the line's stripped text."""
        options = ("-w", "--line-porcelain", "--no-textconv", "--ignore-revs-file=")
        dates, day = {}, ""
        for line in _text(self.attempt("blame", *options, "HEAD", "--", path).stdout).split("\n"):
            if line.startswith("author-time "):
                day = date.fromordinal(719163 + int(line[12:]) // 86400).isoformat()
            elif line.startswith("\t"):
                dates[line.strip()] = day
        return dates


def _environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _LOCATING}
    # Optional locks would let `git status` rewrite the index under the user's own git command.
    return kept | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}


def _run(
    arguments: Sequence[str], folder: Path, environment: dict[str, str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    command = ["git", *_SETTINGS, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, input=stdin, capture_output=True)


def _text(output: bytes) -> str:
    return output.decode("utf-8", "surrogateescape")


def _fields(output: bytes) -> list[str]:
    return _text(output).split("\0")[:-1]


def _nul_joined(paths: Iterable[str]) -> bytes:
    return "".join(f"{path}\0" for path in paths).encode("utf-8", "surrogateescape")


def _lines(rows: Iterable[str]) -> bytes:
    return "".join(f"{row}\n" for row in rows).encode("utf-8", "surrogateescape")
