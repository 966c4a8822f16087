"""The keyword index. Opening it brings it up to date, so there is no step to forget."""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from mem.audience.view import View
from mem.base.cache import storable
from mem.base.cores import on_two_cores
from mem.base.trees import fold
from mem.kb.page import Page
from mem.recall.passages import FIELD_WEIGHTS, Passage, passages_in
from mem.recall.query import Query
from mem.recall.spelling import respelled
from mem.recall.words import Stems, indexed

# A passage's rowid is its page's id, shifted, plus its number in the page.
SHIFT = 10
# Text is split into words before SQLite sees it, so only a space may part two.
_AS_SPLIT = """tokenize = "ascii tokenchars '+#.-_:@$'" """
_SCHEMA = f"""
    CREATE TABLE pages (
        id INTEGER PRIMARY KEY, key TEXT UNIQUE, path TEXT, weight REAL, labels TEXT
    );
    CREATE VIRTUAL TABLE passages USING fts5(
        title, keys, heading, body, section UNINDEXED, start UNINDEXED, stop UNINDEXED,
        text UNINDEXED, {_AS_SPLIT}
    );
    CREATE VIRTUAL TABLE spellings USING fts5(words, detail = none, columnsize = 0, {_AS_SPLIT});
    CREATE VIRTUAL TABLE vocabulary USING fts5vocab(spellings, row)
"""
_ADD_PASSAGE = """
    INSERT INTO passages (rowid, title, keys, heading, body, section, start, stop, text)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
"""
_SCORE = f"-bm25(passages, {', '.join(map(str, FIELD_WEIGHTS))})"
# By the part of a query: the share of its own BM25 score that it adds to that of the terms,
SHARES = {"names": 0.5, "compounds": 0.6, "pairs": 0.2, "runs": 2.0, "volatile": 0.15}
# and the factor for a passage that holds all of it.
BOOSTS = {"terms": 1.25, "names": 1.25, "whole": 1.5}
_CANDIDATES = 300


Filters = tuple[tuple[str, ...], ...]  # a page needs one label from each group


class Ranked(NamedTuple):
    row: int
    score: float

    @property
    def page(self) -> int:
        return self.row >> SHIFT


class Found(NamedTuple):
    """A passage that answers a request."""

    page: Page
    section: str
    start: int
    end: int
    score: float
    link_sources: list[str]


class _Entry(NamedTuple):
    """What the index holds of one page's text."""

    rows: list[tuple[str | int, ...]]  # the columns of each passage
    spellings: str


def _entry(passages: list[Passage], title: str, stems: Stems) -> _Entry:
    rows: list[tuple[str | int, ...]] = []
    spellings: set[str] = set()
    for passage in passages:
        _, keys, heading, body = fields = passage.fields(title)
        words = list(map(indexed, fields))
        spellings.update(*words)
        text = storable(". ".join(filter(None, (title, heading, keys, body))))
        rows.append((*map(stems.joined, words), passage.section, passage.start, passage.end, text))
    return _Entry(rows, " ".join(spellings))


def _labels(page: Page) -> list[str]:
    """What filters can ask for, each as `name=value`."""
    status = page.status
    values = {
        "kind": [page.kind],
        "status": [status.name, status.text, f"is {status.state}"],
        "tag": page.fields.get("tags", []),
        "workstream": page.fields.get("workstream", []),
        "has": ["files" if "files" in page.fields else "", "pin" if page.is_pinned else ""],
    }
    return [f"{name}={fold(value)}" for name, found in values.items() for value in found if value]


def page_weight(page: Page) -> float:
    if page.role in ("core", "template") or page.unreadable:
        return 0
    if page.is_retired:
        return 0.25
    # Many an `index.md` is a manual, with a few links at most.
    entries = sum(link.role == "entry" for link in page.links)
    is_listing = page.role == "index" and entries >= len(page.headings)
    return 0.6 if is_listing or page.kind == "log" else 1


