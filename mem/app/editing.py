"""After an edit: the pages about the file, what the edit made wrong, or a page's own errors."""

import re

from mem.app.caller import Caller
from mem.app.opening import open_for_hook
from mem.audience.view import View
from mem.base.errors import Unreadable
from mem.base.git import UNCOMMITTED
from mem.drift.claims import Claim
from mem.kb.page import Page
from mem.lint.finding import Finding, Tag
from mem.lint.report import Selection
from mem.recall.about_code import INFERENCE
from mem.recall.index import SearchIndex
from mem.recall.search import Request, find
from mem.source.facts import folded
from mem.work.visit_state import State

MAX_LINES = 3  # in each list
MAX_PAGES = 30  # that are checked for drift
MAX_EDITED = 20
# No edit within a file makes these claims wrong.
_PATHS = ("file", "argument", "place", "branch", "address")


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
    touched = {page.path: page for page in (*_naming_what_changed(kb, path), *about)}
    drift = [
        finding
        for finding in _drift(kb, list(touched.values())[:MAX_PAGES])
        if state.is_first(f"{finding.grade} {finding.path} {finding.rule} {finding.subject}")
    ]
    wrong = [_line(finding) for finding in drift if not finding.is_suspect]
    doubted = [_line(finding) for finding in drift if finding.is_suspect]
    return [
        *_listed(f"Pages about {path}:", titles, f"mem search --file {path}"),
        *_listed("The uncommitted change makes these wrong; update them:", wrong, "mem lint"),
        *_listed("The uncommitted change may make these wrong; read them:", doubted, "mem review"),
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
        after = kb.tree.read(path)
    except Unreadable:
        return []
    if before is None or before == after:
        return []
    lines = set(before.splitlines()) - set(after.splitlines())
    removed = b" ".join(lines).decode("utf-8", "replace")
    # `--max-age` on a page may be `max_age` in the code.
    words = {folded(word) for word in re.findall(r"\w+", removed) + re.findall(r"[\w-]+", removed)}

    def closeness(claim: Claim) -> int:
        """The length of what it shares with the change, since a short word is often chance."""
        if claim.kind == "line":
            return len(path) if f"/{path}".endswith(f"/{claim.name}") else 0
        if claim.kind == "version":
            return len(claim.name + claim.detail) if claim.detail in removed else 0
        name = folded(re.split(r"[\s./:]", claim.name)[-1])
        return len(name) if name in words and claim.kind not in _PATHS else 0

    with kb.memo.batch():
        scored = [
            (max(map(closeness, kb.claims.throughout(page)), default=0), page)
            for page in kb.pages.all()
        ]
    return [page for score, page in sorted(scored, key=lambda pair: -pair[0]) if score]


def _drift(kb: View, pages: list[Page]) -> list[Finding]:
    selection = Selection(paths=[page.path for page in pages], tag=Tag.DRIFT)
    return [f for f in kb.lint(selection).findings if f.commit == UNCOMMITTED] if pages else []


def _line(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}: {finding.rule}: {finding.headline}"


def _listed(heading: str, lines: list[str], command: str) -> list[str]:
    shown = [f"- {line[:300]}" for line in lines[:MAX_LINES]]
    more = [f"- and more: see `{command}`"] if len(lines) > MAX_LINES else []
    return [f"[mem] {heading}", *shown, *more] if lines else []
