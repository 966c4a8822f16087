"""A report as data for programs: our JSON, SARIF and GitLab Code Quality."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from mem.base.digests import digest
from mem.base.resources import version
from mem.lint.annotations import source_marks
from mem.lint.finding import Finding, Severity
from mem.lint.report import Report
from mem.lint.rules import RULES

_SARIF = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_GITLAB = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.INFO: "info"}


def summary(report: Report) -> dict[str, Any]:
    return {
        "pages": report.pages,
        **{f"{severity}s": report.total(severity) for severity in Severity},
        "suspects": len(report.suspects),
        "suppressed": report.suppressed,
        "older": report.older,
        "not_checked": list(report.not_checked),
        "links_not_checked": report.unknown,
        "notices": report.notices,
    }


def as_json(report: Report) -> dict[str, Any]:
    findings = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "path": finding.path,
            "line": finding.line,
            "column": finding.column,
            "message": finding.full_message,
            "subject": finding.subject,
            "fixable": finding.is_fixable,
            "suspect": finding.is_suspect,
            "related": [] if finding.is_muted else _related(finding),
        }
        for finding in report.findings
    ]
    return {"findings": findings, "summary": summary(report)}


def _related(finding: Finding) -> list[dict[str, Any]]:
    """Its other mentions on the page, then the other files that it is about."""
    commit = (finding.commit and finding.commit.id) or None
    places = [
        (each.path, each.line, None) for each in sorted(finding.repeats, key=lambda f: f.span)
    ]
    files = [(each.path, each.line or None, commit) for each in finding.related]
    rows = dict.fromkeys([*places, *files])
    return [dict(zip(("path", "line", "commit"), row, strict=True)) for row in rows]


def as_sarif(report: Report) -> dict[str, Any]:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.explanation.partition("\n\nBad")[0][:1024]},
            "help": {"text": rule.explanation, "markdown": rule.explanation},
            "defaultConfiguration": {"level": _SARIF[rule.severity]},
        }
        for rule in RULES.values()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": _SARIF[finding.severity],
            "message": {"text": finding.full_message},
            "locations": [{"physicalLocation": _location(finding)}],
            "relatedLocations": _related_locations(finding),
            # GitHub goes by `primaryLocationLineHash`. Its upload action adds that, and warns of
            # each one that it did not compute itself.
            "partialFingerprints": {"mem/v1": fingerprint},
        }
        for finding, fingerprint in _fingerprinted(report)
    ]
    notes = [{"level": "note", "message": {"text": notice}} for notice in report.notices]
    run = {
        "tool": {"driver": {"name": "mem", "version": version(), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _related_locations(finding: Finding) -> list[dict[str, Any]]:
    """Its other mentions, then the lines of other files. A file without a line may be gone."""
    if finding.is_muted:
        return []
    places = [
        (_location(each), "also here") for each in sorted(finding.repeats, key=lambda f: f.span)
    ]
    for path, _, line in finding.related:
        if line:
            place = {"artifactLocation": _artifact(path), "region": {"startLine": line}}
            places.append((place, "compare with this"))
    return [
        {"id": number, "physicalLocation": place, "message": {"text": text}}
        for number, (place, text) in enumerate(places, start=1)
    ]


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(path, errors="surrogateescape")}


def _location(finding: Finding) -> dict[str, Any]:
    return {
        "artifactLocation": _artifact(finding.path),
        "region": {
            "startLine": finding.line,
            "startColumn": finding.column,
            "endLine": finding.end_line,
            "endColumn": finding.end_column,
        },
    }


def as_gitlab(report: Report) -> list[dict[str, Any]]:
    """Every finding, then each source line at which the change under review caused some."""
    fingerprints = dict(_fingerprinted(report))
    issues = [
        _issue(finding, finding.full_message, fingerprint, finding.path, finding.line)
        for finding, fingerprint in _fingerprinted(report)
    ]
    for mark in source_marks(list(filter(report.is_from_change, report.findings))):
        first = mark.findings[0]
        fingerprint = digest(f"{fingerprints[first]} {mark.path}")
        issues.append(_issue(first, "; ".join(mark.lines), fingerprint, mark.path, mark.line))
    return issues


def _issue(finding: Finding, text: str, fingerprint: str, path: str, line: int) -> dict[str, Any]:
    return {
        "description": text,
        "check_name": finding.rule,
        "fingerprint": fingerprint,
        "severity": _GITLAB[finding.severity],
        "location": {"path": path, "lines": {"begin": line}},
    }


def _fingerprinted(report: Report) -> Iterator[tuple[Finding, str]]:
    """Identities that survive a shift of lines. Repeats are numbered, or hosts would merge them."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for finding in report.findings:
        identity = finding.path, finding.rule, finding.subject
        seen[identity] += 1
        yield finding, digest(repr((identity, seen[identity])))
