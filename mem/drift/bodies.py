"""Has the code of a symbol changed since its page was last changed or verified?"""

import json
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.digests import digest
from mem.base.git import UNCOMMITTED, Commit
from mem.drift.paths import Paths
from mem.drift.symbols import Symbols
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page, Reference
from mem.source.history import History
from mem.source.index import Code, Site


class ChangedBody(NamedTuple):
    reference: Reference
    site: Site
    since: Commit | None  # the page's last commit; None if its stamp is what differs
    latest: Commit  # the file's last change


class Bodies:
    def __init__(
        self, kb: KnowledgeBase, history: History | None, paths: Paths, symbols: Symbols
    ) -> None:
        self._kb = kb
        self._history = history
        self._paths = paths
        self._symbols = symbols
        self._known: dict[tuple[str, Commit | None], dict[str, str]] = {}
        self._database = kb.cache.open("bodies", "CREATE TABLE bodies (key PRIMARY KEY, data)")

    def _named(self, page: Page) -> Iterator[tuple[Reference, Site]]:
        seen = set()
        for reference in page.references:
            if reference.kind == "symbol" and reference.is_current:
                site = self._symbols.home(reference, page)
                if site and (reference.name, site.path) not in seen:
                    seen.add((reference.name, site.path))
                    yield reference, site

    def stamp(self, page: Page) -> list[str]:
        """For each symbol, four characters that stand for its name and five for its code."""
        return sorted({self._mark(reference.name, site) for reference, site in self._named(page)})

    def _mark(self, name: str, site: Site) -> str:
        return digest(name)[:4] + self._at(site.path, None).get(name, "")[:5]

    def changed(self, page: Page) -> Iterator[ChangedBody]:
        history, tree = self._history, self._kb.tree
        if history is None:
            return
        stamp = page.field("verified_code").split()[1:]
        since = None if page.path in tree.changed else history.last_change(page.path)
        if not stamp and (since is None or not history.has_source_changes_after(since)):
            return
        for reference, site in self._named(page):
            name = reference.name
            latest = UNCOMMITTED if site.path in tree.changed else history.last_change(site.path)
            if latest is None:
                continue
            if any(mark.startswith(digest(name)[:4]) for mark in stamp):
                if self._mark(name, site) not in stamp:
                    yield ChangedBody(reference, site, None, latest)
            elif since and not history.precedes(latest, since):
                before = self._at(site.path, since).get(name)
                if before and before != self._at(site.path, None).get(name, before):
                    yield ChangedBody(reference, site, since, latest)

    def file_at(self, path: str, commit: Commit | None) -> bytes | None:
        """The file as it was at `commit`, under whatever name it had; with None, as it is."""
        repository = self._kb.tree.repository
        if commit is None or repository is None:
            return self._symbols.index.read(path)
        names = (path, *self._paths.former_names(path))
        return next(filter(None, (repository.blob(commit.id, name) for name in names)), None)

    def _at(self, path: str, commit: Commit | None) -> dict[str, str]:
        if (path, commit) not in self._known:
            version = commit.id if commit else digest(self.file_at(path, None) or b"")
            key = digest(f"{path} {version}")
            row = self._database.execute("SELECT data FROM bodies WHERE key = ?", [key]).fetchone()
            bodies = (
                json.loads(row[0]) if row else Code.of(path, self.file_at(path, commit)).bodies()
            )
            if not row and not self._kb.tree.gaps:
                with self._database as database:
                    database.execute("REPLACE INTO bodies VALUES (?, ?)", [key, json.dumps(bodies)])
            self._known[path, commit] = bodies
        return self._known[path, commit]
