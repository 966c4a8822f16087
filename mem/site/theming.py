"""A page's whereabouts, in the shapes that Material's templates read."""

import re
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from mem.site.nav import NavItem

# The theme gives a `nav` a state that only a control may have, and its folding labels no name.
_EXPANDED = re.compile(r'(<nav class="md-nav" [^<>]*) aria-expanded="\w+"')


@dataclass(eq=False)
class ThemeItem:
    """Stands for MkDocs' `Section`, `Page` or `Link`. Its title is HTML."""

    title: str
    url: str
    active: bool = False
    children: list["ThemeItem"] = field(default_factory=list)
    is_index: bool = False  # it opens the section that it is in

    def __eq__(self, other: object) -> bool:
        """The theme finds the current page by comparing each entry with it."""
        if isinstance(other, ThemeItem):
            return self is other
        return self.active and not self.children and self.url == getattr(other, "url", None)


def theme_item(item: NavItem) -> ThemeItem:
    title, address = escape(item.title), quote(item.address)
    if not item.is_section:
        return ThemeItem(title, address, item.is_active)
    children = list(map(theme_item, item.children))
    if address:
        is_open = item.is_active and not any(child.active for child in children)
        children.insert(0, ThemeItem(title, address, is_open, is_index=True))
    return ThemeItem(title, "", item.is_active, children)


def accessible(html: str) -> str:
    return _EXPANDED.sub(r"\1", html)
