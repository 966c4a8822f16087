"""Which knowledge base a tool call is about."""

import os
from pathlib import Path

from mem.base.errors import MemError
from mem.base.git import Repository
from mem.edit.opening import open_settled
from mem.kb.knowledge_base import KnowledgeBase


class Workplace:
    """Opens the knowledge base anew for each call, so that edits made meanwhile are seen."""

    def __init__(self, given: str | None) -> None:
        self._given = given

    def open(self, worktree: str = "") -> KnowledgeBase:
        """The server's own; or its copy in the worktree that holds the folder `worktree`."""
        kb = open_settled(self._given)
        if not worktree:
            return kb
        folder, own = Path(os.path.realpath(worktree.replace("\0", ""))), kb.tree.repository
        other = Repository.containing(folder) if folder.is_dir() else None
        if own and other and other.root in own.worktrees():
            root = other.root / kb.prefix
            return open_settled(root)
        if folder.is_relative_to(kb.tree.root) or (kb.tree.root.is_relative_to(folder) and not own):
            return kb
        hint = "give a folder in one of this repository's worktrees, or leave it out"
        raise MemError("outside", f"{worktree} is not part of this repository", hint)
