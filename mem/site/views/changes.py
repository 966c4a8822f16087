"""What was decided, finished, added, changed and removed, by day."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import quote

from mem.audience.chronicle import PageState, Recent, Step
from mem.base.wording import counted, listed
from mem.kb.page import Page
from mem.kb.statuses import RETIRED_STATUSES
from mem.site.catalog import VIEWS, WebPage
from mem.site.titles import as_title
from mem.site.views.cards import Card, Cards, shorten
from mem.site.views.milestones import is_accepted, is_finished
from mem.site.views.paging import FILTER, RowGroup, paged, render

# A page has one entry a day, under the first of these that applies.
VERBS = ("decided", "finished", "retired", "added", "changed", "removed", "moved", "logged")
_TITLE = "Recent changes"
_SWEEP = 5  # the same words exchanged on this many pages at once is a search and replace
_MAX_SECTIONS = 4


class News(NamedTuple):
    verb: str
    card: Card  # a removed page's leads nowhere
    kind: str
    summary: str = ""
    transition: str = ""  # `Open → Blocked`
    moved_from: str = ""
    sections: tuple[Card, ...] = ()
    added: int = 0  # words
    removed: int = 0


def changes(cards: Cards) -> Iterator[WebPage]:
    recent = cards.chronicle.recent() if cards.chronicle else Recent([])
    days = _by_day(cards, recent.steps)
    values: dict[str, Any] = {
        "recent": recent,
        "notices": _notices(cards, recent),
        "has_gaps": bool(cards.kb.tree.gaps),
        "verbs": sorted({row.verb for rows in days.values() for row in rows}, key=VERBS.index),
        "day_name": _day_name,
        "fortnight": _fortnight(days),
    }
    if days:
        groups = [RowGroup(day, news) for day, news in days.items()]
        yield from paged("changes", _TITLE, groups, script=FILTER, **values)
    else:
        html = render("changes", title=_TITLE, groups=[], files=[], **values)
        yield WebPage(f"{VIEWS}/changes.html", _TITLE, html, is_view=True)


def _day_name(day: str) -> str:
    when = date.fromisoformat(day)
    return f"{when:%A}, {when.day} {when:%B %Y}"


def _fortnight(days: dict[str, list[News]]) -> str:
    """As in `2 pages decided and 14 pages changed`, of the 14 days up to the latest."""
    pages: dict[str, set[Card]] = defaultdict(set)
    latest = next(iter(days), "")
    for day, rows in days.items():
        if date.fromisoformat(latest) - date.fromisoformat(day) < timedelta(14):
            for row in rows:
                pages[row.verb].add(row.card)
    counts = [f"{counted(len(pages[verb]), 'page')} {verb}" for verb in VERBS if pages[verb]]
    return listed(counts) if counts else ""


def _notices(cards: Cards, recent: Recent) -> list[str]:
    tree = cards.kb.tree
    if not tree.repository:
        return ["Changes are read from git, and these pages are in no git repository."]
    if not tree.repository.head:
        return ["Changes are read from git, and there is no commit yet."]
    notices = [f"Some changes may be missing: {reason}." for reason in tree.repository.unknowns()]
    if pending := len(tree.changed & cards.catalog.pages.keys()):
        notices.append(f"Not listed: uncommitted changes to {counted(pending, 'page')}.")
    if not (recent.steps or recent.withheld or notices):
        notices.append("No commit has changed these pages; git may be ignoring them.")
    return notices


def _by_day(cards: Cards, steps: list[Step]) -> dict[str, list[News]]:
    """Latest first. Under each verb, the largest edits come first."""
    days = {}
    sweeps = Counter((step.commit, step.rewording.key) for step in steps)
    for day, of_day in groupby(steps, lambda step: step.commit.day):
        by_page = defaultdict(list)
        for step in of_day:
            if sweeps[step.commit, step.rewording.key] >= _SWEEP:
                step = step._replace(rewording=step.rewording._replace(added=0, removed=0))
            by_page[step.path].append(step)
        found = [news for each in by_page.values() if (news := _news(cards, each))]
        found.sort(key=lambda news: (VERBS.index(news.verb), -(news.added + news.removed)))
        if found:
            days[day] = found
    return days


def _news(cards: Cards, steps: list[Step]) -> News | None:
    """From one page's steps of one day, latest first."""
    last, before, after = steps[0], steps[-1].before, steps[0].after
    page = cards.catalog.pages.get(last.path) or cards.kb.blank(last.path)
    if page.role in ("core", "template"):
        return None
    edits = [step for step in steps if step.rewording.added or step.rewording.removed]
    moved_from = next((step.moved_from for step in reversed(steps) if step.moved_from), "")
    verb = _verb(page, before, after, is_reworded=bool(edits), is_moved=bool(moved_from))
    # An index comes and goes with its folder's pages.
    if not verb or (page.role == "index" and verb != "changed"):
        return None
    kind = "" if page.kind in ("doc", "record", "log") else page.kind
    if after is None:
        return News(verb, Card(shorten(as_title(last.title), 200), "", "", "", ""), kind)
    news = News(verb, cards.of(page), kind)
    if before and after.status and before.status != after.status:
        news = news._replace(transition=f"{before.status} → {after.status}".lstrip(" →"))
    if verb == "changed":
        return news._replace(
            sections=_sections(news.card, edits),
            added=sum(step.rewording.added for step in edits),
            removed=sum(step.rewording.removed for step in edits),
        )
    if verb == "moved":
        return news._replace(moved_from=shorten(cards.kb.relative(moved_from)))
    return news._replace(summary=_summary(cards, page, verb))


def _verb(
    page: Page, before: PageState | None, after: PageState | None, is_reworded: bool, is_moved: bool
) -> str:
    """Empty for what is no news."""
    if after is None:
        return "removed"
    if page.kind == "decision" and is_accepted(after) and not (before and is_accepted(before)):
        return "decided"
    if page.is_item and is_finished(after):
        if before and is_finished(before):  # filing it away is bookkeeping
            return "changed" if is_reworded else ""
        return "finished"
    if before is None:
        return "logged" if page.kind == "log" else "added"
    if _is_retired(after) and not _is_retired(before):
        return "retired"
    if is_reworded or (after.status and after.status != before.status):
        return "logged" if page.kind == "log" else "changed"
    return "moved" if is_moved else ""


def _is_retired(page: PageState) -> bool:
    return page.status in RETIRED_STATUSES or page.stage == "archive"


def _sections(card: Card, edits: list[Step]) -> tuple[Card, ...]:
    headings = {heading for step in edits for heading in step.headings if heading.level > 1}
    if len(headings) > _MAX_SECTIONS:  # so much of it that the reader had better start at the top
        return ()
    return tuple(
        card._replace(
            title=shorten(as_title(heading.text), 60), href=f"{card.href}#{quote(heading.anchor)}"
        )
        for heading in sorted(headings, key=lambda heading: heading.start)
    )


def _summary(cards: Cards, page: Page, verb: str) -> str:
    if verb == "retired":
        newer = [card.title for card in cards.all_at(cards.kb.succession(page).direct)]
        return shorten(f"Replaced by {', '.join(newer)}") if newer else ""
    if verb == "logged":
        return shorten(" · ".join(cards.entries(page, 3)), 200)
    return shorten(cards.gist(page), 200)
