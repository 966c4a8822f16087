"""Questions about the past. Uncommitted changes count as the latest commit."""

import contextlib
import json
from collections import defaultdict
from functools import cached_property

from mem.base.cache import Cache, storable
from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.base.git import UNCOMMITTED, Commit, diffs
from mem.base.git.process import noting_failure
from mem.base.trees import Tree
from mem.source.commits import by_last_part, open_commits, read_patches
from mem.source.patches import Removal, removals
from mem.source.syntaxes import syntax_of

_CHANGES = "changes JOIN commits USING (number) WHERE live"
_LATEST_FIRST = "ORDER BY generation DESC, day DESC, id"


class History:
    def __init__(self, tree: Tree, cache: Cache) -> None:
        assert tree.repository
        self._tree = tree
        self._repository = tree.repository
        self._database = open_commits(tree.repository, cache)
        self._last_changes: dict[str, Commit | None] = {}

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

    def precedes(self, commit: Commit, other: Commit) -> bool:
        """Whether `commit` came no later than `other`, by both its ancestry and its date."""
        return commit.generation <= other.generation and commit.day <= other.day

    def has_source_changes_after(self, commit: Commit) -> bool:
        return self._has_edited_source or not self.precedes(self._last_source_change, commit)

    @cached_property
    def _has_edited_source(self) -> bool:
        return any(map(syntax_of, self._tree.changed))

    @cached_property
    def _last_source_change(self) -> Commit:
        query = "SELECT id, day, generation FROM commits WHERE patch = ? AND live"
        latest = [
            Commit(*row)
            for patch in (1, 2)
            for row in self._database.execute(f"{query} ORDER BY generation DESC LIMIT 1", [patch])
        ]
        return max(latest, key=lambda commit: commit.generation, default=Commit("", "", 0))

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

    @cached_property
    def _pending_removals(self) -> dict[str, list[Removal]]:
        read_patches(self._database, self._repository)
        by_name = defaultdict(list)
        with noting_failure(self._repository.gaps, "uncommitted removals are unknown"):
            for removal in removals(diffs.compare(self._repository.objects, self._edits())):
                by_name[removal.name].append(removal)
        return dict(by_name)

    def _edits(self) -> dict[str, tuple[bytes, bytes]]:
        """Each source file of HEAD that has changed since: as it was, and as it is."""
        tree, edits = self._tree, {}
        added = set(tree.untracked).difference(tree.status.staged)
        for path in sorted(filter(syntax_of, tree.changed - added)):
            if not (before := self._repository.blob("HEAD", path)):
                continue
            now = self._departing.get(path, path)
            with contextlib.suppress(Unreadable):  # binary, or too large to be source
                after = tree.read(now) if now in tree.files else b""
                if b"\0" in after:  # `working-tree-encoding` can make a checkout UTF-16
                    after = decode(after)[0].encode()
                # And `core.autocrlf` changes the end of every line.
                edits[path] = before.replace(b"\r\n", b"\n"), after.replace(b"\r\n", b"\n")
        return edits

    def removals(self, name: str) -> list[tuple[Commit, Removal]]:
        """Each time that a definition of `name` was removed or changed value, latest first."""
        found = [(UNCOMMITTED, removal) for removal in self._pending_removals.get(name, ())]
        if not self._database.execute("SELECT 1 FROM removals WHERE name = ?", [name]).fetchone():
            return found  # the usual case, and much quicker to learn
        for row in self._database.execute(
            "SELECT id, day, generation, name, path, kind, value, is_gone, successor FROM removals"
            f" JOIN commits USING (number) WHERE name = ? AND live {_LATEST_FIRST}, 5, 6, 7, 9",
            [name],
        ):
            found.append((Commit(*row[:3]), Removal(*row[3:])))
        return found

    def renamed_to(self, name: str) -> set[str]:
        """The symbols that a plain rename turned into `name`."""
        pending = (each for found in self._pending_removals.values() for each in found)
        query = "SELECT name FROM removals JOIN commits USING (number) WHERE successor = ? AND live"
        names = {removal.name for removal in pending if removal.successor == name}
        return names | {old for (old,) in self._database.execute(query, [storable(name)])}

    def activity(self, since: str) -> list[tuple[str, int]]:
        """Each change to a file from that day on: the path, and the number of its commit."""
        query = f"SELECT path, number FROM {_CHANGES} AND day >= ? AND status != 'D'"
        return self._database.execute(query, [since]).fetchall()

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
