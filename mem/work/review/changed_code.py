"""Passages whose code has changed, each beside the part of the change that bears on it."""

import math
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mem.audience.view import View
from mem.base.patterns import regex
from mem.base.wording import counted
from mem.drift.upkeep.checking import Unchecked
from mem.drift.upkeep.difference import Hunk
from mem.drift.upkeep.passages import OPENING, is_opening
from mem.drift.upkeep.topics import Closeness
from mem.drift.upkeep.weighing import Weighed, weighed
from mem.kb.instructions import is_instructions
from mem.kb.page import Page
from mem.markdown.document import Span
from mem.source.syntaxes import is_code
from mem.work.review.items import Item, Quoted, Section, some
from mem.work.usage import usage_of

_OF_THE_PAGE = 0.85  # code that only its page names ranks a passage lower than its own does
_LINES_A_SIDE = 4  # of a hunk
_MAX_QUOTE = 400  # characters
_MAX_WIDTH = 160
_SETTING = regex(r"[^:=]*[:=]\s*(?=\S)")  # up to its value
_ENVIRONMENT_FILE = regex(r"(?:^|/|\.)env(?:\.[^/]*)?$")
_SENSITIVE = regex(r"(?i)pass|pwd|secret|token|credential|key\b|auth")


class Bar(NamedTuple):
    """What a change must reach to be listed. One to a symbol that the passage names always is."""

    weight: float
    share: float  # of a file that the page is about, if it bears on no passage in particular


# Over months every file changes, and only a short list is read. One change has few to begin with.
FOR_EVERYTHING, FOR_A_CHANGE = Bar(weight=0.42, share=0.2), Bar(weight=0.1, share=0.02)


class _Candidate(NamedTuple):
    page: Page
    changes: list[Weighed]  # the weightiest first
    is_general: bool = False  # it is about the whole page


def changed_code(
    view: View, found: dict[str, list[Unchecked]], bar: Bar, limit: int, verify: str
) -> Section:
    """`found` is by page, and `verify` the command without its argument."""
    candidates = [
        candidate
        for path, changes in found.items()
        for candidate in _candidates(view, view.pages.read(path), changes, bar)
    ]
    reads = _readership(view) if candidates else Counter[str]()

    def urgency(candidate: _Candidate) -> float:
        weight = 0.01 if candidate.is_general else 0.1 + max(map(_sureness, candidate.changes))
        return weight * (1 + math.log1p(reads[candidate.page.path]) / 10)

    ranked = sorted(candidates, key=urgency, reverse=True)
    return Section(
        name="changed-code",
        advice="Read each passage against the change. Correct it, or verify its section.",
        items=[_item(view, candidate, verify) for candidate in ranked[:limit]],
        omitted=max(len(ranked) - limit, 0),
    )


def _sureness(change: Weighed) -> float:
    is_own = change.unchecked.topic.closeness is not Closeness.LISTED
    return change.weight * (1 if is_own else _OF_THE_PAGE)


def _candidates(
    view: View, page: Page, changes: Iterable[Unchecked], bar: Bar
) -> Iterator[_Candidate]:
    by_passage, by_file = defaultdict(list), dict[str, Weighed]()
    all_weighed = (weighed(change, view.evidence.project_name) for change in changes)
    for change in sorted(all_weighed, key=lambda change: -change.weight):
        topic = change.unchecked.topic
        if change.weight >= bar.weight or topic.is_marked:
            by_passage[change.unchecked.passage.span].append(change)
        elif change.difference.share > bar.share and not (topic.is_clue or topic.is_anothers):
            by_file.setdefault(topic.path, change)
    for span in sorted(by_passage):
        yield _Candidate(page, by_passage[span])
    told = {change.unchecked.topic.path for group in by_passage.values() for change in group}
    if untold := [change for path, change in by_file.items() if path not in told]:
        yield _Candidate(page, untold, is_general=True)


def _readership(view: View) -> Counter[str]:
    """How often each page is read: by the usage log, and by the ways that lead to it."""
    reads = Counter(dict(usage_of(view).used))
    for page in (*view.pages.all(), *view.other_pages.values()):
        reads.update({target.path for _, target in view.links.of(page) if target.exists})
        if page.is_pinned or is_instructions(page.path):  # these are loaded in every session
            reads[page.path] += 20
    return reads


def _item(view: View, candidate: _Candidate, verify: str) -> Item:
    page, changes, is_general = candidate
    span = changes[0].unchecked.passage.span
    topics = [change.unchecked.topic for change in changes]
    # A symbol says more than the file that it is in.
    homes = {topic.path for topic in topics if topic.site}
    labels = [topic.label for topic in topics if topic.site or topic.path not in homes]
    reason, target = f"{some(list(dict.fromkeys(labels)))} changed", page.path
    above = [heading for heading in page.headings if heading.start < span.start]
    if is_general:
        reason += "; that may bear on any part of the page"
    elif is_opening(page.headings, span.start):
        target += f"#{OPENING}"
    else:
        target += f"#{above[-1].anchor or above[-1].text}"
    return Item(
        paths=[page.path],
        reason=view.told(reason),
        diff=_diff(view, changes),
        passage=quoted(view, page.path, span)._replace(verify=f"{verify} {shlex.quote(target)}"),
    )


def quoted(view: View, path: str, span: Span) -> Quoted:
    text = view.pages.text(path)[span.start : span.end].rstrip()
    words = " ".join(text.split())
    return Quoted(
        line=view.line(path, span.start),
        end_line=view.line(path, span.start + len(text)),
        quote=words if len(words) <= _MAX_QUOTE else f"{words[:_MAX_QUOTE]}…",
    )


def _diff(view: View, changes: list[Weighed]) -> str:
    """The best hunk of the weightiest symbol, and of the weightiest change of all."""
    symbols = [change for change in changes if change.unchecked.topic.site]
    lines: list[str] = []
    shown: set[str] = set()
    for change in (*symbols[:1], changes[0]):
        topic, hunk = change.unchecked.topic, change.best_hunk()
        if hunk and shown.isdisjoint(hunk.removed + hunk.added):
            shown.update(hunk.removed + hunk.added)
            lines.append(f"@@ {topic.path}:{hunk.line} {topic.label if topic.site else ''}")
            lines += (_discreet(topic.path, line) for line in _excerpt(view, hunk, change))
    return "\n".join(line[:_MAX_WIDTH].rstrip() for line in lines)


def _discreet(path: str, line: str) -> str:
    """A file of settings may hold a secret of no known shape, and a review is often published."""
    setting = None if is_code(path) else _SETTING.match(line)
    if setting and (_ENVIRONMENT_FILE.search(path) or _SENSITIVE.search(setting[0])):
        return f"{setting[0]}•"
    return line


def _excerpt(view: View, hunk: Hunk, change: Weighed) -> Iterator[str]:
    """Of each side, the lines around the one that bears most on the passage."""
    if hunk.above and len(hunk.removed) <= _LINES_A_SIDE:
        yield f" {view.told(hunk.above)}"
    for sign, side in (("-", hunk.removed), ("+", hunk.added)):
        if not side:
            continue
        best = max(range(len(side)), key=lambda number: change.bearing(side[number]))
        first = max(min(best - 1, len(side) - _LINES_A_SIDE), 0)
        # A secret may span lines, so nothing is cut before it is masked.
        told = view.told("\n".join(side)).split("\n")
        yield from (sign + line for line in told[first : first + _LINES_A_SIDE])
        if len(side) > _LINES_A_SIDE:
            yield f"{sign}… {counted(len(side) - _LINES_A_SIDE, 'more line')}"
