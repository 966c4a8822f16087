"""What the site adds within a page's body: findings at their block, and doubt markers."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from mem.kb.page import Marker
from mem.lint.finding import Finding
from mem.site.findings import notes
from mem.site.text import prose

_SURE = "Confirmed by runtime test"


class Margin:
    def __init__(self, findings: Sequence[Finding], markers: Sequence[Marker]) -> None:
        self.unplaced = sorted(findings, key=lambda finding: finding.span.start)
        self._markers = markers

    def take(self, start: int, end: int) -> str:
        """The findings within a block. An inner block asks first, and so gets them."""
        first, last = (
            bisect_left(self.unplaced, at, key=lambda f: f.span.start) for at in (start, end)
        )
        taken, self.unplaced[first:last] = self.unplaced[first:last], []
        return notes(taken)

    def prose(self, text: str, start: int, end: int) -> str:
        html = ""
        first, last = (bisect_left(self._markers, at, key=lambda m: m.start) for at in (start, end))
        for name, *_ in self._markers[first:last]:
            if found := re.search(rf"(?i)(?<![\w/]){name}\b", text):
                look = "sure" if name == _SURE else "doubt"
                html += prose(text[: found.start()])
                html += f'<span class="mem-marker mem-marker-{look}">{found[0]}</span>'
                text = text[found.end() :].removeprefix(":")
        return html + prose(text)
