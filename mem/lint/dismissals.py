"""Suspects that somebody has read, and found to be no drift.

The file has one sorted line for each mention: its page, a digest of what was suspected, and then,
only for people, its rule and subject.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from mem.base.digests import digest
from mem.base.errors import MemError, Unreadable
from mem.kb.documents import is_instructions_or_document
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import OWN_FOLDER
from mem.lint.baseline import quoted
from mem.lint.finding import Finding
from mem.lint.report import Report

_HEADER = (
    "# Suspects that were found to be no drift. `mem review --dismiss` writes this.\n"
    "# Delete a line to see its suspect again.\n"
)


def path_of(kb: KnowledgeBase) -> str:
    return f"{kb.prefix}{OWN_FOLDER}/dismissed.txt"


def id_of(suspect: Finding) -> str:
    """What a person types to dismiss it."""
    return digest(f"{suspect.path} {_key(suspect)}")[:8]


def _key(mention: Finding) -> str:
    """One line may hold two suspects with the same evidence, so `suspicion` alone will not do."""
    return digest(f"{mention.rule} {mention.subject} {mention.suspicion}")[:12]


class Dismissals:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def applied(self, report: Report) -> Report:
        """A finding stays if one of its mentions does."""
        kept = []
        for finding in report.findings:
            if left := [mention for mention in finding.mentions if not self.covers(mention)]:
                kept.append(left[0]._replace(repeats=tuple(left[1:])))
        suppressed = report.suppressed + len(report.findings) - len(kept)
        return report._replace(findings=kept, suppressed=suppressed)

    def covers(self, mention: Finding) -> bool:
        if not mention.is_suspect or not (pages := self._pages_by_key.get(_key(mention))):
            return False
        # The entry of a page that is gone holds for the same line elsewhere. So it follows a move,
        # whoever makes that, and this file need not change with it.
        return not pages.isdisjoint(self._names(mention.path)) or not pages <= self._present

    def line(self, mention: Finding, is_withheld: bool) -> str:
        plain, veiled = self._names(mention.path)
        if is_withheld:
            return f"{veiled}\t{_key(mention)}"
        return "\t".join([plain, _key(mention), mention.rule, quoted(mention.subject)])

    def lines_beyond(self, checked: Iterable[str]) -> list[str]:
        """Those about files that exist, other than the `checked` ones."""
        others = self._present - {name for path in checked for name in self._names(path)}
        return [line for line in self.lines if line.partition("\t")[0] in others]

    @cached_property
    def lines(self) -> list[str]:
        tree, path = self._kb.tree, path_of(self._kb)
        try:
            lines = tree.text(path).splitlines() if tree.has_file(path) else []
        except Unreadable as error:
            raise MemError("bad-dismissals", f"{path} cannot be read: {error.message}") from None
        return [line.rstrip() for line in lines if "\t" in line.rstrip() and line[0] != "#"]

    @cached_property
    def _pages_by_key(self) -> dict[str, set[str]]:
        pages = defaultdict(set)
        for line in self.lines:
            page, key, *_ = line.split("\t")
            pages[key].add(page)
        return pages

    @cached_property
    def _present(self) -> set[str]:
        paths = filter(is_instructions_or_document, self._kb.tree.files)
        return {name for path in (*paths, *self._kb.also) for name in self._names(path)}

    def _names(self, path: str) -> tuple[str, str]:
        """How the file names a page, and how it does if the page is withheld."""
        relative = self._kb.relative(path)
        return quoted(relative), f"({digest(relative)[:8]})"


def text(lines: Iterable[str]) -> str:
    return _HEADER + "".join(sorted({f"{line}\n" for line in lines}))
