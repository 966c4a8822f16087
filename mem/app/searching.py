"""A search across scopes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mem.app.caller import Caller
from mem.app.opening import note_unknowns, open_kb, start_of, view_of
from mem.base import time_limits
from mem.base.errors import MemError
from mem.edit.opening import open_scope
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.scopes import SCOPES
from mem.recall import search as recall
from mem.recall.search import Request as Request
from mem.work import usage


class ScopedHit(NamedTuple):
    scope: str
    root: Path
    hit: recall.Hit

    @property
    def path(self) -> str:
        """Absolute in another knowledge base: no repository root is shared."""
        return self.hit.path if self.scope == "local" else (self.root / self.hit.path).as_posix()

    def as_json(self) -> dict[str, object]:
        return self.hit._asdict() | {"path": self.path, "scope": self.scope}


class Searched(NamedTuple):
    asked: str
    hits: list[ScopedHit]
    truncated: bool
    reading: str  # `"paralel" as "parallel"`, if other words than those typed were searched for


def search(caller: Caller, request: Request, scopes: Sequence[str]) -> Searched:
    """Scores from different bases do not compare, so each base's best come in turn."""
    request = request._replace(started=time_limits.now())
    if "repo" in scopes:  # the local scope, widened
        caller = replace(caller, whole_repo=True)
        scopes = ["local" if scope == "repo" else scope for scope in scopes]
    local = _open_local(caller, scopes)
    if request.file and local:
        start = start_of(caller, local)
        path = local.path_of(request.file, start)
        if path in local.tree or start == local.tree.root:
            request = request._replace(file=path)
    asked = " ".join(filter(None, (request.query, request.file, request.symbol)))
    ranked, truncated, readings = [], False, list[str]()
    for scope, whole in _open_scopes(local, scopes).items():
        kb = view_of(caller, whole)
        hits, more, respelled = recall.search(kb, request._replace(progress=caller.progress))
        if hits:
            note_unknowns(caller, kb)
        if not caller.withheld_too:
            usage.record(kb, "search", query=asked, paths=[hit.path for hit in hits if asked])
        ranked += [(place, ScopedHit(scope, kb.tree.root, hit)) for place, hit in enumerate(hits)]
        truncated = truncated or more
        readings += (f'"{typed}" as "{meant}"' for typed, meant in respelled)
    ranked.sort(key=lambda pair: pair[0])
    best = [hit for _, hit in ranked[: request.limit]]
    truncated = truncated or len(ranked) > request.limit
    return Searched(asked, best, truncated, reading=", ".join(dict.fromkeys(readings)))


def _open_local(caller: Caller, scopes: Sequence[str]) -> KnowledgeBase | None:
    """The global scope can be searched from anywhere."""
    try:
        kb = open_kb(caller, in_full=True)
    except MemError as error:
        if error.code == "no-kb" and set(scopes) <= {"global", "all"}:
            return None
        raise
    kb.require_pages()
    return kb


def _open_scopes(local: KnowledgeBase | None, scopes: Sequence[str]) -> dict[str, KnowledgeBase]:
    if unknown := set(scopes) - {*SCOPES, "all"}:
        hint = "use local, repo, group, global or all"
        raise MemError("usage", f"there is no scope {min(unknown)}", hint)
    present = {"local": local, "group": local and local.config["memory.group"], "global": True}
    wanted = [scope for scope in SCOPES if scope in scopes or ("all" in scopes and present[scope])]
    return {scope: kb for scope in wanted if (kb := open_scope(local, scope))}
