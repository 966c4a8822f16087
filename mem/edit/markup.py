"""Writes links and list items as Markdown."""

import posixpath
import re
from urllib.parse import quote

from mem.kb.knowledge_base import KnowledgeBase
from mem.markdown.literal import Role, literal
from mem.markdown.parser import LEAD, parse
from mem.markdown.quoting import plain, printable

# What a file name must do without to be linked in every form, on every system.
UNSAFE_IN_NAMES = r"""[#|\[\]^:\\<>"*?\x00-\x1f]"""
# Windows takes `aux`, and `aux.md` too, for a device, so git cannot check such a file out there.
DEVICE_NAME = r"(?i)^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))"


def without_device_name(name: str) -> str:
    return re.sub(DEVICE_NAME, r"\g<0>-page", name)


def bullet(text: str, lead: str = "", tail: str = "") -> str:
    """A list item that nothing in `text` can leave. `lead` opens its first line and `tail` ends it.

    A table, a list or code starts below those.
    """
    text = literal(text, Role.LINE)
    opening = parse(LEAD + text).blocks[1:2]
    is_prose = any(b.kind == "paragraph" and b.start == len(LEAD) for b in opening)
    if (lead or tail) and not is_prose:
        text = f"\n\n{text}"
    first, *rest = text.split("\n")
    lines = [f"{lead}{first}".rstrip() + tail, *rest]
    # Indented, a tab reaches less far, and what was code may no longer be.
    return literal("- " + "\n".join(f"  {line}".rstrip() for line in lines).lstrip(), Role.LINE)


def url(path: str) -> str:
    """Escapes only what would break a link, so that other scripts stay readable."""
    return re.sub(r"""[\s%()<>\[\]#?&:\\"'`|{\udc80-\udcff]""", _quoted, path)


def _quoted(found: re.Match[str]) -> str:
    return quote(found[0], safe="", errors="surrogateescape")


def relative(path: str, folder: str) -> str:
    """`path` as seen from `folder`. Either may lie above the root, as `../src` does."""
    above = "/_" * 40
    return posixpath.relpath(posixpath.normpath(f"{above}/{path}"), f"{above}/{folder}")


def alias(title: str) -> str:
    """As much of it as a wikilink can show."""
    return " ".join(re.sub(r"[\[\]|<`\\]", " ", printable(title)).split())


def link(kb: KnowledgeBase, origin: str, target: str, title: str, in_table: bool = False) -> str:
    """A link from one page to another, in the knowledge base's `link_style`."""
    name = kb.relative(target).removesuffix(".md")
    folder = posixpath.dirname(origin)
    is_shadowed = f"{folder}/{name}.md" in kb.tree.files and f"{folder}/" != kb.prefix
    fits = target in kb.pages and not is_shadowed and not re.search(UNSAFE_IN_NAMES, name)
    if kb.config["link_style"] == "wikilink" and fits:
        bar = r"\|" if in_table else "|"
        return f"[[{name}{bar}{alias(title) or name}]]"
    return f"[{plain(title)}]({url(relative(target, folder))})"
