"""What the site adds within a page's body: findings at their block, and doubt markers."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from mem.kb.page import Marker
from mem.lint.finding import Finding
from mem.site.text import html_text, prose

_SURE = "Confirmed by runtime test"
_MAX_UNFOLDED = 3


class Margin:
    def __init__(self, findings: Sequence[Finding], markers: Sequence[Marker]) -> None:
        self.unplaced = sorted(findings, key=lambda finding: finding.span.start)
        self._markers = markers

    def take(self, start: int, end: int) -> str:
        """The findings within a block. An inner block asks first, and so gets them."""
        if not self.unplaced:
            return ""
        first = bisect_left(self.unplaced, start, key=lambda finding: finding.span.start)
        last = bisect_left(self.unplaced, end, key=lambda finding: finding.span.start)
        taken, self.unplaced[first:last] = self.unplaced[first:last], []
        return notes(taken)

    def prose(self, text: str, start: int, end: int) -> str:
        if not self._markers:
            return prose(text)
        html = ""
        first, last = (bisect_left(self._markers, at, key=lambda m: m.start) for at in (start, end))
        for name, *_ in self._markers[first:last]:
            if found := re.search(rf"(?i)(?<![\w/]){name}\b", text):
                look = "sure" if name == _SURE else "doubt"
                html += prose(text[: found.start()])
                html += f'<span class="mem-marker mem-marker-{look}">{found[0]}</span>'
                text = text[found.end() :].removeprefix(":")
        return html + prose(text)


def notes(findings: Sequence[Finding]) -> str:
    """An `aside`, which no author can write, so that search can tell it from the page's words."""
    if not findings:
        return ""
    ranked = sorted(findings, key=lambda finding: finding.severity.rank)
    lines = list(dict.fromkeys(map(_note, ranked)))  # a block may mention one thing twice
    shown, folded = "".join(lines[:_MAX_UNFOLDED]), lines[_MAX_UNFOLDED:]
    if folded:
        shown += f"<details><summary>{len(folded):,} more</summary>{''.join(folded)}</details>"
    return f'<aside class="mem-findings">{shown}</aside>'


def _note(finding: Finding) -> str:
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html_text(finding.full_message))
    return f'<p class="mem-finding mem-{finding.severity}"><b>{finding.rule}</b> {text}</p>'
