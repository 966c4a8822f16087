"""A change to a knowledge base while it is being planned: nothing is on disk yet."""

from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Self

from mem.audience.view import Audience, View
from mem.base.errors import Refused, Unreadable
from mem.base.secrets import find_secrets
from mem.base.trees import Tree
from mem.base.wording import counted
from mem.edit.file_draft import FileDraft
from mem.kb.knowledge_base import KnowledgeBase


class Draft(FileDraft):
    """Stays inside the knowledge base, adds no secret, and shows the pages as they would be."""

    def __init__(self, kb: KnowledgeBase) -> None:
        super().__init__(kb.tree, limit=kb.root)
        self.original = kb
        self._planned: KnowledgeBase | None = kb
        self._relisted: set[str] = set()  # the indexes whose entries have changed since that

    def copy(self) -> Self:
        twin = super().copy()
        twin._relisted = set(self._relisted)
        return twin

    @property
    def kb(self) -> KnowledgeBase:
        """The knowledge base as it would be now."""
        if self._planned is None or self._relisted:
            self._planned = self.original.over(_DraftTree(self), self.touched)
            self._relisted = set()
        return self._planned

    def kb_for(self, index: str) -> KnowledgeBase:
        """The same, except that other indexes may still have the entries that `relist` changed.

        Making `kb` anew takes a pass over all pages, which is too slow to do for each index.
        """
        if self._planned is None or index in self._relisted:
            return self.kb
        return self._planned

    def relist(self, index: str, text: str) -> None:
        """Write an index, in which nothing but entries and their headings has changed."""
        planned = self._planned
        self.write(index, text)
        if self._planned is None:
            self._planned = planned
            self._relisted.add(index)

    @property
    def view(self) -> View:
        """What agents would see of it."""
        return self.kb.once(View)

    def diff(self, audience: Audience = Audience.AGENTS) -> str:
        """Between what the audience sees now and what it would see."""
        before, after = View(self.original, audience), View(self.kb, audience)
        lines = [f"rename {old} => {new}" for new, old in self.moves.items()]
        for edit in self.edits():
            origin = self.moves.get(edit.path, edit.path)
            is_new, is_deleted = edit.before is None, edit.after is None
            old_label = "/dev/null" if is_new else f"a/{origin}"
            new_label = "/dev/null" if is_deleted else f"b/{edit.path}"
            try:
                old = None if is_new else before.tree.read(origin)
                new = None if is_deleted else after.tree.read(edit.path)
            except Unreadable:
                lines.append(f"{edit.action} {edit.path}, which is withheld or not text")
            else:
                lines += edit._replace(before=old, after=new).diff(old_label, new_label)
        return "\n".join(lines)

    def rename(self, moves: dict[str, str]) -> None:
        self.original.pages.all()  # only the scan for pages finds those that git lacks
        if moves and self.tree.lacking:
            pages = counted(len(self.tree.lacking), "page")
            message = f"git lacks {pages} outside the sparse checkout, whose links could break"
            hint = "run `git sparse-checkout disable` first; nothing was changed"
            raise Refused("not-checked-out", message, hint)
        super().rename(moves)

    def _on_change(self) -> None:
        self._planned = None

    def _limit_for(self, path: str) -> Path:
        kb = self.original
        is_also = not kb.owns(path) and (path in kb.also or path in kb.pages)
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
        self.lacking, self.unlisted = base.lacking, base.unlisted
        self.tracked_paths, self.encoding_of = base.tracked_paths, base.encoding_of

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
