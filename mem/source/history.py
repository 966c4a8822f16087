"""Questions about the past. Uncommitted changes count as the latest commit."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cached_property, lru_cache
from sqlite3 import Connection
from typing import Any

from mem.base.cache import Cache, storable
from mem.base.git import UNCOMMITTED, Commit, diffs
from mem.base.git.process import noting_failure
from mem.base.trees import Tree
from mem.source import words
from mem.source.commits import by_last_part, has_unread_patches, open_commits, read_patches
from mem.source.formats import is_manifest
from mem.source.syntaxes import syntax_of
from mem.source.versions import Edit, Version, Versions, source_text

_EDIT = "id, day, generation, path, status, other, before, after"
_MOST_EDITS = 400  # for one word; more, and it is too common to prove anything
_CHANGES = "changes JOIN commits USING (number) WHERE live"
_LATEST_FIRST = "ORDER BY generation DESC, day DESC, id"


class History:
    def __init__(self, tree: Tree, cache: Cache, versions: Versions) -> None:
        assert tree.repository
        self._versions = versions
        self._tree = tree
        self._repository = tree.repository
        self._cache = cache
        self._last_changes: dict[str, Commit | None] = {}
        self._is_outdated: dict[Commit, bool] = {}
        self._has_read_manifests = self._has_read_all = False
        self._is_ancestor = lru_cache(maxsize=None)(self._reaches)
        self.pages_before = lru_cache(maxsize=None)(self._pages_before)
        self.removing = lru_cache(maxsize=None)(self._removing)
        self.edits_of = lru_cache(maxsize=1024)(lambda path: tuple(self._edits_of(path)))

    @cached_property
    def _database(self) -> Connection:
        """Opening it may read every commit, and many a check of a change asks about none."""
        return open_commits(self._repository, self._cache)

    @property
    def is_read(self) -> bool:
        """Whether `removing` is quick."""
        return self._has_read_all or self._was_read

    @cached_property
    def _was_read(self) -> bool:
        """By earlier runs."""
        return not has_unread_patches(self._database)

    def last_change(self, path: str) -> Commit | None:
        """The latest commit that changed the file's content. Only moving it is no change."""
        if path not in self._last_changes:
            self._last_changes[path] = self._last_change(storable(path), 2**62)
        return self._last_changes[path]

    def _last_change(self, path: str, before: int) -> Commit | None:
        for *commit, status, origin in self._database.execute(
            f"SELECT id, day, generation, status, other FROM {_CHANGES} AND path = ?"
            " AND generation < ? AND status != 'D' ORDER BY day DESC, generation DESC, id LIMIT 1",
            [path, before],
        ):
            earlier = self._last_change(origin, commit[2]) if status == "R100" else None
            return earlier or Commit(*commit)
        return None

    def commit(self, commit_id: str) -> Commit:
        """One that HEAD reaches."""
        query = "SELECT id, day, generation FROM commits WHERE id = ?"
        return Commit(*self._database.execute(query, [commit_id]).fetchone())

    @cached_property
    def head(self) -> Commit:
        return self.commit(self._repository.head) if self._repository.head else UNCOMMITTED

    def leads_to(self, commit: Commit, other: Commit) -> bool:
        """Whether `commit` is `other` or one of its ancestors."""
        if commit.generation >= other.generation:
            return commit == other
        return self._is_ancestor(commit, other)

    def _reaches(self, commit: Commit, other: Commit) -> bool:
        with noting_failure(self._repository.gaps, "the order of some commits is unknown"):
            return self._repository.is_ancestor(commit.id, other.id)
        return True

    def age(self, commit: Commit) -> int:
        """In days up to the latest commit, so that one checkout always gives one answer."""
        if commit == UNCOMMITTED:
            return 0
        return (date.fromisoformat(self._latest_day) - date.fromisoformat(commit.day)).days

    @cached_property
    def _latest_day(self) -> str:
        query = "SELECT day FROM commits WHERE live ORDER BY generation DESC LIMIT 1"
        return str(self._database.execute(query).fetchone()[0])

    def has_source_changes_after(self, commit: Commit) -> bool:
        if self._has_edited_source or self._last_source_change.generation > commit.generation:
            return True
        if self._is_linear:  # spares a git process for each commit asked about
            return False
        if commit not in self._is_outdated:  # a branch that is older may have been merged since
            later = self._repository.commits(self._repository.head, exclude=commit.id)
            query = "SELECT 1 FROM commits WHERE id = ? AND edits_source"
            rows = (self._database.execute(query, [each.id]).fetchone() for each, _ in later)
            self._is_outdated[commit] = any(rows)
        return self._is_outdated[commit]

    @cached_property
    def _is_linear(self) -> bool:
        [count] = self._database.execute("SELECT count(*) FROM commits WHERE live").fetchone()
        return bool(count == self.head.generation)

    @property
    def last_source_day(self) -> str:
        """Empty if no commit has edited the source."""
        return self._last_source_change.day

    @cached_property
    def _has_edited_source(self) -> bool:
        return any(map(syntax_of, self._tree.changed))

    @cached_property
    def _last_source_change(self) -> Commit:
        query = "SELECT id, day, generation FROM commits WHERE edits_source = 1 AND live = 1"
        row = self._database.execute(f"{query} ORDER BY generation DESC LIMIT 1").fetchone()
        return Commit(*row) if row else Commit("", "", 0)

    @cached_property
    def _departing(self) -> dict[str, str]:
        """The files that the uncommitted change deletes, each with its new path if it moves."""
        tree = self._tree
        letters = (*tree.status.staged.items(), *tree.status.unstaged.items())
        deleted = [path for path, letter in letters if letter == "D" and path not in tree.files]
        if not deleted or not self._repository.head:
            return {}
        renames = self._repository.pending_renames(tree.is_staged, tree.untracked)
        return {path: renames.get(path, "") for path in deleted}

    def departure(self, path: str) -> tuple[Commit, str] | None:
        """When a file was last deleted or renamed, and to what."""
        if path in self._departing:
            return UNCOMMITTED, self._departing[path]
        query = f"SELECT id, day, generation, other FROM {_CHANGES} AND path = ? AND status = 'D'"
        row = self._database.execute(f"{query} {_LATEST_FIRST}", [storable(path)]).fetchone()
        return (Commit(*row[:3]), row[3]) if row else None

    def departed(self) -> list[str]:
        """Every path that a file has left, latest first."""
        query = f"SELECT path FROM {_CHANGES} AND status = 'D' {_LATEST_FIRST}, path"
        committed = (path for (path,) in self._database.execute(query))
        return list(dict.fromkeys([*sorted(self._departing), *committed]))

    def origin(self, path: str) -> str:
        """The path that a file was last renamed from."""
        query = f"SELECT other FROM {_CHANGES} AND path = ? AND status LIKE 'R%' {_LATEST_FIRST}"
        pending = (old for old, new in self._departing.items() if new == path)
        committed = (old for (old,) in self._database.execute(query, [storable(path)]))
        return next(pending, "") or next(committed, "")

    def last_files(self, folder: str) -> list[str]:
        """The files that left a folder last, in one commit."""
        if pending := [path for path in self._departing if path.startswith(f"{folder}/")]:
            return pending
        query = f"SELECT path, id FROM {_CHANGES} AND path > ? AND path < ? AND status = 'D'"
        bounds = [storable(f"{folder}/"), storable(f"{folder}0")]  # `0` follows `/`
        rows = self._database.execute(f"{query} {_LATEST_FIRST}, path", bounds).fetchall()
        return [path for path, commit_id in rows if commit_id == rows[0][1]]

    def former_paths(self, last_part: str) -> list[str]:
        """Files and folders with that name which may have been deleted at some time."""
        query = "SELECT path FROM former WHERE name = ?"
        committed = {path for (path,) in self._database.execute(query, [storable(last_part)])}
        pending = {path for name, path in by_last_part(self._departing) if name == last_part}
        return sorted(committed | pending)

    def _removing(self, *names: str, only_manifests: bool = False) -> list[Edit]:
        """The edits to the source that may have taken out all these words, latest first."""
        self._read_patches(only_manifests)
        query = words.query(*names)
        wanted = set(query.replace('"', "").split())
        pending = [edit for edit, lost in self._pending_edits.items() if wanted <= lost]
        if only_manifests:
            pending = [edit for edit in pending if is_manifest(edit.before.path)]
        rows = self._database.execute(
            f"SELECT {_EDIT} FROM {_CHANGES} AND is_manifest >= ? AND change IN"
            f" (SELECT rowid FROM removed WHERE removed MATCH ?) {_LATEST_FIRST}, path"
            f" LIMIT {_MOST_EDITS}",
            [only_manifests, query],
        )
        return pending + list(map(_edit, rows))

    def _read_patches(self, only_manifests: bool) -> None:
        if not (self.is_read or (only_manifests and self._has_read_manifests)):
            read_patches(self._database, self._repository, only_manifests)
            self._has_read_manifests = True
            self._has_read_all = not only_manifests

    @cached_property
    def _pending_edits(self) -> dict[Edit, set[str]]:
        """Each source file of HEAD that has changed since, with the words that it lost."""
        edits = {}
        for path in sorted(filter(syntax_of, self._tree.changed)):
            if edit := self._pending_edit(path):
                before, after = (self._versions.text(side) or "" for side in edit[1:])
                old, new = Counter(before.split("\n")), Counter(after.split("\n"))
                sides = ("\n".join(lines.elements()).encode() for lines in (old - new, new - old))
                edits[edit] = set(words.lost(*sides).split())
        return edits

    def _pending_edit(self, path: str) -> Edit | None:
        if path in self._tree.untracked and path not in self._tree.status.staged:
            return None
        if not (data := self._repository.blob("HEAD", path)):
            return None
        after = self._versions.now(self._departing.get(path) or path)
        return Edit(UNCOMMITTED, self._versions.holding(path, data), after)

    def _edits_of(self, path: str) -> Iterator[Edit]:
        """The edits to a file under this and its former names, latest first."""
        moved_from = (old for old, new in self._departing.items() if new == path)
        path = next(moved_from, path)
        if path in self._tree.changed and (pending := self._pending_edit(path)):
            yield pending
        query = f"SELECT {_EDIT} FROM {_CHANGES} AND path = ? AND generation < ? {_LATEST_FIRST}"
        before = UNCOMMITTED.generation
        while path:
            edits = list(map(_edit, self._database.execute(query, [storable(path), before])))
            yield from edits
            first = edits[-1] if edits else None
            if first is None or first.before.path == path:
                return
            path, before = first.before.path, first.commit.generation

    def edits_of_pages(self, prefix: str) -> list[Edit]:
        """The committed edits to Markdown, and to any file in that folder, oldest first."""
        pages = "path LIKE '%.md' OR path LIKE '%.markdown' OR (path > ? AND path < ?)"
        # `0` follows `/`. A rename has a row at each end, and either may be the one that fits.
        bounds = [storable(prefix), storable(f"{prefix[:-1]}0" if prefix else "")]
        query = f"SELECT {_EDIT} FROM {_CHANGES} AND ({pages}) ORDER BY generation, day, id, path"
        edits = map(_edit, self._database.execute(query, bounds))
        return [edit for edit in dict.fromkeys(edits) if edit.before.blob or edit.after.blob]

    def had(self, commit: Commit, path: str) -> bool:
        """Whether the file or folder was there after that commit."""
        if commit == UNCOMMITTED:
            return path in self._tree
        with noting_failure(self._repository.gaps, "some old files are unknown"):
            return self._repository.objects.has(commit.id, path)
        return False

    def text_before(self, commit: Commit, path: str) -> str:
        """The file as the commit found it; empty if there was none."""
        if not self._repository.head or not path.isprintable():
            return ""
        with noting_failure(self._repository.gaps, "some old files are unknown"):
            data = self._repository.objects.read(f"{self._parent(commit)}:{path}")
            return source_text(path, data or b"", self._tree) or ""
        return ""

    def _pages_before(self, commit: Commit, text: str) -> list[str]:
        """The Markdown files that held the text when the commit found them."""
        with noting_failure(self._repository.gaps, "some old pages are unknown"):
            return diffs.pages_holding(self._repository.objects, self._parent(commit), text)
        return []

    def _parent(self, commit: Commit) -> str:
        return self._repository.head if commit == UNCOMMITTED else f"{commit.id}^"

    def activity(self, since: str) -> list[tuple[str, int]]:
        """Each change to a file from that day on: the path, and the number of its commit."""
        query = f"SELECT path, number FROM {_CHANGES} AND day >= ? AND status != 'D'"
        return self._database.execute(query, [since]).fetchall()

    def latest(self, count: int) -> Iterator[tuple[str, str, list[str]]]:
        """The latest commits: each one's id, its subject, and the files that it changed."""
        query = f"SELECT path FROM {_CHANGES} AND id = ? AND status != 'D'"
        for commit, subject in self._repository.subjects(count):
            yield commit, subject, [path for (path,) in self._database.execute(query, [commit])]

    def line_days(self, path: str) -> dict[str, str]:
        """The day on which each committed line of a file was written, by its stripped text."""
        latest = f"SELECT id FROM {_CHANGES} AND path = ? {_LATEST_FIRST} LIMIT 5"
        commits = " ".join(id_ for (id_,) in self._database.execute(latest, [storable(path)]))
        if not commits:
            return {}
        key, query = (storable(path), commits), "SELECT days FROM blames WHERE (path, id) = (?, ?)"
        # Where history is partial the key may lack a commit, and so prove nothing.
        is_keyed = not self._repository.gaps
        if is_keyed and (row := self._database.execute(query, key).fetchone()):
            return dict(json.loads(row[0]))
        days = self._repository.line_days(path)
        if not self._repository.gaps:
            with self._database as database:
                database.execute("REPLACE INTO blames VALUES (?, ?, ?)", [*key, json.dumps(days)])
        return days


def _edit(row: tuple[Any, ...]) -> Edit:
    *commit, path, status, other, before, after = row
    old, new = (other, path) if status[0] == "R" else (path, other or path)
    return Edit(Commit(*commit), Version(old, before), Version(new, after))
