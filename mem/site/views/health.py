"""How far the pages can be trusted, and where to start mending them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.wording import counted, listed
from mem.lint import baseline
from mem.lint.finding import Finding, Severity
from mem.lint.report import Report, Selection
from mem.markdown.vocabulary import OPEN_MARKERS
from mem.site.catalog import VIEWS, WebPage
from mem.site.text import printable
from mem.site.views.cards import Card, Cards
from mem.site.views.paging import RowGroup, paged, parts, render, shortened

_GRADES = {"error": "Errors", "warning": "Warnings", "suspect": "Suspects", "info": "Infos"}
_MAX_OLDEST = 10


class Trouble(NamedTuple):
    card: Card
    place: str  # `MEM/a.md:12`
    finding: Finding
    is_accepted: bool  # by the baseline


def health(cards: Cards, report: Report) -> Iterator[WebPage]:
    """`report` has all findings, also those that the baseline accepts."""
    kb, published = cards.kb, cards.catalog.pages
    usual = kb.lint(Selection()) if kb.tree.has_file(baseline.path_of(kb)) else report
    reported = set(usual.findings)
    troubles = [
        Trouble(
            card=cards.of(page),
            place=printable(f"{finding.path}:{finding.line}"),
            finding=finding.as_doubt(page.is_binding),
            is_accepted=finding not in reported,
        )
        for finding in report.findings
        if (page := published.get(finding.path))
    ]
    groups = _by_grade(troubles)
    rules = Counter(trouble.finding.rule for trouble in troubles).most_common()
    troubled = {t.finding.path for t in troubles if t.finding.severity != Severity.INFO}
    present = [page for page in cards.pages if page.tense == "present" and not page.is_retired]
    touched = sorted((day, p.path) for p in present if (day := kb.evidence.last_touched(p)))
    html = render(
        "health",
        title="Health",
        name="health",
        groups=shortened(groups),
        files=[],
        rules=rules,
        rule="",
        pages=len(published),
        sound=len(published.keys() - troubled),
        verified=sum(1 for page in published.values() if page.verified),
        grades=dict(zip(_GRADES, groups, strict=True)),
        account=_account(cards, usual, troubles),
        notices=report.notices,
        doubts=[
            (cards.of(page), markers)
            for page in present
            if (markers := sorted(OPEN_MARKERS & {marker.name for marker in page.markers}))
        ],
        oldest=[(day, cards.at(path)) for day, path in touched[:_MAX_OLDEST]],
    )
    yield WebPage(f"{VIEWS}/health.html", "Health", html, is_view=True)
    yield from parts("health", "Health", groups, template="findings", rules=rules, rule="")
    for rule, _ in rules:
        of_rule = _by_grade([trouble for trouble in troubles if trouble.finding.rule == rule])
        yield from paged(
            f"health-{rule}", f"Health: {rule}", of_rule, "findings", rules=rules, rule=rule
        )


def _by_grade(troubles: list[Trouble]) -> list[RowGroup]:
    return [
        RowGroup(title, [trouble for trouble in troubles if trouble.finding.grade == grade])
        for grade, title in _GRADES.items()
    ]


def _account(cards: Cards, usual: Report, troubles: list[Trouble]) -> str:
    """How the findings here add up to those that `mem lint` reports."""
    outside = [finding for finding in usual.findings if finding.path not in cards.catalog.pages]
    accepted = [trouble.finding for trouble in troubles if trouble.is_accepted]
    account = f"`mem lint` reports {counted(len(usual.findings) + usual.withheld, 'finding')}."
    if cards.kb.config["scope"] == "repo":
        account = f"In the knowledge base, {account} It also checks the rest of the repository."
    if usual.withheld:
        account += f" Not shown: {counted(usual.withheld, 'finding')} about withheld pages."
    if outside:
        account += f" Not shown: {_tally(outside)} in files that the site does not publish."
    if accepted:
        account += f" Also shown: {_tally(accepted)} that the baseline accepts."
    return account


def _tally(findings: list[Finding]) -> str:
    grades = Counter(finding.grade for finding in findings)
    return listed(counted(grades[grade], grade) for grade in _GRADES if grades[grade])
