"""Git's history in a database, brought up to date a commit at a time.

It holds one row a commit and marks those that HEAD reaches. So a new commit or another branch
costs only the commits that differ, and no answer depends on the order of earlier runs. A commit
that git could not read in full names an object that it lacks, and is read again once that is there.
"""

import os
import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from itertools import chain, islice
from typing import TypeVar

from mem.base.cache import Cache, storable
from mem.base.git import Commit, Repository, diffs
from mem.base.git.objects import Objects
from mem.base.git.process import LACKS_HISTORY, noting_failure
from mem.source import words
from mem.source.syntaxes import is_data_dump, syntax_of

# A rename is two changes, each naming the other path: D at the old path and R at the new.
# `patch` is 0 if the commit cannot have removed code, 1 until its diff is read, then 2.
# `lacks` is empty until the commit is read, then an object that git lacked, or NULL for none.
# `stock` describes git's objects when those that it lacked were last looked for.
# `removed` has the words that each change took out of the source.
_SCHEMA = f"""
    CREATE TABLE head (id TEXT, stock TEXT);
    CREATE TABLE commits (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, day TEXT, generation INT,
        live INT DEFAULT 1, lacks TEXT, patch INT DEFAULT 0
    );
    CREATE INDEX partial ON commits (live, lacks) WHERE lacks IS NOT NULL;
    CREATE INDEX by_patch ON commits (patch, live, generation);
    CREATE TABLE changes (
        change INTEGER PRIMARY KEY, path TEXT, number INT, status TEXT, other TEXT,
        before TEXT, after TEXT, UNIQUE (path, number)
    );
    CREATE INDEX by_commit ON changes (number);
    CREATE TABLE former (name TEXT, path TEXT, PRIMARY KEY (name, path)) WITHOUT ROWID;
    CREATE VIRTUAL TABLE removed USING fts5(text, content = '', {words.TABLE_OPTIONS});
    CREATE TABLE blames (path TEXT PRIMARY KEY, id TEXT, days TEXT)
"""
_LACKING = "SELECT number, lacks FROM commits WHERE live = 1 AND lacks > ''"
_UNREAD = "SELECT id, number FROM commits WHERE live = 1 AND lacks = ''"
_COMMITS_AT_ONCE = 500
_MOST_PROCESSES = 4  # with more, storing what they read is the slower part

T = TypeVar("T")


def open_commits(repository: Repository, cache: Cache) -> sqlite3.Connection:
    # Deepening a shallow clone rewrites what is known about the same commits.
    database = cache.open("history", _SCHEMA, repository.shallow_boundary())
    if _cached_head(database) != repository.head:
        with database:
            database.execute("BEGIN IMMEDIATE")
            _follow_head(database, repository)
    with noting_failure(repository.gaps, "some renames, removals and dates are unknown"):
        if _lacks_objects(database):
            _notice_arrivals(database, repository)
        _read_changes(database, repository)
    if _lacks_objects(database):
        repository.gaps.add(LACKS_HISTORY)
    return database


def _lacks_objects(database: sqlite3.Connection) -> bool:
    return bool(database.execute(f"{_LACKING} LIMIT 1").fetchone())


def _cached_head(database: sqlite3.Connection) -> str:
    return next((head for (head,) in database.execute("SELECT id FROM head")), "")


def _follow_head(database: sqlite3.Connection, repository: Repository) -> None:
    def mark(commits: Iterable[tuple[Commit, list[str]]], live: bool) -> None:
        rows = ((live, commit.id) for commit, _ in commits)
        database.executemany("UPDATE commits SET live = ? WHERE id = ?", rows)

    old, new = _cached_head(database), repository.head
    if old and new and repository.has_commit(old):
        mark(repository.commits(old, exclude=new), False)
    else:  # the first run, or git has since pruned the old head
        database.execute("UPDATE commits SET live = 0")
        old = ""
    arrived = repository.commits(new, exclude=old) if new else []
    mark(arrived, True)
    for commit, parents in arrived:
        is_merge = len(parents) > 1  # which only repeats its branches, so is never read
        # A commit's generation exceeds its ancestors', whatever the clocks said.
        database.execute(
            "INSERT OR IGNORE INTO commits (id, day, lacks, generation)"
            " SELECT ?, ?, ?, coalesce(max(generation), 0) + 1"
            f" FROM commits WHERE id IN ({', '.join('?' * len(parents))})",
            [commit.id, commit.day, None if is_merge else "", *parents],
        )
    database.execute("DELETE FROM head")
    database.execute("INSERT INTO head VALUES (?, '')", [new])


