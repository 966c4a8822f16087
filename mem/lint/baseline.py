"""Findings that a knowledge base has accepted for now, so that only new ones fail.

The file has one sorted line a finding, without positions: it survives edits and merges well.
"""

import json
from collections import Counter
from collections.abc import Iterable

from mem.base.digests import digest
from mem.base.errors import MemError, Unreadable
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import OWN_FOLDER
from mem.kb.visibility import Level, Visibility
from mem.lint.finding import Finding
from mem.lint.report import Report
from mem.lint.rules import answers_to

_HEADER = "# Findings that `mem lint` does not report. `mem lint --write-baseline` writes this.\n"


def path_of(kb: KnowledgeBase) -> str:
    return f"{kb.prefix}{OWN_FOLDER}/baseline.txt"


def quoted(part: str) -> str:
    """So that it can stand between tabs on a line."""
    return json.dumps(part) if not part.isprintable() or part[:1] in ('"', "#") else part


def _entry(kb: KnowledgeBase, finding: Finding, is_withheld: bool) -> str:
    """The page, the rule and the subject, with tabs between them."""
    subject = f"({digest(finding.subject)[:8]})" if is_withheld else finding.subject
    return "\t".join(map(quoted, (kb.relative(finding.path), finding.rule, subject))).rstrip()


def applied(kb: KnowledgeBase, report: Report) -> Report:
    """Each line accepts one finding, so one more of the same is new."""
    accepted, covered = _read(kb), set()
    # Of two that are alike, the line is for the one that was there before.
    for finding in sorted(report.findings, key=lambda finding: not finding.is_wholly_old):
        lines = (
            _entry(kb, mention._replace(rule=rule), is_withheld)
            for rule in answers_to(finding.rule)
            for mention in finding.mentions
            for is_withheld in (False, True)
        )
        if accepted and (line := next((line for line in lines if accepted[line] > 0), "")):
            accepted[line] -= 1
            covered.add(id(finding))
    kept = [finding for finding in report.findings if id(finding) not in covered]
    suppressed = report.suppressed + len(report.findings) - len(kept)
    return report._replace(findings=kept, suppressed=suppressed)


def _read(kb: KnowledgeBase) -> Counter[str]:
    path = path_of(kb)
    try:
        lines = kb.tree.text(path).splitlines() if kb.tree.has_file(path) else []
    except Unreadable as error:
        raise MemError("bad-baseline", f"{path} cannot be read: {error.message}") from None
    return Counter(line.rstrip() for line in lines if line.strip())


def text(kb: KnowledgeBase, findings: Iterable[Finding]) -> str:
    """Of a withheld page's words, it keeps only a digest."""
    level = kb.once(Visibility).of

    def entry(mention: Finding) -> str:
        paths = mention.path, *(related.path for related in mention.related)
        is_withheld = bool(mention.subject) and any(level(path) < Level.SERVED for path in paths)
        return _entry(kb, mention, is_withheld)

    # A line for each spelling, so that the finding stays accepted when one mention is mended.
    lines = (line for finding in findings for line in set(map(entry, finding.mentions)))
    return _HEADER + "".join(sorted(f"{line}\n" for line in lines))
