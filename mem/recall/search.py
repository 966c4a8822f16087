"""From a question, an error, a file or a symbol to the pages about it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from mem.audience.view import View
from mem.base.patterns import regex
from mem.base.time_limits import Seconds, now
from mem.base.trees import fold
from mem.kb.kinds import FOLDER_KINDS, KIND_WORDS
from mem.kb.page import Page
from mem.kb.statuses import recognise_status
from mem.recall.about_code import about_file, about_symbol
from mem.recall.index import SHIFT, Filters, Found, Ranked, SearchIndex
from mem.recall.query import Query
from mem.recall.trust import prompt_warnings
from mem.recall.words import folded

SNIPPET_LENGTH = 200
# A comment or a fence that starts a later line
_UNSHOWN = regex(r"(?s)(?<=[\r\n])(?:<!--.*?(?:-->|\Z)|[ \t]*```+\w*)")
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
    started: Seconds | None = None  # when its asker began to wait


class Hit(NamedTuple):
    path: str
    title: str
    section: str
    line: int
    snippet: str
    score: float
    status: str
    status_text: str  # in the author's own word
    warnings: list[str]
    kind: str
    link_sources: list[str]


class Results(NamedTuple):
    hits: list[Hit]
    has_more: bool
    respelled: list[tuple[str, str]]  # a word as typed, and the one that was searched for instead


def search(view: View, request: Request) -> Results:
    """The best passage of each of the best pages."""
    index = SearchIndex(view)
    found = find(index, request._replace(limit=request.limit + 1))
    terms = index.read(f"{request.query} {request.symbol} {request.file.rpartition('/')[2]}")
    pages = [each.page for each in found[: request.limit]]
    spent = now().processor - request.started.processor if request.started else 0
    warnings = prompt_warnings(view, pages, spent)
    hits = []
    for page, section, start, end, score, sources in found[: request.limit]:
        offset, snippet = _snippet(view.pages.text(page.path), start, end, terms)
        hit = Hit(
            path=page.path,
            title=page.title,
            section=section,
            line=view.line(page.path, offset),
            snippet=snippet,
            score=round(score, 4),
            status=page.status.name or page.status.text,
            status_text=page.status.label,
            warnings=warnings[page.path],
            kind=page.kind,
            link_sources=sources,
        )
        hits.append(hit)
    respelled = []
    if hits and _mode(view, request) != "semantic":
        words = zip(Query.parse(request.query).terms, index.read(request.query).terms, strict=True)
        respelled = [(typed, meant) for typed, meant in words if typed != meant]
    return Results(hits, has_more=len(found) > request.limit, respelled=respelled)


def _mode(view: View, request: Request) -> str:
    return request.mode or str(view.config["memory.search_mode"])


def find(index: SearchIndex, request: Request, per_page: int = 1) -> list[Found]:
    """Up to `per_page` passages from each of `request.limit` pages, best first."""
    ranking, sources = _ranking(index, request, _filters(index.view, request))
    taken: dict[int, int] = defaultdict(int)
    found = []
    for ranked in ranking:
        has_room = ranked.page in taken or len(taken) < request.limit
        if not has_room or taken[ranked.page] >= per_page:
            continue
        if passage := index.passage(ranked, sources.get(ranked.page, [])):
            taken[ranked.page] += 1
            found.append(passage)
    return found


def _filters(view: View, request: Request) -> Filters:
    def status(typed: str) -> str:
        # `open` and `closed` stand for every status in that state.
        if typed.lower() in ("open", "closed"):
            return f"is {typed.lower()}"
        return recognise_status(typed, view.config.statuses)[1] or typed

    groups = {
        "kind": [(FOLDER_KINDS | KIND_WORDS).get(kind.lower(), kind) for kind in request.kinds],
        "status": list(map(status, request.statuses)),
        "workstream": request.workstreams,
    }
    labels = (tuple(f"{name}={fold(value)}" for value in groups[name]) for name in groups)
    return (*filter(None, labels), *((f"tag={fold(tag)}",) for tag in request.tags))


def _ranking(
    index: SearchIndex, request: Request, filters: Filters
) -> tuple[list[Ranked], dict[int, list[str]]]:
    """The passages, and by page number how each page is tied to the file or symbol."""
    has_words = bool(request.query.strip())
    if not (request.file or request.symbol):
        ranking = _by_text(index, request, filters) if has_words else _recent(index, filters)
        return ranking, {}
    related = about_file(index, request.file, filters) if request.file else []
    if request.symbol:
        related += about_symbol(index, request.symbol, filters)
    sources = {each.ranked.page: each.link_sources for each in reversed(related)}
    if not has_words:
        return [each.ranked for each in related], sources
    by_text = _by_text(index, request, filters)
    return [ranked for ranked in by_text if ranked.page in sources], sources


def _by_text(index: SearchIndex, request: Request, filters: Filters) -> list[Ranked]:
    mode = _mode(index.view, request)
    depth = request.limit
    if mode != "keyword" or request.file or request.symbol:  # most of these will be dropped
        depth = max(depth, 100)
    by_words = [] if mode == "semantic" else index.rank(index.read(request.query), filters, depth)
    if mode == "keyword":
        return by_words
    from mem.recall.semantic import Meaning  # late: it needs the `semantic` extra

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
    view, history = index.view, index.view.evidence.history

    def recency(page: Page) -> tuple[str, bool, int]:
        commit = history.last_change(page.path) if history else None
        generation = commit.generation if commit else 0
        return view.evidence.last_touched(page), page.path in view.tree.changed, generation

    numbers = {path: number for number, (path, _) in index.allowed(filters).items()}
    pages = [page for page in view.pages.all() if page.role != "index" and page.path in numbers]
    pages.sort(key=lambda page: page.path)
    pages.sort(key=recency, reverse=True)
    return [Ranked(numbers[page.path] << SHIFT, score=0) for page in pages]


def _snippet(text: str, start: int, end: int, query: Query) -> tuple[int, str]:
    """Where the line that holds most of the query starts, and the words from there on."""
    stems = [t.replace(" ", "")[: max(4, len(t) - 3)] for t in (*query.terms, *query.volatile)]
    worded = re.compile(r"[^\r\n\w]{0,40}\w[^\r\n]*")
    lines = list(worded.finditer(text, start, min(end, start + 20_000)))
    prose = [line for line in lines if not line[0].lstrip().startswith(("#", "```", "<!--"))]
    frontmatter = re.match(r"(?s)\s*(---|\+\+\+).*?[\r\n]\1", text[:start])
    lines = prose or lines
    if frontmatter:
        lines += worded.finditer(text, 0, frontmatter.end())
    if not lines:
        return start, ""
    best = max(lines, key=lambda line: sum(map(folded(line[0]).__contains__, stems)))
    at = best.start()
    first = min((found for stem in stems if (found := folded(best[0]).find(stem)) >= 0), default=0)
    skip = 0  # in a long line, to a word shortly before the first match
    if first > SNIPPET_LENGTH // 2:
        skip = best[0].rfind(" ", 0, first - 60) + 1
    if first - skip >= SNIPPET_LENGTH // 2:
        skip = first - 40
    stop = best.end() if at < start else end
    stretch = text[at + skip : min(stop, at + skip + 600)]
    words = " ".join(_UNSHOWN.sub(" ", stretch).split())
    words = f"{words[:SNIPPET_LENGTH]}…" if len(words) > SNIPPET_LENGTH else words
    return at, f"…{words}" if skip else words
