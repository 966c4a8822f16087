"""Turns groups of rows into pages of a bounded size."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from mem.base.wording import counted
from mem.site.catalog import VIEWS, WebPage
from mem.site.views.cards import shorten

FILTER = f"{VIEWS}/filter.js"
ROWS_A_PAGE = 400
ROWS_IN_OVERVIEW = 25


class RowGroup(NamedTuple):
    title: str
    rows: Sequence[object]
    total: int = 0  # if there are more than `rows`

    @property
    def anchor(self) -> str:
        return anchor(self.title)


def anchor(title: str) -> str:
    """Fit for an id and a file name. The checksum tells `C`, `C#` and `C++` apart."""
    words = re.findall(r"[a-z0-9]+", title.lower()[:40])
    return "-".join([*words, f"{zlib.crc32(title.encode()):08x}"])


def paged(
    name: str,
    title: str,
    groups: Sequence[RowGroup],
    template: str = "",
    *,
    room: int = 0,
    script: str = "",
    **values: Any,
) -> Iterator[WebPage]:
    """As many pages as the rows need; none if there are no rows. `room` is the rows on each."""
    pages = _split(groups, room or ROWS_A_PAGE)
    files = [f"{name}-{n + 1}.html" if n else f"{name}.html" for n in range(len(pages))]
    values |= {"title": title, "files": files, "by_file": dict(zip(files, pages, strict=True))}
    scripts = (script,) if script else ()
    for file, shown in zip(files, pages, strict=True):
        html = render(template or name, groups=shown, file=file, **values)
        in_nav = file == files[0] and not template
        yield WebPage(f"{VIEWS}/{file}", title, html, scripts=scripts, is_view=True, in_nav=in_nav)


def summarised(name: str, title: str, groups: Sequence[RowGroup]) -> Iterator[WebPage]:
    """Every group on one page, cut short. A group that was cut has pages of its own too."""
    if cut := shortened(groups):
        html = render(name, title=title, groups=cut, files=[], name=name)
        yield WebPage(f"{VIEWS}/{name}.html", title, html, is_view=True)
    yield from parts(name, title, groups, template=name)


def shortened(groups: Sequence[RowGroup]) -> list[RowGroup]:
    return [RowGroup(g.title, g.rows[:ROWS_IN_OVERVIEW], len(g.rows)) for g in groups if g.rows]


def parts(name: str, title: str, groups: Sequence[RowGroup], **values: Any) -> Iterator[WebPage]:
    """The whole of each group that `shortened` cuts."""
    for group in groups:
        if len(group.rows) > ROWS_IN_OVERVIEW:
            yield from paged(f"{name}-{group.anchor}", f"{title}: {group.title}", [group], **values)


def render(template: str, **values: object) -> str:
    """A view without a template of its own lists the cards in each of its groups."""
    return _templates().select_template([f"{template}.html", "groups.html"]).render(values)


def _split(groups: Sequence[RowGroup], most: int) -> list[list[RowGroup]]:
    pages: list[list[RowGroup]] = []
    room = 0
    for group in groups:
        taken = 0
        while taken < len(group.rows):
            if not room:
                pages.append([])
                room = most
            rows = group.rows[taken : taken + room]
            pages[-1].append(RowGroup(group.title, rows, len(group.rows)))
            taken, room = taken + len(rows), room - len(rows)
    return pages


def _with_code(text: str) -> Markup:
    # The last backtick may have been cut off with the end of a long text.
    return Markup(re.sub(r"`([^`]+)(?:`|(?<=…)$)", r"<code>\1</code>", escape(text)))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"with_code": _with_code, "counted": counted, "shorten": shorten}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment
