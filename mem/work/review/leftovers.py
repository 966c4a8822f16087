"""What was left unfinished, and what the use of the memory suggests."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from mem.audience.view import View
from mem.base.wording import counted, listed
from mem.drift.evidence import days_between
from mem.kb.page import Page
from mem.markdown.vocabulary import OPEN_MARKERS
from mem.work.review.items import Item
from mem.work.usage import found_together, usage_of


def loose_ends(kb: View, pages: dict[str, Page], today: date) -> list[Item]:
    aged = []
    for page in pages.values():
        markers = Counter(marker.name for marker in page.markers if marker.name in OPEN_MARKERS)
        is_draft = page.kind == "draft" and page.role == "page" and page.stage != "archive"
        if is_draft or (markers and page.speaks_of_today):
            age = days_between(kb.evidence.last_touched(page), today)
            what = ["a draft"] if is_draft else []
            what += [counted(count, f"{name} marker") for name, count in markers.items()]
            if markers or age >= 7:
                reason = f"{listed(what)}; untouched for {counted(age, 'day')}"
                aged.append((age, Item([page.path], reason)))
    return [item for _, item in sorted(aged, key=lambda pair: -pair[0])]


def from_usage(kb: View, pages: dict[str, Page], today: date) -> Iterator[Item]:
    """What to promote, merge, write or archive."""
    seen = usage_of(kb)
    for place, count in seen.cited:
        if count >= 3:
            yield Item([place], f"cited {count} times: promote it to a convention or a decision")
    for path, count in seen.used:
        if count >= 5 and pages[path].kind in ("draft", "log"):
            yield Item([path], f"used {count} times: promote what it says to a lasting page")
    for pair, count in found_together(kb).most_common():
        if count >= 4 and all(path in pages for path in pair):
            yield Item(list(pair), f"the top two for {count} different queries: merge them?")
    for query, count in seen.unanswered:
        if count >= 2:
            yield Item([], f'"{query}" found nothing {count} times: write it down')
    # Going unused says little until the log has seen a fair amount of work.
    if sum(seen.events.values()) >= 50 and days_between(seen.since, today) >= 30:
        for page in map(pages.__getitem__, seen.never_used):
            if page.speaks_of_today and kb.evidence.last_touched(page) < seen.since:
                yield Item([page.path], f"unused since {seen.since}: archive it?")
