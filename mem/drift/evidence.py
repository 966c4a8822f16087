"""One way in to everything that is known about the source, each part opened on first need."""

from collections.abc import Iterable
from functools import cached_property

from mem.base.trees import is_markdown
from mem.drift.bodies import Bodies
from mem.drift.paths import Paths
from mem.drift.symbols import Symbols
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.links import Target
from mem.kb.page import Page, Reference
from mem.markdown.document import Link
from mem.source.history import History


class Source:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    @cached_property
    def history(self) -> History | None:
        return History(self._kb.tree, self._kb.cache) if self._kb.tree.repository else None

    @cached_property
    def paths(self) -> Paths:
        return Paths(self._kb, self.history)

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self._kb, self.history, self.paths)

    @cached_property
    def bodies(self) -> Bodies:
        return Bodies(self._kb, self.history, self.paths, self.symbols)

    def whereabouts(self, page: Page, link: Link, missing: Target) -> Target | None:
        """Where a broken link should lead: it moved, or its page did, or one page has that name."""
        kb = self._kb
        is_name = link.form in ("wiki", "embed", "field", "citation")
        name = link.target.partition("#")[0]
        was = [missing.path]
        if is_name and self.history:
            file = name if is_markdown(name) else f"{name}.md"
            former = self.history.former_paths(file.rpartition("/")[2])
            was = [
                path
                for path in former
                if f"/{path}".endswith(f"/{file}") and path.startswith(kb.prefix)
            ]
        moved = {gone.successor for gone in map(self.paths.fate, was) if gone and gone.successor}
        for source in self.paths.former_names(page.path)[:1]:
            from_there = kb.links.resolve(source, link._replace(target=name))
            moved |= {from_there.path} if from_there.state == "found" else set()
        namesakes = kb.links.named(missing.path.rpartition("/")[2])
        found = moved or {p for p in namesakes if kb.pages[p].role == "page" and p != page.path}
        return Target("found", found.pop()) if len(found) == 1 else None

    def files_named(self, page: Page, only: Iterable[Reference] | None = None) -> dict[str, bool]:
        """The files and folders, pages aside, that a page names or links to, as now called.

        Each comes with whether `files:` lists it.
        """
        named: dict[str, bool] = {}
        for reference in page.references if only is None else only:
            if reference.kind in ("path", "file"):
                found = self.paths.existing(reference.name, page.path)
                if not found and (gone := self.paths.gone(reference.name, page.path)):
                    found = [gone.successor] if gone.successor else []
                if len(found) == 1:
                    named[found[0]] = named.get(found[0], False) or reference.kind == "file"
        for _, target in self._kb.links.of(page) if only is None else ():
            if target.exists and not target.path.startswith(self._kb.prefix or "\0"):
                named.setdefault(target.path, False)
        return {
            path: is_listed
            for path, is_listed in named.items()
            if path and path not in self._kb.pages
        }
