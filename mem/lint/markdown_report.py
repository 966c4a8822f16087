"""A report as Markdown, for a job summary or a comment on a pull request."""

import re
from collections import Counter

from mem.base.patterns import regex
from mem.base.wording import counted, listed
from mem.lint.finding import Finding, Replace
from mem.lint.report import Report
from mem.markdown.quoting import code, plain, printable

# GitHub takes 65,536 characters in a comment, and a review may follow this in the same one.
_MOST_BYTES = 30_000
_MOST_LISTED = {"error": 100, "warning": 50, "suspect": 10, "info": 10}
# Code as mem's messages give it, or else a word. No code holds a `|`, which would end a cell.
_PIECE = regex(r"`(?P<code>[^`|]+)`(?=[.,;:?)]*(?: |$))|[^ |]+|.")
# Hosts look for these after the Markdown is rendered, so a backslash is no help. They skip code.
_LIVE = regex(
    r"""[@$`]                    # a mention or an address; math; code that is not closed
      | [#!~%&^*][\w"] | GH-\d   # a reference: `#12`, and on GitLab `!12` or `~label`
      | :// | www\.              # a link
      | :[\w+-]+:                # an emoji
      | \[.*[:_]                 # GitLab's `[issue:12]` and `[[_TOC_]]`""",
    re.VERBOSE | re.IGNORECASE,
)
_LIVE_IF_FIRST = regex(r"[/=]|\d+[.)]$")  # GitLab's `/close`, an underline, a list


def inert(text: str) -> str:
    """On one line, and without any power: no markup, link, mention, reference or cell's end.

    What stands between single backticks stays code.
    """
    return _PIECE.sub(_inert_piece, " ".join(printable(text).split()))


def _inert_piece(piece: re.Match[str]) -> str:
    if piece["code"] and piece["code"].strip():
        return code(piece["code"])
    if _LIVE.search(piece[0]) or (piece.start() == 0 and _LIVE_IF_FIRST.match(piece[0])):
        return code(piece[0])
    return plain(piece[0]) or piece[0]


def finding_item(finding: Finding, command: str = "mem lint") -> str:
    """A list item, with the evidence and the next step below it. `command` lints its page."""
    place = code(f"{finding.path}:{finding.line}")
    lines = [f"- {place} **{finding.grade}** ({finding.rule}): {inert(finding.headline)}"]
    evidence = [inert(finding.evidence)] if finding.evidence else []
    if source := finding.source:
        cited = f"{source.path}:{source.line}"
        if source.line > 1 and cited not in finding.hint:
            evidence.append(f"see {code(cited)}")
    if evidence:
        lines.append(f"  - Evidence: {'; '.join(evidence)}")
    steps = [inert(finding.hint)] if finding.hint else []
    if finding.is_fixable:
        steps.append(f"{code(f'{command} --fix')} mends it")
    elif isinstance(finding.fix, Replace):
        steps.append(f"{code(f'{command} --unsafe-fixes')} rewrites it; then read the sentence")
    if steps:
        lines.append(f"  - {'Doubt' if finding.is_suspect else 'Fix'}: {'; '.join(steps)}")
    return "\n".join(lines)


def as_markdown(report: Report, command: str) -> str:
    """The gravest findings first, as many as fit."""
    parts = ["## mem lint", *map(inert, (report.summary_for(command), *report.notices))]
    room = _MOST_BYTES
    left_out: Counter[str] = Counter()
    for grade, findings in report.by_grade().items():
        items = []
        for finding in findings[: _MOST_LISTED[grade]]:
            item = finding_item(finding, command)
            room -= len(item.encode(errors="replace")) + 1
            if room >= 0:
                items.append(item)
        left_out[grade] = len(findings) - len(items)
        if items:
            parts += f"### {grade.title()}s", "\n".join(items)
    if counts := [counted(count, f"more {grade}") for grade, count in (+left_out).items()]:
        again = code(f"{report.repeating(command)} --verbose")
        parts.append(f"Left out: {listed(counts)}. {again} lists them all.")
    return "\n\n".join(parts)
