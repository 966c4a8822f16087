"""What one change made untrue or touched, and nothing older."""

from collections.abc import Iterator
from datetime import date

from mem.audience.view import View
from mem.base.errors import MemError
from mem.base.git import Commit
from mem.drift.upkeep.checking import Unchecked
from mem.kb.page import Page
from mem.lint.finding import Finding, Replace, Tag
from mem.lint.report import Report, Selection
from mem.markdown.document import Span
from mem.markdown.text import line_bounds
from mem.work.review.changed_code import quoted
from mem.work.review.items import Item, Section, some


def base_of(view: View, since: str) -> Commit:
    repository, history = view.tree.repository, view.evidence.history
    if not (repository and history):
        raise MemError("no-git", f"--since needs a git repository, and {view.tree.root} is in none")
    return history.commit(repository.merge_base(since))


def drift_caused(view: View, since: str, today: date) -> Report:
    return view.lint(Selection(tag=Tag.DRIFT, since=since, only_new=True, today=today))


def proved(view: View, report: Report, limit: int) -> Section:
    findings = [finding for finding in report.findings if not finding.is_suspect]
    findings.sort(key=lambda finding: finding.severity.rank)
    return Section(
        name="drift",
        advice="This change made these lines untrue. Correct them.",
        items=[_item(view, finding) for finding in findings[:limit]],
        omitted=max(len(findings) - limit, 0),
        withheld=report.withheld,
    )


def _item(view: View, finding: Finding) -> Item:
    reason = "; ".join(filter(None, (finding.headline, finding.detail)))
    if finding.path not in view.pages and finding.path not in view.also:
        return Item([finding.path], reason)  # the view has not cut what a submodule withholds
    if isinstance(fix := finding.fix, Replace):
        option = "--fix" if fix.is_safe else "--unsafe-fixes"
        reason += f"; `mem lint {option}` writes {view.told(fix.text)}"
    lines = Span(*line_bounds(view.pages.text(finding.path), *finding.span))
    return Item([finding.path], reason, passage=quoted(view, finding.path, lines))


def unchecked_since(view: View, page: Page, base: Commit) -> list[Unchecked]:
    """A passage that the change itself corrected or verified afterwards is settled."""
    changed = view.changed_passages(page, since=base)
    if not changed:
        return []
    still = {(each.passage.span, each.topic.label) for each in view.changed_passages(page)}
    return [each for each in changed if (each.passage.span, each.topic.label) in still]


def open_tasks(view: View, base: Commit) -> Iterator[Item]:
    for page in view.pages.all():
        is_open = page.status.state != "closed" and page.stage not in ("done", "archive")
        if page.kind == "task" and page.is_item and is_open:
            topics = [each.topic for each in view.changed_passages(page, since=base)]
            topics = [topic for topic in topics if not topic.is_clue]
            topics.sort(key=lambda topic: not topic.site)
            if labels := list(dict.fromkeys(topic.label for topic in topics)):
                yield Item([page.path], view.told(f"{page.title}: {some(labels)} changed"))
