"""What has nobody looked at for too long?"""

from collections.abc import Iterator
from datetime import date

from mem.drift.claims import Claim
from mem.drift.evidence import Evidence, days_between
from mem.drift.upkeep.ageing import half_checked, share_changed
from mem.kb.config import Config
from mem.kb.page import Page
from mem.lint.finding import Finding, Severity, Tag
from mem.lint.rule import rule
from mem.markdown.document import Span
from mem.markdown.vocabulary import OPEN_MARKERS


def _ages_as(page: Page) -> str:
    """Which limit of `lint.stale_days` applies. Records have none."""
    if page.role != "page" or page.stage in ("done", "archive") or page.kind == "extension":
        return ""
    if page.kind == "draft":
        return "" if page.status.state == "closed" else "draft"
    is_open = page.status.state == "open" or (page.stage == "current" and not page.status.state)
    if page.is_item and is_open and page.status.name != "Recurring":
        return "item"
    return "page" if page.tense == "present" and page.status.state != "closed" else ""


def _too_long(day: str, limit: int, today: date) -> str:
    """How long ago the day is, if that is over the limit."""
    age = days_between(day, today)
    return f"for {age:,} days, since {day}" if age > limit else ""


@rule("stale-page", Severity.WARNING, Tag.AGE, Tag.DOUBT)
def stale_page(
    page: Page, text: str, claims: list[Claim], evidence: Evidence, config: Config, today: date
) -> Iterator[Finding]:
    """A present-tense page has not been changed or verified for 180 days.

    Agents take it as a description of today's code. The day is the latest of `verified`,
    `updated` and the page's last commit; outside git, the file's time stands in. In the MEM layout
    an edit counts only for its own passage, so half of the text must be that recent, and the
    finding says how much of the page's code has changed.

    Bad: `architecture/auth.md`, last touched a year ago.
    Good: the same, read against the code, with a new `verified` date.
    """
    if _ages_as(page) != "page":
        return
    limit, touched = config["lint.stale_days.page"], evidence.last_touched(page)
    checking = evidence.checking(page, text, claims) if evidence.is_mem(page) else None
    day = touched
    if checking and days_between(checking.first_day, today) > limit:
        day = max(half_checked(checking) or touched, page.updated, page.verified)
    if age := _too_long(day, limit, today):
        extent = "" if day == touched else "mostly "
        yield Finding(
            f"{extent}not changed or verified {age}",
            evidence=share_changed(checking) if checking else "",
            hint="check it against the code, then correct it or run `mem verify`",
        )


@rule("stale-item", Severity.WARNING, Tag.AGE, Tag.DOUBT)
def stale_item(page: Page, evidence: Evidence, config: Config, today: date) -> Iterator[Finding]:
    """An open task or troubleshooting page has not been touched for 60 days.

    It is often finished or abandoned, and agents still plan around it.

    Bad: `Status: In progress` since spring.
    Good: a note on where it stands, or the item closed.
    """
    limit = config["lint.stale_days.item"]
    if _ages_as(page) == "item" and (age := _too_long(evidence.last_touched(page), limit, today)):
        yield Finding(f"open and untouched {age}", hint="update it or close it")


@rule("stale-draft", Severity.WARNING, Tag.AGE, Tag.DOUBT)
def stale_draft(page: Page, evidence: Evidence, config: Config, today: date) -> Iterator[Finding]:
    """A draft has not been touched for 30 days.

    Left alone, drafts become a second knowledge base that nobody maintains.

    Bad: `drafts/migration.md` untouched for months.
    Good: its conclusions in a page or a decision, and the draft deleted.
    """
    limit = config["lint.stale_days.draft"]
    if _ages_as(page) == "draft" and (age := _too_long(evidence.last_touched(page), limit, today)):
        yield Finding(f"the draft is untouched {age}", hint="finish it, archive it or delete it")


@rule("stale-marker", Severity.WARNING, Tag.AGE)
def stale_marker(page: Page, evidence: Evidence, config: Config, today: date) -> Iterator[Finding]:
    """An Unverified, Needs confirmation or TODO marker has stood for 90 days.

    A doubt that nobody settles comes to be read as fact. The age is that of the marker's own
    line, so edits elsewhere on the page do not reset it.

    Bad: `> Unverified: the cache is shared`, written in January.
    Good: the claim checked, and the marker removed.
    """
    markers = [marker for marker in page.markers if marker.name in OPEN_MARKERS]
    if not markers or not _ages_as(page):
        return
    days = evidence.history.line_days(page.path) if evidence.history else {}
    for name, start, line in markers:
        day = max(days.get(line) or evidence.last_touched(page), page.verified)
        if age := _too_long(day, config["lint.stale_days.marker"], today):
            hint, span = "settle it and remove the marker", Span(start, start + len(name))
            yield Finding(f"marked {name} {age}", hint=hint, span=span, subject=name)
