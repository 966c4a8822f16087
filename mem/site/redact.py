"""Takes links to withheld pages out of cleaned HTML, with the words that describe those pages."""

import re
from dataclasses import dataclass

WITHHELD = '<a class="mem-withheld">'
# Cleaned HTML is balanced, and quotes every attribute.
TAG = re.compile(r'<(/?)(\w+)(?: [^\s=]+="[^"]*")*>')


@dataclass
class _Entry:
    """A list item or a table row. It is about the first page that it links to."""

    start: int
    linked: bool = False
    withheld: bool = False


def redact(html: str) -> str:
    if WITHHELD not in html:
        return html
    kept: list[str] = []
    entries: list[_Entry] = []
    position, in_withheld = 0, False
    for tag in TAG.finditer(html):
        text, position = html[position : tag.start()], tag.end()
        if in_withheld:
            in_withheld = tag[0] != "</a>"
            continue
        in_withheld = tag[0] == WITHHELD
        kept += text, '<span class="mem-withheld">withheld</span>' if in_withheld else tag[0]
        if tag[2] in ("li", "tr"):
            if not tag[1]:
                entries.append(_Entry(len(kept) - 1))
            elif entries and (entry := entries.pop()).withheld:
                del kept[entry.start :]
        elif entries and not entries[-1].linked and (in_withheld or _leads_to_page(tag[0])):
            entries[-1].linked, entries[-1].withheld = True, in_withheld
    return "".join(kept) + html[position:]


def _leads_to_page(tag: str) -> bool:
    return re.search(r' href="[^":#]+\.html[#"]', tag) is not None