def _notice_arrivals(database: sqlite3.Connection, repository: Repository) -> None:
    """Forget what was read of each commit for which git now has the object that it lacked."""
    stock = repository.objects.stock()
    if stock and database.execute("SELECT 1 FROM head WHERE stock = ?", [stock]).fetchone():
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        lacking = dict(database.execute(_LACKING))
        missing = repository.objects.missing(lacking.values())
        if arrived := [[number] for number, name in lacking.items() if name not in missing]:
            database.executemany("UPDATE commits SET lacks = '' WHERE number = ?", arrived)
            unread = "SELECT number FROM commits WHERE lacks = ''"
            database.execute(f"DELETE FROM changes WHERE number IN ({unread})")
        database.execute("UPDATE head SET stock = ?", [stock])


def _read_changes(database: sqlite3.Connection, repository: Repository) -> None:
    if not database.execute(_UNREAD).fetchone():
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        numbers = dict(database.execute(_UNREAD))
        rows, states = [], []
        batches = _in_batches(repository, diffs.changes, list(numbers), "Reading history")
        for changes in chain.from_iterable(batches):
            number = numbers[changes.commit]
            for status, path, origin, *blobs in changes.files:
                rows.append((storable(path), number, status, storable(origin), *blobs))
                if origin:
                    rows.append((storable(origin), number, "D", storable(path), *blobs))
            edits = (f.origin or f.path for f in changes.files if f.status not in ("A", "R100"))
            edits_source = any(map(syntax_of, edits))
            lacks = changes.lacks or (edits_source and changes.patch_lacks) or None
            states.append((lacks, edits_source, number))
        database.executemany("INSERT OR IGNORE INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)
        database.executemany("UPDATE commits SET lacks = ?, patch = ? WHERE number = ?", states)
        departed = {path for path, _, status, *_ in rows if status == "D"}
        database.executemany("INSERT OR IGNORE INTO former VALUES (?, ?)", by_last_part(departed))


def _in_batches(
    repository: Repository,
    read: Callable[[Objects, list[str]], Iterable[T]],
    commits: list[str],
    label: str,
) -> Iterator[list[T]]:
    """On a first run there are many. Git then reads ahead on other cores, and a bar is shown."""

    def batch(start: int) -> list[T]:
        return list(read(repository.objects, commits[start : start + _COMMITS_AT_ONCE]))

    starts = range(0, len(commits), _COMMITS_AT_ONCE)
    if len(starts) < 2:
        yield from map(batch, starts)
        return
    from concurrent.futures import ThreadPoolExecutor  # late: a warm run has no use for it

    ahead = min(os.cpu_count() or 1, _MOST_PROCESSES)
    with ThreadPoolExecutor(ahead) as pool:
        # A thread needs the context for its time limit.
        jobs = (pool.submit(copy_context().run, batch, start) for start in starts)
        running = deque(islice(jobs, ahead))
        for _ in repository.progress(starts, label):
            done = running.popleft().result()
            running.extend(islice(jobs, 1))
            yield done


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
    unread = "SELECT id FROM commits WHERE patch = 1 AND live = 1 AND lacks IS NULL"
    commits = [commit for (commit,) in database.execute(f"{unread} ORDER BY number")]
    with noting_failure(repository.gaps, "some removals are unknown"):
        for batch in _in_batches(repository, diffs.patches, commits, "Reading code changes"):
            with database:
                database.execute("BEGIN IMMEDIATE")
                for commit, patches in batch:
                    if patches is None:
                        repository.gaps.add(LACKS_HISTORY)
                    else:
                        _add_removals(database, commit, patches)


def _add_removals(database: sqlite3.Connection, commit: str, patches: list[diffs.Patch]) -> None:
    """Unless another process has done so meanwhile."""
    unread = "SELECT number FROM commits WHERE id = ? AND patch = 1"
    for (number,) in database.execute(unread, [commit]).fetchall():
        by_blobs = {(patch.before, patch.after): patch for patch in patches}
        query = "SELECT * FROM changes WHERE number = ? AND status NOT LIKE 'R%'"
        for change, path, *_, before, after in database.execute(query, [number]).fetchall():
            patch = by_blobs.get((before, after))
            is_own = patch and syntax_of(path) and not is_data_dump(path, len(patch.removed))
            if patch and is_own and (lost := words.lost(patch.removed, patch.added)):
                row = change, words.searchable(lost)
                database.execute("INSERT INTO removed (rowid, text) VALUES (?, ?)", row)
        database.execute("UPDATE commits SET patch = 2 WHERE number = ?", [number])
