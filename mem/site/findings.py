"""How a page shows its lint findings."""

import re
from collections.abc import Sequence
from html import escape

from mem.lint.finding import Finding
from mem.site.catalog import printable

_MAX_UNFOLDED = 3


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
