"""Gives findings their lines and columns. A page is not read again while its findings stay put."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from mem.base.digests import digest
from mem.base.errors import Unreadable
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.store import PageStore
from mem.lint.finding import WHOLE_PAGE, Finding


class _Spans:
    """Some places in one file, as the subject of work whose result is kept."""

    def __init__(self, pages: PageStore, path: str, findings: list[Finding]) -> None:
        self._pages = pages
        self.path = path
        self.spans = [finding.span for finding in findings]
        self.key = digest(f"{pages.digest(path)} {[tuple(span) for span in self.spans]}")

    @property
    def text(self) -> str:
        try:
            return self._pages.text(self.path)
        except Unreadable:
            return ""


def located(kb: KnowledgeBase, findings: Iterable[Finding]) -> list[Finding]:
    placed, by_path = [], defaultdict(list)
    for finding in findings:
        if finding.span == WHOLE_PAGE:
            placed.append(finding)
        else:
            by_path[finding.path].append(finding)
    files = [_Spans(kb.pages, path, found) for path, found in by_path.items()]
    for found, positions in zip(by_path.values(), kb.memo.each(_positions, files), strict=True):
        for finding, (line, column, end_line, end_column) in zip(found, positions, strict=True):
            placed.append(
                finding._replace(line=line, column=column, end_line=end_line, end_column=end_column)
            )
    return placed


def _positions(file: _Spans) -> list[tuple[int, int, int, int]]:
    starts = [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", file.text))]
    positions = []
    for start, end in file.spans:
        end = max(end, start + 1)
        first, last = bisect_right(starts, start), bisect_right(starts, end - 1)
        positions.append((first, start - starts[first - 1] + 1, last, end - starts[last - 1] + 1))
    return positions