class SearchIndex:
    def __init__(self, view: View) -> None:
        self.view = view
        self.name = f"{view.id}-{view.scope}-{view.audience.name.lower()}"
        self._stems = Stems(view.config["kb_language"])
        self._read: dict[str, Query] = {}
        inputs = f"{view.reading_key} {self._stems.identity}"
        self.database = view.cache.open(f"search-{self.name}", _SCHEMA, inputs)
        self._paths = {view.pages.standing_key(path): path for path in view.pages}
        if self._stored() != self._paths.keys():
            with self.database:
                self.database.execute("BEGIN IMMEDIATE")
                self._refresh()

    def _stored(self) -> set[str]:
        (keys,) = self.database.execute("SELECT group_concat(key) FROM pages").fetchone()
        return set(keys.split(",")) if keys else set()

    def _refresh(self) -> None:
        stored = self._stored()
        self._forget(stored - self._paths.keys())
        fresh = sorted(self._paths[key] for key in self._paths.keys() - stored)
        if len(fresh) > 50:
            self.view.pages.all()  # in one go
        pages = [self.view.pages[path] for path in fresh]
        entries = on_two_cores(list(map(self._job, pages)), [page.tokens * 4 for page in pages])
        for page, entry in zip(pages, entries, strict=True):
            self._add(page, entry)

    def _job(self, page: Page) -> Callable[[], _Entry | None]:
        if not page_weight(page):
            return lambda: None
        parser, relative = self.view.pages.parser(page.path), self.view.relative(page.path)
        return lambda: _entry(passages_in(parser(), page, relative), page.title, self._stems)

    def _add(self, page: Page, entry: _Entry | None) -> None:
        key, labels = self.view.pages.standing_key(page.path), json.dumps(_labels(page))
        insert = "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?)"
        details = key, storable(page.path), page_weight(page), labels
        number = self.database.execute(insert, details).lastrowid or 0
        if entry:
            rows = ((row, *columns) for row, columns in enumerate(entry.rows, number << SHIFT))
            self.database.executemany(_ADD_PASSAGE, rows)
            insert = "INSERT INTO spellings (rowid, words) VALUES (?, ?)"
            self.database.execute(insert, [number, entry.spellings])

    def _forget(self, keys: Iterable[str]) -> None:
        query = "SELECT id FROM pages WHERE key = ?"
        for key in keys:
            number = self.database.execute(query, [key]).fetchone()[0]
            bounds = number << SHIFT, (number + 1) << SHIFT
            self.database.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", bounds)
            self.database.execute("DELETE FROM spellings WHERE rowid = ?", [number])
            self.database.execute("DELETE FROM pages WHERE id = ?", [number])

    def _condition(self, filters: Filters) -> tuple[str, list[str]]:
        clauses = ["weight > 0"]
        for group in filters:
            clauses.append("(" + " OR ".join(["instr(labels, ?)"] * len(group)) + ")")
        return " AND ".join(clauses), [json.dumps(label) for group in filters for label in group]

    def allowed(self, filters: Filters) -> dict[int, tuple[str, float]]:
        """By id, the path and weight of each page that passes."""
        condition, values = self._condition(filters)
        rows = self.database.execute(f"SELECT id, key, weight FROM pages WHERE {condition}", values)
        return {id_: (self._paths[key], weight) for id_, key, weight in rows if key in self._paths}

    def read(self, text: str) -> Query:
        """The query, with its last word completed and its typos mended."""
        if (text := text.strip()) not in self._read:
            self._read[text] = respelled(Query.parse(text), self._has, self._starting, self._stems)
        return self._read[text]

    def _has(self, word: str) -> bool:
        query = "SELECT 1 FROM passages WHERE passages MATCH ? LIMIT 1"
        return bool(self.database.execute(query, [self._match([word])]).fetchone())

    def _starting(self, start: str) -> dict[str, int]:
        query = "SELECT term, doc FROM vocabulary WHERE term >= ? AND term < ?"
        return dict(self.database.execute(query, [start, f"{start}\uffff"]))

    def _match(self, phrases: list[str], operator: str = "OR") -> str:
        """An FTS5 expression. No word holds a quotation mark, so none is syntax."""
        stemmed = dict.fromkeys(self._stems.joined(phrase.split()) for phrase in phrases)
        return f" {operator} ".join(f'"{phrase}"' for phrase in stemmed)

    def _scores(self, expression: str, filters: Filters, limit: int) -> dict[int, float]:
        if not expression:
            return {}
        condition, values = self._condition(filters)
        # CROSS JOIN fixes the order: the full-text match first, then each row's page.
        query = (
            f"SELECT passages.rowid, {_SCORE} * weight AS score FROM passages CROSS JOIN pages"
            f" ON id = passages.rowid >> {SHIFT} WHERE passages MATCH ? AND {condition}"
            " ORDER BY score DESC, path, passages.rowid LIMIT ?"
        )
        return dict(self.database.execute(query, [expression, *values, limit]))

    def rank(self, query: Query, filters: Filters, pages: int) -> list[Ranked]:
        """Passages, best first, from at least that many pages if so many match."""
        phrases = query.terms or query.volatile
        if not phrases:
            return []
        limit = max(_CANDIDATES, pages * 4)
        scores = self._scores(self._match(phrases), filters, limit)
        if len(scores) == limit and len({row >> SHIFT for row in scores}) < pages:
            scores = self._scores(self._match(phrases), filters, -1)
        for part, share in SHARES.items():
            expression = self._match(getattr(query, part))
            for row, score in self._scores(expression, filters, limit).items():
                scores[row] = scores.get(row, 0) + share * score
        for part, factor in BOOSTS.items():
            if len(query.terms) > 1 or part == "names":
                expression = self._match(getattr(query, part), "AND")
                for row in self._scores(expression, filters, limit).keys() & scores.keys():
                    scores[row] *= factor
        return sorted(map(Ranked._make, scores.items()), key=lambda ranked: -ranked.score)

    def holding(self, phrases: list[str], filters: Filters) -> list[Ranked]:
        """Every passage with one of the phrases, best first."""
        return list(map(Ranked._make, self._scores(self._match(phrases), filters, -1).items()))

    def passage(self, ranked: Ranked, link_sources: list[str]) -> Found | None:
        """None if it has just been replaced."""
        query = (
            "SELECT key, section, start, stop FROM passages JOIN pages ON id = ?"
            " WHERE passages.rowid = ?"
        )
        for key, section, start, end in self.database.execute(query, [ranked.page, ranked.row]):
            if key in self._paths:
                page = self.view.pages[self._paths[key]]
                return Found(page, section, start, end, ranked.score, link_sources)
        return None
