"""Marks for the lines of a pull request: GitHub's annotations, and the source lines of drift."""

from collections import defaultdict
from typing import NamedTuple

from mem.base.wording import counted, listed
from mem.lint.finding import Finding, Severity
from mem.lint.report import Report

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_MOST_OF_A_LEVEL = 10  # GitHub drops the rest of a step's without a word
_MOST_PAGES = 10  # named at one source line


class SourceMark(NamedTuple):
    """A line of the source, and the findings that it caused, the gravest first."""

    path: str
    line: int
    findings: list[Finding]

    @property
    def lines(self) -> list[str]:
        named = [f"{f.path}:{f.line}: {f.headline}" for f in self.findings[:_MOST_PAGES]]
        more = len(self.findings) - len(named)
        return [*named, f"and {counted(more, 'more finding')}"] if more else named


def source_marks(findings: list[Finding]) -> list[SourceMark]:
    """A host shows a mark beside the diff only, and the page is seldom part of that."""
    caused = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: finding.severity.rank):
        if source := finding.source:
            caused[source.path, source.line].append(finding)
    return [SourceMark(path, line, found) for (path, line), found in caused.items()]


class Annotations(NamedTuple):
    commands: list[str]  # each without its leading `::`
    left_out: list[Finding]  # those with no annotation on their own page


def as_github(report: Report) -> Annotations:
    """Errors first. Where not all fit, those that a reviewer would see in the diff are kept."""
    marks = source_marks(report.findings)
    commands: list[str] = []
    left_out: list[Finding] = []
    notices = report.notices
    for severity in Severity:
        findings = [finding for finding in report.findings if finding.severity is severity]
        own_marks = [mark for mark in marks if mark.findings[0].severity is severity]
        room = _MOST_OF_A_LEVEL
        if severity is Severity.INFO:
            room -= len(notices)
            room -= bool(left_out) or len(findings) + len(own_marks) > room  # to say so
        kept = _by_worth(report, findings, own_marks)[: max(room, 0)]
        commands += [_on_page(finding) for finding in findings if finding in kept]
        commands += [_in_source(mark) for mark in own_marks if mark in kept]
        left_out += [finding for finding in findings if finding not in kept]
    if left_out:
        grades = report._replace(findings=left_out).by_grade().items()
        counts = listed(counted(len(findings), f"more {grade}") for grade, findings in grades)
        notices.append(f"GitHub shows ten annotations of each level. The log lists {counts}.")
    commands += [_command("notice", notice, title="mem lint") for notice in notices]
    return Annotations(commands, left_out)


def _by_worth(
    report: Report, findings: list[Finding], marks: list[SourceMark]
) -> list[Finding | SourceMark]:
    """A mark in the diff names its pages, so their own annotations come after all other causes."""
    in_diff = [mark for mark in marks if any(map(report.is_from_change, mark.findings))]
    unnamed_first = sorted(findings, key=lambda f: bool(f.source) and report.is_from_change(f))
    return [*in_diff, *unnamed_first, *(mark for mark in marks if mark not in in_diff)]


def _on_page(finding: Finding) -> str:
    place = {"file": finding.path, "line": finding.line, "col": finding.column}
    return _command(_LEVELS[finding.severity], finding.full_message, **place, title=finding.rule)


def _in_source(mark: SourceMark) -> str:
    first = mark.findings[0]
    place = {"file": mark.path, "line": mark.line}
    text = "\n".join(filter(None, [*mark.lines, first.evidence]))
    return _command(_LEVELS[first.severity], text, **place, title=first.rule)


def _command(level: str, message: str, **properties: object) -> str:
    listing = ",".join(f"{key}=" + _escaped(value, "%\r\n:,") for key, value in properties.items())
    return f"{level} {listing}::" + _escaped(message, "%\r\n")


def _escaped(text: object, characters: str) -> str:
    return "".join(f"%{ord(c):02X}" if c in characters else c for c in str(text))
