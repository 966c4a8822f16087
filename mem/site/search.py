"""The words, weights and passages of `mem search`, as the files that the site's search reads.

There are three sorted tables, each cut into small files, so that a query loads few of them:

    words     a word as pages spell it: how many pages use it, and its stem if that differs
    stems     a stem: where it stands
    passages  a passage's number: what to show of it

All words of all passages are numbered in one sequence. A place is four times such a number, plus
the number of the field. Every file is a script, because a page opened from disk may load one but
may not fetch JSON.
"""

import json
from array import array
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby
from operator import sub
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from mem.base.digests import digest
from mem.base.patterns import regex
from mem.base.stop_words import STOP_WORDS
from mem.kb.page import Page
from mem.recall import query, spelling
from mem.recall.index import BOOSTS, SHARES, page_weight
from mem.recall.passages import FIELD_WEIGHTS, Passage, passages
from mem.recall.words import PLAIN_LETTERS, Stems, indexed
from mem.site.catalog import Catalog
from mem.site.frame import retired_as
from mem.site.text import printable
from mem.site.titles import as_title

MAX_PLACES = 8000  # of one stem, about 30 kB; a commoner one keeps only its best passages
_FIELDS = len(FIELD_WEIGHTS)
_FILE_SIZES = {"words": 8000, "stems": 8000, "passages": 16_000}  # roughly, in characters
_MAX_EXCERPT = 6000
# `::: tip`, which the parser keeps as text when a title follows; but not `::: package.module`
_CONTAINER = regex(r"(?<!\S):{3,} ?(?:callout )?\{?[\w-]*\}?(?![\w.-])")
_STATIC = Path(__file__).with_name("static")
_ENGINE = ("search-words.js", "search-index.js", "search-rank.js", "search-marks.js")
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode

Row = tuple[str | int, list[Any]]  # a key and its value


class SearchRecord(NamedTuple):
    page: Page
    passages: list[Passage]


def record(catalog: Catalog, page: Page, body: str) -> SearchRecord:
    """`body` is the page's HTML: a hit leads only to an anchor that is really there."""
    if not page_weight(page):
        return SearchRecord(page, [])
    ids = {rest.partition('"')[0] for rest in body.split(' id="')[1:]}
    found = [
        passage if passage.anchor in ids else passage._replace(anchor="")
        for passage in passages(catalog.kb, page)
    ]
    # A title from the menu or the folder has words that the page itself may lack.
    title = catalog.titles[page.path]
    if lent := [word for word in title.lower().split() if word not in page.title.lower()]:
        found[0] = found[0]._replace(keys=" ".join([found[0].keys, *lent]))
    return SearchRecord(page, found)


def files(catalog: Catalog, records: list[SearchRecord]) -> dict[str, bytes]:
    """By address. `pages.js` says which file of a table holds which keys."""
    records = sorted((each for each in records if each.passages), key=lambda each: each.page.path)
    stems = Stems(catalog.kb.config["kb_language"])
    usage, places, lengths = _inverted(records, stems)
    starts = [_FIELDS * start for start in accumulate(lengths, initial=0)]
    tables: dict[str, Iterable[Row]] = {
        "words": ((word, _word(word, usage[word], stems[word])) for word in _in_order(usage)),
        "stems": ((stem, _places(places[stem], starts)) for stem in _in_order(places)),
        "passages": enumerate(shown for each in records for shown in _shown(catalog, each)),
    }
    first_keys, contents = defaultdict(list), {}
    for name, rows in tables.items():
        for number, batch in enumerate(_cut(rows, name)):
            first_keys[name].append(batch[0][0])
            contents[f"{name}-{number}"] = _as_json(batch)
    # A browser must not mix the files of two builds.
    folder = digest("".join(contents.values()))[:8]
    summary = {
        "folder": folder,
        "firstKeys": {name: first_keys[name] for name in tables},
        "lengths": lengths,
        "passageCounts": [len(each.passages) for each in records],
        "pageWeights": [page_weight(each.page) for each in records],
        "endings": _endings(stems),
    }
    scripts = {f"{folder}/{name}": content for name, content in contents.items()}
    scripts["pages"] = _as_json(summary)
    found = {f"search/{name}.js": _script(content) for name, content in scripts.items()}
    return found | {"search/engine.js": engine()}


