"""Adds a numbered item to a page of learnings. The items that are there never change."""

import posixpath
import re

from mem.audience.view import View
from mem.base.errors import MemError
from mem.edit.creating import slug
from mem.edit.draft import Draft
from mem.edit.fields import set_field
from mem.edit.moving import home_folder
from mem.edit.passages import contained
from mem.edit.text import insertion
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import PREFIX
from mem.markdown import quoting
from mem.markdown.document import Link
from mem.markdown.fields import as_texts
from mem.markdown.parser import parse
from mem.markdown.text import content_end, spliced

# The highest number ever given, so that deleting the last item does not free its number.
LAST_NUMBER = "last_learning"


def learnings_path(kb: KnowledgeBase, topic: str) -> str:
    """The topic's page, wherever it has been moved; else where it belongs."""
    name = f"{PREFIX}{slug(topic).removeprefix(PREFIX)}.md"
    usual = home_folder(kb, "reference") + name
    standing = [path for path in kb.links.named(name) if not kb.pages[path].is_retired]
    return standing[0] if standing and usual not in standing else usual


def citation(kb: KnowledgeBase, path: str, number: int) -> str:
    name = posixpath.basename(path)
    return f"[{name if kb.links.named(name) == [path] else kb.relative(path)}#{number}]"


def add_learning(draft: Draft, path: str, content: str, conflicts_with: str = "") -> int:
    """Add an item to the end of the page's list, and return its number."""
    kb, text = draft.kb, draft.text(path)
    # An archived page of the same name is still cited by its numbers.
    number = max(_last_number(draft.text(p)) for p in kb.links.named(posixpath.basename(path))) + 1
    content = contained(content)
    if conflicts_with:
        other = _cited(kb, path, conflicts_with)
        content += f"\n\n> Needs confirmation: this conflicts with {other}."
    first, *rest = content.split("\n")
    indent = " " * len(f"{number}. ")
    item = "\n".join([f"{number}. {first}", *(f"{indent}{line}".rstrip() for line in rest)])
    items = parse(text).numbered
    end = content_end(text, 0, items[-1].end if items else len(text))
    text = spliced(text, [insertion(text, end, item)])
    draft.write(path, set_field(text, path, LAST_NUMBER, number))
    return number


def empty_page(topic: str) -> str:
    name = quoting.plain(topic)
    return f"# Learnings: {name}\n\nWhat we have learned about {name}, cited by number.\n"


def _last_number(text: str) -> int:
    document = parse(text)
    stated = as_texts(document.frontmatter.data.get(LAST_NUMBER))
    given = (int(value) for value in stated if re.fullmatch(r"[0-9]{1,8}", value))
    return max([0, *given, *(item.number for item in document.numbered)])


def _cited(kb: KnowledgeBase, path: str, typed: str) -> str:
    """`3`, `#3` or a citation, with or without its brackets."""
    name, _, number = typed.strip("[] ").rpartition("#")
    target = kb.links.resolve(path, Link("citation", f"{name}#{number}", 0, 0))
    page = kb.once(View).pages.get(target.path) if target.state == "found" else None
    if not (page and number.isdecimal() and number in page.ids):
        hint = "give its number on this topic's page, or a citation such as learnings-helm.md#3"
        raise MemError("no-such-learning", f"there is no learning {typed}", hint)
    return citation(kb, page.path, int(number))
