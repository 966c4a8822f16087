"""Text as HTML. In prose, bare addresses are linked and emoji are drawn."""

import re
from html import escape

from mem.base.patterns import regex
from mem.markdown.text import WITHHELD
from mem.site.rendering.emoji import with_emoji

DIAGRAM = '<div class="highlight mem-diagram">'
WITHHELD_HTML = '<span class="mem-withheld">withheld</span>'
# `https://example.com/a` or `www.example.com`, up to a space or to Chinese punctuation
_BARE_URL = regex(r"(?<![A-Za-z0-9/@.])(?:https?://|www\.)\w[^\s<>\"，。、；：（）「」]*")
# `ann@example.com`, but not `git@example.com:a/b`, `me:word@example.com` or `logo@2x.png`
_MAIL = regex(
    r"""(?<![\w.+:/@\\-])
        (?P<address> \w[\w.+-]{0,63} @ (?!\dx\.) (?:[A-Za-z0-9-]+\.)+ [A-Za-z]{2,} )
        (?![\w@/-]|[.:][\w/~])""",
    re.VERBOSE | re.ASCII,
)


def prose(text: str) -> str:
    pieces: list[str] = []
    position = 0
    for found in _BARE_URL.finditer(text) if "://" in text or "www." in text else ():
        address = _without_punctuation(found[0])
        href = f"https://{address}" if address.startswith("www.") else address
        link = f'<a href="{escape(href)}">{escape(address)}</a>'
        pieces += _words(text[position : found.start()]), link
        position = found.start() + len(address)
    html = "".join(pieces) + _words(text[position:])
    return html.replace(WITHHELD, WITHHELD_HTML)


def _words(text: str) -> str:
    html = escape(text)
    if "@" in html:
        html = _MAIL.sub(r'<a href="mailto:\g<address>">\g<address></a>', html)
    return with_emoji(html)


def _without_punctuation(address: str) -> str:
    """A closing bracket belongs to the URL only if the URL opened it."""
    end, unopened = len(address), address.count(")") - address.count("(")
    while address[end - 1] in "?!.,:;*~']" or (address[end - 1] == ")" and unopened > 0):
        end -= 1
        unopened -= address[end] == ")"
    return address[:end]


def printable(text: str) -> str:
    """File names need not be valid UTF-8, but a page must."""
    return re.sub(r"[\ud800-\udfff]", "\ufffd", text)


def html_text(text: str) -> str:
    return escape(printable(text))
