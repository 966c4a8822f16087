"""Admonitions, tabs and keys, in the markup that Material's styles and scripts expect."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from pymdownx import keymap_db

MAX_TABS = 20  # the theme has styles for no more in one set
# Each of the theme's types, with the names that other tools have for it.
_TYPES = {
    "note": (),
    "abstract": ("summary", "tldr"),
    "info": ("todo", "new"),
    "tip": ("hint",),
    "success": ("check", "done"),
    "question": ("help", "faq"),
    "warning": ("caution", "attention", "warn"),
    "failure": ("fail", "missing"),
    "danger": ("error",),
    "bug": (),
    "example": ("important",),
    "quote": ("cite",),
}
_LOOKS = {name: look for look, others in _TYPES.items() for name in (look, *others)}
# GitHub's alerts, each with the theme's style of the same colour.
ALERTS = {
    "Note": "note",
    "Tip": "success",
    "Important": "example",
    "Warning": "warning",
    "Caution": "danger",
}


class Tab(NamedTuple):
    label: str  # HTML, as is the body
    body: str
    is_selected: bool = False


def admonition(name: str, title: str, body: str, folded: str = "", classes: str = "") -> str:
    """`title` and `body` are HTML."""
    placed = [word for word in classes.split() if word in ("inline", "end")]
    look = " ".join([_LOOKS.get(name.lower(), "note"), *placed])
    if folded:
        state = " open" if folded == "open" else ""
        summary = title or escape(name.capitalize())
        return f'<details class="{look}"{state}><summary>{summary}</summary>{body}</details>\n'
    heading = f'<p class="admonition-title">{title}</p>' if title else ""
    return f'<div class="admonition {look}">{heading}{body}</div>\n'


def tab_set(number: int, tabs: Sequence[Tab]) -> str:
    """`number` tells it from the page's other sets."""
    name = f"__tabbed_{number}"
    selected = next((place for place, tab in enumerate(tabs, 1) if tab.is_selected), 1)
    inputs = labels = blocks = ""
    for place, tab in enumerate(tabs, 1):
        state = " checked" if place == selected else ""
        inputs += f'<input{state} id="{name}_{place}" name="{name}" type="radio">'
        labels += f'<label for="{name}_{place}">{tab.label}</label> '
        blocks += f'<div class="tabbed-block">{tab.body}</div>'
    return (
        f'<div class="tabbed-set tabbed-alternate" data-tabs="{number}:{len(tabs)}">{inputs}'
        f'<div class="tabbed-labels">{labels}</div>'
        f'<div class="tabbed-content">{blocks}</div></div>\n'
    )


def keys(typed: str) -> str:
    """`ctrl+alt+del`"""
    drawn = []
    for key in typed.split("+"):
        name = keymap_db.aliases.get(key.lower(), key.lower())
        if name in keymap_db.keymap:
            drawn.append(f'<kbd class="key-{name}">{escape(keymap_db.keymap[name])}</kbd>')
        else:
            label = escape(key.strip('"'))
            drawn.append(f"<kbd>{label}</kbd>")
    return f'<span class="keys">{"<span>+</span>".join(drawn)}</span>'


def absent(why: str, name: str = "") -> str:
    """Stands where the project's own site shows something that this one cannot."""
    named = f" <code>{escape(name)}</code>" if name else ""
    return f'<span class="mem-absent">{why}{named}</span>'
