"""What `static/search.js` searches: each page's text, taken from the HTML that is published.

The text is scanned as it is, with no word index, so any part of a path or a message is found.
"""

import json
import re
from html import unescape
from typing import NamedTuple
from urllib.parse import quote

from mem.kb.page import Page
from mem.site.catalog import Catalog, printable
from mem.site.clean import TAG

ADDRESS = "search/pages.js"
_NOT_SAID = re.compile(r'<aside .*?</aside>|<a class="headerlink"[^>]*>¶</a>', re.DOTALL)
_HEADING = re.compile(r'<h[1-6] id="([\w.:-]+)">(.*?)</h[1-6]>', re.DOTALL)
_GAP = re.compile(r"</(?:p|li|td|th|div|dt|dd|summary)>|<br>")


class SearchRecord(NamedTuple):
    url: str
    title: str
    retired: str  # how, such as `Archived`; empty for a current page
    is_index: bool
    queries: list[str]
    labels: str  # its path and tags
    sections: list[tuple[str, str, str]]  # anchor, heading, text


def record(catalog: Catalog, page: Page, body: str) -> SearchRecord:
    parts = ["", "", *_HEADING.split(_NOT_SAID.sub("", body))]
    sections = [
        (anchor, _plain(heading), _plain(text))
        for anchor, heading, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        if anchor or text.strip()
    ]
    labels = [catalog.kb.relative(page.path), *page.fields.get("tags", ())]
    return SearchRecord(
        url=quote(catalog.addresses[page.path]),
        title=printable(page.title),
        retired=_retired(page),
        is_index=page.role == "index",
        queries=[printable(query) for query in page.fields.get("queries", ())],
        labels=printable(" ".join(labels)),
        sections=sections,
    )


def script(records: list[SearchRecord]) -> bytes:
    """A script, because a page opened from disk may load one but may not fetch JSON."""
    data = json.dumps(records, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    return f"window.memPages={data}".encode()


def _retired(page: Page) -> str:
    if page.is_replaced:
        return "Superseded"
    if page.stage == "archive":
        return "Archived"
    return page.status.label if page.is_retired else ""


def _plain(html: str) -> str:
    return " ".join(unescape(TAG.sub("", _GAP.sub(" ", html))).split())
