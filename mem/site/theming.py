"""A page's whereabouts, in the shapes that Material's templates and styles read."""

from collections.abc import Collection, Sequence
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from mem.markdown.document import Heading
from mem.site.nav import NavItem

_CONTENTS = "<contents>"  # no title can hold it, once escaped
_ARROW = '<span class="md-nav__icon md-icon"></span>'


class ThemeLink(NamedTuple):
    """Stands for MkDocs' `Page` in the tabs and the footer."""

    title: Markup  # the theme escapes it in some places and not in others
    url: str
    active: bool


def theme_link(item: NavItem) -> ThemeLink:
    return ThemeLink(Markup.escape(item.title), quote(item.landing), item.is_active)


def trail(steps: Sequence[NavItem], place: NavItem | None, base_url: str) -> str:
    def link(item: NavItem, look: str) -> str:
        return f'<a href="{_href(base_url, item)}" class="{look}">{_text(item)}</a>'

    *above, here = steps
    rows = [f'<li class="md-path__item">{link(step, "md-path__link")}</li>' for step in above]
    rows.append(f'<li class="md-path__item" aria-current="page">{_text(here)}</li>')
    return (
        '<nav class="md-path mem-trail" aria-label="Breadcrumbs">'
        f'<ol class="md-path__list">{"".join(rows)}</ol>'
        f"{link(place, 'mem-place') if place else ''}</nav>"
    )


class Section(NamedTuple):
    """Stands for MkDocs' `AnchorLink`."""

    title: str  # HTML
    url: str
    level: int
    children: list["Section"]


def sections(headings: Sequence[Heading]) -> list[Section]:
    # The theme shows only what lies below a leading `h1`, so later ones must count as sections.
    path = [root := Section("", "", 0, [])]
    for heading in headings:
        level = max(heading.level, 2) if root.children else heading.level
        while path[-1].level >= level:
            path.pop()
        section = Section(escape(heading.text), f"#{escape(heading.anchor)}", level, [])
        path[-1].children.append(section)
        path.append(section)
    return root.children


def contents(shown: Sequence[Section]) -> str:
    rows = []
    for title, address, _, children in shown:
        text = f'<span class="md-ellipsis">{title}</span>'
        row = f'<a href="{address}" class="md-nav__link">{text}</a>'
        if children:
            row += f'<div class="md-nav"><ul class="md-nav__list">{contents(children)}</ul></div>'
        rows.append(f'<li class="md-nav__item">{row}</li>')
    return "".join(rows)


class Sidebar:
    """The theme's own macros took 1.5 ms a page for this, as long as the rest of its frame."""

    def __init__(self, base_url: str, features: Collection[str], has_contents: bool) -> None:
        self._base_url = base_url
        self._features = features
        self._has_contents = has_contents

    def parts(self, items: Sequence[NavItem]) -> dict[str, str]:
        """Between the two stands the page's table of contents, for a phone."""
        html = self._entries(items, "__nav", level=1, is_in_active=True)
        start, _, rest = html.partition(_CONTENTS)
        return {"sidebar": start, "rest_of_sidebar": rest}

    def _entries(self, items: Sequence[NavItem], name: str, level: int, is_in_active: bool) -> str:
        rows = []
        for number, item in enumerate(items, 1):
            look = "md-nav__item md-nav__item--active" if item.is_active else "md-nav__item"
            if item.children:
                look += " md-nav__item--nested"
                if self._is_heading(item, level, is_in_active):
                    look += " md-nav__item--section"
                html = self._section(item, f"{name}_{number}", level)
            elif item.is_active:
                html = self._current(item)
            else:
                html = self._link(item, after=_ARROW if item.is_section else "")
            rows.append(f'<li class="{look}">{html}</li>')
        return "\n".join(rows)

    def _is_heading(self, item: NavItem, level: int, is_in_active: bool) -> bool:
        """Such a section does not fold."""
        has_headings = "navigation.sections" in self._features
        if "navigation.tabs" not in self._features:
            return has_headings and level == 1
        if level == 1:
            return item.is_active
        return has_headings and level == 2 and is_in_active

    def _link(self, item: NavItem, is_current: bool = False, after: str = "") -> str:
        look = 'class="md-nav__link"'
        if is_current:
            look = 'class="md-nav__link md-nav__link--active" aria-current="page"'
        return f'<a href="{_href(self._base_url, item)}" {look}>{_text(item)}{after}</a>'

    def _current(self, item: NavItem) -> str:
        link = self._link(item, is_current=True)
        if not self._has_contents:
            return link
        return (
            '<input class="md-nav__toggle md-toggle" type="checkbox" id="__toc">'
            f'<label class="md-nav__link md-nav__link--active" for="__toc">{_text(item)}{_ARROW}'
            f"</label>{link}{_CONTENTS}"
        )

    def _section(self, item: NavItem, name: str, level: int) -> str:
        title = escape(item.title)
        look = "md-nav__toggle md-toggle mem-fold"
        if "navigation.expand" in self._features and not item.is_active:
            look += " md-toggle--indeterminate"  # open at a desk, closed on a phone
        state = " checked" if item.is_active else ""
        toggle = f'<input class="{look}" type="checkbox" id="{name}" aria-label="{title}"{state}>'
        label = f'<label class="md-nav__link" for="{name}">'
        if item.address:
            is_current = item.is_active and not any(child.is_active for child in item.children)
            parts = f"{self._link(item, is_current)}{label}{_ARROW}</label>"
            head = f'<div class="md-nav__link md-nav__container">{parts}</div>'
        else:
            head = f"{label}{_text(item)}{_ARROW}</label>"
        entries = self._entries(item.children, name, level + 1, item.is_active)
        return (
            f'{toggle}{head}<div class="md-nav" data-md-level="{level}">'
            f'<label class="md-nav__title" for="{name}">{_ARROW}{title}</label>'
            f'<ul class="md-nav__list" data-md-scrollfix>{entries}</ul></div>'
        )


def _href(base_url: str, item: NavItem) -> str:
    return f"{base_url.rstrip('/')}/{quote(item.address)}"


def _text(item: NavItem) -> str:
    return f'<span class="md-ellipsis">{escape(item.title)}</span>'
