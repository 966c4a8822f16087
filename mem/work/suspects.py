"""Drift whose evidence is too weak for a warning: listing it for a reader, and dismissing it."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from mem.audience.view import View
from mem.base.errors import Refused
from mem.edit.draft import Draft
from mem.kb.instructions import is_instructions
from mem.lint import dismissals
from mem.lint.engine import lint
from mem.lint.finding import Finding, Tag
from mem.lint.report import Selection
from mem.markdown.text import line_bounds

_REACH = 120  # characters that are quoted to each side of the subject


class Suspect(NamedTuple):
    id: str
    rule: str
    line: int
    other_lines: list[int]
    quote: str
    evidence: str
    doubt: str
    dismiss: str  # the command


def ranked(view: View, today: date) -> tuple[list[Finding], int]:
    """The most pressing first, and how many are withheld. A baseline settles none of them."""
    selection = Selection(tag=Tag.DRIFT, suspects_only=True, today=today, use_baseline=False)
    report = view.lint(selection)
    return by_urgency(view, report.findings), report.withheld


def by_urgency(view: View, findings: list[Finding]) -> list[Finding]:
    def urgency(finding: Finding) -> tuple[bool, bool, int, str]:
        page = view.pages.get(finding.path)
        is_obeyed = is_instructions(finding.path) or bool(page and page.is_binding)
        has_successor = finding.fix is not None
        day = finding.commit.day if finding.commit else ""
        return is_obeyed, has_successor, len(finding.repeats), day

    return sorted(findings, key=urgency, reverse=True)


def described(view: View, finding: Finding, command: str) -> Suspect:
    """`command` is `mem review`, with the options that choose the same pages again."""
    name = dismissals.id_of(finding)
    return Suspect(
        id=name,
        rule=finding.rule,
        line=finding.line,
        other_lines=finding.other_lines,
        quote=_quote(view, finding),
        evidence=finding.evidence,
        doubt=finding.hint,
        dismiss=f"{command} --dismiss {name}",
    )


def _quote(view: View, finding: Finding) -> str:
    if finding.path not in view.pages and finding.path not in view.also:
        return finding.subject  # the view has not cut what a submodule withholds
    text, (start, end) = view.pages.text(finding.path), finding.span
    first, last = line_bounds(text, start, start)
    left, right = max(first, start - _REACH), min(last, end + _REACH, start + 2 * _REACH)
    before = "…" if left > first else ""
    after = "…" if text[right:last].strip() else ""
    return before + text[left:right].strip() + after


def dismiss(draft: Draft, view: View, ids: Sequence[str], today: date) -> str:
    """Only a suspect that `view` shows can be named. Entries that have lapsed are dropped."""
    kb, agents_view = draft.kb, draft.view
    selection = Selection(tag=Tag.DRIFT, today=today, use_baseline=False, use_dismissals=False)
    report, known = lint(kb, selection), dismissals.Dismissals(kb)
    # Once some mentions of a suspect are dismissed, it is listed under the id of another.
    by_id = {
        dismissals.id_of(mention): finding
        for finding in report.findings
        if finding.is_suspect and not view.tells(finding)
        for mention in finding.mentions
    }
    for name in ids:
        if name not in by_id:
            hint = (
                "`mem review` lists the ids, which change with the line and the code. A warning "
                "cannot be dismissed: correct the page, or put `<!-- mem-ignore: RULE -- why -->` "
                "above the line"
            )
            raise Refused("no-such-suspect", f"no suspect has the id `{name}`", hint)
    mentions = [mention for name in ids for mention in by_id[name].mentions]
    mentions += (each for found in report.findings for each in found.mentions if known.covers(each))
    lines = [known.line(mention, is_withheld=agents_view.tells(mention)) for mention in mentions]
    # What this run did not check, or could not, may well still hold.
    lines += known.lines if report.not_checked else known.lines_beyond([*kb.pages, *kb.also])
    draft.write(dismissals.path_of(kb), dismissals.text(lines))
    return dismissals.path_of(kb)
