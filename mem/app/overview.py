"""The state of a knowledge base at a glance."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from mem.app.caller import Caller
from mem.app.opening import open_kb
from mem.audience.view import Audience, View
from mem.base.errors import MemError
from mem.edit.changes import future_tree
from mem.kb.config import settings
from mem.kb.extensions import Extension, extensions
from mem.kb.knowledge_base import KnowledgeBase
from mem.lint import formats
from mem.lint.report import Report, Selection
from mem.setup.coverage import Coverage


class Overview(NamedTuple):
    start: Path  # where the paths start
    stated: set[str]  # the settings that are not defaults
    root: str
    index_page: str | None
    pages: int
    kinds: dict[str, int]
    open_items: dict[str, int]
    extensions: list[dict[str, str]]
    settings: dict[str, Any]
    health: Report
    coverage: Coverage

    def as_json(self) -> dict[str, object]:
        fields = self._asdict()
        fields |= {"health": formats.summary(self.health), "coverage": self.coverage.as_json()}
        return {name: value for name, value in fields.items() if name not in ("start", "stated")}


def status(caller: Caller) -> Overview:
    whole = _opened(caller)
    covered = {*whole.pages, *whole.also}
    kb = View(whole, Audience.OWNER)
    health = kb.lint(Selection(today=caller.today))
    pages = kb.pages.all()
    kinds = Counter(page.kind if page.role == "page" else page.role for page in pages)
    is_open = (page.kind for page in pages if page.is_item and page.status.state == "open")
    return Overview(
        start=kb.tree.root,
        stated={key for key in settings() if whole.config.starts.get(key)},
        root=kb.prefix.rstrip("/") or ".",
        index_page=kb.entry,
        pages=len(pages),
        kinds=dict(kinds.most_common()),
        open_items=dict(Counter(is_open)),
        extensions=[_extension(kb, each) for each in extensions(kb)],
        settings={key: kb.config[key] for key in settings() if kb.config[key] is not None},
        health=health,
        coverage=Coverage.of(whole.tree, covered.__contains__, whole.publications),
    )


def _opened(caller: Caller) -> KnowledgeBase:
    """Where there is no knowledge base, the error says what there is instead."""
    try:
        return open_kb(caller, in_full=True)
    except MemError as error:
        if error.code in ("no-kb", "several-kbs") and not caller.given_kb:
            tree = future_tree(caller.folder or Path.cwd())
            if tools := Coverage.of(tree, lambda path: False).tools:
                error.hint += f"\n  publishing tools found: {tools}"
        raise


def _extension(kb: View, extension: Extension) -> dict[str, str]:
    state = extension.status or "no status"
    if not extension.index_page and state != "declined":
        state = "missing files"
    elif state == "active" and not kb.config["extensions_enabled"]:
        state = "turned off"
    return {"name": extension.name, "state": state, "version": extension.version}
