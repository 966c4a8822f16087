"""The state of the project, and how it differs from that at the start of a session."""

import os
from collections import Counter
from datetime import date
from typing import NamedTuple

from mem.audience.view import View
from mem.base.digests import digest
from mem.kb.knowledge_base import KnowledgeBase
from mem.lint.report import Selection
from mem.work.session_page import is_session
from mem.work.visit_state import State


class Start(NamedTuple):
    head: str
    sources: dict[str, str]  # those that differed from `head` already, with their stamps
    knowledge: str
    errors: list[str]


def at_start(kb: KnowledgeBase, state: State) -> Start:
    """How things stood when the session was first seen. Resuming or compacting keeps it."""
    if known := state.get("start"):
        return Start(*known)
    start = Start(head(kb), changed_sources(kb), knowledge(kb), [key for key, _ in _errors(kb)])
    state.put("start", start)
    return start


def head(kb: KnowledgeBase) -> str:
    return kb.tree.repository.head if kb.tree.repository else ""


def changed_sources(kb: KnowledgeBase) -> dict[str, str]:
    def stamp(path: str) -> str:
        try:
            status = os.lstat(kb.tree.root / path)
        except OSError:
            return ""
        return f"{status.st_size} {status.st_mtime_ns}"

    return {path: stamp(path) for path in sorted(kb.tree.changed) if not is_page(kb, path)}


def is_page(kb: KnowledgeBase, path: str) -> bool:
    return path in kb.pages or (path.startswith(kb.prefix) and path.endswith(".md"))


def knowledge(kb: KnowledgeBase) -> str:
    """Changes when something is saved. Claiming a task or opening a session saves nothing."""
    pages = (
        page.path
        for page in kb.pages.all()
        if page.role != "index" and page.kind != "task" and not is_session(kb, page)
    )
    return digest(" ".join(map(kb.pages.digest, pages)))


def new_errors(kb: KnowledgeBase, start: Start) -> list[str]:
    known, new = Counter(start.errors), []
    for key, place in _errors(kb):
        known[key] -= 1
        if known[key] < 0:
            new.append(place)
    return new


def _errors(kb: KnowledgeBase) -> list[tuple[str, str]]:
    return kb.memo.of(_find_errors, kb.once(View), date.today())


def _find_errors(kb: View, today: date) -> list[tuple[str, str]]:
    """For each error, a key that survives a change of line, and its place."""
    return [
        (digest(f"{f.path} {f.rule} {f.subject}"), f"{f.path}:{f.line}: {f.rule}")
        for f in kb.lint(Selection(errors_only=True, today=today)).errors
        if f.path in kb.pages
    ]
