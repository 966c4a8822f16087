"""One brief for a task, within a budget: pinned pages, the best sections, and their source."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mem.audience.view import View
from mem.base.errors import Unreadable
from mem.drift.whereabouts import files_claimed
from mem.edit.markup import code_block
from mem.kb.page import Page, estimate_tokens
from mem.markdown.text import unix_lines
from mem.recall.about_code import INFERENCE, about_file
from mem.recall.index import SearchIndex
from mem.recall.search import Found, Request, find
from mem.recall.trust import warnings
from mem.source.index import Code
from mem.source.languages import syntax_of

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


def brief(kb: View, request: Request, budget: int, shown: Callable[[str], str] = str) -> Brief:
    """`shown` says how to write a path."""
    index = SearchIndex(kb)
    pinned = [kb.pages[path] for path, _ in sorted(index.allowed((("has=pin",),)).values())]
    found = [each for each in find(index, request, per_page=3) if each.page not in pinned]
    found = [each for each in found if each.score >= found[0].score * 0.25]
    cited = dict(pair for each in found for pair in _cited(kb, each))
    related = _related(index, list(dict.fromkeys(path for path, _ in cited))[:5], found, pinned)
    whole = [
        Found(
            page,
            "",
            kb.pages.document(page.path).frontmatter.end,
            len(kb.pages.text(page.path)),
            0,
            [],
        )
        for page in pinned
    ]
    pages = list({each.page.path: each.page for each in (*whole, *found, *related)}.values())
    doubts = warnings(kb, pages)

    def piece(each: Found) -> Piece:
        page = each.page
        name = shown(page.path) + (f"#{each.section}" if each.section else "")
        text = unix_lines(kb.pages.text(page.path)[each.start : each.end]).strip()
        text = re.sub(r"\A#+ .*\n*", "", text)
        notes = "".join(f"> Warning: {warning}\n" for warning in doubts[page.path])
        status = f", {page.status.name}" if page.status.name else ""
        return Piece(name, f"## {page.title} ({name}{status})\n{notes}\n{text}", page.path)

    code = [
        excerpt
        for (path, line), lines in cited.items()
        if (excerpt := _excerpt(kb, path, line, lines, shown))
    ]
    first = list(dict.fromkeys(map(piece, (*whole, *found))))
    return _fitted(first, [*code, *map(piece, related)], budget)


def _cited(kb: View, found: Found) -> Iterator[tuple[tuple[str, int], int]]:
    """The source that a passage names: its path and first line from 0, and how many lines."""
    page, source = found.page, kb.evidence
    inside = [
        r for r in kb.claims.of(page) if found.start <= r.start < found.end or r.kind == "file"
    ]
    shown = set()
    for claim in inside if source.history else ():
        if claim.kind == "symbol" and (site := source.symbols.home(claim, page)):
            spans = Code.of(site.path, source.symbols.index.read(site.path)).spans()
            for _, first, end in (span for span in spans if span[0] == claim.name):
                shown.add(site.path)
                yield (site.path, first), min(end - first, _SOURCE_LINES * 2)
    for claim in inside:
        for path in files_claimed(kb, page, [claim]):
            line = re.search(r":(\d{1,9})", claim.typed)
            if path not in shown:
                yield (path, max(int(line[1]) - 6, 0) if line else 0), _SOURCE_LINES


def _excerpt(
    kb: View, path: str, first: int, count: int, shown: Callable[[str], str]
) -> Piece | None:
    """Only tracked source: no link that leads elsewhere, no page, and no file of settings."""
    is_tracked = path in kb.tree.tracked and f"{path}/" not in kb.tree.opaque
    if not is_tracked or not syntax_of(path) or ".env" in path.rpartition("/")[2]:
        return None
    try:
        lines = kb.tree.text(path).replace("\r\n", "\n").split("\n")
    except Unreadable:
        return None
    part = [line[:300] for line in lines[first : first + count]]
    name = f"{shown(path)}:{first + 1}"
    rest = f", {len(part)} of {len(lines):,} lines" if len(part) < len(lines) else ""
    return (
        Piece(name, f"## Evidence ({name}{rest})\n\n" + code_block("\n".join(part)))
        if any(part)
        else None
    )


def _related(
    index: SearchIndex, paths: list[str], found: list[Found], pinned: list[Page]
) -> list[Found]:
    seen, related = {page.path for page in (*pinned, *(each.page for each in found))}, []
    for path in paths:
        for ranked, sources in about_file(index, path, ())[:4]:
            place = index.place(ranked.row)
            if place and place[0] not in seen and sources != [INFERENCE]:
                seen.add(place[0])
                related.append(Found(index.kb.pages[place[0]], *place[1:], ranked.score, sources))
    return related


def _fitted(first: list[Piece], then: list[Piece], budget: int) -> Brief:
    """Whole pieces in order, passing over what is too large, with room kept to name those."""
    pieces = [*first, *then]
    room = budget - min(max(budget // 8, 30), 150)
    chosen: dict[Piece, str] = {}
    for group, limit in (
        (first, room * _KNOWLEDGE_SHARE if then else room),
        (then, room),
        (first, room),
    ):
        for piece in group:
            used = sum(estimate_tokens(text) + 1 for text in chosen.values())
            if piece not in chosen and used + estimate_tokens(piece.text) + 1 <= limit:
                chosen[piece] = piece.text
            elif piece == pieces[0] and not chosen and limit > 60:  # better its start than nothing
                start = piece.text.encode("utf-8", "replace")[: int(limit - 8) * 4].decode(
                    errors="ignore"
                )
                chosen[piece] = f"{start}\n… (cut short)"
    omitted = [piece.name for piece in pieces if piece not in chosen]
    body = (
        [chosen[piece] for piece in pieces if piece in chosen] if pieces else ["Nothing matches."]
    )
    for named in range(min(len(omitted), 12), -1, -1):
        names = (
            omitted if named == len(omitted) else [*omitted[:named], f"{len(omitted) - named} more"]
        )
        left_out = f" Did not fit: {', '.join(names)}." if omitted else ""
        text = "\n\n".join([*body, f"[At most {budget:,} tokens, at {ESTIMATE}.{left_out}]"])
        if estimate_tokens(text + "\n") <= budget:
            break
    included = [piece for piece in pieces if piece in chosen]
    pages = list(dict.fromkeys(piece.page for piece in included if piece.page))
    return Brief(text, estimate_tokens(text), [piece.name for piece in included], omitted, pages)
