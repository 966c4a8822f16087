"""What stands around a page's own words: how far to trust it, and what leads to it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape

from mem.base.wording import listed
from mem.drift.whereabouts import files_claimed
from mem.kb.page import Page
from mem.lint.finding import Finding
from mem.site.catalog import Catalog, html_text, url
from mem.site.margin import notes
from mem.site.views import tag_url

MAX_BACKLINKS = 30
# A leading `h1`, with the anchors that stand before it.
_TITLE = re.compile(r"(?:<span[^>]*></span>|\s)*<h1.*?</h1>", re.DOTALL)


class Frame:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._titles = {path: html_text(page.title) for path, page in catalog.pages.items()}
        self._backlinks: dict[str, list[str]] = defaultdict(list)
        links = catalog.kb.links
        # A page that speaks of this one says more than an index that lists it.
        for page in sorted(catalog.pages.values(), key=lambda p: (p.is_retired, p.role != "page")):
            for path in {links.page_at(target) for _, target in links.of(page)}:
                if path and path != page.path:
                    self._backlinks[path].append(page.path)

    def around(self, page: Page, body: str, findings: Sequence[Finding]) -> str:
        """`findings` are those that have no place in the body."""
        title = "" if "<h1" in body else f"<h1>{self._titles[page.path]}</h1>"
        if found := _TITLE.match(body):
            title, body = found[0], body[found.end() :]
        facts = " ".join(self._facts(page))
        header = f'<p class="mem-facts">{facts}</p>' if facts else ""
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
            state = "Archived" if page.stage == "archive" else page.status.label
            home = url(catalog.addresses[page.path], catalog.addresses[catalog.root])
            state = "Superseded" if page.is_replaced else state
            text = f"<b>{escape(state)}.</b> This page no longer holds. "
            text += f'<a href="{home}">See the current pages</a>.'
        else:
            return ""
        return f'<p class="mem-banner">{text}</p>'

    def _facts(self, page: Page) -> Iterator[str]:
        status = page.status
        # An unknown status may be a whole sentence.
        if status.name or re.fullmatch(r"\w+(?:[ -]\w+)?", status.text):
            name = status.label
            look = "retired" if page.is_retired else status.state or "other"
            yield f'<span class="mem-status mem-status-{look}">{html_text(name)}</span>'
        for label, day in (("Changed", self._changed(page)), ("Verified", page.verified)):
            if day:
                yield f"<span>{label} <time>{day}</time></span>"
        for tag in page.fields.get("tags", ()):
            if "•" not in tag:  # a masked secret
                address, mark, anchor = tag_url(tag).partition("#")
                href = url(self._catalog.addresses[page.path], address) + mark + anchor
                yield f'<a class="mem-page-tag" href="{escape(href)}">{html_text(tag)}</a>'

    def _changed(self, page: Page) -> str:
        repository = self._catalog.kb.tree.repository
        if repository and repository.shallow:  # every file looks as new as the clone
            return page.updated
        return self._catalog.kb.evidence.last_touched(page._replace(verified=""))

    def _footer(self, page: Page) -> str:
        linking = self._backlinks[page.path]
        backlinks = [self._link(page, path) for path in linking[:MAX_BACKLINKS]]
        if more := len(linking) - len(backlinks):
            backlinks.append(f"and {more:,} more")
        listed = [claim for claim in self._catalog.kb.claims.of(page) if claim.kind == "file"]
        files = [
            f'<a href="{escape(href)}"><code>{html_text(path)}</code></a>'
            for path in files_claimed(self._catalog.kb, page, listed)
            if (href := self._catalog.host.url(path))
        ]
        return _list("sources", "Files", files) + _list("backlinks", "Linked from", backlinks)


def _list(look: str, title: str, items: list[str]) -> str:
    rows = "".join(f"<li>{item}</li>" for item in items)
    return rows and f'<nav class="mem-footer mem-{look}"><b>{title}</b><ul>{rows}</ul></nav>'
