"""Has the theme render its frame once for all pages of one shape, with gaps for what differs.

That saves a second of every 1,000 pages. It holds only while the theme is ours alone: a project's
own templates may ask anything of a page.
"""

import secrets
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from jinja2 import Template

from mem.site.theming import ThemeLink

_MARK = secrets.token_hex()  # on both sides of a gap's name; no setting can hold it


class Moulds:
    def __init__(self, template: Template) -> None:
        self._template = template
        self._pieces: dict[object, list[str]] = {}  # the theme's text and gaps' names, in turn

    def cast(
        self,
        context: Mapping[str, Any],
        parts: Mapping[str, str],
        tabs: Sequence[ThemeLink],
        hidden: Sequence[str],
    ) -> str:
        """`parts` are HTML. The theme leaves out what belongs to an empty one."""
        gaps = {name: part and f"{_MARK}{name}{_MARK}" for name, part in parts.items()}
        depth = context["page"].url.count("/")
        shape = (depth, tuple(gaps.values()), tuple(tabs), tuple(hidden))
        if shape not in self._pieces:
            blank = {**context, **gaps, "page": _blank_page(gaps, depth, hidden)}
            self._pieces[shape] = self._template.render(blank).split(_MARK)
        pieces = self._pieces[shape].copy()
        pieces[1::2] = (parts[name] for name in pieces[1::2])
        return "".join(pieces)


def _blank_page(gaps: Mapping[str, str], depth: int, hidden: Sequence[str]) -> SimpleNamespace:
    def neighbour(side: str) -> SimpleNamespace | None:
        address = gaps[f"{side}_url"]
        return SimpleNamespace(url=address, title=gaps[f"{side}_title"]) if address else None

    headings = [None] if gaps["contents"] else []  # `toc-item.html` prints all in its place
    title = {"level": 1, "url": f"#{gaps['first_anchor']}", "children": headings}
    return SimpleNamespace(
        url=f"{_MARK}/" * depth + "page.html",  # in no real folder, so that links start at the top
        canonical_url=gaps["canonical_url"],
        meta={"title": gaps["title"], "hide": hidden},
        toc=[title] if headings or gaps["first_anchor"] else [],
        previous_page=neighbour("previous"),
        next_page=neighbour("next"),
    )