def engine() -> bytes:
    """The scripts that search, with the figures and word lists that `mem search` goes by."""
    rules = {
        "fieldWeights": FIELD_WEIGHTS,
        "shares": SHARES,
        "boosts": BOOSTS,
        "plainLetters": PLAIN_LETTERS,
        "stopWords": sorted(STOP_WORDS),
        "maxWords": query.MAX_QUERY_WORDS,
        "maxVolatile": query.MAX_VOLATILE,
        "run": query.RUN,
        "maxTyped": spelling.MAX_TYPED,
        "maxCompletions": spelling.MAX_COMPLETIONS,
        "alphabets": spelling.ALPHABETS,
        "minForgiven": spelling.MIN_FORGIVEN,
    }
    parts = [(_STATIC / name).read_text(encoding="utf-8") for name in _ENGINE]
    opening = f'"use strict";\nconst RULES = {_as_json(rules)};\n'
    exported = "{ split, parse, search, marked, reveal }"
    return (
        f"var memSearch = (() => {{\n{opening}{''.join(parts)}return {exported};\n}})();".encode()
    )


def _inverted(
    records: list[SearchRecord], stems: Stems
) -> tuple[Counter[str], dict[str, Sequence[int]], list[int]]:
    """How many pages use each word, the places of each stem, and each passage's length."""
    usage, lengths, count = Counter[str](), [], 0
    by_word: dict[str, array[int]] = defaultdict(partial(array, "I"))
    for page, found in records:
        used: set[str] = set()
        for passage in found:
            first = count
            for field, words in enumerate(map(indexed, passage.fields(page.title))):
                used.update(words)
                place = count * _FIELDS + field
                for word in words:
                    by_word[word].append(place)
                    place += _FIELDS
                count += len(words)
            lengths.append(count - first)
        usage.update(used)
    places: dict[str, Sequence[int]] = {}
    for word, own in by_word.items():
        stem = stems[word]
        places[stem] = array("I", sorted([*places[stem], *own])) if stem in places else own
    return usage, places, lengths


def _in_order(keys: Iterable[str]) -> list[str]:
    """As JavaScript compares them."""
    return sorted(keys, key=lambda key: key.encode("utf-16-be"))


def _word(word: str, pages: int, stem: str) -> list[int | str]:
    return [pages] if stem == word else [pages, stem]


def _places(places: Sequence[int], starts: list[int]) -> list[int]:
    """How many passages have the stem, or 0 if none is left out; then the steps between places."""
    total = 0
    if len(places) > MAX_PLACES:
        groups = {n: list(group) for n, group in groupby(places, lambda p: bisect(starts, p) - 1)}

        def density(number: int) -> float:
            weight = sum(FIELD_WEIGHTS[place % _FIELDS] for place in groups[number])
            return weight / (starts[number + 1] - starts[number])

        best = sorted(groups, key=density, reverse=True)
        total, places = len(groups), sorted([p for n in best for p in groups[n]][:MAX_PLACES])
    return [total, places[0], *map(sub, places[1:], places)]


def _shown(catalog: Catalog, record: SearchRecord) -> Iterator[list[str]]:
    page = record.page
    about = [quote(catalog.addresses[page.path]), catalog.titles[page.path], retired_as(page)]
    for passage in record.passages:
        text = (passage.body.strip() or passage.keys)[:_MAX_EXCERPT]
        if ":::" in text:
            text = _CONTAINER.sub("", text).strip()
        yield [
            *about,
            passage.anchor,
            as_title(passage.section).replace("`", ""),
            text.replace("`", ""),
        ]


def _endings(stems: Stems) -> list[str]:
    """How words most often differ from their stems: `s `, `y i`. The browser has no stemmer."""
    endings = Counter(spelling.difference(*pair) for pair in stems.items() if pair[0] != pair[1])
    return [" ".join(ending) for ending, _ in endings.most_common(300)]


def _cut(rows: Iterable[Row], table: str) -> Iterator[list[Row]]:
    """Each file's rows. A long row stands alone, so that it is not loaded for a short one."""
    batch, room = list[Row](), _FILE_SIZES[table]
    for row in rows:
        size = sum(map(len, row[1])) if table == "passages" else 15 + 4 * len(row[1])
        if batch and size > room:
            yield batch
            batch, room = [], _FILE_SIZES[table]
        batch.append(row)
        room -= size
    if batch:
        yield batch


def _script(data: str) -> bytes:
    escaped = printable(data).replace("<", r"\u003c")
    return f"document.currentScript.data={escaped}".encode()
