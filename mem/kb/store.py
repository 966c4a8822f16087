"""Pages by path. Each file is parsed at most once, and not at all while the cache knows it."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple

from mem.base.cache import storable
from mem.base.cores import on_two_cores
from mem.base.digests import digest
from mem.base.encodings import Encoding
from mem.base.errors import Unreadable
from mem.base.memo import Memo
from mem.base.time_limits import check_time
from mem.base.trees import Tree
from mem.kb.layout import Place, stem
from mem.kb.page import Page
from mem.markdown.dialect import Dialect
from mem.markdown.document import Document

SCHEMA = """
    CREATE TABLE stamps (path TEXT PRIMARY KEY, stamp TEXT, digest TEXT) WITHOUT ROWID;
    CREATE TABLE summary (stamps TEXT, digests TEXT);
    CREATE TABLE pages (path TEXT PRIMARY KEY, key TEXT, data TEXT)
"""


class Reader(NamedTuple):
    """All besides its own path and bytes that decides how a page is read."""

    key: str
    memo: Memo
    place: Callable[[str], Place]
    statuses: Mapping[str, str]
    dialect: Callable[[str], Dialect]


class PageStore(Mapping[str, Page]):
    """The pages in `stamps`, in path order. Other Markdown files can be had with `read`."""

    def __init__(
        self,
        tree: Tree,
        stamps: dict[str, str],
        database: sqlite3.Connection | None,
        reader: Reader,
    ) -> None:
        self.reader = reader
        self._tree = tree
        self._database = database
        self._unchanged_in: PageStore | None = None  # the store that this one is laid over
        self._pages: dict[str, Page] = {}
        self._documents: dict[str, Document] = {}
        self._data: dict[str, bytes] = {}
        self._encodings: dict[str, Encoding] = {}
        self._texts: dict[str, str] = {}
        self._all: list[Page] = []
        # Only all pages together can tell which are superseded, so their owner is asked.
        self.find_replaced: Callable[[], Collection[str]] = tuple
        # For each page, a digest of its path and bytes: the key to everything derived from it.
        self.digests = self._summarised(stamps)

    def _summarised(self, stamps: dict[str, str]) -> dict[str, str]:
        """Usually no file has changed, and then one row says so for all of them."""
        database = self._database
        if not (database and stamps and all(stamps.values())):
            return self._refreshed(stamps)
        key = digest("\0".join([*stamps, *stamps.values()]))
        row = database.execute("SELECT digests FROM summary WHERE stamps = ?", [key]).fetchone()
        if row:
            return dict(zip(sorted(stamps), row[0].split(), strict=True))
        digests = self._refreshed(stamps)
        with database:
            database.execute("DELETE FROM summary")
            database.execute("INSERT INTO summary VALUES (?, ?)", [key, " ".join(digests.values())])
        return digests

    def _refreshed(self, stamps: dict[str, str]) -> dict[str, str]:
        rows = self._database.execute("SELECT * FROM stamps") if self._database else ()
        known = {row[0]: row for row in rows}
        changed, digests = [], dict.fromkeys(sorted(stamps), "")
        for path, stamp in stamps.items():
            row = known.pop(path, None) or known.pop(storable(path), (path, "", ""))
            digests[path] = row[2]
            if not stamp or stamp != row[1]:
                digests[path] = self._key(path)
                if (stamp, digests[path]) != row[1:]:
                    changed.append((storable(path), stamp, digests[path]))
        if self._database and (changed or known):
            with self._database as database:
                database.executemany("DELETE FROM stamps WHERE path = ?", zip(known))
                database.executemany("DELETE FROM pages WHERE path = ?", zip(known))
                database.executemany("REPLACE INTO stamps VALUES (?, ?, ?)", changed)
        return digests

    def over(
        self, tree: Tree, reader: Reader, gone: Collection[str], changed: Mapping[str, str]
    ) -> "PageStore":
        """These pages in another tree. A page that differs there may come with its digest."""
        other = PageStore(tree, {}, None, reader)
        other._unchanged_in = self
        digests = {path: key for path, key in self.digests.items() if path not in gone}
        digests |= {path: key or other._key(path) for path, key in changed.items()}
        other.digests = dict(sorted(digests.items()))
        return other

    def _base_for(self, path: str) -> "PageStore | None":
        base = self._unchanged_in
        is_same = base and path in self.digests and base.digests.get(path) == self.digests[path]
        return base if base and is_same and base.reader.key == self.reader.key else None

    def _key(self, path: str) -> str:
        try:
            return digest(f"{path}\0{digest(self._bytes(path))}")
        except Unreadable as error:
            return digest(f"{path}\0\0{error.message}")

    def __len__(self) -> int:
        return len(self.digests)

    def __iter__(self) -> Iterator[str]:
        return iter(self.digests)

    def __contains__(self, path: object) -> bool:
        return path in self.digests

    def __getitem__(self, path: str) -> Page:
        if path not in self.digests:
            raise KeyError(path)
        return self.read(path)

    def spelling(self, path: str) -> str | None:
        """The page at `path`, or at one that differs only in letter case and accents."""
        found = path if path in self else self._tree.spelling(path)
        return found if found in self else None

    def all(self) -> list[Page]:
        """Every page. Much faster than asking for each."""
        if not self._all:
            self._load_all()
            self._all = [self.read(path) for path in self.digests]
        return self._all

    def _load_all(self) -> None:
        if self._unchanged_in is not None:
            self._unchanged_in._load_all()
        elif not self._pages.keys() >= self.digests.keys():
            rows = self._database.execute("SELECT key, data FROM pages") if self._database else ()
            stored, fresh = dict(rows), {}
            for path, key in self.digests.items():
                if key not in stored:
                    fresh[path] = key
                elif path not in self._pages:
                    self._pages[path] = Page.load(stored[key])
            try:
                self._parse([path for path in fresh if path not in self._pages])
            finally:  # a run that is out of time leaves the next one less to do
                self._save({path: key for path, key in fresh.items() if path in self._pages})

    @cached_property
    def replaced(self) -> Collection[str]:
        return self.find_replaced()

    def read(self, path: str) -> Page:
        """Any Markdown file of the tree as a page, inside the knowledge base or not."""
        return self.as_written(path).replaced() if path in self.replaced else self.as_written(path)

    def as_written(self, path: str) -> Page:
        """The page by its own text alone."""
        if path not in self._pages and (base := self._base_for(path)):
            self._pages[path] = base.as_written(path)
        if path not in self._pages:
            key = self.digest(path)
            query, row = "SELECT data FROM pages WHERE path = ? AND key = ?", None
            if self._database:
                row = self._database.execute(query, [storable(path), key]).fetchone()
            if row:
                self._pages[path] = Page.load(row[0])
            else:
                self._parse([path])
                self._save({path: key})
        return self._pages[path]

    def digest(self, path: str) -> str:
        return self.digests.get(path) or self._key(path)

    def standing_key(self, path: str) -> str:
        """Changes with the page's bytes, and when another page supersedes it."""
        return self.digest(path) + ("-replaced" if path in self.replaced else "")

    def text(self, path: str) -> str:
        """Raises `Unreadable`, as does `document`."""
        if path not in self._texts:
            data = self._bytes(path)
            encoding = self._encodings[path] = self._tree.encoding_of(path, data)
            self._texts[path] = encoding.decode(data)
        return self._texts[path]

    def _bytes(self, path: str) -> bytes:
        """Read once, so that the text is that of the digest."""
        if path not in self._data:
            self._data[path] = self._tree.read(path)
        return self._data[path]

    def document(self, path: str) -> Document:
        if base := self._base_for(path):
            return base.document(path)
        if path not in self._documents:
            check_time()
            self._documents[path] = self.parser(path)()
        return self._documents[path]

    def parser(self, path: str) -> Callable[[], Document]:
        """Gives the `document` and reads nothing more, so another process may call it."""
        from mem.markdown.parser import parse  # late: pages from the cache need no parser

        if base := self._base_for(path):
            return base.parser(path)
        if document := self._documents.get(path):
            return lambda: document
        return partial(parse, self.text(path), self.reader.dialect(path))

    def _parse(self, paths: list[str]) -> None:
        jobs, sizes = [], []
        with self.reader.memo.batch():
            for path in paths:
                place = self.reader.place(path)
                try:
                    sizes.append(len(self.text(path)))
                    jobs.append(
                        partial(_read, self.parser(path), path, place, self.reader.statuses)
                    )
                except Unreadable as error:
                    self._pages[path] = _unreadable(path, place, error)
        for page, document in on_two_cores(jobs, sizes):
            if document:
                self._documents[page.path] = document
                page = page._replace(is_legacy=self._encodings[page.path].is_legacy)
            self._pages[page.path] = page

    def _save(self, keys: dict[str, str]) -> None:
        if self._database and keys:
            # A file that changed after its stamp was taken must not be stored under the old key.
            rows = [
                (storable(path), key, self._pages[path].dump())
                for path, key in keys.items()
                if self._key(path) == key
            ]
            with self._database as database:
                database.executemany("REPLACE INTO pages VALUES (?, ?, ?)", rows)


def _read(
    parser: Callable[[], Document], path: str, place: Place, statuses: Mapping[str, str]
) -> tuple[Page, Document | None]:
    from mem.kb.distill import distill  # late: it needs the parsers

    try:
        document = parser()
        return distill(document, path, place, statuses), document
    except Unreadable as error:
        return _unreadable(path, place, error), None


def _unreadable(path: str, place: Place, error: Unreadable) -> Page:
    return Page(path, *place, title=stem(path), unreadable=error.message)


class PageFile:
    """One page and nothing else, as the subject of work whose result is kept."""

    def __init__(self, store: PageStore, page: Page) -> None:
        self._store = store
        self.page = page
        self.path = page.path
        self.key = store.reader.key + store.standing_key(page.path)

    @property
    def text(self) -> str:
        return self._store.text(self.path)

    @property
    def document(self) -> Document:
        return self._store.document(self.path)
