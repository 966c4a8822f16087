"""Adds a numbered item to a page of learnings. A number changes only if two items have it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Mapping

from mem.audience.view import View
from mem.base.errors import MemError
from mem.base.wording import counted
from mem.bookkeeping.citations import Citation, Meanings, clashes, learnings_in
from mem.edit.contributions import contained
from mem.edit.creating import slug
from mem.edit.draft import Draft
from mem.edit.fields import set_field
from mem.edit.moving import home_folder
from mem.edit.text import insertion
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import PREFIX
from mem.markdown import quoting
from mem.markdown.document import Link
from mem.markdown.fields import as_texts
from mem.markdown.outline import Part, replaced, with_items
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
    number = _next_number(draft, path)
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


def renumber(draft: Draft, path: str) -> None:
    """Of items with one number, all but the earliest get a new one, and so do their citations."""
    while clear := [c for c in clashes(draft.kb, path) if c.is_ordered and not c.unclear]:
        (earliest, later, *_), meanings, _ = clear[0]
        cited = [citation for citation, meant in meanings.items() if meant == later]
        number = _next_number(draft, path)
        positions = [learnings_in(draft.text(path)).index(each) for each in (earliest, later)]
        _recite(draft, dict.fromkeys(cited, number))  # which may change these very items
        text = draft.text(path)
        kept, moved = (learnings_in(text)[position].part for position in positions)
        # Markdown counts on from a list's first number, so the items must stay in order.
        is_behind = kept.heading == moved.heading and kept.start > moved.start
        text = replaced(text, [(moved, kept.text), (kept, "")] if is_behind else [(moved, "")])
        text = with_items(text, moved.heading, [_as(moved, number)])
        draft.write(path, set_field(text, path, LAST_NUMBER, number))
        note = f"the later learning {later.number} of {path} is now number {number}"
        if cited:
            note += f"; {counted(len(cited), 'citation')} followed"
        draft.notes.append(note)


def _as(item: Part, number: int) -> str:
    """What is nested in it stays so, though its number is wider."""
    rest = item.text.lstrip("0123456789")
    padding = " " * (len(str(number)) + len(rest) - len(item.text))
    return str(number) + re.sub(r"(?<=\n)(?=[ \t]+\S)", padding, rest)


def recite(draft: Draft, path: str, starts: Container[int]) -> None:
    """The page's citations at these offsets get the numbers of what they were written for."""
    misled = ((c, number) for c, _, number in draft.kb.once(Meanings).misled() if c.path == path)
    _recite(draft, {c: number for c, number in misled if c.link.start in starts})


def _recite(draft: Draft, numbers: Mapping[Citation, int]) -> None:
    splices = defaultdict(list)
    for (path, link, _, old), number in numbers.items():
        # `[learnings-helm.md#2](learnings-helm.md#2)` shows its number too.
        text = draft.text(path)
        label = re.search(r"#[0-9]+`?\]\($", text[max(link.start - 16, 0) : link.start])
        start = link.start - len(label[0]) if label else link.start
        typed = re.sub(rf"#0*{old}(?![0-9])", f"#{number}", text[start : link.end])
        splices[path].append((start, link.end, typed))
    for path, changes in splices.items():
        draft.write(path, spliced(draft.text(path), changes))


def _next_number(draft: Draft, path: str) -> int:
    # An archived page of the same name is still cited by its numbers.
    namesakes = draft.kb.links.named(posixpath.basename(path))
    return max(_last_number(draft.text(each)) for each in namesakes) + 1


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
