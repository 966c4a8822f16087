"""A page's links and images as tags. Where they lead is the knowledge base's decision."""

import copy
import re
from functools import lru_cache
from html import escape
from urllib.parse import quote

from mem.audience.view import View
from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.drift.whereabouts import files_claimed
from mem.kb.page import Page
from mem.kb.target import Target
from mem.markdown.document import Link
from mem.site.assets import Asset, is_image, publish
from mem.site.catalog import Catalog, url
from mem.site.clean import start_tag

_WEB = regex(r"(?i)(?:https?|ftp|mailto|tel):|//")
_WHY_UNLINKED = {"unpublished": "Not part of this site", "broken": "Broken link"}
_SCHEME = regex(r"#(?:only-|gh-)(?P<name>light|dark)(?:-mode-only)?$")  # `a.png#only-dark`


class PageLinks:
    """`assets` is shared by all pages, so that each file is published once."""

    def __init__(self, catalog: Catalog, page: Page, assets: dict[str, Asset | None]) -> None:
        self._host = catalog.host
        self._kb = catalog.kb
        self._catalog = catalog
        self._page = page
        self.dialect = catalog.kb.publications.dialect_of(page.path)
        self._references = {link.target for link in page.links if link.form == "ref"}
        self._assets = assets
        self._address = catalog.addresses[page.path]
        self._used: dict[str, Asset] = {}
        self._sources = [page.path]  # the files from which a link is followed, in turn
        self._is_surveyed = True

    def in_included(self, path: str, is_pasted: bool) -> "PageLinks":
        """For text from another file. Pasted text is part of the page, and starts from there."""
        links = copy.copy(self)
        links._sources = [*self._sources, path] if is_pasted else [path]
        links._is_surveyed = path in self._kb.pages
        if not is_pasted:
            links.dialect = self._kb.publications.dialect_of(path)
        return links

    def may_be_withheld(self, form: str, typed: str) -> bool:
        """The view cuts such links out of pages. In any other file they only look broken."""
        if self._is_surveyed or not self._kb.withheld:
            return False
        target = self.resolve(form, typed)
        is_dead = target.state in ("missing", "unknown")
        return is_dead or (target.exists and not self._kb.is_served(target.path))

    def assets_in(self, html: str) -> list[Asset]:
        """Those that the finished page still refers to."""
        return [asset for href, asset in self._used.items() if f'="{href}' in html]

    def anchor(self, form: str, typed: str, attributes: dict[str, str]) -> str:
        """A start tag. It has no `href` if there is nowhere to go."""
        target = self.resolve(form, typed)
        if href := self._href(target, typed):
            return start_tag("a", attributes | {"href": href})
        is_broken = target.state == "missing" and target.path not in _unbuilt(self._kb)
        return unlinked("broken" if is_broken else "unpublished", attributes)

    def image(self, form: str, typed: str, in_link: bool, attributes: dict[str, str]) -> str:
        """An image from another host becomes a link to it: the site makes no outside request."""
        if scheme := _SCHEME.search(typed):
            typed = typed[: scheme.start()]
            attributes = attributes | {"class": f"{scheme['name']}-only"}
        target = self.resolve(form, typed)
        if typed.startswith("data:image/"):
            return start_tag("img", attributes | {"src": typed})
        if is_image(target.path) and (asset := self._asset(target)):
            return start_tag("img", attributes | {"src": asset.inline or self._use(asset)})
        label = escape(attributes.get("alt") or typed)
        html = label if in_link else f"{self.anchor(form, typed, {})}{label}</a>"
        return f'<span class="{attributes["class"]}">{html}</span>' if scheme else html

    def is_published(self, path: str) -> bool:
        return path in self._catalog.pages

    def names_page(self, code: str) -> bool:
        """Whether inline code is the path of a page."""
        return code.lower().endswith((".md", ".markdown")) and self.resolve("code", code).exists

    def source_url(self, code: str, start: int, end: int) -> str:
        """Where the host shows what the inline code between two offsets names."""
        if not self._host.pattern or self._sources != [self._page.path]:
            return ""
        named = [claim for claim in self._kb.claims.of(self._page) if start <= claim.start < end]
        named.sort(key=lambda claim: claim.kind != "symbol")  # it also gives the line
        return next(filter(None, (self._on_host(claim, _line(code)) for claim in named)), "")

    def _on_host(self, claim: Claim, line: int) -> str:
        if claim.kind == "symbol":
            home = self._kb.evidence.symbols.home(claim, self._page)
            return self._host.url(home.path, home.fact.line) if home else ""
        files = files_claimed(self._kb, self._page, [claim])
        return next((self._host.url(path, line) for path in files), "")

    def resolve(self, form: str, typed: str) -> Target:
        form = "ref" if typed in self._references else form
        # An include starts from the file that it stands in.
        sources = self._sources[::-1] if form == "include" else self._sources
        targets = [self._kb.links.resolve(source, Link(form, typed, 0, 0)) for source in sources]
        return next((target for target in targets if target.exists), targets[0])

    def _href(self, target: Target, typed: str) -> str:
        catalog, anchor = self._catalog, target.anchor
        if target.state == "external":
            if typed.startswith("www."):
                return f"https://{typed}"
            return typed if _WEB.match(typed) else ""
        if target.exists and target.path in catalog.addresses:
            here = anchor and target.path == self._page.path
            href = "" if here else url(self._address, catalog.addresses[target.path])
        elif asset := self._asset(target):
            href = self._use(asset)
        elif not target.exists or not (href := self._host.url(target.path)):
            return ""
        elif line := _line(typed):
            return self._host.url(target.path, line)
        return f"{href}#{quote(anchor, safe='=:', errors='replace')}" if anchor else href

    def _asset(self, target: Target) -> Asset | None:
        if not target.exists:
            return None
        if target.path not in self._assets:
            self._assets[target.path] = publish(self._catalog, target.path)
        return self._assets[target.path]

    def _use(self, asset: Asset) -> str:
        href = url(self._address, asset.address)
        self._used[href] = asset
        return href


@lru_cache(maxsize=1)  # one question to git serves all pages
def _unbuilt(kb: View) -> set[str]:
    """The missing files that links lead to and git ignores. To lint, a build may write them."""
    faults = (target for page in kb.pages.all() for _, target in kb.links.faults(page))
    return kb.tree.ignored(target.path for target in faults)


def unlinked(look: str, attributes: dict[str, str]) -> str:
    """The start tag of a link with nowhere to go."""
    return start_tag("a", attributes | {"class": f"mem-{look}", "title": _WHY_UNLINKED[look]})


def _line(typed: str) -> int:
    """The line that `a.py:12` or `a.py#L12-L20` starts at; else 0."""
    found = re.search(r"(?::|#L)(\d{1,9})(?:[-:]L?\d+)?$", typed)
    return int(found[1]) if found else 0
