"""From a question, an error, a file or a symbol to the pages about it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from mem.base.secrets import mask
from mem.base.trees import fold
from mem.kb.kinds import FOLDER_KINDS
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.statuses import recognise_status
from mem.recall.index import SHIFT, Filters, Ranked, SearchIndex
from mem.recall.trust import warnings
from mem.recall.words import Query

SNIPPET_LENGTH = 200
_FUSION = 60  # in reciprocal rank fusion, how slowly a lower rank counts for less
_KINDS = FOLDER_KINDS | {
    "trouble": "troubleshooting",
    "term": "glossary",
    "learning": "reference",
    "note": "doc",
}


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
    withheld_too: bool = False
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


def search(kb: KnowledgeBase, request: Request) -> tuple[list[Hit], bool]:
    """The best passage of each of the best pages, and whether more pages match."""
    index = SearchIndex(kb)
    found = find(index, request._replace(limit=request.limit + 1))
    shown = found[: request.limit]
    withheld = set() if request.withheld_too else index.withheld()
    doubts = warnings(kb, [each.page for each in shown], withheld)
    terms = Query.parse(f"{request.query} {request.symbol} {request.file.rpartition('/')[2]}")
    hits = []
    for page, section, start, end, score, sources in shown:
        line, snippet = _snippet(_text(kb, page, bool(withheld)), start, end, terms)
        status = page.status.name or page.status.text
        place = page.path, mask(page.title), section, line, snippet
        hits.append(Hit(*place, round(score, 4), status, doubts[page.path], page.kind, sources))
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


def _filters(kb: KnowledgeBase, request: Request) -> Filters:
    def status(typed: str) -> str:
        # `open` and `closed` stand for every status in that state.
        state = f"is {typed.lower()}" if typed.lower() in ("open", "closed") else ""
        return state or recognise_status(typed, kb.config.statuses)[1] or typed

    groups = {
        "kind": [_KINDS.get(kind.lower(), kind) for kind in request.kinds],
        "status": list(map(status, request.statuses)),
        "workstream": request.workstreams,
    }
    labels = [
        tuple(f"{name}={fold(v)}" for v in values) for name, values in groups.items() if values
    ]
    return Filters(
        (*labels, *((f"tag={fold(tag)}",) for tag in request.tags)), request.withheld_too
    )


def _ranking(
    index: SearchIndex, request: Request, filters: Filters
) -> tuple[list[Ranked], dict[int, list[str]]]:
    by_text = _by_text(index, request, filters) if request.query.strip() else None
    if not (request.file or request.symbol):
        return _recent(index, filters) if by_text is None else by_text, {}
    from mem.drift.evidence import Source
    from mem.recall.about_code import about_file, about_symbol

    source = Source(index.kb)
    related = about_file(index, source, request.file, filters) if request.file else []
    related += about_symbol(index, source, request.symbol, filters) if request.symbol else []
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
    from mem.lint.context import Context

    kb, context = index.kb, Context(index.kb)
    pages = {page.path: page for page in kb.pages.all() if page.role != "index"}

    def recency(path: str) -> tuple[str, bool, int]:
        commit = context.history.last_change(path) if context.history else None
        return (
            context.last_touched(pages[path]),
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


def _text(kb: KnowledgeBase, page: Page, any_withheld: bool) -> str:
    if not any_withheld:
        return mask(kb.pages.text(page.path))
    from mem.audience.redaction import blanked

    return blanked(kb, page)


def _snippet(text: str, start: int, end: int, query: Query) -> tuple[int, str]:
    """The line of the passage or the frontmatter that holds most of the query, and what follows."""
    stems = [t.replace(" ", "")[: max(4, len(t) - 3)] for t in (*query.terms, *query.volatile)]
    worded = re.compile(r"[^\r\n\w]{0,40}\w[^\r\n]*")
    lines = list(worded.finditer(text, start, min(end, start + 20_000)))
    prose = [line for line in lines if not line[0].lstrip().startswith(("#", "```", "<!--"))]
    frontmatter = re.match(r"(?s)\s*---.*?[\r\n]---", text[:start])
    lines = [*(prose or lines), *worded.finditer(text, 0, frontmatter.end() if frontmatter else 0)]
    best = max(lines, key=lambda line: sum(map(line[0].lower().__contains__, stems)), default=None)
    at = best.start() if best else start
    number = len(re.findall(r"\r\n?|\n", text[:at])) + 1
    if best is None:
        return number, ""
    first = min((found for stem in stems if (found := best[0].lower().find(stem)) >= 0), default=0)
    skip = best[0].rfind(" ", 0, first - 60) + 1 if first > SNIPPET_LENGTH // 2 else 0
    skip = skip if first - skip < SNIPPET_LENGTH // 2 else first - 40
    stop = best.end() if at < start else end
    words = " ".join(
        re.sub("\0+", "(withheld)", text[at + skip : min(stop, at + skip + 600)]).split()
    )
    return number, "…" * bool(skip) + words[:SNIPPET_LENGTH] + "…" * (len(words) > SNIPPET_LENGTH)
