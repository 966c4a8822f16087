"""What Markdown a repository holds, who publishes it, and how much of it `mem` covers."""

from collections.abc import Callable
from typing import NamedTuple

from mem.base.cache import Cache
from mem.base.memo import Memo
from mem.base.trees import Tree
from mem.base.wording import listed
from mem.dialects.publication import Publication
from mem.kb.documents import described, documents
from mem.kb.publications import Publications


class Coverage(NamedTuple):
    left_out: list[str]
    publications: list[Publication]

    @classmethod
    def of(
        cls, tree: Tree, is_covered: Callable[[str], bool], known: Publications | None = None
    ) -> "Coverage":
        """Outside git there is no repository to look through."""
        if not tree.repository:
            return cls([], [])
        publications = known or Publications(tree, Memo(Cache(None), "coverage"), "", {})
        return cls(
            left_out=[path for path in documents(tree) if not is_covered(path)],
            publications=sorted(publications.all, key=lambda publication: publication.root),
        )

    @property
    def tools(self) -> str:
        """`mkdocs in docs/ and mdbook in guide/src/`"""
        names = [f"{each.tool} in {each.root or './'}" for each in self.publications]
        if len(names) > 5:
            names[4:] = [f"{len(names) - 4:,} more"]
        return listed(names) if names else ""

    @property
    def advice(self) -> str:
        if not self.left_out:
            return ""
        remedy = "`mem lint --repo` checks them once, and `mem init --repo` covers them from now on"
        return f"{described(self.left_out)}; {remedy}"

    def as_json(self) -> dict[str, object]:
        sites = [{"tool": p.tool, "root": p.root.rstrip("/") or "."} for p in self.publications]
        return {"not_covered": len(self.left_out), "publications": sites}
