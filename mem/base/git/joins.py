"""Where two lines of work met: in a merge, in a rebase, or in one that git has yet to finish."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from mem.base.git.past import PastRepository
from mem.base.git.process import Git, fields, text
from mem.base.git.repository import Repository
from mem.base.patterns import regex

MOST_MERGES = 100
_MOST_REFLOG = 1000  # entries
# `rebase (start): checkout main`, `pull --rebase origin main (pick): Add a page`
_REBASE_STEP = regex(r"(?:rebase|pull)\b.*?\((?P<step>[a-z]+)\): ")
# A commit's id alone, or at the top of the message that `git merge --squash` prepares.
_NAMED_COMMIT = regex(rb"(?:Squashed commit .*\s+commit )?(?P<id>[0-9a-f]{40,64})\b")


class Join(NamedTuple):
    """In a rebase, `ours` is what it was done onto, and `theirs` the branch as it was written."""

    ours: str
    theirs: str
    result: str  # empty while it is unfinished
    is_merge: bool
    base: str = ""  # empty for the commit at which the two parted


class Difference(NamedTuple):
    """A Markdown file in two commits. The path is empty where it does not exist."""

    before: str
    after: str


class Joins:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._objects = repository.objects
        self._git = Git.at(repository.root)

    def unfinished(self) -> Join | None:
        head = self._repository.head
        if onto := self._rebase_state("onto"):
            replayed = self._state("REBASE_HEAD")
            return Join(onto, replayed, "", is_merge=False) if replayed else None
        if picked := self._state("CHERRY_PICK_HEAD"):
            return Join(head, picked, "", is_merge=False, base=f"{picked}^")
        if merged := self._state("MERGE_HEAD"):
            return Join(head, merged, "", is_merge=True)
        squashed = self._state("SQUASH_MSG")
        return Join(head, squashed, "", is_merge=False) if squashed else None

    def rebased_tip(self) -> str:
        """The last commit that the unfinished rebase is to replay; empty if there is no rebase."""
        return self._rebase_state("orig-head")

    def _rebase_state(self, name: str) -> str:
        return self._state(f"rebase-merge/{name}") or self._state(f"rebase-apply/{name}")

    def _state(self, name: str) -> str:
        """The commit that one of git's files names. A reftable holds some of these instead."""
        repository = self._repository
        if isinstance(repository, PastRepository):
            return ""
        if name in ("REBASE_HEAD", "CHERRY_PICK_HEAD") and _has_reftable(repository.git_dir):
            return text(self._git.run("rev-parse", "-q", "--verify", name, exits=(0, 1))).strip()
        try:
            found = _NAMED_COMMIT.match((repository.git_dir / name).read_bytes())
        except OSError:
            return ""
        return found["id"].decode() if found else ""

    def merges(self) -> list[Join]:
        """The latest that HEAD reaches, oldest first."""
        options = ("--merges", "--parents", "--topo-order", f"--max-count={MOST_MERGES}")
        rows = text(self._objects.git.run("rev-list", *options, self._repository.head, "--"))
        return [
            Join(ours, theirs, result, is_merge=True)
            for result, ours, *others in map(str.split, reversed(rows.splitlines()))
            for theirs in others
        ]

    def reflog(self) -> list[tuple[str, str]]:
        """Where HEAD has been and why, oldest first. A rebase leaves no other trace."""
        options = ("--no-show-signature", "--format=%H %gs", f"--max-count={_MOST_REFLOG}")
        output = self._git.run("log", "--walk-reflogs", "-z", *options, "HEAD", "--")
        rows = (row.partition(" ") for row in reversed(fields(output)))
        return [(commit, why) for commit, _, why in rows]

    def rebases(self, reflog: list[tuple[str, str]]) -> list[Join]:
        """Those whose work HEAD holds, though amended or rebased again since. Oldest first."""
        rewrites = list(_rewrites(reflog))
        if all(not rewrite.ours for rewrite in rewrites):
            return []
        alive, kept = self._recent(self._repository.head), []
        is_unfinished = bool(self.rebased_tip())
        for rewrite in reversed(rewrites):
            if is_unfinished and rewrite.ours:
                is_unfinished = False
                alive |= self._recent(rewrite.theirs)
            elif rewrite.result in alive and rewrite.result != rewrite.ours:
                alive |= self._recent(rewrite.theirs)
                kept.append(rewrite)
        return [rewrite for rewrite in reversed(kept) if rewrite.ours]

    def _recent(self, tip: str) -> set[str]:
        output = self._objects.git.run("rev-list", f"--max-count={_MOST_REFLOG}", tip, "--")
        return set(text(output).split())

    def base_of(self, join: Join) -> str:
        """Empty if the two have nothing in common, or a shallow clone lacks it."""
        question = ["merge-base", join.ours, join.theirs]
        if join.base:
            question = ["rev-parse", "-q", "--verify", join.base]
        return text(self._objects.git.run(*question, exits=(0, 1))).strip()

    def differences(self, one: str, other: str) -> list[Difference]:
        """Renames are left out of account, since finding them needs every file's content."""
        options = ("-r", "-z", "--name-status", "--no-renames", one, other)
        rows = fields(self._objects.git.run("diff-tree", *options, "--", "*.md", "*.markdown"))
        return [
            Difference("" if status == "A" else path, "" if status == "D" else path)
            for status, path in zip(rows[::2], rows[1::2], strict=True)
        ]

    def edits(self, base: str, tip: str, path: str) -> list[tuple[int, str]]:
        """The commits after `base` that changed a file, oldest first, with their authors' times."""
        git = self._objects.git.using(GIT_LITERAL_PATHSPECS="1")
        options = ("--topo-order", "--reverse", "--format=%at", tip, f"^{base}")
        words = text(git.run("rev-list", *options, "--", path)).split()  # `commit ID TIME`
        return list(zip(map(int, words[2::3]), words[1::3], strict=True))

    def unmerged(self) -> dict[str, dict[int, str]]:
        """Each file in conflict, with its blobs: 1 is the base's, 2 ours and 3 theirs."""
        stages: dict[str, dict[int, str]] = {}
        for row in fields(self._git.run("ls-files", "-z", "--unmerged")):
            details, _, path = row.partition("\t")
            _, blob, stage = details.split()
            stages.setdefault(path, {})[int(stage)] = blob
        return stages


def _has_reftable(git_dir: Path) -> bool:
    return (git_dir / "reftable").is_dir()


def _rewrites(reflog: list[tuple[str, str]]) -> Iterator[Join]:
    """Each rebase, and each amended commit as a join with no `ours`."""
    rebase: Join | None = None
    for (previous, _), (commit, why) in pairwise(reflog):
        found = _REBASE_STEP.match(why)
        step = found["step"] if found else ""
        # On a detached head, a rebase records no finish.
        if rebase and (step == "start" or why.startswith("checkout: ")):
            yield rebase
            rebase = None
        if step == "start":
            rebase = Join(commit, previous, commit, is_merge=False)
        elif step == "abort":
            rebase = None
        elif rebase and step:
            rebase = rebase._replace(result=commit)
            if step == "finish":
                yield rebase
                rebase = None
        elif not rebase and why.startswith("commit (amend)"):
            yield Join("", previous, commit, is_merge=False)
    if rebase:
        yield rebase
