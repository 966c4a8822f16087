"""Runs of text as HTML: prose with its bare URLs linked, and code with its colours."""

import re
from functools import cache
from html import escape

import pygments
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from mem.markdown.text import WITHHELD

DIAGRAM = '<div class="highlight mem-diagram">'
# `https://example.com/a` or `www.example.com`, up to a space or to Chinese punctuation
_BARE_URL = re.compile(r"(?<![A-Za-z0-9/@.])(?:https?://|www\.)\w[^\s<>\"，。、；：（）「」]*")
_FORMATTER = HtmlFormatter(nowrap=True)
# Some lexers take quadratic time, and nobody reads a dump for its colours.
_MAX_HIGHLIGHTED = 20_000


def prose(text: str) -> str:
    pieces: list[str] = []
    position = 0
    for found in _BARE_URL.finditer(text):
        address = _without_punctuation(found[0])
        href = f"https://{address}" if address.startswith("www.") else address
        link = f'<a href="{escape(href)}">{escape(address)}</a>'
        pieces += escape(text[position : found.start()]), link
        position = found.start() + len(address)
    html = "".join(pieces) + escape(text[position:])
    return html.replace(WITHHELD, '<span class="mem-withheld">withheld</span>')


def _without_punctuation(address: str) -> str:
    """A closing bracket belongs to the URL only if the URL opened it."""
    end, unopened = len(address), address.count(")") - address.count("(")
    while address[end - 1] in "?!.,:;*~']" or (address[end - 1] == ")" and unopened > 0):
        end -= 1
        unopened -= address[end] == ")"
    return address[:end]


def code_block(code: str, info: str) -> str:
    language = re.split(r"[\s,{:]", info.strip().lower())[0]
    lexer = _lexer(language) if language and len(code) <= _MAX_HIGHLIGHTED else None
    body = pygments.highlight(code, lexer, _FORMATTER) if lexer else escape(code)
    look = DIAGRAM if language == "mermaid" else '<div class="highlight">'
    return f"{look}<pre><code>{body}</code></pre></div>\n"


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None
