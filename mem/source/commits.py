"""Git's history in a database, brought up to date a commit at a time.

It holds one row a commit and marks those that HEAD reaches. So a new commit or another branch
costs only the commits that differ, and no answer depends on the order of earlier runs.
"""

import sqlite3
from collections.abc import Iterable

from mem.base.cache import Cache, storable
from mem.base.errors import MemError
from mem.base.git import Commit, Repository
from mem.source.lexing import family

# A rename is two changes, each naming the other path: D at the old path and R at the new.
# `patch` is 0 if the commit cannot have removed code, 1 until its diff is read, then 2.
_SCHEMA = """
    CREATE TABLE head (id TEXT);
    CREATE TABLE commits (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, day TEXT, generation INT,
        live INT DEFAULT 1, whole INT DEFAULT 1, patch INT DEFAULT 0
    );
    CREATE INDEX partial ON commits (live) WHERE NOT whole;
    CREATE INDEX by_patch ON commits (patch, live, generation);
    CREATE TABLE changes (
        path TEXT, number INT, status TEXT, other TEXT, PRIMARY KEY (path, number)
    ) WITHOUT ROWID;
    CREATE TABLE former (name TEXT, path TEXT, PRIMARY KEY (name, path)) WITHOUT ROWID;
    CREATE TABLE removals (
        number INT, name TEXT, path TEXT, kind TEXT, value TEXT, is_gone INT, successor TEXT
    );
    CREATE INDEX by_name ON removals (name);
    CREATE TABLE blames (path TEXT PRIMARY KEY, id TEXT, days TEXT)
"""
_PATCHES_AT_ONCE = 500


def open_commits(repository: Repository, cache: Cache) -> sqlite3.Connection:
    # Deepening a shallow clone rewrites what is known about the same commits.
    database = cache.open("history", _SCHEMA, repository.shallow_boundary())
    if _cached_head(database) != repository.head:
        with database:
            database.execute("BEGIN IMMEDIATE")
            _follow_head(database, repository)
    return database


def _cached_head(database: sqlite3.Connection) -> str:
    return next((head for (head,) in database.execute("SELECT id FROM head")), "")


def _follow_head(database: sqlite3.Connection, repository: Repository) -> None:
    def mark(commits: Iterable[tuple[Commit, list[str]]], live: bool) -> None:
        rows = ((live, commit.id) for commit, _ in commits)
        database.executemany("UPDATE commits SET live = ? WHERE id = ?", rows)

    old, new = _cached_head(database), repository.head
    left = repository.commits(old, exclude=new) if old and new else None
    if left is None:  # the first run, or git has since pruned the old head
        database.execute("UPDATE commits SET live = 0")
        old = ""
    arrived = repository.commits(new, exclude=old) if new else []
    if arrived is None:
        raise MemError("git", "git cannot list the history", "`git fsck` shows the damage")
    mark(left or (), False)
    mark(arrived, True)
    _read_changes(database, repository, _add(database, arrived))
    database.execute("DELETE FROM head")
    database.execute("INSERT INTO head VALUES (?)", [new])


def _add(database: sqlite3.Connection, commits: list[tuple[Commit, list[str]]]) -> dict[str, int]:
    """The numbers of the commits that are new. A merge only repeats its branches, so has none."""
    numbers = {}
    for commit, parents in commits:
        # A commit's generation exceeds its ancestors', whatever the clocks said.
        added = database.execute(
            "INSERT OR IGNORE INTO commits (id, day, generation)"
            " SELECT ?, ?, coalesce(max(generation), 0) + 1"
            f" FROM commits WHERE id IN ({', '.join('?' * len(parents))})",
            [commit.id, commit.day, *parents],
        )
        if added.rowcount and len(parents) < 2:
            numbers[commit.id] = added.lastrowid or 0
    return numbers


def _read_changes(
    database: sqlite3.Connection, repository: Repository, numbers: dict[str, int]
) -> None:
    rows, flags = [], []
    for commit_id, changes, whole in repository.changes(list(numbers)):
        number = numbers[commit_id]
        for status, path, origin in changes:
            rows.append((storable(path), number, status, storable(origin)))
            if origin:
                rows.append((storable(origin), number, "D", storable(path)))
        edits = (origin or path for status, path, origin in changes if status not in ("A", "R100"))
        flags.append((whole, any(map(family, edits)), number))
    database.executemany("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?)", sorted(rows))
    database.executemany("UPDATE commits SET whole = ?, patch = ? WHERE number = ?", flags)
    departed = {path for path, _, status, _ in rows if status == "D"}
    database.executemany("INSERT OR IGNORE INTO former VALUES (?, ?)", by_last_part(departed))


def by_last_part(files: Iterable[str]) -> set[tuple[str, str]]:
    """Each file and each folder above it, under the last part of its path."""
    found = set()
    for path in files:
        while path:
            folder, _, name = path.rpartition("/")
            found.add((name, path))
            path = folder
    return found


def read_patches(database: sqlite3.Connection, repository: Repository) -> None:
    """Record what each commit removed from the source. Costly, so done only when asked for."""
    unread = f"SELECT id, number FROM commits WHERE patch = 1 AND live LIMIT {_PATCHES_AT_ONCE}"
    while database.execute(unread).fetchone():
        from mem.source.patches import removals

        with database:
            database.execute("BEGIN IMMEDIATE")
            numbers = dict(database.execute(unread))
            patches = dict(repository.patches(list(numbers)))
            for commit_id, number in numbers.items():
                rows = {(number, *removal) for removal in removals(patches.get(commit_id, ""))}
                database.executemany("INSERT INTO removals VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
                update = "UPDATE commits SET patch = 2, whole = whole AND ? WHERE number = ?"
                database.execute(update, [commit_id in patches, number])
