"""The one way in which front ends open a knowledge base: never in the middle of a change.

Every search and hook passes through here, so what only a write needs is loaded late.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mem.base.errors import MemError
from mem.base.git import Repository
from mem.edit import journals
from mem.kb import scopes
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.whole_repository import WholeRepository


def open_settled(
    given: str | Path | None = None,
    *,
    start: Path | None = None,
    staged: bool = False,
    use_cache: bool = True,
    dry_run: bool = False,
    tell: Callable[[str], None] = lambda note: None,
) -> KnowledgeBase:
    """As `KnowledgeBase.open`, once a change that is running or was interrupted is settled."""
    kb = KnowledgeBase.open(given, start=start, staged=staged, use_cache=use_cache)
    if not journals.find(kb.tree, kb.cache.folder):
        return kb
    from mem.edit.transaction import locked  # late, as above

    with locked(kb.tree, dry_run=dry_run) as notes:
        for note in notes:
            tell(note)
        if dry_run and journals.find(kb.tree, kb.cache.folder):
            tell("a change was interrupted; the next command without --dry-run settles it")
        return KnowledgeBase.open(given, start=start, staged=staged, use_cache=use_cache)


def open_repository(given: str | Path | None = None, **options: Any) -> WholeRepository:
    """All the Markdown of the repository here. `options` are those of `open_settled`."""
    start = options.get("start") or Path.cwd()
    try:
        kb = open_settled(given, **options)
    except MemError as error:
        if given or os.environ.get("MEM_KB") or error.code not in ("no-kb", "several-kbs"):
            raise
    else:
        # A knowledge base that is a submodule does not stand for the repository around it.
        if given or start.resolve().is_relative_to(kb.tree.root) or not kb.tree.repository:
            return WholeRepository.around(kb)
    repository = Repository.containing(start)
    top = open_settled(repository.root if repository else start, **options)
    return WholeRepository(top.tree, top.cache, main=None)


def open_scope(
    local: KnowledgeBase | None, scope: str, *, create: bool = False, dry_run: bool = False
) -> KnowledgeBase | None:
    """None if the scope has no knowledge base yet. `create` starts the global one."""
    if scope == "local":
        return local
    if scope == "group":
        return open_settled(scopes.group_folder(local), dry_run=dry_run)
    if scope != "global":
        hint = f"use one of {', '.join(scopes.SCOPES)}"
        raise MemError("usage", f"there is no scope `{scope}`", hint)
    folder = scopes.global_folder()
    if create and not dry_run and not scopes.is_marked(folder):
        from mem.edit.changes import start_kb  # late, as above

        return start_kb(folder)
    return open_settled(folder, dry_run=dry_run) if os.path.lexists(folder) else None
