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
from typing import NamedTuple, TypeVar

from mem.base.cache import Cache, storable
from mem.base.git import Commit, Repository, diffs
from mem.base.git.objects import Objects
from mem.base.git.process import LACKS_HISTORY, noting_failure
from mem.source import words
from mem.source.formats import is_manifest
from mem.source.syntaxes import is_data_dump, syntax_of

# A rename is two changes, each naming the other path: D at the old path and R at the new.
# A change `is_unpatched` if it may have removed code, until its diff is read.
# `lacks` is empty until the commit is read, then an object that git lacked, or NULL for none.
# `stock` describes git's objects when those that it lacked were last looked for.
# `removed` has the words that each change took out of the source.
_SCHEMA = f"""
    CREATE TABLE head (id TEXT, stock TEXT);
    CREATE TABLE commits (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, day TEXT, generation INT,
        live INT DEFAULT 1, lacks TEXT, edits_source INT DEFAULT 0
    );
    CREATE INDEX partial ON commits (live, lacks) WHERE lacks IS NOT NULL;
    CREATE INDEX by_source ON commits (edits_source, live, generation);
    CREATE TABLE changes (
        change INTEGER PRIMARY KEY, path TEXT, number INT, status TEXT, other TEXT,
        before TEXT, after TEXT, is_manifest INT, is_unpatched INT, UNIQUE (path, number)
    );
    CREATE INDEX by_commit ON changes (number);
    CREATE INDEX unpatched ON changes (is_manifest) WHERE is_unpatched;
    CREATE TABLE former (name TEXT, path TEXT, PRIMARY KEY (name, path)) WITHOUT ROWID;
    CREATE VIRTUAL TABLE removed USING fts5(text, content = '', {words.TABLE_OPTIONS});
    CREATE TABLE blames (path TEXT PRIMARY KEY, id TEXT, days TEXT)
"""
_LACKING = "SELECT number, lacks FROM commits WHERE live = 1 AND lacks > ''"
_UNREAD = "SELECT id, number FROM commits WHERE live = 1 AND lacks = ''"
_UNPATCHED = """SELECT change, path, before, after FROM changes INDEXED BY unpatched
    JOIN commits USING (number) WHERE is_unpatched AND live AND lacks IS NULL"""
# Prose and data, though `makefile.md` has the name of a source file.
_NEVER_PATCHED = (".md", ".mdx", ".rst", ".snap", ".svg", ".csv", ".jsonl", ".ipynb")
_AT_ONCE = 1000  # commits, or edits, for one git process
_MOST_PROCESSES = 4  # with more, storing what they read is the slower part

T = TypeVar("T")
U = TypeVar("U")


class _Row(NamedTuple):
    """Of `changes`."""

    path: str
    number: int
    status: str
    other: str
    before: str
    after: str
    is_manifest: bool = False  # known only of a change that has a diff to read
    is_unpatched: bool = False


class _Unpatched(NamedTuple):
    change: int
    path: str
    before: str
    after: str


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
        rows: list[_Row] = []
        states = []
        batches = _in_batches(repository, diffs.changes, list(numbers), "Reading history")
        for changes in chain.from_iterable(batches):
            number = numbers[changes.commit]
            rows += (row for file in changes.files for row in _rows(file, number))
            patched = list(filter(_may_remove_code, changes.files))
            edits = (f.origin or f.path for f in changes.files if f.status not in ("A", "R100"))
            lacks = changes.lacks or diffs.first_absent(patched, changes.absent) or None
            states.append((lacks, any(map(syntax_of, edits)), number))
        insert = "INSERT OR IGNORE INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
        database.executemany(insert, rows)
        update = "UPDATE commits SET lacks = ?, edits_source = ? WHERE number = ?"
        database.executemany(update, states)
        departed = {row.path for row in rows if row.status == "D"}
        database.executemany("INSERT OR IGNORE INTO former VALUES (?, ?)", by_last_part(departed))


def _rows(file: diffs.Change, number: int) -> Iterator[_Row]:
    path, origin, blobs = storable(file.path), storable(file.origin), (file.before, file.after)
    if origin:
        yield _Row(path, number, file.status, origin, *blobs)
        row = _Row(origin, number, "D", path, *blobs)
    else:
        row = _Row(path, number, file.status, "", *blobs)
    if _may_remove_code(file):
        row = row._replace(is_manifest=is_manifest(file.origin or file.path), is_unpatched=True)
    yield row


def _may_remove_code(file: diffs.Change) -> bool:
    path = file.origin or file.path
    is_edit = file.before not in ("", file.after) and file.status != "T"
    return is_edit and bool(syntax_of(path)) and not path.endswith(_NEVER_PATCHED)


def _in_batches(
    repository: Repository,
    read: Callable[[Objects, list[U]], T],
    asked: list[U],
    label: str,
) -> Iterator[T]:
    """On a first run there are many. Git then reads ahead on other cores, and a bar is shown."""

    def batch(start: int) -> T:
        return read(repository.objects, asked[start : start + _AT_ONCE])

    starts = range(0, len(asked), _AT_ONCE)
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


def has_unread_patches(database: sqlite3.Connection) -> bool:
    return bool(database.execute(f"{_UNPATCHED} LIMIT 1").fetchone())


def read_patches(
    database: sqlite3.Connection, repository: Repository, only_manifests: bool
) -> None:
    """Record what each commit removed from the source. Costly, so done only when asked for."""
    # Git stores a file's versions as differences from each other, and keeps the last at hand.
    query = f"{_UNPATCHED} AND is_manifest >= ? ORDER BY path, number"
    rows = database.execute(query, [only_manifests])
    unread = list(map(_Unpatched._make, rows))
    with noting_failure(repository.gaps, "some removals are unknown"):
        for batch in _in_batches(repository, _patched, unread, "Reading code changes"):
            removals = [(edit.change, _lost(edit.path, patch)) for edit, patch in batch]
            with database:
                database.execute("BEGIN IMMEDIATE")
                _add_removals(database, removals)


def _patched(objects: Objects, edits: list[_Unpatched]) -> Iterator[tuple[_Unpatched, diffs.Patch]]:
    patches = diffs.patches(objects, [(edit.before, edit.after) for edit in edits])
    return zip(edits, patches, strict=True)


def _lost(path: str, patch: diffs.Patch) -> str:
    return "" if is_data_dump(path, len(patch.removed)) else words.lost(*patch)


def _add_removals(database: sqlite3.Connection, removals: list[tuple[int, str]]) -> None:
    """Unless another process has done so meanwhile."""
    update = "UPDATE changes SET is_unpatched = 0 WHERE change = ? AND is_unpatched"
    # The index is written out each time that a row comes below the one before it.
    rows = [row for row in sorted(removals) if database.execute(update, row[:1]).rowcount]
    insert = "INSERT INTO removed (rowid, text) VALUES (?, ?)"
    database.executemany(insert, ((change, lost) for change, lost in rows if lost))
