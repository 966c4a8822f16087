"""The files that pages refer to, in a form in which a browser will not run them."""

import base64
import posixpath
import re
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from mem.base.errors import Unreadable
from mem.base.trees import is_markdown
from mem.site.catalog import Catalog

_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico", ".svg")
_INERT = (*_IMAGES, ".pdf", ".mp3", ".mp4", ".mov", ".webm", ".zip", ".docx", ".pptx", ".xlsx")
_SVG = "http://www.w3.org/2000/svg"


class Asset(NamedTuple):
    address: str
    content: Path | bytes
    inline: str = ""  # a `data:` URL to show it by, when the file at `address` is only its source


def is_image(path: str) -> bool:
    return path.lower().endswith(_IMAGES)


def publish(catalog: Catalog, path: str) -> Asset | None:
    """A file of the knowledge base, or an image from elsewhere in the repository."""
    kb, file = catalog.kb, catalog.kb.location(path)
    if file is None or is_markdown(file.name) or is_markdown(path):
        return None
    if not (file.is_relative_to(kb.root) or is_image(file.name)):
        return None
    if (content := kb.attachment(path)) is None:
        return None
    folder, name = posixpath.split(path)
    ending = posixpath.splitext(name)[1].lower()
    if ending in _INERT and ending != ".svg":
        return Asset(catalog.claim(folder, name), content)
    try:
        text = kb.tree.text(path)
    except Unreadable:
        return Asset(catalog.claim(folder, f"{name}.bin"), content)
    data, inline = text.encode(), ""
    if ending == ".txt" or (ending == ".svg" and _is_plain_drawing(data)):
        return Asset(catalog.claim(folder, name), data)
    if ending == ".svg":
        # Inside `<img>`, an SVG neither runs script nor fetches anything.
        inline = f"data:image/svg+xml;base64,{base64.b64encode(data).decode()}"
    return Asset(catalog.claim(folder, f"{name}.txt"), data, inline)


def _is_plain_drawing(svg: bytes) -> bool:
    """Whether an SVG stays a picture even when it is opened as a page."""

    def refuse(*_: object) -> None:
        raise ValueError

    def check(element: str, attributes: dict[str, str]) -> None:
        space, _, tag = element.rpartition(" ")
        active = tag in ("script", "foreignObject", "handler", "set", "animate")
        if active or (space != _SVG and re.search("xhtml|MathML|XSL", space)):
            refuse()
        for attribute, value in attributes.items():
            name = attribute.rpartition(" ")[2].lower()
            leaves = name in ("href", "src", "base") and not value.startswith(("#", "data:image/"))
            if leaves or name.startswith("on"):
                refuse()

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = check
    parser.ProcessingInstructionHandler = parser.EntityDeclHandler = refuse
    try:
        parser.Parse(svg, True)
    except (ValueError, LookupError, expat.ExpatError):
        return False
    return not re.search(rb"""(?i)@import|url\((?!["']?(?:#|data:))""", svg)
