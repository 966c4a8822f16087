"""Reasons not to believe a page."""

from collections.abc import Collection
from datetime import date

from mem.kb.base import KnowledgeBase
from mem.kb.page import Page
from mem.lint.context import Context
from mem.lint.engine import Selection, findings_on

MAX_WARNINGS = 5
RULES = (
    *("missing-path", "missing-symbol", "missing-command", "changed-value", "changed-code"),
    *("stale-page", "stale-item", "stale-draft"),
)


def warnings(
    kb: KnowledgeBase, pages: list[Page], withheld: Collection[str], today: date | None = None
) -> dict[str, list[str]]:
    """By path. A baseline makes CI pass, not a page true, so it hides nothing here."""
    found = {page.path: _standing(kb, page) for page in pages}
    off = [
        name for name, level in (kb.config["lint.rules"] or {}).items() if level in ("off", False)
    ]
    selection = Selection(select=[name for name in RULES if name not in off], use_baseline=False)
    readable = [page for page in pages if not page.unreadable]
    findings = findings_on(Context(kb, today), selection, readable) if selection.select else []
    for finding in sorted(findings, key=lambda finding: finding.severity.rank):
        names_withheld = any(path in finding.hint for path in withheld)
        evidence = finding.hint.partition(";")[0] if finding.commit and not names_withheld else ""
        place = f" (line {finding.line})" if finding.start >= 0 else ""
        found[finding.path].append(
            f"{finding.rule}{place}: {finding.message}" + f"; {evidence}" * bool(evidence)
        )
    for page in pages:
        markers = dict.fromkeys(
            m.name for m in page.markers if m.name != "Confirmed by runtime test"
        )
        listed = found[page.path] + [f"marked {name}" for name in markers]
        extra = len(listed) - MAX_WARNINGS
        more = [f"{extra} more: see `mem lint {kb.relative(page.path)}`"] if extra > 0 else []
        found[page.path] = listed[:MAX_WARNINGS] + more
    return found


def _standing(kb: KnowledgeBase, page: Page) -> list[str]:
    if successor := kb.successor(page):
        return [f"superseded by {kb.public_name(kb.pages[successor])}"]
    if page.is_retired:
        return ["archived" if page.stage == "archive" else page.status.name.lower()]
    return []
