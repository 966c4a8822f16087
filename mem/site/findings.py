"""The lint findings that a site may show, and how a page shows them."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from html import escape

from mem.kb.layout import stem
from mem.kb.page import Page
from mem.lint.context import Context
from mem.lint.engine import Selection, lint
from mem.lint.finding import Finding
from mem.site.catalog import Catalog, printable

_MAX_UNFOLDED = 3


def publishable(catalog: Catalog, context: Context) -> list[Finding]:
    """A baseline makes CI pass, not a page true, so it hides nothing here."""
    findings = lint(context, Selection(use_baseline=False)).findings
    findings = [finding for finding in findings if finding.path in catalog.pages]
    withheld = [page for page in catalog.kb.pages.all() if page.path not in catalog.pages]
    if not withheld:
        return findings
    # A name that a published page bears too, such as `index`, gives nothing away.
    names = _names(catalog, withheld) - _names(catalog, catalog.pages.values())
    telling = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, names))})(?![^\W_])")
    return [
        finding
        for finding in findings
        if not telling.search(f"{finding.full_message} {finding.subject}".casefold())
        and not _is_beside_withheld_link(catalog, finding)
    ]


def _names(catalog: Catalog, pages: Iterable[Page]) -> set[str]:
    names: set[str] = set()
    for page in pages:
        path = catalog.kb.relative(page.path)
        names |= {page.path, path, posixpath.dirname(path), stem(path), page.title}
        names.add(page.field("topic"))
    return {name.casefold() for name in names if name}


def _is_beside_withheld_link(catalog: Catalog, finding: Finding) -> bool:
    """Such a finding may quote words that the page itself no longer shows."""
    kb = catalog.kb
    links = [link for link, to in kb.links.of(catalog.pages[finding.path]) if catalog.withholds(to)]
    if not links:
        return False
    block = kb.pages.document(finding.path).block_at(finding.start)
    start, end = (block.start, block.end) if block else (finding.start, finding.end)
    return any(link.start <= end and start <= link.end for link in links)


def notes(findings: Sequence[Finding]) -> str:
    """An `aside`, which no author can write, so that search can tell it from the page's words."""
    if not findings:
        return ""
    lines = [_note(f) for f in sorted(findings, key=lambda finding: finding.severity.rank)]
    shown, folded = "".join(lines[:_MAX_UNFOLDED]), lines[_MAX_UNFOLDED:]
    if folded:
        shown += f"<details><summary>{len(folded):,} more</summary>{''.join(folded)}</details>"
    return f'<aside class="mem-findings">{shown}</aside>'


def _note(finding: Finding) -> str:
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(printable(finding.full_message)))
    return f'<p class="mem-finding mem-{finding.severity}"><b>{finding.rule}</b> {text}</p>'
