"""The source as it is and as it was, and the edit at which something stopped being so."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from mem.kb.knowledge_base import KnowledgeBase
from mem.source.facts import STATED, Fact, Facts, Kind
from mem.source.formats import is_manifest
from mem.source.history import History
from mem.source.index import SourceIndex, is_source
from mem.source.project import Project
from mem.source.renames import renamed_to
from mem.source.syntaxes import is_internal
from mem.source.versions import Edit, Versions

Finder = Callable[[Facts], list[Fact]]
_MOST_EDITS = 60  # that are parsed for one question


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
            edits = [e for e in self.history.removing(*names) if is_source(self._kb, e.before.path)]
            self._removing[names] = sorted(edits, key=lambda edit: is_internal(edit.before.path))
        return self._removing[names]

    def ending(self, edits: Iterable[Edit], find: Finder, most: int = _MOST_EDITS) -> Ending | None:
        """The first of the edits that leaves nothing to find."""
        for count, (edit, before, after) in enumerate(self.versions.sides(edits)):
            if (found := find(before)) and not find(after):
                return Ending(edit, found[0])
            if count == most:
                break
        return None

    def end_of(self, name: str, *kinds: Kind) -> Ending | None:
        """The latest edit that took a definition of `name` out of a file."""
        word = name.rpartition(" ")[2]  # a command comes with its runner
        # Its users may be many, and a file is often named for what it defines.
        edits = sorted(self.removing(word), key=lambda edit: f"/{word}." not in edit.before.path)
        if set(kinds) <= STATED:
            edits = [edit for edit in edits if is_manifest(edit.before.path)]
        may_be_derived = not {Kind.FLAG, Kind.SUBCOMMAND, *STATED}.isdisjoint(kinds)
        fitting = edits if may_be_derived else self.that_had(edits, name)
        return self.ending(fitting, lambda facts: facts.named(name, *kinds))

    def that_had(self, edits: Iterable[Edit], text: str) -> Iterator[Edit]:
        """Those whose file held exactly that text. Looking costs a tenth of parsing."""
        return (edit for edit in edits if text in (self.versions.text(edit.before) or ""))

    def successor(self, ending: Ending) -> str:
        """Its name now, through any number of plain renames; empty if it has none."""
        names = self.later_names(ending)
        return names[-1] if names and self.index.sites(names[-1]) else ""

    def later_names(self, ending: Ending) -> list[str]:
        names: list[str] = []
        step: Ending | None = ending
        while step and (name := renamed_to(self.versions, *step)) and name not in names:
            names.append(name)
            step = None if self.index.sites(name) else self.end_of(name, step.fact.kind)
        return names

    def earlier_names(self, name: str, path: str) -> list[str]:
        """What plain renames in that file's history turned into `name`, latest first."""
        names = [name]
        for count, (edit, before, after) in enumerate(
            self.versions.sides(self.history.edits_of(path))
        ):
            if after.named(names[-1]) and not before.named(names[-1]):
                departed = (fact for fact in before.defined if not after.named(fact.name))
                old = [f.name for f in departed if renamed_to(self.versions, edit, f) == names[-1]]
                if not old or old[0] in names:
                    break
                names.append(old[0])
            if count == _MOST_EDITS:
                break
        return names[1:]
