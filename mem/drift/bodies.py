"""Has the code of a symbol changed since its page was last changed or verified?"""

from collections.abc import Iterator
from typing import NamedTuple

from mem.base.digests import digest
from mem.base.git import UNCOMMITTED, Commit
from mem.drift.claims import Claim
from mem.drift.paths import Paths
from mem.drift.symbols import Symbols
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.source.code import Code
from mem.source.codebase import Codebase
from mem.source.index import Site


class ChangedBody(NamedTuple):
    claim: Claim
    site: Site
    since: Commit | None  # the page's last commit; None if its stamp is what differs
    latest: Commit  # the file's last change


class Bodies:
    def __init__(
        self, kb: KnowledgeBase, code: Codebase | None, paths: Paths, symbols: Symbols
    ) -> None:
        self._kb = kb
        self._code = code
        self._paths = paths
        self._symbols = symbols
        self._known: dict[tuple[str, Commit | None], dict[str, str]] = {}

    def _named(self, page: Page, claims: list[Claim]) -> Iterator[tuple[Claim, Site]]:
        seen = set()
        for claim in claims:
            if claim.kind == "symbol" and claim.is_current:
                site = self._symbols.home(claim, page)
                if site and (claim.name, site.path) not in seen:
                    seen.add((claim.name, site.path))
                    yield claim, site

    def stamp(self, page: Page, claims: list[Claim]) -> list[str]:
        """For each symbol, four characters that stand for its name and five for its code."""
        return sorted({self._mark(claim.name, site) for claim, site in self._named(page, claims)})

    def _mark(self, name: str, site: Site) -> str:
        return digest(name)[:4] + self._at(site.path, None).get(name, "")[:5]

    def changed(self, page: Page, claims: list[Claim]) -> Iterator[ChangedBody]:
        if self._code is None or not claims:
            return
        history, tree = self._code.history, self._kb.tree
        stamp = page.field("verified_code").split()[1:]
        since = None if page.path in tree.changed else history.last_change(page.path)
        if not stamp and (since is None or not history.has_source_changes_after(since)):
            return
        for claim, site in self._named(page, claims):
            name = claim.name
            latest = UNCOMMITTED if site.path in tree.changed else history.last_change(site.path)
            if latest is None:
                continue
            if any(mark.startswith(digest(name)[:4]) for mark in stamp):
                if self._mark(name, site) not in stamp:
                    yield ChangedBody(claim, site, since=None, latest=latest)
            elif since and not history.precedes(latest, since):
                before = self._at(site.path, since).get(name)
                if before and before != self._at(site.path, None).get(name, before):
                    yield ChangedBody(claim, site, since, latest)

    def file_at(self, path: str, commit: Commit | None) -> bytes | None:
        """The file as it was at `commit`, under whatever name it had; with None, as it is."""
        repository = self._kb.tree.repository
        if commit is None or repository is None:
            return self._code.index.read(path) if self._code else None
        names = (path, *self._paths.former_names(path))
        return next(filter(None, (repository.blob(commit.id, name) for name in names)), None)

    def _at(self, path: str, commit: Commit | None) -> dict[str, str]:
        if (path, commit) not in self._known:
            data, slot = self.file_at(path, commit), f"{path} {commit and commit.id}"
            self._known[path, commit] = self._kb.memo.of(_bodies, path, data, slot=slot)
        return self._known[path, commit]


def _bodies(path: str, data: bytes | None) -> dict[str, str]:
    return Code.of(path, data).bodies()
