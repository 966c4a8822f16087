"""A search across scopes."""

from typing import NamedTuple

from mem.audience.view import Audience, View
from mem.base.errors import MemError
from mem.edit.opening import open_scope
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.scopes import SCOPES
from mem.recall.search import Hit, Request, search
from mem.work import usage


class ScopedHit(NamedTuple):
    scope: str
    kb: KnowledgeBase
    hit: Hit

    def as_json(self) -> dict[str, object]:
        """A path in another knowledge base is absolute: no repository root is shared."""
        path = (
            self.hit.path
            if self.scope == "local"
            else (self.kb.tree.root / self.hit.path).as_posix()
        )
        return self.hit._asdict() | {"path": path, "scope": self.scope}


def search_scopes(
    local: KnowledgeBase | None,
    scopes: list[str],
    request: Request,
    audience: Audience = Audience.AGENTS,
) -> tuple[list[ScopedHit], bool]:
    """Scores from different bases do not compare, so each base's best come in turn."""
    ranked, truncated = [], False
    for scope, whole in _open(local, scopes).items():
        kb = View(whole, audience)
        hits, more = search(kb, request)
        if audience is Audience.AGENTS:
            asked = " ".join(filter(None, (request.query, request.file, request.symbol)))
            usage.record(kb, "search", query=asked, paths=[hit.path for hit in hits if asked])
        ranked += [(place, ScopedHit(scope, kb, hit)) for place, hit in enumerate(hits)]
        truncated = truncated or more
    ranked.sort(key=lambda pair: pair[0])
    return [hit for _, hit in ranked[: request.limit]], truncated or len(ranked) > request.limit


def _open(local: KnowledgeBase | None, scopes: list[str]) -> dict[str, KnowledgeBase]:
    if scopes == ["local"] and local:
        return {"local": local}
    if unknown := set(scopes) - {*SCOPES, "all"}:
        raise MemError(
            "usage", f"there is no scope {min(unknown)}", "use local, group, global or all"
        )
    present = {"local": local, "group": local and local.config["memory.group"], "global": True}
    wanted = [scope for scope in SCOPES if scope in scopes or ("all" in scopes and present[scope])]
    opened = {scope: open_scope(local, scope) for scope in wanted}
    return {scope: kb for scope, kb in opened.items() if kb}
