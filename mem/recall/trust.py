"""Reasons not to believe a page."""

import json
from collections.abc import Collection
from datetime import date

from mem.base.digests import digest
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.source.state import source_state

MAX_WARNINGS = 5
RULES = (
    *("missing-path", "missing-symbol", "missing-command", "changed-value", "changed-code"),
    *("stale-page", "stale-item", "stale-draft"),
)


def warnings(
    kb: KnowledgeBase, pages: list[Page], withheld: Collection[str]
) -> dict[str, list[str]]:
    """By path. A baseline makes CI pass, not a page true, so it hides nothing here."""
    linted, found = _cached_findings(kb, pages, withheld), {}
    for page in pages:
        markers = dict.fromkeys(
            m.name for m in page.markers if m.name != "Confirmed by runtime test"
        )
        listed = [*_standing(kb, page), *linted[page.path], *(f"marked {name}" for name in markers)]
        extra = len(listed) - MAX_WARNINGS
        more = [f"{extra} more: see `mem lint {kb.relative(page.path)}`"] if extra > 0 else []
        found[page.path] = listed[:MAX_WARNINGS] + more
    return found


def _cached_findings(
    kb: KnowledgeBase, pages: list[Page], withheld: Collection[str]
) -> dict[str, list[str]]:
    """Loading the rules costs more than a search, so their answers last while nothing changes."""
    if not kb.tree.repository:  # file times decide there
        return _findings(kb, pages, withheld)
    schema = "CREATE TABLE warnings (key TEXT PRIMARY KEY, data TEXT)"
    database = kb.cache.open(f"warnings-{kb.id}", schema)
    world = digest(
        f"{source_state(kb)} {date.today()} {kb.config.stated} {kb.reading_key} {sorted(withheld)}"
    )
    keys = {p.path: f"{world} {kb.pages.digest(p.path)} {p.path in kb.tree.changed}" for p in pages}
    query = "SELECT data FROM warnings WHERE key = ?"
    rows = {path: database.execute(query, [key]).fetchone() for path, key in keys.items()}
    found = {path: json.loads(row[0]) for path, row in rows.items() if row}
    if missing := [page for page in pages if page.path not in found]:
        fresh = _findings(kb, missing, withheld)
        with database:
            database.execute("DELETE FROM warnings WHERE key NOT LIKE ? || '%'", [world])
            new_rows = ((keys[path], json.dumps(texts)) for path, texts in fresh.items())
            database.executemany("REPLACE INTO warnings VALUES (?, ?)", new_rows)
        found |= fresh
    return found


def _findings(
    kb: KnowledgeBase, pages: list[Page], withheld: Collection[str]
) -> dict[str, list[str]]:
    from mem.lint.context import Context
    from mem.lint.engine import Selection, findings_on, severities

    found: dict[str, list[str]] = {page.path: [] for page in pages}
    context = Context(kb)
    enabled = severities(context, Selection())
    selection = Selection(select=[name for name in RULES if name in enabled], use_baseline=False)
    findings = findings_on(context, selection, pages) if selection.select else []
    for finding in sorted(findings, key=lambda finding: finding.severity.rank):
        names_withheld = any(path in finding.hint for path in withheld)
        evidence = finding.hint.partition(";")[0] if finding.commit and not names_withheld else ""
        place = f" (line {finding.line})" if finding.start >= 0 else ""
        text = f"{finding.rule}{place}: {finding.message}"
        found[finding.path].append(f"{text}; {evidence}" if evidence else text)
    return found


def _standing(kb: KnowledgeBase, page: Page) -> list[str]:
    if successor := kb.successor(page):
        return [f"superseded by {kb.public_name(kb.pages[successor])}"]
    if page.is_retired:
        return ["archived" if page.stage == "archive" else page.status.name.lower()]
    return []
