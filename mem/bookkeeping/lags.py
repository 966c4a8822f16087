"""Whether an index line has fallen behind its page, and whose words it has.

No mark says who wrote a line. It is `mem`'s if it is what `mem` would have written for some version
of the page, and a person's otherwise.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator
from difflib import SequenceMatcher
from enum import StrEnum, auto

from mem.base.digests import digest
from mem.bookkeeping.index_lines import Line, Listed, Opening, listed_pages, opening_of
from mem.bookkeeping.openings import Openings
from mem.kb.indexes import Groups, telling_entries
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.kb.visibility import Level, Visibility

_NEARLY = 0.6  # of their words
# `mem init` says what its two outlines are for, and that stays true however they are filled.
_STARTERS = ("the parts, and how they fit.", "the rules that the code follows.")


class Lag(StrEnum):
    """How a line stands to its page."""

    # It is mem's.
    OUTDATED = auto()
    RETITLED = auto()  # it was meant to give only the title
    BARE = auto()  # the page has gained a description
    # It is a person's, and the opening has changed since.
    CONTRADICTED = auto()  # it has a word that the opening lost
    OVERTAKEN = auto()
    # It came with the page's opening, and nearly repeats it: as when mem wrote it for a version
    # that was never committed.
    ASKEW = auto()

    @property
    def is_own(self) -> bool:
        return self in (Lag.OUTDATED, Lag.RETITLED, Lag.BARE)


def lagging(
    kb: KnowledgeBase, index: Page, only: Container[str] | None = None
) -> Iterator[tuple[Listed, Lag]]:
    """History is asked only about the lines that differ from their pages."""
    visibility, doubted = kb.once(Visibility), list[_Doubted]()
    if visibility.broken:  # it is unknown whose words a line may have
        return
    if not (all_listed := list(listed_pages(kb, index))):
        return
    telling = dict(telling_entries(kb, index))  # which have a finding of their own
    for listed in all_listed:
        link, line, page = listed
        if page.has_conflict or (only is not None and page.path not in only):
            continue
        if not (line.says(opening_of(page)) or page.unreadable or link in telling):
            is_withheld = visibility.of(page.path) < Level.SERVED
            doubted.append(_Doubted(kb, index.path, listed, is_withheld))
    if doubted:
        lags = kb.memo.each(_lag, doubted, Openings(kb, index.path), shelf=index.path)
        yield from ((each.listed, Lag(lag)) for each, lag in zip(doubted, lags, strict=True) if lag)


def is_own(kb: KnowledgeBase, index: str, line: Line, page: Page) -> bool:
    """Whether `mem` may have written the line, for the page as it is or was."""
    present = opening_of(page), Opening(stem(page.path), "")
    if any(map(line.comes_from, present)) or line.description in _STARTERS:
        return True
    return any(map(line.comes_from, Openings(kb, index).former(page.path, line)))


def doubles(kb: KnowledgeBase, index: Page) -> Iterator[Listed]:
    """The lines that add nothing to another for the same page: copies, and mem's beside a person's.

    Only lines under one heading are compared, or under any two that name a status.
    """
    by_page = defaultdict(list)
    for listed in listed_pages(kb, index):
        by_page[listed.page.path].append(listed)
    for same_page in (each for each in by_page.values() if len(each) > 1):
        groups, page, alike = Groups(kb, index), same_page[0].page, defaultdict(list)
        for listed in same_page:
            start = listed.line.start
            under = bisect_right(index.headings, start, key=lambda heading: heading.start)
            alike[-1 if page.is_item and groups.at(start) else under].append(listed)
        for lines in alike.values():
            own = [listed for listed in lines if is_own(kb, index.path, listed.line, page)]
            lines.sort(key=lambda e: (e in own, groups.misfiles(groups.at(e.line.start), page)))
            for number, listed in enumerate(lines[1:], 1):
                is_copy = any(listed.line.text == other.line.text for other in lines[:number])
                if listed in own or is_copy:
                    yield listed


class _Doubted:
    """One line that differs from its page, as the subject of work whose result is kept."""

    def __init__(self, kb: KnowledgeBase, index: str, listed: Listed, is_withheld: bool) -> None:
        self.listed, self.is_withheld = listed, is_withheld
        self.path = path = listed.page.path
        staged = kb.tree.tracked.get(path) if path in kb.tree.status.staged else None
        # An edit to the index may tell of a move.
        edited = kb.pages.digest(index) if index in kb.tree.changed else ""
        self.key = digest(
            repr((edited, listed.line.text, kb.pages.digest(path), is_withheld, staged))
        )


def _lag(doubted: _Doubted, openings: Openings) -> str:
    _, line, page = doubted.listed
    now = opening_of(page)
    if doubted.is_withheld:
        now = Opening(stem(page.path), "")
    if line.says(now):
        return ""
    if line.description in _STARTERS:
        return "" if line.names(now) else Lag.OUTDATED
    if line.comes_from(now) and not openings.is_mem:  # as in most manuals, so history is not read
        return ""
    former = openings.former(page.path, line)
    if line.description and any(map(line.says, former)):
        return Lag.OUTDATED
    if any(map(line.comes_from, (now, *former))):
        # Somebody may have shortened it, so it gains a description only if there was none to give.
        was_bare = openings.is_mem and not doubted.is_withheld and any(map(line.says, former))
        then = openings.at_writing(line, page.path) if was_bare else None
        is_bare = then is not None and not then.description
        if line.names(now):
            return Lag.BARE if is_bare else ""
        return Lag.OUTDATED if is_bare else Lag.RETITLED
    return "" if doubted.is_withheld else _lag_of_reworded(line, page, former, openings)


def _lag_of_reworded(line: Line, page: Page, former: set[Opening], openings: Openings) -> str:
    now = opening_of(page)
    # The lines for these say what they are for, or when they were archived.
    is_core = page.role != "page" or stem(page.path).startswith("MEM.")
    if is_core or page.stage == "archive":
        return ""
    if line.says(Opening(stem(page.path), "")):  # the file's name, which still holds
        return ""
    is_askew = openings.is_mem and _nearly_says(line, now)
    for opening_then in (openings.at_writing, openings.on_its_branch):
        then = opening_then(line, page.path) if former - {now} else None
        if then and now.title == stem(page.path):  # it has no title, and may only have been renamed
            then = then._replace(title=now.title)
        if then and (lag := _after_change(line, then, now)):
            return lag
    return Lag.ASKEW if is_askew and openings.came_together(line, page) else ""


def _after_change(line: Line, then: Opening, now: Opening) -> Lag | None:
    """A line cannot have spoken of a description that was not there, or if it has none itself."""
    old, new = _words(then.title), _words(now.title)
    if line.description == "" and set(old).isdisjoint(_words(line.title or "")):
        return None  # a name of the person's own, and nothing else
    has_changed = old != new
    if then.description and line.description != "":
        has_changed |= _words(then.description) != _words(now.description)
        old += _words(then.description)
    if not has_changed:
        return None
    lost = set(old) - {*new, *_words(now.description)}
    said = _words(re.sub(r"\]\([^()]*\)|\[\[[^\]|]*\|", " ", line.text))
    is_repeated = any(word in lost and (len(word) > 3 or not word.isalpha()) for word in said)
    return Lag.CONTRADICTED if is_repeated else Lag.OVERTAKEN


def _nearly_says(line: Line, now: Opening) -> bool:
    """With other words in some place, and not just more or fewer."""
    if not (line.description and line.names(now)):
        return False
    matcher = SequenceMatcher(None, _words(line.description), _words(now.description))
    is_altered = any(change == "replace" for change, *_ in matcher.get_opcodes())
    return is_altered and matcher.ratio() >= _NEARLY


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
