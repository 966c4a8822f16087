"""A change to a knowledge base while it is being planned: nothing is on disk yet."""

from collections import Counter
from functools import cached_property
from pathlib import Path

from mem.base.errors import Refused, Unreadable
from mem.base.secrets import find_secrets
from mem.base.trees import Tree
from mem.edit.file_draft import FileDraft
from mem.kb.knowledge_base import KnowledgeBase


class Draft(FileDraft):
    """Stays inside the knowledge base, adds no secret, and shows the pages as they would be."""

    def __init__(self, kb: KnowledgeBase) -> None:
        super().__init__(kb.tree, limit=kb.root)
        self.original = kb
        self._view: KnowledgeBase | None = kb

    @property
    def kb(self) -> KnowledgeBase:
        """The knowledge base as it would be now."""
        if self._view is None:
            self._view = self.original.over(_DraftTree(self), self.touched)
        return self._view

    def _on_change(self) -> None:
        self._view = None

    def _limit_for(self, path: str) -> Path:
        is_also = not path.startswith(self.original.prefix) and path in self.original.also
        return self.tree.root if is_also else self.limit

    def _outside(self, path: str, limit: Path) -> str:
        return f"{path} is, or leads, outside the knowledge base"

    def _spelling(self, path: str) -> str | None:
        return self.kb.tree.spelling(path)

    def _check_text(self, old: str, new: str) -> None:
        if secrets := find_secrets(new):
            known = Counter(old[start:end] for start, end, _ in find_secrets(old))
            for start, end, kind in secrets:
                known[new[start:end]] -= 1
                if known[new[start:end]] < 0:
                    raise _secret_refusal(kind)


def refuse_secrets(text: str) -> None:
    for secret in find_secrets(text):
        raise _secret_refusal(secret.kind)


def _secret_refusal(kind: str) -> Refused:
    hint = "name the variable or the vault that holds it instead; nothing was written"
    return Refused("secret", f"the text holds a possible secret: {kind}", hint)


class _DraftTree(Tree):
    is_real = False

    def __init__(self, draft: Draft) -> None:
        self._base = base = draft.original.tree
        super().__init__(base.root, base.repository)
        self._draft = draft.copy()
        self._touched = draft.touched
        self.status, self.tracked, self.opaque = base.status, base.tracked, base.opaque
        self.tracked_paths = base.tracked_paths

    @cached_property
    def files(self) -> set[str]:
        return (self._base.files - self._touched) | set(filter(self._draft.exists, self._touched))

    @cached_property
    def changed(self) -> set[str]:
        return self._base.changed | self._touched

    def has_file(self, path: str) -> bool:
        return self._draft.exists(path)

    def read(self, path: str) -> bytes:
        data = self._draft.read(path) if path in self._touched else self._base.read(path)
        if data is None:
            raise Unreadable("it no longer exists")
        return data
