"""What has nobody looked at for too long?"""

import re
from collections.abc import Iterator

from mem.kb.page import Page
from mem.lint.context import Context
from mem.lint.finding import Finding, Scope, Severity, rule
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


def _stale(page: Page, context: Context, limit: str, what: str, hint: str) -> Iterator[Finding]:
    day = context.last_touched(page)
    if (age := context.days_since(day)) > context.config[f"lint.stale_days.{limit}"]:
        yield Finding(f"{what} for {age:,} days, since {day}", hint)


@rule("stale-page", Severity.WARNING, Scope.SOURCE, needs_history=True)
def stale_page(page: Page, context: Context) -> Iterator[Finding]:
    """A present-tense page has not been changed or verified for 180 days.

    Agents take it as a description of today's code. The day is the latest of `verified`,
    `updated` and the page's last commit; outside git, the file's time stands in.

    Bad: `architecture/auth.md`, last touched a year ago.
    Good: the same, read against the code, with a new `verified` date.
    """
    if _ages_as(page) == "page":
        hint = "check it against the code, then correct it or set `verified`"
        yield from _stale(page, context, "page", "not changed or verified", hint)


@rule("stale-item", Severity.WARNING, Scope.SOURCE, needs_history=True)
def stale_item(page: Page, context: Context) -> Iterator[Finding]:
    """An open task or troubleshooting page has not been touched for 60 days.

    It is often finished or abandoned, and agents still plan around it.

    Bad: `Status: In progress` since spring.
    Good: a note on where it stands, or the item closed.
    """
    if _ages_as(page) == "item":
        yield from _stale(page, context, "item", "open and untouched", "update it or close it")


@rule("stale-draft", Severity.WARNING, Scope.SOURCE, needs_history=True)
def stale_draft(page: Page, context: Context) -> Iterator[Finding]:
    """A draft has not been touched for 30 days.

    Left alone, drafts become a second knowledge base that nobody maintains.

    Bad: `drafts/migration.md` untouched for months.
    Good: its conclusions in a page or a decision, and the draft deleted.
    """
    if _ages_as(page) == "draft":
        hint = "finish it, archive it or delete it"
        yield from _stale(page, context, "draft", "the draft is untouched", hint)


@rule("stale-marker", Severity.WARNING, Scope.SOURCE, needs_history=True)
def stale_marker(page: Page, context: Context) -> Iterator[Finding]:
    """An Unverified, Needs confirmation or TODO marker has stood for 90 days.

    A doubt that nobody settles comes to be read as fact. The age is that of the marker's own
    line, so edits elsewhere on the page do not reset it.

    Bad: `> Unverified: the cache is shared`, written in January.
    Good: the claim checked, and the marker removed.
    """
    markers = [marker for marker in page.markers if marker.name in OPEN_MARKERS]
    if not markers or not _ages_as(page):
        return
    text = context.kb.pages.text(page.path)
    days = context.history.line_days(page.path) if context.history else {}
    for name, start in markers:
        line = re.compile(r"[^\r\n]*").match(text, text.rfind("\n", 0, start) + 1)
        written = days.get(line[0].strip() if line else "") or context.last_touched(page)
        day = max(written, page.verified)
        if (age := context.days_since(day)) > context.config["lint.stale_days.marker"]:
            message = f"marked {name} for {age:,} days, since {day}"
            yield Finding(
                message, "settle it and remove the marker", start, start + len(name), name
            )
