"""After an edit: the pages about the file, what the edit made wrong, or a page's own errors."""

import re

from mem.app.caller import Caller
from mem.app.opening import open_for_hook
from mem.audience.view import View
from mem.base.errors import Unreadable
from mem.base.git import UNCOMMITTED
from mem.kb.page import Page
from mem.lint.finding import Finding, Tag
from mem.lint.report import Selection
from mem.recall.about_code import INFERENCE
from mem.recall.index import SearchIndex
from mem.recall.search import Request, find
from mem.work.visit_state import State

MAX_LINES = 3  # in each list
MAX_PAGES = 30  # that are checked for drift
MAX_EDITED = 20


def after_edit(caller: Caller, session: str, file: str) -> str:
    kb = open_for_hook(caller).once(View)
    path = kb.path_of(file, caller.folder) if file else ""
    if path in kb.pages:
        errors = [_line(finding) for finding in kb.lint(Selection(paths=[path])).errors]
        return "\n".join(_listed(f"{path} has lint errors:", errors, "mem lint"))
    if path in kb.tree.files:
        return "\n".join(_about_source(kb, path, State(kb, session)))
    return ""


def _about_source(kb: View, path: str, state: State) -> list[str]:
    state.put("edited", list(dict.fromkeys([path, *(state.get("edited") or ())]))[:MAX_EDITED])
    # Searching is the slow part, and its answer is told only once.
    is_first = state.is_first(f"told {path}")
    if is_first:
        state.put(f"about {path}", _pages_about(kb, path))
    about = list(filter(None, map(kb.pages.get, state.get(f"about {path}") or ())))
    titles = [f"{page.path}: {page.title}" for page in about if is_first]
    suspects = {page.path: page for page in (*_naming_what_changed(kb, path), *about)}
    drift = [
        _line(finding)
        for finding in _drift(kb, list(suspects.values())[:MAX_PAGES])
        if state.is_first(f"drift {finding.path} {finding.rule} {finding.subject}")
    ]
    return [
        *_listed(f"Pages about {path}:", titles, f"mem search --file {path}"),
        *_listed("The uncommitted change makes these wrong; update them:", drift, "mem lint"),
    ]


def _pages_about(kb: View, path: str) -> list[str]:
    found = find(SearchIndex(kb), Request(file=path, limit=MAX_PAGES))
    return [
        each.page.path
        for each in found
        if each.link_sources != [INFERENCE] and each.page.kind != "log" and not each.page.is_retired
    ]


def _naming_what_changed(kb: View, path: str) -> list[Page]:
    """A page may name a symbol and not its file. Once the symbol is gone, no search links them."""
    before = kb.tree.repository.blob("HEAD", path) if kb.tree.repository else None
    try:
        removed = set((before or b"").splitlines()) - set(kb.tree.read(path).splitlines())
    except Unreadable:
        return []
    words = set(re.findall(r"\w+", b" ".join(removed).decode("utf-8", "replace")))
    if not words:
        return []

    def names_one(page: Page) -> bool:
        names = (c.name for c in kb.claims.throughout(page) if c.kind not in ("path", "file"))
        return any(words.intersection(re.findall(r"\w+", name)[-1:]) for name in names)

    return [page for page in kb.pages.all() if names_one(page)]


def _drift(kb: View, pages: list[Page]) -> list[Finding]:
    selection = Selection(paths=[page.path for page in pages], tag=Tag.DRIFT)
    return [f for f in kb.lint(selection).findings if f.commit == UNCOMMITTED] if pages else []


def _line(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}: {finding.rule}: {finding.message}"


def _listed(heading: str, lines: list[str], command: str) -> list[str]:
    shown = [f"- {line[:300]}" for line in lines[:MAX_LINES]]
    more = [f"- and more: see `{command}`"] if len(lines) > MAX_LINES else []
    return [f"[mem] {heading}", *shown, *more] if lines else []
