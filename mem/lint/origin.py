"""Where a change started: the commit, the knowledge base as it was there, and what has moved."""

import posixpath
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path

from mem.base.commit_tree import CommitTree
from mem.base.errors import MemError
from mem.base.git import SUBMODULE, UNCOMMITTED, Commit, Repository
from mem.base.trees import Tree, is_document
from mem.drift.evidence import Evidence
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INDEX
from mem.kb.whole_repository import WholeRepository


def commits_under_review(tree: Tree, since: str) -> set[str]:
    if not since:
        return {UNCOMMITTED.id} if tree.is_staged else set()
    return {UNCOMMITTED.id, *_repository_of(tree).commits_since(since)}


def _repository_of(tree: Tree) -> Repository:
    if tree.repository is None:
        raise MemError("no-git", f"--since needs a git repository, and {tree.root} is in none")
    return tree.repository


class Origin:
    """Of the change since a revision; with none, of the uncommitted change."""

    def __init__(self, kb: KnowledgeBase, since: str) -> None:
        self.present = kb
        self._repository = repository = _repository_of(kb.tree)
        self._commits = commits_under_review(kb.tree, since) | {UNCOMMITTED.id}
        self.commit = repository.merge_base(since) if since else repository.head  # or empty
        # Git shows such a commit as having added every file, so what it did would go unseen.
        if not self._commits.isdisjoint(repository.shallow_boundary().split()):
            raise MemError(
                "bad-revision",
                f"this shallow clone holds only part of the change since {since}",
                "run `git fetch --unshallow`; in CI, fetch the whole history",
            )

    def holds(self, commit: Commit | None) -> bool:
        """Whether it is part of the change."""
        return commit is not None and commit.id in self._commits

    def has_changed(self, path: str) -> bool:
        """Whether the file may differ from what it was. Git does not know an ignored one."""
        is_link = self.present.tree.is_symlink(path)
        return is_link or path in self.tree.repository.differing or path not in self.tree.tracked

    @cached_property
    def tree(self) -> CommitTree:
        return CommitTree(self.present.tree, self.commit)

    @cached_property
    def kb(self) -> KnowledgeBase:
        """It reads the present one's caches, and adds nothing to them."""
        home, cache = self._former_home(), self.present.cache.scratch()
        if isinstance(self.present, WholeRepository):
            return WholeRepository(self.tree, cache, home if self.present.has_main else None)
        return KnowledgeBase(home, self.tree, cache)

    def _former_home(self) -> Path:
        """If its folder is new, or its index has moved: where most of its pages were."""
        kb = self.present
        has_stayed = kb.prefix + INDEX not in self.moves
        if has_stayed and kb.prefix.rstrip("/") in self.tree:
            return kb.home
        prefixes = Counter(
            old.removesuffix(kb.relative(new))
            for new, old in self.moves.items()
            if kb.owns(new) and f"/{old}".endswith(f"/{kb.relative(new)}")
        )
        return kb.tree.root / prefixes.most_common(1)[0][0] if prefixes else kb.home

    def of_submodule(self, folder: str) -> str:
        """The commit that it was at; empty if it was no submodule."""
        entry = self.tree.tracked.get(self.path_of(folder)) if self.commit else None
        return entry.blob if entry and entry.mode == SUBMODULE else ""

    def path_of(self, path: str) -> str:
        """The one that the file had."""
        return self.moves.get(path, path)

    @cached_property
    def moves(self) -> dict[str, str]:
        """The former path of each file that has moved, by its present one."""
        tree = self.present.tree
        gone = self.tree.tracked.keys() - tree.files
        arrived = tree.files - self.tree.tracked.keys()
        if not (gone and arrived):
            return {}
        renames = self._repository.renames_since(self.commit, tree.is_staged, tree.untracked)
        moves = {new: old for old, new in renames.items() if old in gone and new in arrived}
        # Git no longer sees a page's move once half of it is rewritten, as its links may be.
        lost = set(filter(is_document, gone)) - set(moves.values())
        for new in sorted(filter(is_document, arrived - moves.keys())):
            if lost and (old := self._by_single_commits(new, lost)):
                moves[new] = old
                lost.remove(old)
        return _namesakes(lost, arrived - moves.keys()) | moves

    def _by_single_commits(self, path: str, lost: set[str]) -> str:
        history, seen = self.present.once(Evidence).history, set()
        while history and path and path not in lost and path not in seen:
            seen.add(path)
            path = history.origin(path)
        return path if path in lost else ""


def _namesakes(gone: set[str], arrived: set[str]) -> dict[str, str]:
    """The pairs that have one file name, which no other has."""
    olds, news = defaultdict(list), defaultdict(list)
    for path in gone:
        olds[posixpath.basename(path)].append(path)
    for path in arrived:
        news[posixpath.basename(path)].append(path)
    return {news[name][0]: old[0] for name, old in olds.items() if len(old) == len(news[name]) == 1}
