"""The lines of a definition or a file, as they are and as they were at any commit."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from mem.base.digests import digest
from mem.base.git import UNCOMMITTED, Commit
from mem.drift.paths import Paths
from mem.drift.symbols import WITH_BODY
from mem.drift.upkeep.topics import FILES, Topic
from mem.source.code import Code
from mem.source.codebase import Codebase
from mem.source.definitions import body_end
from mem.source.facts import Fact, Facts, Kind
from mem.source.lexing import STRING_INDENT, canonical, without_comments
from mem.source.syntaxes import DATA, syntax_of
from mem.source.versions import Version

_DECORATOR = ("@", "#[")


@dataclass(frozen=True)
class Body:
    """Without comments and blank lines."""

    name: str  # which it may since have lost
    lines: tuple[tuple[int, str], ...]  # each with its number in the file

    @cached_property
    def digest(self) -> str:
        """Layout does not affect it, nor does its own name."""
        text = "\n".join(line for _, line in self.lines)
        if self.name:
            text = re.sub(rf"(?<!\w){re.escape(self.name)}(?!\w)", "_", text)
        return digest(canonical(text))


class Bodies:
    def __init__(self, code: Codebase, paths: Paths) -> None:
        self._code = code
        self._paths = paths
        self.version = lru_cache(maxsize=None)(self._version)
        self._lines = lru_cache(maxsize=256)(self._read)
        self._earlier_names = lru_cache(maxsize=None)(code.earlier_names)
        self._defined = lru_cache(maxsize=4096)(self._definition)
        self._whole = lru_cache(maxsize=256)(self._whole_file)

    def _version(self, path: str, commit: Commit) -> Version:
        """The file as that commit left it, under whatever name it had."""
        if commit == UNCOMMITTED:
            return self._code.versions.now(path)
        for name in (path, *self._paths.former_names(path)):
            if version := self._code.versions.at(commit, name):
                return version
        return Version(path, "")

    def is_untouched(self, path: str, commit: Commit) -> bool:
        """Whether the file is as it was then. This costs no parsing."""
        text = self._code.versions.text
        return text(self.version(path, commit)) == text(self.version(path, UNCOMMITTED))

    def of(self, topic: Topic, commit: Commit = UNCOMMITTED) -> Body | None:
        """None if it was not there, or cannot be read. A rename or a move is followed."""
        if topic.members:
            return self._set(topic, commit)
        body = self._in_version(topic, self.version(topic.path, commit))
        if body or not topic.site:
            return body
        moved = self._code.end_of(topic.name, topic.site.fact.kind)
        if moved and moved.fact.owner == topic.site.fact.owner:
            return self._defined(topic, topic.name, self.version(moved.path, commit))
        return None

    def _set(self, topic: Topic, commit: Commit) -> Body | None:
        """The name of one member a line."""
        if topic.members == FILES:
            had, entries = self._code.history.had, self._paths.entries(topic.path)
            names = {name: 1 for name in entries if had(commit, f"{topic.path}/{name}")}
        else:
            facts = self._code.versions.facts(self.version(topic.path, commit)) or Facts()
            alike = (fact for fact in facts.defined if fact.kind == topic.members)
            names = {fact.name: fact.line for fact in alike if topic.owner in ("", fact.owner)}
        return Body("", tuple((names[name], name) for name in sorted(names))) if names else None

    def _in_version(self, topic: Topic, version: Version) -> Body | None:
        if not topic.site:
            return self._whole(version)
        if body := self._defined(topic, topic.name, version):
            return body
        names = self._earlier_names(topic.name, topic.path) if version.blob else []
        return next(filter(None, (self._defined(topic, name, version) for name in names)), None)

    def all_in(self, version: Version) -> set[tuple[str, str, str]]:
        """The name, owner and text of each definition that has a body."""
        facts, lines = self._code.versions.facts(version) or Facts(), self._lines(version)
        placed = (f for f in facts.defined if f.kind in WITH_BODY and 0 < f.line <= len(lines))
        return {(f.name, f.owner, "\n".join(lines[n] for n in _extent(lines, f))) for f in placed}

    def of_file(self, path: str) -> str:
        """A digest of all of its text today; for a folder, of its entries."""
        return digest(self._code.index.text(path) or " ".join(self._paths.entries(path)))

    def by_name_alone(self, topic: Topic, commit: Commit = UNCOMMITTED) -> str:
        """The digest that the first format of stamps has: one for all namesakes in the file."""
        version = self.version(topic.path, commit)
        return Code(version.path, "\n".join(self._lines(version))).bodies().get(topic.name, "")

    def _definition(self, topic: Topic, name: str, version: Version) -> Body | None:
        assert topic.site
        facts = self._code.versions.facts(version) or Facts()
        found = facts.named(name, *_alike(topic.site.fact))
        if topic.owner:
            own = [fact for fact in found if fact.owner == topic.owner]
            was_there = any(fact.owner == topic.owner for fact in facts.defined)
            # A type may have been renamed.
            found = own if own or was_there or len(found) > 1 else found
        lines = self._lines(version)
        placed = (fact for fact in found if 0 < fact.line <= len(lines))
        numbers = sorted({number for fact in placed for number in _extent(lines, fact)})
        return _body(name, lines, numbers) if numbers else None

    def _whole_file(self, version: Version) -> Body | None:
        lines = self._lines(version)
        return _body("", lines, list(range(len(lines)))) if any(lines) else None

    def _read(self, version: Version) -> list[str]:
        text = self._code.versions.text(version) or ""
        return without_comments(text, syntax_of(version.path) or DATA).split("\n")


def _alike(fact: Fact) -> tuple[Kind, ...]:
    """A function may have been a constant that held one."""
    return WITH_BODY if fact.kind in WITH_BODY else (fact.kind,)


def _body(name: str, lines: list[str], numbers: list[int]) -> Body:
    shown = ((number + 1, lines[number].removeprefix(STRING_INDENT).rstrip()) for number in numbers)
    return Body(name, tuple((number, line) for number, line in shown if line))


def _extent(lines: list[str], fact: Fact) -> range:
    """With the decorators above it, which may hold its options and their defaults."""
    start = first = fact.line - 1
    if fact.kind is Kind.FLAG:  # it is one of them, and the others are not its own
        return range(first, body_end(lines, first))
    indent = len(lines[first]) - len(lines[first].lstrip())
    for number in reversed(range(first)):
        line = lines[number]
        stripped = line.lstrip()
        depth = len(line) - len(stripped)
        if depth == indent and stripped.startswith(_DECORATOR):
            start = number
        elif stripped and depth <= indent and stripped.rstrip() not in (")", ")]", "})"):
            break
    return range(start, body_end(lines, first))
