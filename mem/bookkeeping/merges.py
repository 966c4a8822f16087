"""The merges and rebases behind the pages, and the pages as each side had them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.base.git.joins import Difference, Join, Joins
from mem.base.git.process import noting_failure
from mem.kb.knowledge_base import KnowledgeBase
from mem.source.versions import Version

T = TypeVar("T")

_UNKNOWN = "what some merges did is unknown"


class Meeting:
    """One join, as the subject of work whose result is kept. Its commits never change."""

    def __init__(self, merges: "Merges", join: Join) -> None:
        self._merges = merges
        self.join = join
        self.path, self.key = " ".join(join[:3]), ""

    @cached_property
    def base(self) -> str:
        return self._merges.ask(lambda joins: joins.base_of(self.join), "")

    def differences(self, one: str, other: str) -> list[Difference]:
        return self._merges.ask(lambda joins: joins.differences(one, other), [])

    def edits(self, side: str, path: str) -> list[tuple[int, str]]:
        """The commits of one side that changed a file, oldest first, with their authors' times."""
        return self._merges.ask(lambda joins: joins.edits(self.base, side, path), [])

    def text(self, commit: str, path: str) -> str:
        """Empty if there is no such page. The empty commit is the unfinished join's result."""
        return self._merges.text(commit, path)


class Merges:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._repository = repository = kb.tree.repository
        self._joins = Joins(repository) if repository and repository.head else None

    @property
    def key(self) -> str | None:
        if not self._repository or self._repository.gaps:
            return None
        return f"{self._kb.prefix} {self._kb.reader.key} {self._repository.shallow_boundary()}"

    def ask(self, question: Callable[[Joins], T], otherwise: T) -> T:
        if self._joins:
            with noting_failure(self._kb.tree.gaps, _UNKNOWN):
                return question(self._joins)
        return otherwise

    @cached_property
    def unfinished(self) -> Join | None:
        return self.ask(Joins.unfinished, None)

    @cached_property
    def unmerged(self) -> dict[str, dict[int, str]]:
        status = self._kb.tree.status
        is_any = "U" in (*status.staged.values(), *status.unstaged.values())
        is_any = is_any or "A" in status.unstaged.values()  # both added it
        return self.ask(Joins.unmerged, {}) if is_any else {}

    @cached_property
    def finished(self) -> list[Join]:
        """Oldest first, and the merges before the rebases."""
        if not (self._joins and self._repository):
            return []
        reflog: list[tuple[str, str]] = self.ask(Joins.reflog, [])
        moment = self._repository.head, reflog, self.ask(Joins.rebased_tip, "")
        return [Join(*row) for row in self._kb.memo.of(_finished, self, *moment)]

    @property
    def any(self) -> bool:
        return bool(self.unfinished or self.finished)

    def latest_first(self) -> list[Meeting]:
        joins = (self.unfinished, *self.finished[::-1])
        return [Meeting(self, join) for join in joins if join]

    def each(self, work: Callable[[Meeting, Any], T], given: object = None) -> list[T]:
        """`work(meeting, given)` for every join, oldest first. `given` is this by default."""
        meetings = [Meeting(self, join) for join in self.finished]
        results = self._kb.memo.each(work, meetings, given or self) if meetings else []
        if self.unfinished:
            results.append(work(Meeting(self, self.unfinished), given or self))
        return results

    def text(self, commit: str, path: str) -> str:
        assert self._repository
        try:
            if not commit:
                return self._kb.pages.text(path) if path in self._kb.pages else ""
            return decode(self._repository.blob(commit, path) or b"")[0]
        except Unreadable:
            return ""

    def base_text(self, path: str) -> str | None:
        """The page before the two sides of its conflict changed it. None if that is unknown."""
        if path in self.unmerged:
            return self.blob_text(self.unmerged[path].get(1, ""))
        # The markers have been staged or committed.
        for meeting in self.latest_first():
            join = meeting.join
            is_its_own = not join.result or "<<<<<<<" in self.text(join.result, path)
            if is_its_own and meeting.base:
                return self.text(meeting.base, path)
            if join.result:
                break
        return None

    def blob_text(self, blob: str) -> str | None:
        data = self._repository.content(blob) if blob and self._repository else b""
        try:
            return None if data is None else decode(data)[0]
        except Unreadable:
            return None

    def incoming_versions(self, path: str) -> list[Version]:
        """Those on the side that is being merged, which HEAD does not reach yet."""
        if not self.unfinished:
            return []
        meeting = Meeting(self, self.unfinished)
        edits = meeting.edits(meeting.join.theirs, path) if meeting.base else []
        return [Version(path, self._blob_at(commit, path)) for _, commit in edits]

    def _blob_at(self, commit: str, path: str) -> str:
        assert self._repository
        objects = self._repository.objects
        return self.ask(lambda _: objects.blob_at(commit, path), "")


def _finished(merges: Merges, head: str, reflog: list[tuple[str, str]], tip: str) -> list[Join]:
    return merges.ask(lambda joins: [*joins.merges(), *joins.rebases(reflog)], [])
