"""Which findings a change found there, and which it caused. Each mention is judged by itself."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache
from typing import NamedTuple

from mem.base.errors import MemError, Unreadable
from mem.base.patterns import regex
from mem.lint.finding import WHOLE_PAGE, Finding, Tag
from mem.lint.origin import Origin
from mem.lint.rules import RULES
from mem.markdown.text import unix_lines

# The mentions that these rules find in these files, as they were before the change.
Linter = Callable[[set[str], set[str]], list[Finding]]
# A move rewrites these without a new word: the `(b.md)` of `[a](b.md)`, and the `b` of `[[b]]`.
_LINK_TARGET = regex(r"(?<=\])\([^()]*\)|(?<=\[\[)[^\]|]*")


class Inherited(NamedTuple):
    mentions: set[Finding]
    doubts: dict[str, str]  # for each rule of which there may be more, the reason


def inherited(origin: Origin, mentions: list[Finding], lint: Linter) -> Inherited:
    """Those that the change did not cause. In doubt it did, but time passing is nobody's doing."""
    old = {each for each in mentions if Tag.AGE in RULES[each.rule].tags}
    unsettled = [each for each in mentions if each not in old and not origin.holds(each.commit)]
    if not (origin.commit and unsettled):
        return Inherited(old, {})
    try:
        comparison = _Comparison(origin)
        unwritten = [each for each in unsettled if not comparison.is_new_claim(each)]
        old |= comparison.paired(unwritten, _found_at(origin, unwritten, lint))
        reason = min(origin.tree.gaps - origin.present.tree.gaps, default="")
    except MemError as error:  # such as a broken schema, which the change may have mended
        reason = error.message
    except OSError as error:
        reason = f"git has no temporary folder: {error.strerror}"
    doubt = f"older findings may be listed too, since at {origin.commit[:7]} {reason}"
    return Inherited(old, {each.rule: doubt for each in unsettled if reason and each not in old})


def _found_at(origin: Origin, mentions: list[Finding], lint: Linter) -> list[Finding]:
    """Only what could pair with one of these. Drift is costly, so has its own list of pages."""
    found = []
    for needs_history in (False, True):
        group = [each for each in mentions if RULES[each.rule].needs_history is needs_history]
        if group:
            paths = {origin.path_of(each.path) for each in group}
            for each in group:
                if each.related and _has_moved(origin, each):
                    paths.update(map(origin.path_of, _places(each)))
            found += lint({each.rule for each in group}, paths)
    return found


def _places(mention: Finding) -> list[str]:
    return [mention.path, *(related.path for related in mention.related)]


def _has_moved(origin: Origin, mention: Finding) -> bool:
    return any(path in origin.moves for path in _places(mention))


class _Side:
    """The files before or after the change, with what identifies a mention in them."""

    def __init__(self, read: Callable[[str], str], former_path: Callable[[str], str]) -> None:
        self._former_path = former_path

        @cache
        def text(path: str) -> str:
            try:
                return read(path)
            except Unreadable:
                return ""

        self._text = text
        self._lines = cache(lambda path: unix_lines(text(path)).split("\n"))
        self.words = cache(lambda path: " ".join(filter(None, map(_wording, self._lines(path)))))

    def line(self, mention: Finding, offset: int = 0) -> str:
        lines, at = self._lines(mention.path), mention.line - 1 + offset
        return _wording(lines[at]) if mention.span != WHOLE_PAGE and 0 <= at < len(lines) else ""

    # Ways to tell that two mentions are one, the surest first. None pairs with nothing.

    def by_subject(self, mention: Finding) -> Hashable:
        # A secret has no subject, and a new one in the place of an old one is new.
        quoted = mention.subject or self._text(mention.path)[slice(*mention.span)].split()
        return self._former_path(mention.path), mention.rule, repr(quoted)

    def by_line(self, mention: Finding) -> Hashable:
        return self.by_subject(mention), self.line(mention)

    def by_surroundings(self, mention: Finding) -> Hashable:
        around = [self.line(mention, offset) for offset in (-2, -1, 1, 2)]
        return self.by_line(mention), mention.column, *around

    def by_target(self, mention: Finding) -> Hashable:
        """A dead link is spelt anew when its page moves."""
        target = mention.unless_ignored
        return (self._former_path(mention.path), mention.rule, target) if target else None

    def by_places(self, mention: Finding) -> Hashable:
        """So is a link to a page that moves, and of two copies the other may now be reported."""
        places = frozenset(map(self._former_path, _places(mention)))
        anchor = mention.subject.partition("#")[2]
        return (places, mention.rule, anchor) if mention.related else None


class _Comparison:
    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self._before = _Side(origin.tree.text, lambda path: path)
        self._after = _Side(origin.present.pages.text, origin.path_of)

    def is_new_claim(self, mention: Finding) -> bool:
        """Drift on a line that the change wrote, and did not only move, indent or wrap anew."""
        if Tag.DRIFT not in RULES[mention.rule].tags or not self._origin.has_changed(mention.path):
            return False
        before = self._before.words(self._origin.path_of(mention.path))
        return self._after.line(mention) not in before

    def paired(self, mentions: list[Finding], earlier: list[Finding]) -> set[Finding]:
        """Each earlier mention stands for one of them, unless that has become graver."""
        # Most are just as they were, which spares reading their pages.
        found = {each for each in earlier if not self._origin.has_changed(each.path)}
        found.intersection_update(mentions)
        waiting = dict.fromkeys(each for each in earlier if each not in found)
        moved = [each for each in mentions if _has_moved(self._origin, each)]
        for identity, candidates in (
            (_Side.by_surroundings, mentions),
            (_Side.by_line, mentions),
            (_Side.by_subject, mentions),
            (_Side.by_target, moved),
            (_Side.by_places, moved),
        ):
            if not (unpaired := [each for each in candidates if each not in found]):
                continue
            alike = defaultdict(list)
            for each in waiting:
                alike[identity(self._before, each)].append(each)
            alike.pop(None, None)
            for mention in unpaired:
                others = alike[identity(self._after, mention)]
                as_grave = (o for o in others if o.severity.rank <= mention.severity.rank)
                if other := next(as_grave, None):
                    others.remove(other)
                    del waiting[other]
                    found.add(mention)
        return found


def _wording(line: str) -> str:
    return " ".join(_LINK_TARGET.sub("", line).split())
