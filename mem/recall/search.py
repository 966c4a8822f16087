"""From a question, an error, a file or a symbol to the pages about it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from mem.audience.view import View
from mem.base.trees import fold
from mem.kb.kinds import FOLDER_KINDS, KIND_WORDS
from mem.kb.page import Page
from mem.kb.statuses import recognise_status
from mem.recall.about_code import about_file, about_symbol
from mem.recall.index import SHIFT, Filters, Ranked, SearchIndex
from mem.recall.trust import warnings
from mem.recall.words import Query

SNIPPET_LENGTH = 200
_FUSION = 60  # in reciprocal rank fusion, how slowly a lower rank counts for less


class Request(NamedTuple):
    query: str = ""
    file: str = ""
    symbol: str = ""
    kinds: Sequence[str] = ()
    statuses: Sequence[str] = ()
    tags: Sequence[str] = ()
    workstreams: Sequence[str] = ()
    limit: int = 10
    mode: str = ""  # the config's, if empty
    progress: Callable[[Sequence[Any], str], Iterable[Any]] = lambda items, label: items


class Hit(NamedTuple):
    path: str
    title: str
    section: str
    line: int
    snippet: str
    score: float
    status: str
    warnings: list[str]
    kind: str
    link_sources: list[str]


class Found(NamedTuple):
    """A passage that answers the request."""

    page: Page
    section: str
    start: int
    end: int
    score: float
    link_sources: list[str]


def search(kb: View, request: Request) -> tuple[list[Hit], bool]:
    """The best passage of each of the best pages, and whether more pages match."""
    index = SearchIndex(kb)
    found = find(index, request._replace(limit=request.limit + 1))
    shown = found[: request.limit]
    doubts = warnings(kb, [each.page for each in shown])
    terms = Query.parse(f"{request.query} {request.symbol} {request.file.rpartition('/')[2]}")
    hits = []
    for page, section, start, end, score, sources in shown:
        offset, snippet = _snippet(kb.pages.text(page.path), start, end, terms)
        hit = Hit(
            path=page.path,
            title=page.title,
            section=section,
            line=kb.line(page.path, offset),
            snippet=snippet,
            score=round(score, 4),
            status=page.status.name or page.status.text,
            warnings=doubts[page.path],
            kind=page.kind,
            link_sources=sources,
        )
        hits.append(hit)
    return hits, len(found) > request.limit


def find(index: SearchIndex, request: Request, per_page: int = 1) -> list[Found]:
    """Up to `per_page` passages from each of `request.limit` pages, best first."""
    ranking, sources = _ranking(index, request, _filters(index.kb, request))
    taken: dict[int, int] = defaultdict(int)
    found = []
    for ranked in ranking:
        has_room = ranked.page in taken or len(taken) < request.limit
        if has_room and taken[ranked.page] < per_page and (place := index.place(ranked.row)):
            taken[ranked.page] += 1
            page = index.kb.pages[place[0]]
            found.append(Found(page, *place[1:], ranked.score, sources.get(ranked.page, [])))
    return found


def _filters(kb: View, request: Request) -> Filters:
    def status(typed: str) -> str:
        # `open` and `closed` stand for every status in that state.
        state = f"is {typed.lower()}" if typed.lower() in ("open", "closed") else ""
        return state or recognise_status(typed, kb.config.statuses)[1] or typed

    groups = {
        "kind": [(FOLDER_KINDS | KIND_WORDS).get(kind.lower(), kind) for kind in request.kinds],
        "status": list(map(status, request.statuses)),
        "workstream": request.workstreams,
    }
    labels = [
        tuple(f"{name}={fold(v)}" for v in values) for name, values in groups.items() if values
    ]
    return (*labels, *((f"tag={fold(tag)}",) for tag in request.tags))


def _ranking(
    index: SearchIndex, request: Request, filters: Filters
) -> tuple[list[Ranked], dict[int, list[str]]]:
    by_text = _by_text(index, request, filters) if request.query.strip() else None
    if not (request.file or request.symbol):
        return _recent(index, filters) if by_text is None else by_text, {}

    related = about_file(index, request.file, filters) if request.file else []
    related += about_symbol(index, request.symbol, filters) if request.symbol else []
    sources = {each.ranked.page: each.link_sources for each in reversed(related)}
    if by_text is None:
        return [each.ranked for each in related], sources
    return [ranked for ranked in by_text if ranked.page in sources], sources


def _by_text(index: SearchIndex, request: Request, filters: Filters) -> list[Ranked]:
    mode = request.mode or index.kb.config["memory.search_mode"]
    depth = (
        request.limit
        if mode == "keyword" and not (request.file or request.symbol)
        else max(request.limit, 100)
    )
    by_words = [] if mode == "semantic" else index.rank(Query.parse(request.query), filters, depth)
    if mode == "keyword":
        return by_words
    from mem.recall.semantic import Meaning

    meaning = Meaning(index, request.query, filters, request.progress)
    by_meaning = meaning.rank(depth * 4)
    if mode == "semantic":
        return by_meaning
    # The passages that both methods favour describe the need better than the query alone does.
    agreed = fuse([by_words, by_meaning])[:3]
    return fuse([by_words, meaning.rank(depth * 4, like=agreed)])


def fuse(rankings: list[list[Ranked]]) -> list[Ranked]:
    """Pages by reciprocal rank, since two methods may prefer different passages of one page."""
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for place, page in enumerate(dict.fromkeys(ranked.page for ranked in ranking)):
            scores[page] += 1 / (_FUSION + place)
    rows = dict.fromkeys(ranked.row for ranking in rankings for ranked in ranking)
    return sorted((Ranked(row, scores[row >> SHIFT]) for row in rows), key=lambda r: -r.score)


def _recent(index: SearchIndex, filters: Filters) -> list[Ranked]:

    kb, evidence = index.kb, index.kb.evidence
    pages = {page.path: page for page in kb.pages.all() if page.role != "index"}

    def recency(path: str) -> tuple[str, bool, int]:
        commit = evidence.history.last_change(path) if evidence.history else None
        return (
            evidence.last_touched(pages[path]),
            path in kb.tree.changed,
            commit.generation if commit else 0,
        )

    allowed = {
        path: number for number, (path, _) in index.allowed(filters).items() if path in pages
    }
    return [
        Ranked(allowed[path] << SHIFT, 0)
        for path in sorted(sorted(allowed), key=recency, reverse=True)
    ]


def _snippet(text: str, start: int, end: int, query: Query) -> tuple[int, str]:
    """Where the line that holds most of the query starts, and the words from there on."""
    stems = [t.replace(" ", "")[: max(4, len(t) - 3)] for t in (*query.terms, *query.volatile)]
    worded = re.compile(r"[^\r\n\w]{0,40}\w[^\r\n]*")
    lines = list(worded.finditer(text, start, min(end, start + 20_000)))
    prose = [line for line in lines if not line[0].lstrip().startswith(("#", "```", "<!--"))]
    frontmatter = re.match(r"(?s)\s*---.*?[\r\n]---", text[:start])
    lines = [*(prose or lines), *worded.finditer(text, 0, frontmatter.end() if frontmatter else 0)]
    best = max(lines, key=lambda line: sum(map(line[0].lower().__contains__, stems)), default=None)
    at = best.start() if best else start
    if best is None:
        return at, ""
    first = min((found for stem in stems if (found := best[0].lower().find(stem)) >= 0), default=0)
    skip = best[0].rfind(" ", 0, first - 60) + 1 if first > SNIPPET_LENGTH // 2 else 0
    skip = skip if first - skip < SNIPPET_LENGTH // 2 else first - 40
    stop = best.end() if at < start else end
    words = " ".join(text[at + skip : min(stop, at + skip + 600)].split())
    words = f"{words[:SNIPPET_LENGTH]}…" if len(words) > SNIPPET_LENGTH else words
    return at, f"…{words}" if skip else words
