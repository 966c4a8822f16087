"""All the Markdown of a repository as one set of pages, with or without knowledge bases in it."""

from functools import cached_property
from pathlib import Path

from mem.base.cache import Cache
from mem.base.digests import digest
from mem.base.errors import MemError
from mem.base.memo import Memo
from mem.base.trees import Tree
from mem.kb.discovery import roots_in
from mem.kb.documents import documents, is_instructions_or_document
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import Place
from mem.kb.outside import is_version, locate_outside


class WholeRepository(KnowledgeBase):
    """Settings and the baseline are those of `main`; without one, they lie at the root."""

    scope = "repo"

    def __init__(self, tree: Tree, cache: Cache, main: Path | None) -> None:
        if tree.repository is None:
            raise MemError(
                "no-git", f"the scope `repo` needs a git repository, and {tree.root} is in none"
            )
        super().__init__(main or tree.root, tree, cache)
        self.memo = Memo(cache, f"{self.id}-repo", tree)
        self._main = main
        self.has_main = main is not None

    @classmethod
    def around(cls, kb: KnowledgeBase) -> "WholeRepository":
        return kb if isinstance(kb, WholeRepository) else cls(kb.tree, kb.cache, kb.home)

    def in_tree(self, tree: Tree) -> "WholeRepository":
        return WholeRepository(tree, self.cache, self._main)

    def own(self) -> KnowledgeBase:
        return KnowledgeBase(self.home, self.tree, self.cache)

    @cached_property
    def _homes(self) -> list[KnowledgeBase]:
        """The knowledge bases in this tree, innermost first. Their pages are not opened."""
        homes = {*roots_in(self.tree), *filter(None, [self._main])}
        bases = (KnowledgeBase(home, self.tree, self.cache) for home in sorted(homes))
        by_prefix = {base.prefix: base for base in bases}
        return sorted(by_prefix.values(), key=lambda base: -len(base.prefix))

    @cached_property
    def bases(self) -> list[KnowledgeBase]:
        """The same, each with its own pages. A page is read only once for all."""
        for base in self._homes:
            others = {path for path in self.pages if self.base_of(path) is not base}
            base.memo, base.reader, base.also = self.memo, self.reader, []
            base.scope = self.scope
            base.pages = self.pages.over(self.tree, self.reader, others, {})
        return [base for base in self._homes if base.pages]

    def base_of(self, path: str) -> KnowledgeBase | None:
        return next((base for base in self._homes if base.is_page_path(path)), None)

    def owns(self, path: str) -> bool:
        return self._main is not None and super().is_page_path(path)

    def is_page_path(self, path: str) -> bool:
        return is_instructions_or_document(path)

    def place(self, path: str) -> Place:
        if base := self.base_of(path):
            return base.place(path)
        return locate_outside(path, self.config.folders, self.tree.folders)

    @cached_property
    def statuses(self) -> dict[str, str]:
        return {name: state for base in self._homes for name, state in base.statuses.items()}

    @property
    def reading_key(self) -> str:
        keys = [(base.prefix, base.reading_key) for base in self._homes]
        return digest(
            repr((super().reading_key, keys, sorted(filter(is_version, self.tree.folders))))
        )[:8]

    @cached_property
    def entry(self) -> str | None:
        return self.links.index_of(self.prefix.rstrip("/")) if self._main else None

    def stamps(self) -> dict[str, str]:
        stamps = self.tree.stamps(path for path in documents(self.tree) if not self.base_of(path))
        for base in self._homes:
            stamps |= base.stamps()
        return stamps

    @cached_property
    def also(self) -> list[str]:
        return []


def in_scope(kb: KnowledgeBase) -> KnowledgeBase:
    """What the config's `scope` says that reading and checking cover."""
    is_wide = kb.config["scope"] == "repo" and kb.tree.repository
    return WholeRepository.around(kb) if is_wide else kb
