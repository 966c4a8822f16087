"""One brief for a task, within a budget: pinned pages, the best sections, and their source."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mem.audience.view import View
from mem.base.errors import Unreadable
from mem.drift.whereabouts import files_claimed
from mem.kb.page import Page, estimate_tokens
from mem.markdown.quoting import code_block
from mem.markdown.text import unix_lines
from mem.recall.about_code import INFERENCE, about_file
from mem.recall.index import Found, SearchIndex
from mem.recall.search import Request, find
from mem.recall.trust import warnings
from mem.source.definitions import body_end
from mem.source.syntaxes import syntax_of

MIN_TOKENS = 50
ESTIMATE = "4 bytes of UTF-8 a token"
_SOURCE_LINES = 40
_KNOWLEDGE_SHARE = 0.7  # of the budget, where there is source to show as well


class Piece(NamedTuple):
    name: str  # path, path#section or path:line
    text: str
    page: str = ""


class Brief(NamedTuple):
    text: str
    tokens: int
    included: list[str]
    omitted: list[str]
    pages: list[str]  # those of which something is included


def brief(view: View, request: Request, budget: int, shown: Callable[[str], str] = str) -> Brief:
    """`shown` says how to write a path."""
    index = SearchIndex(view)
    pinned = [view.pages[path] for path, _ in sorted(index.allowed((("has=pin",),)).values())]
    found = [each for each in find(index, request, per_page=3) if each.page not in pinned]
    found = [each for each in found if each.score >= found[0].score * 0.25]
    cited = dict(pair for each in found for pair in _cited(view, each))
    found = [_whole(view, page) for page in pinned] + found
    related = _related(index, list(dict.fromkeys(path for path, _ in cited))[:5], found)
    pages = {each.page.path: each.page for each in (*found, *related)}
    doubts = {path: warnings(view, page) for path, page in pages.items()}

    def piece(each: Found) -> Piece:
        page = each.page
        name = shown(page.path) + (f"#{each.section}" if each.section else "")
        text = unix_lines(view.pages.text(page.path)[each.start : each.end]).strip()
        text = re.sub(r"\A#+ .*\n*", "", text)
        notes = "".join(f"> Warning: {warning}\n" for warning in doubts[page.path])
        status = f", {page.status.label}" if page.status.name else ""
        return Piece(name, f"## {page.title} ({name}{status})\n{notes}\n{text}", page.path)

    code = (_excerpt(view, path, line, count, shown) for (path, line), count in cited.items())
    first = list(dict.fromkeys(map(piece, found)))
    return _fitted(first, [*filter(None, code), *map(piece, related)], budget)


def _whole(view: View, page: Page) -> Found:
    document = view.pages.document(page.path)
    start, end = document.frontmatter.end, len(document.text)
    return Found(page, section="", start=start, end=end, score=0, link_sources=[])


def _cited(view: View, found: Found) -> Iterator[tuple[tuple[str, int], int]]:
    """The source that a passage names: its path and first line from 0, and how many lines."""
    page, symbols = found.page, view.evidence.symbols
    claims = view.claims.of(page)
    inside = [c for c in claims if found.start <= c.start < found.end or c.kind == "file"]
    shown = set()
    for claim in inside:
        if claim.kind == "symbol" and (site := symbols.home(claim, page)):
            assert view.evidence.code
            lines, first = view.evidence.code.index.text(site.path).split("\n"), site.fact.line - 1
            shown.add(site.path)
            yield (site.path, first), min(body_end(lines, first) - first, _SOURCE_LINES * 2)
    for claim in inside:
        for path in files_claimed(view, page, [claim]):
            line = re.search(r":(\d{1,9})", claim.typed)
            if path not in shown:
                yield (path, max(int(line[1]) - 6, 0) if line else 0), _SOURCE_LINES


def _excerpt(
    view: View, path: str, first: int, count: int, shown: Callable[[str], str]
) -> Piece | None:
    """Only tracked source: no link that leads elsewhere, no page, and no file of settings."""
    is_tracked = path in view.tree.tracked and f"{path}/" not in view.tree.opaque
    if not is_tracked or not syntax_of(path) or ".env" in path.rpartition("/")[2]:
        return None
    try:
        lines = view.tree.text(path).replace("\r\n", "\n").split("\n")
    except Unreadable:
        return None
    part = [line[:300] for line in lines[first : first + count]]
    if not any(part):
        return None
    name = f"{shown(path)}:{first + 1}"
    rest = f", {len(part)} of {len(lines):,} lines" if len(part) < len(lines) else ""
    return Piece(name, f"## Evidence ({name}{rest})\n\n" + code_block("\n".join(part)))


def _related(index: SearchIndex, paths: list[str], found: list[Found]) -> list[Found]:
    """A passage from each further page about one of the files."""
    seen, related = {each.page.path for each in found}, []
    for path in paths:
        for ranked, sources in about_file(index, path, filters=())[:4]:
            passage = index.passage(ranked, sources)
            if passage and passage.page.path not in seen and sources != [INFERENCE]:
                seen.add(passage.page.path)
                related.append(passage)
    return related


def _fitted(first: list[Piece], then: list[Piece], budget: int) -> Brief:
    """Whole pieces in order, passing over what is too large, with room kept to name those."""
    pieces = [*first, *then]
    room = budget - min(max(budget // 8, 30), 150)
    chosen: dict[Piece, str] = {}
    share = room * _KNOWLEDGE_SHARE if then else room
    for group, limit in ((first, share), (then, room), (first, room)):
        for piece in group:
            used = sum(estimate_tokens(text) + 1 for text in chosen.values())
            if piece not in chosen and used + estimate_tokens(piece.text) + 1 <= limit:
                chosen[piece] = piece.text
            elif piece == pieces[0] and not chosen and limit > 60:  # better its start than nothing
                start = piece.text.encode("utf-8", "replace")[: int(limit - 8) * 4]
                chosen[piece] = start.decode(errors="ignore") + "\n… (cut short)"
    omitted = [piece.name for piece in pieces if piece not in chosen]
    included = [piece for piece in pieces if piece in chosen]
    body = [chosen[piece] for piece in included] if pieces else ["Nothing matches."]
    for named in range(min(len(omitted), 12), -1, -1):
        names = omitted[:named]
        if named < len(omitted):
            names.append(f"{len(omitted) - named} more")
        left_out = f" Did not fit: {', '.join(names)}." if omitted else ""
        text = "\n\n".join([*body, f"[At most {budget:,} tokens, at {ESTIMATE}.{left_out}]"])
        if estimate_tokens(text + "\n") <= budget:
            break
    pages = list(dict.fromkeys(piece.page for piece in included if piece.page))
    names = [piece.name for piece in included]
    return Brief(text, tokens=estimate_tokens(text), included=names, omitted=omitted, pages=pages)
