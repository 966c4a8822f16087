"""What happened to each file, from git's history.

The cache holds one row a commit and marks those that HEAD reaches. So a new commit or another
branch costs only the commits that differ, and no answer depends on the order of earlier runs.
"""

import json
from collections.abc import Iterable

from mem.errors import MemError
from mem.git import Commit, Repository
from mem.kb.cache import Cache, storable

_SCHEMA = """
    CREATE TABLE head (id TEXT);
    CREATE TABLE commits (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, day TEXT, generation INT, live INT, whole INT
    );
    CREATE INDEX partial ON commits (live) WHERE NOT whole;
    CREATE TABLE changes (
        path TEXT, number INT, status TEXT, other TEXT, PRIMARY KEY (path, number)
    ) WITHOUT ROWID;
    CREATE TABLE blames (path TEXT PRIMARY KEY, id TEXT, days TEXT)
"""
# A rename is two rows, each naming the other path: D at the old path and R at the new.
_LIVE_CHANGES = "changes JOIN commits USING (number) WHERE live"
_EVER = 2**62


class History:
    def __init__(self, repository: Repository, cache: Cache) -> None:
        self.repository = repository
        # Deepening a shallow clone rewrites what is known about the same commits.
        self.database = cache.open("history", _SCHEMA, repository.shallow_boundary())
        if self._cached_head() != repository.head:
            with self.database:
                self.database.execute("BEGIN IMMEDIATE")
                self._follow_head()

    def _cached_head(self) -> str:
        return next((head for (head,) in self.database.execute("SELECT id FROM head")), "")

    def _follow_head(self) -> None:
        database, repository = self.database, self.repository
        old, new = self._cached_head(), repository.head
        left = repository.commits(old, exclude=new) if old and new else None
        if left is None:  # the first run, or git has since pruned the old head
            database.execute("UPDATE commits SET live = 0")
            old = ""
        self._set_live((commit for commit, _ in left or ()), False)
        arrived = repository.commits(new, exclude=old) if new else []
        if arrived is None:
            raise MemError("git", "git cannot list the history", "`git fsck` shows the damage")
        self._set_live((commit for commit, _ in arrived), True)
        self._read(arrived)
        database.execute("DELETE FROM head")
        database.execute("INSERT INTO head VALUES (?)", [new])

    def _set_live(self, commits: Iterable[Commit], live: bool) -> None:
        rows = ((live, commit.id) for commit in commits)
        self.database.executemany("UPDATE commits SET live = ? WHERE id = ?", rows)

    def _read(self, commits: list[tuple[Commit, list[str]]]) -> None:
        database, numbers = self.database, {}
        for commit, parents in commits:
            # A commit's generation exceeds its ancestors', whatever the clocks said.
            added = database.execute(
                "INSERT OR IGNORE INTO commits SELECT NULL, ?, ?, coalesce(max(generation), 0) + 1,"
                f" 1, 1 FROM commits WHERE id IN ({', '.join('?' * len(parents))})",
                [commit.id, commit.day, *parents],
            )
            if added.rowcount and len(parents) < 2:  # a merge only repeats its branches' changes
                numbers[commit.id] = added.lastrowid
        rows = []
        for commit_id, changes, whole in self.repository.changes(list(numbers)):
            number = numbers[commit_id]
            for status, path, origin in changes:
                rows.append((storable(path), number, status, storable(origin)))
                if origin:
                    rows.append((storable(origin), number, "D", storable(path)))
            if not whole:
                database.execute("UPDATE commits SET whole = 0 WHERE number = ?", [number])
        database.executemany("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?)", sorted(rows))

    def last_change(self, path: str, before: int = _EVER) -> Commit | None:
        """The latest commit that changed the file's content. Only moving it is no change."""
        rows = self.database.execute(
            f"SELECT id, day, generation, status, other FROM {_LIVE_CHANGES}"
            " AND path = ? AND generation < ? AND status != 'D'"
            " ORDER BY day DESC, generation DESC, id LIMIT 1",
            [storable(path), before],
        )
        for commit_id, day, generation, status, origin in rows:
            earlier = self.last_change(origin, generation) if status == "R100" else None
            return earlier or Commit(commit_id, day)
        return None

    def line_days(self, path: str) -> dict[str, str]:
        """The day on which each committed line of a file was written, by its stripped text."""
        commit = self.last_change(path)
        if commit is None:
            return {}
        key = storable(path), commit.id
        for (days,) in self.database.execute(
            "SELECT days FROM blames WHERE (path, id) = (?, ?)", key
        ):
            return dict(json.loads(days))
        days = self.repository.line_dates(path)
        with self.database:
            self.database.execute("REPLACE INTO blames VALUES (?, ?, ?)", [*key, json.dumps(days)])
        return days
