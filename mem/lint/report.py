"""What to lint, and what came of it. Neither needs the rules to be loaded."""

from collections.abc import Callable, Collection, Container
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from mem.base.trees import is_within
from mem.base.wording import counted, listed
from mem.lint.finding import Finding, Severity, Tag

if TYPE_CHECKING:
    from mem.lint.footprint import Footprint


class Selection(NamedTuple):
    """What to report. The whole knowledge base is resolved all the same."""

    paths: Collection[str] = ()  # files and folders; none means all
    select: Collection[str] = ()
    ignore: Collection[str] = ()
    tag: Tag | None = None  # only the rules that have it
    errors_only: bool = False  # only the rules that can make lint fail
    suspects_only: bool = False
    since: str = ""  # drift that a commit after this revision caused is an error
    only_new: bool = False  # only what the change since then, or the staged one, caused
    today: date | None = None
    use_baseline: bool = True
    use_dismissals: bool = True
    # To compare with: all that these rules find, also where another speaks for the same cause.
    compared_rules: Collection[str] = ()
    footprint: "Footprint | None" = None  # of the change; the engine sets it for `only_new`

    def covering(self) -> Callable[[str], bool]:
        """Tells whether a path is selected."""
        places = set(self.paths)
        if not places or "" in places:
            return lambda path: True
        return lambda path: is_within(path, places)

    def following(self, moves: dict[str, str]) -> "Selection":
        """Also the new paths, given with their old ones, of selected pages that have moved."""
        selected = tuple(f"{path}/" for path in self.paths)
        moved = [new for new, old in moves.items() if f"{old}/".startswith(selected)]
        return self._replace(paths=[*self.paths, *moved])


class Report(NamedTuple):
    findings: list[Finding]
    pages: int
    suppressed: int
    not_checked: dict[str, str]  # for each rule that could not run in full, the reason
    withheld: int = 0  # findings that its reader may not see
    unknown: int = 0  # links that only the built site could judge
    older: int = 0  # findings left out because the change did not cause them. Not all are sought
    origin: str = ""  # if only new findings are reported, the commit where the change started
    change: frozenset[str] = frozenset()  # the ids of the commits under review

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is Severity.ERROR]

    @property
    def suspects(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_suspect]

    def is_from_change(self, finding: Finding) -> bool:
        """Whether a commit under review made the page wrong."""
        return finding.commit is not None and finding.commit.id in self.change

    def by_grade(self) -> dict[str, list[Finding]]:
        """The gravest first, and only those that occur. Suspects stand apart from other infos."""
        grades: dict[str, list[Finding]] = {"error": [], "warning": [], "suspect": [], "info": []}
        for finding in self.findings:
            grades[finding.grade].append(finding)
        return {grade: findings for grade, findings in grades.items() if findings}

    def total(self, severity: Severity) -> int:
        return [finding.severity for finding in self.findings].count(severity)

    def fails(self, strict: bool) -> bool:
        return bool(self.errors or (strict and self.total(Severity.WARNING)))

    @property
    def summary(self) -> str:
        return self.summary_for("mem lint")

    def summary_for(self, command: str) -> str:
        counts = [counted(len(findings), grade) for grade, findings in self.by_grade().items()]
        scope = f" for what is new since {self.origin[:7]}" if self.origin else ""
        line = f"Checked {counted(self.pages, 'page')}{scope}: {', '.join(counts) or 'no findings'}"
        line += f" ({self.suppressed:,} suppressed)." if self.suppressed else "."
        if self.older:
            line += f" Left out: at least {counted(self.older, 'older finding')}."
        if self.withheld:
            line += f" Not shown: {counted(self.withheld, 'finding')} about withheld pages."
        if fixable := sum(finding.is_fixable for finding in self.findings):
            line += f" `{self.repeating(command)} --fix` mends {fixable:,}."
        if self.suspects:
            review = command.replace("mem lint", "mem review", 1)
            line += f" `{review}` shows each suspect's evidence."
        return line

    def repeating(self, command: str) -> str:
        """The command, with the options that leave out the same older findings."""
        return f"{command} --since {self.origin[:12]} --only-new" if self.origin else command

    @property
    def notices(self) -> list[str]:
        notices = []
        for reason in dict.fromkeys(self.not_checked.values()):
            names = [name for name, why in self.not_checked.items() if why == reason]
            rules = listed(names) if len(names) < 12 else counted(len(names), "rule")
            notices.append(f"{rules} could not run in full: {reason}.")
        if self.unknown:
            notices.append(
                f"Not checked: {counted(self.unknown, 'link')} that only the built site can judge."
            )
        return notices

    def marking(self, old: Container[Finding]) -> "Report":
        """`old` holds mentions without their repeats."""

        def marked(finding: Finding) -> Finding:
            is_old = finding._replace(repeats=()) in old
            return finding._replace(is_old=is_old, repeats=tuple(map(marked, finding.repeats)))

        return self._replace(findings=list(map(marked, self.findings)))

    def without_old(self) -> "Report":
        """A finding stays if one of its mentions does."""
        kept = []
        for finding in self.findings:
            if new := [mention for mention in finding.mentions if not mention.is_old]:
                kept.append(new[0]._replace(repeats=tuple(new[1:])))
        older = self.older + len(self.findings) - len(kept)
        return self._replace(findings=_in_order(kept), older=older)

    def below(self, prefix: str) -> "Report":
        """With its paths as the repository around its own gives them."""

        def moved(finding: Finding) -> Finding:
            related = tuple(each._replace(path=prefix + each.path) for each in finding.related)
            repeats = tuple(map(moved, finding.repeats))
            return finding._replace(path=prefix + finding.path, related=related, repeats=repeats)

        return self._replace(findings=list(map(moved, self.findings)))


def merged(reports: list[Report]) -> Report:
    findings = [finding for report in reports for finding in report.findings]
    return Report(
        findings=_in_order(findings),
        pages=sum(report.pages for report in reports),
        suppressed=sum(report.suppressed for report in reports),
        not_checked={name: why for report in reports for name, why in report.not_checked.items()},
        unknown=sum(report.unknown for report in reports),
        older=sum(report.older for report in reports),
        change=frozenset().union(*(report.change for report in reports)),
    )


def _in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda f: (f.path, f.line, f.column, f.rule, f.message))
