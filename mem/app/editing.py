"""After an edit: the pages about the file, what the edit made wrong, or a page's own errors."""

import re
from collections.abc import Sequence
from itertools import chain

from mem.app.visits import Visit
from mem.audience.view import View
from mem.base.errors import Unreadable
from mem.base.git import UNCOMMITTED
from mem.drift.claims import Claim
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.lint.finding import Finding, Tag
from mem.lint.report import Selection
from mem.recall.about_code import INFERENCE
from mem.recall.index import SearchIndex
from mem.recall.search import Request, find
from mem.source.facts import folded
from mem.work import facts
from mem.work.visit_state import State

MAX_LINES = 3  # in each list
MAX_PAGES = 30  # that are checked for drift
MAX_FILES = 20  # of one edit, that are looked at
MAX_INTRODUCED = 5  # of those, whose pages are listed
# No edit within a file makes these claims wrong.
_PATHS = ("file", "argument", "place", "branch", "address")


def after_edit(visit: Visit, files: Sequence[str], *, only_read: bool = False) -> str:
    paths = visit.paths_of(files)
    if not only_read:
        visit.note_edits(paths)
    kb = visit.kb.once(View)
    pages = [path for path in paths if path in kb.pages]
    sources = [path for path in paths if path in kb.tree.files and path not in kb.pages]
    sources += [path for path in paths if _is_deleted_source(visit.kb, path)]
    lines = _about_sources(kb, sources[:MAX_FILES], visit)
    for page in pages[:MAX_FILES]:
        report = kb.lint(Selection(paths=[page], errors_only=True))
        errors = [_line(finding) for finding in report.errors]
        lines += _listed(f"{page} has lint errors:", errors, "mem lint")
    return "\n".join(lines)


def _is_deleted_source(kb: KnowledgeBase, path: str) -> bool:
    return path in kb.tree.changed and path not in kb.tree.files and not facts.is_page(kb, path)


def _about_sources(kb: View, paths: list[str], visit: Visit) -> list[str]:
    about = {path: _known_about(kb, path, visit.state) for path in paths}
    lines = []
    for path in [path for path in paths if about[path]][:MAX_INTRODUCED]:
        if visit.is_news(f"pages about {path}"):
            titles = [f"{page.path}: {page.title}" for page in about[path]]
            lines += _listed(f"Pages about {path}:", titles, f"mem search --file {path}")
    naming = [page for path in paths for page in _naming_what_changed(kb, path)]
    touched = {page.path: page for page in chain(naming, *about.values())}
    drift = [
        finding
        for finding in _drift(kb, list(touched.values())[:MAX_PAGES])
        if visit.is_news(f"{finding.grade} {finding.path} {finding.rule} {finding.subject}")
    ]
    wrong = [_line(finding) for finding in drift if not finding.is_suspect]
    doubted = [_line(finding) for finding in drift if finding.is_suspect]
    return [
        *lines,
        *_listed("The uncommitted change makes these wrong; update them:", wrong, "mem lint"),
        *_listed("The uncommitted change may make these wrong; read them:", doubted, "mem review"),
    ]


def _known_about(kb: View, path: str, state: State) -> list[Page]:
    """Searching is the slow part, so it is done once a session."""
    found = state.get(f"about {path}")
    if found is None:
        found = _pages_about(kb, path)
        state.put(f"about {path}", found)
    return list(filter(None, map(kb.pages.get, found)))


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
    is_gone = path not in kb.tree.files
    try:
        after = b"" if is_gone else kb.tree.read(path)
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
        if claim.kind == "line" or (is_gone and claim.kind in _PATHS):
            return len(path) if f"/{path}".endswith(f"/{claim.name}") else 0
        if claim.kind == "version":
            return len(claim.name + claim.detail) if claim.detail in removed else 0
        name = folded(re.split(r"[\s./:]", claim.name)[-1])
        return len(name) if name in words and claim.kind not in _PATHS else 0

    kb.claims.load_throughout(kb.pages.all())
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
