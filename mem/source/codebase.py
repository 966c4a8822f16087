"""The source as it is and as it was, and the edit at which something stopped being so."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from mem.base.git import UNCOMMITTED, Commit
from mem.base.patterns import regex
from mem.kb.knowledge_base import KnowledgeBase
from mem.source.facts import STATED, Fact, Facts, Kind
from mem.source.history import History
from mem.source.index import SourceIndex, is_source
from mem.source.project import Project
from mem.source.renames import renamed_to
from mem.source.syntaxes import is_internal
from mem.source.versions import Edit, Version, Versions

Finder = Callable[[Facts], list[Fact]]
_MOST_PARSED = 10  # edits, for one question
_MOST_READ = 60
_KEYWORDS = r"def|fn|func|fun|function|class|struct|enum|type|interface|trait|const|\)"
COMMAND_LINE = regex(r"(?i)cmd|cli|command|main|arg|opt|flag|bin/")


class Ending(NamedTuple):
    """An edit, and a fact that its file had before and not after."""

    edit: Edit
    fact: Fact

    @property
    def path(self) -> str:
        return self.edit.before.path


class Codebase:
    """Needs a git repository."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.versions = Versions(kb.tree, kb.cache)
        self.history = History(kb.tree, kb.cache, self.versions)
        self._removing: dict[tuple[str, ...], list[Edit]] = {}

    @cached_property
    def index(self) -> SourceIndex:
        return SourceIndex(self._kb, self.versions)

    @cached_property
    def project(self) -> Project:
        return Project(self._kb.tree, self.index)

    def removing(self, *names: str) -> list[Edit]:
        """The edits that may have taken the words out of the source. Those of tests come last."""
        if names not in self._removing:
            edits = [e for e in self.history.removing(*names) if self._is_own(e.before.path)]
            self._removing[names] = sorted(edits, key=lambda edit: is_internal(edit.before.path))
        return self._removing[names]

    def may_have_lost(self, name: str) -> bool:
        """A first test, which waits for no diffs. Today's source may well make them needless."""
        return not self.history.is_read or bool(self.removing(name))

    def _is_own(self, path: str) -> bool:
        """What a folder held before it became a submodule may well be there still."""
        return is_source(self._kb, path) and not path.startswith(self._kb.tree.opaque)

    def ending(self, edits: Iterable[Edit], find: Finder, name: str, *kinds: Kind) -> Ending | None:
        """The first of the edits that leaves nothing to find.

        Only a file that may define the name is looked at; with `kinds`, as one of those.
        """
        for edit in islice(edits, _MOST_PARSED):
            if not self.versions.may_define(edit.before, name, *kinds):
                continue
            if found := find(self.versions.facts(edit.before) or Facts()):
                after = self.versions.facts(edit.after)
                if after is not None and not find(after):
                    return Ending(edit, found[0])
        return None

    def end_among(self, edits: Iterable[Edit], name: str, *kinds: Kind) -> Ending | None:
        """The first of the edits that took a definition of `name` out of its file."""
        return self.ending(edits, lambda facts: facts.named(name, *kinds), name, *kinds)

    def edits_since(self, commit: Commit, path: str) -> list[Edit]:
        """Oldest first."""
        edits = self.history.edits_of(path)
        later = [
            e for e in edits if e.commit.generation > commit.generation or e.commit == UNCOMMITTED
        ]
        return later[::-1]

    def ending_since(self, commit: Commit, path: str, find: Finder) -> Ending | None:
        """If the file had something to find at that commit, the edit that left nothing."""

        def found(version: Version) -> list[Fact]:
            return find(self.versions.facts(version) or Facts())

        edits = self.edits_since(commit, path)
        if edits and not found(edits[0].before):  # a page may be a commit ahead of its code
            del edits[0]
        if not edits or not (facts := found(edits[0].before)):
            return None
        at = bisect_left(edits, True, key=lambda edit: not found(edit.after))
        return Ending(edits[at], facts[0]) if at < len(edits) else None

    def end_of(self, name: str, *kinds: Kind) -> Ending | None:
        """The latest edit that took a definition of `name` out of a file.

        Those that only took out a use may be many, so the likely ones are parsed first.
        """
        if set(kinds) <= STATED:  # a command comes with its runner
            return self.end_among(self._of_manifests(name.rpartition(" ")[2]), name, *kinds)
        edits = self.removing(name)
        if Kind.FLAG in kinds or Kind.SUBCOMMAND in kinds:  # which may be spelt in another way
            edits = sorted(edits, key=lambda edit: not COMMAND_LINE.search(edit.before.path))
        else:
            edits = sorted(edits, key=lambda edit: f"/{name}." not in edit.before.path)
            edits = self.that_had(edits, name)
            if len(edits) > _MOST_PARSED:
                declares = _declaration_of(name).search
                edits.sort(key=lambda edit: not declares(self.versions.text(edit.before) or ""))
        return self.end_among(edits, name, *kinds)

    def _of_manifests(self, name: str) -> list[Edit]:
        """`test:unit` may have become `test:fast`, so any one of its words may be the lost one."""
        words = re.findall(r"[\w-]+", name)
        edits = {e for word in words for e in self.history.removing(word, only_manifests=True)}
        manifests = (edit for edit in edits if self._is_own(edit.before.path))
        latest_first = sorted(manifests, key=lambda e: (-e.commit.generation, e))
        return self.that_had(latest_first, name.rpartition(":")[2])

    def that_had(self, edits: list[Edit], text: str) -> list[Edit]:
        """Those whose file held exactly that text. Looking costs a tenth of parsing."""
        return [e for e in edits[:_MOST_READ] if text in (self.versions.text(e.before) or "")]

    def successor(self, ending: Ending) -> str:
        """Its name now, through any number of plain renames; empty if it has none."""
        names = self.later_names(ending)
        return names[-1] if names and self.index.sites(names[-1]) else ""

    def later_names(self, ending: Ending) -> list[str]:
        names: list[str] = []
        step: Ending | None = ending
        while (
            step
            and step.fact.line
            and (name := renamed_to(self.versions, *step))
            and name not in names
        ):
            names.append(name)
            step = None if self.index.sites(name) else self.end_of(name, step.fact.kind)
        return names

    def earlier_names(self, name: str, path: str) -> list[str]:
        """What plain renames in that file's history turned into `name`, latest first."""
        names, edits = [name], list(self.history.edits_of(path))

        def is_new(edit: Edit) -> bool:
            return not self.versions.named(edit.before, names[-1])

        while (at := bisect_left(edits, True, key=is_new)) < len(edits):
            edit, edits = edits[at], edits[at + 1 :]
            before, after = (self.versions.facts(side) or Facts() for side in edit[1:])
            departed = (fact for fact in before.defined if not after.named(fact.name))
            old = [f.name for f in departed if renamed_to(self.versions, edit, f) == names[-1]]
            if not old:
                break
            names.append(old[0])
        return names[1:]


def _declaration_of(name: str) -> re.Pattern[str]:
    """It starts with the name and looks back for the keyword, which is many times as fast."""
    word = re.escape(name)
    keywords = "|".join(rf"(?<=\b{keyword} {word})" for keyword in _KEYWORDS.split("|"))
    return re.compile(rf"{word}\b(?:{keywords})")
