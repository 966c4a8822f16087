"""A report cut to what a person can act on: the gravest last, long runs folded, a next step."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from mem.base.wording import counted
from mem.lint.finding import Finding, Severity
from mem.lint.report import Report

LONG = 50  # up to this many findings, none is folded away
RUN = {Severity.ERROR: 20, Severity.WARNING: 5}  # beyond it, how many of one rule are listed
FEW = 5  # this many findings need no table of counts, and no baseline


class Reader(NamedTuple):
    """What the person asked for."""

    command: str = "mem lint"  # with the options that choose the same pages again
    strict: bool = False
    verbose: bool = False
    rules: Collection[str] = ()
    paths: Collection[str] = ()
    is_committing: bool = False  # so the findings say whether the commit caused them
    only_new: bool = False
    is_first_run: bool = False  # on a whole repository, with no baseline yet
    unstaged_baseline: str = ""  # its path, if the commit would go without its latest form

    def named(self, finding: Finding) -> bool:
        return self.verbose or finding.rule in self.rules or finding.path in self.paths

    def stopped_by(self, finding: Finding) -> bool:
        gravest = (Severity.ERROR, Severity.WARNING) if self.strict else (Severity.ERROR,)
        return finding.severity in gravest

    def cares_about(self, finding: Finding) -> bool:
        if self.named(finding) or self.stopped_by(finding):
            return True
        if finding.severity is Severity.INFO:
            return False
        return not self.is_committing or self.caused(finding)

    def caused(self, finding: Finding) -> bool:
        return self.is_committing and not finding.is_wholly_old


class Briefing(NamedTuple):
    entries: list[Finding | str]  # a text stands for the findings that were folded away
    counts: dict[str, str]  # for each grade, by rule; empty if the entries say it all
    closing: list[str]


def brief(report: Report, reader: Reader) -> Briefing:
    wanted = [finding for finding in report.findings if reader.cares_about(finding)]
    entries: list[Finding | str] = []
    for severity in reversed(Severity):
        group = [finding for finding in wanted if finding.severity is severity]
        entries += _folded(group, reader) if len(wanted) > LONG else group
    unlisted = len(report.findings) - sum(isinstance(entry, Finding) for entry in entries)
    summary = report.summary_for(reader.command)
    if unlisted:
        summary += f" `--verbose` lists {unlisted:,} more."
    return Briefing(
        entries=entries,
        counts=_counts(report) if unlisted or len(report.findings) > FEW else {},
        closing=[summary, *report.notices, *_next_step(report, reader)],
    )


def _folded(findings: list[Finding], reader: Reader) -> list[Finding | str]:
    """They are all of one severity."""
    seen: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    entries: list[Finding | str] = []
    for finding in findings:
        seen[finding.rule] += 1
        if reader.named(finding) or seen[finding.rule] <= RUN[finding.severity]:
            entries.append(finding)
        else:
            left_out[finding.rule] += 1
    for rule, count in left_out.most_common():
        more = counted(count, f"more {rule} {findings[0].severity}")
        entries.append(f"… and {more}; `--select {rule}` lists them all")
    return entries


def _counts(report: Report) -> dict[str, str]:
    counts = {}
    for grade, findings in reversed(report.by_grade().items()):
        rules = Counter(finding.rule for finding in findings)
        counts[grade] = ", ".join(f"{n:,} {rule}" for rule, n in rules.most_common())
    return counts


def _next_step(report: Report, reader: Reader) -> list[str]:
    """A baseline is for a backlog, and not for a slip that is quicker to mend."""
    stopping = list(filter(reader.stopped_by, report.findings))
    if report.fails(reader.strict) and reader.unstaged_baseline:
        return [f"The baseline counts once it is staged: `git add {reader.unstaged_baseline}`."]
    if reader.is_committing and any(f.fix for f in stopping):
        option = "--fix" if all(f.is_fixable for f in stopping if f.fix) else "--unsafe-fixes"
        return [f"Run `{reader.command} {option}`, read the change, and `git add` it."]
    if reader.only_new:
        return []
    left = [f for f in stopping if not (f.is_fixable or reader.caused(f))]
    left = [f for f in left if not (f.commit and f.commit.id in report.change)]
    if len(left) <= (0 if reader.is_first_run else FEW):
        return []
    command = f"{reader.command} --write-baseline"
    return [f"To fail only on new findings, run `{command}` and commit the file."]
