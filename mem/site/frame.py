"""What stands around a page's own words: how far to trust it, and what leads to it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape

from mem.audience.view import View
from mem.base.patterns import regex
from mem.base.wording import listed
from mem.drift.whereabouts import files_claimed
from mem.kb.page import Page
from mem.kb.tasks import is_open, tasks
from mem.lint.finding import Finding
from mem.markdown.text import WITHHELD
from mem.site.catalog import Catalog, url
from mem.site.margin import notes
from mem.site.text import WITHHELD_HTML, html_text
from mem.site.views import tag_url
from mem.site.views.cards import tone

MAX_IN_FOOTER = 30  # the others are folded
MAX_RELATED = 8
# A leading `h1`, with the anchors that stand before it.
_TITLE = regex(r"(?:<span[^>]*></span>|\s)*<h1.*?</h1>", re.DOTALL)


class Frame:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._titles = {path: html_text(catalog.titles[path]) for path in catalog.pages}
        self._backlinks: dict[str, list[str]] = defaultdict(list)
        links = catalog.kb.links
        # A page that speaks of this one says more than an index that lists it.
        for page in sorted(catalog.pages.values(), key=lambda p: (p.is_retired, p.role != "page")):
            for path in {links.page_at(target) for _, target in links.of(page)}:
                if path and path != page.path:
                    self._backlinks[path].append(page.path)
        self._related = _related_tasks(catalog.kb)

    def around(self, page: Page, body: str, findings: Sequence[Finding]) -> str:
        """`findings` are those that have no place in the body."""
        title = "" if "<h1" in body else f"<h1>{self._titles[page.path]}</h1>"
        if found := _TITLE.match(body):
            title, body = found[0], body[found.end() :]
        facts = " ".join(self._facts(page))
        header = f'<p class="mem-facts">{facts}</p>' if facts else ""
        header += self._relations(page)
        return f"{self._banner(page)}{title}{header}{notes(findings)}{body}{self._footer(page)}"

    def _link(self, page: Page, path: str) -> str:
        addresses = self._catalog.addresses
        return f'<a href="{url(addresses[page.path], addresses[path])}">{self._titles[path]}</a>'

    def _banner(self, page: Page) -> str:
        catalog = self._catalog
        direct, later, final = (
            [self._link(page, path) for path in paths if path in catalog.pages]
            for paths in catalog.kb.succession(page)
        )
        if first := direct or later[:1]:
            text = f"<b>Superseded</b> by {listed(first)}"
            since = [link for link in final if link not in first]
            text += f", and since by {listed(since)}." if since else "."
        elif page.is_retired and page.role != "index":
            home = url(catalog.addresses[page.path], catalog.addresses[catalog.root])
            text = f"<b>{escape(retired_as(page))}.</b> This page no longer holds. "
            text += f'<a href="{home}">See the current pages</a>.'
        else:
            return ""
        return f'<p class="mem-banner">{text}</p>'

    def _facts(self, page: Page) -> Iterator[str]:
        if badge := status_badge(page):
            yield badge
        changed = last_change(self._catalog.kb, page)
        for label, day in (("Changed", changed), ("Verified", page.verified)):
            if day:
                yield f"<span>{label} <time>{day}</time></span>"
        for tag in page.fields.get("tags", ()):
            if "•" not in tag:  # a masked secret
                address, mark, anchor = tag_url(tag).partition("#")
                href = url(self._catalog.addresses[page.path], address) + mark + anchor
                yield f'<a class="mem-page-tag" href="{escape(href)}">{html_text(tag)}</a>'

    def _relations(self, page: Page) -> str:
        rows = ""
        for label, by_task in self._related.items():
            if names := [self._task(page, other) for other in by_task.get(page.path, ())]:
                rows += f"<dt>{label}</dt><dd>{_folded(names, MAX_RELATED)}</dd>"
        return rows and f'<dl class="mem-relations">{rows}</dl>'

    def _task(self, page: Page, other: str) -> str:
        """`other` is a path, or the words in which the task names what is no page."""
        if other in self._catalog.pages:
            return f"{self._link(page, other)} {status_badge(self._catalog.pages[other])}".rstrip()
        if other == WITHHELD:
            return WITHHELD_HTML
        return html_text(other)

    def _footer(self, page: Page) -> str:
        backlinks = [self._link(page, path) for path in self._backlinks[page.path]]
        listed = [claim for claim in self._catalog.kb.claims.of(page) if claim.kind == "file"]
        files = [
            f'<a href="{escape(href)}"><code>{html_text(path)}</code></a>'
            for path in files_claimed(self._catalog.kb, page, listed)
            if (href := self._catalog.host.url(path))
        ]
        return _list("sources", "Files", files) + _list("backlinks", "Linked from", backlinks)


def status_badge(page: Page) -> str:
    status = page.status
    # An unknown status may be a whole sentence.
    if not (status.name or re.fullmatch(r"\w+(?:[ -]\w+)?", status.text)):
        return ""
    look = tone(page) or "other"
    return f'<span class="mem-status mem-status-{look}">{html_text(status.label)}</span>'


def retired_as(page: Page) -> str:
    """In a word, why a page no longer holds. Empty if it does."""
    if page.is_replaced:
        return "Superseded"
    if page.stage == "archive":
        return "Archived"
    return page.status.label if page.is_retired else ""


def last_change(kb: View, page: Page) -> str:
    repository = kb.tree.repository
    if repository and repository.shallow:  # every file looks as new as the clone
        return page.updated
    return kb.evidence.last_touched(page._replace(verified=""))


def _related_tasks(kb: View) -> dict[str, dict[str, list[str]]]:
    """Under each label, what stands in that relation to each page."""
    blockers, parents = {}, {}
    waiting, parts = defaultdict(list), defaultdict(list)
    for task in tasks(kb):
        blockers[task.path] = kb.blockers(task) if is_open(task) else []
        parents[task.path] = kb.parents(task)
        for blocker in blockers[task.path]:
            waiting[blocker].append(task.path)
        for parent in parents[task.path]:
            parts[parent].append(task.path)
    return {"Blocked by": blockers, "Part of": parents, "Blocks": waiting, "Parts": parts}


def _list(look: str, title: str, items: list[str]) -> str:
    if not items:
        return ""
    start = f'<nav class="mem-footer mem-{look}" aria-label="{title}">'
    return f"{start}<b>{title}</b>{_folded(items, MAX_IN_FOOTER)}</nav>"


def _folded(items: list[str], most: int) -> str:
    rows = [f"<li>{item}</li>" for item in items]
    html, rest = f"<ul>{''.join(rows[:most])}</ul>", rows[most:]
    if rest:
        summary = f"<summary>{len(rest):,} more</summary>"
        html += f'<details class="mem-rest">{summary}<ul>{"".join(rest)}</ul></details>'
    return html
