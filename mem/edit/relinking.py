"""Keeps every link leading where it led, whatever pages move or appear."""

import html
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from mem.base.encodings import decode
from mem.base.errors import MemError, Refused, Unreadable
from mem.base.trees import fold
from mem.drift.claims import Claim, Claims
from mem.drift.extraction import read_claims
from mem.edit import markup
from mem.edit.draft import Draft
from mem.kb.distill import distill
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.links import Target, is_url, join
from mem.kb.page import Page
from mem.markdown.document import Link
from mem.markdown.parser import parse
from mem.markdown.text import Splice, spliced

_URL_FORMS = ("markdown", "image", "definition", "html")


def relink(
    draft: Draft, before: KnowledgeBase, moves: Mapping[str, str], leave: Collection[str] = ()
) -> None:
    """`before` is the draft's view from before the files and folders in `moves` moved."""
    after = draft.kb
    rewritten = []
    pages = [*before.pages.all(), *before.other_pages.values()]
    claims = before.once(Claims).load(pages if moves else ())
    for page in pages:
        mentions = _mentions(page, claims.of(page) if moves else [])
        source = moves.get(page.path, page.path)
        affected = list(_affected(before, after, page, mentions, moves))
        if affected and source not in leave:
            text, committed = (
                draft.text(source),
                _committed_spellings(after, source, page, mentions),
            )
            splices = (
                s for each in affected for s in _rewrite(after, text, source, each, committed)
            )
            draft.write(source, spliced(text, splices))
            rewritten.append((page, source))
    for page, source in rewritten:
        if len(draft.kb.pages.read(source).links) != len(page.links):
            hint = "choose a plainer name; nothing was changed"
            raise Refused(
                "bad-name", f"a link in {page.path} cannot be written for that name", hint
            )


class _Affected(NamedTuple):
    link: Link
    wanted: Target
    still_works: bool


def _mentions(page: Page, claims: list[Claim]) -> list[Link]:
    """Links, and the backticked paths that lint would otherwise report as gone."""
    links = [link for link in page.links if link.form != "code" or page.role == "index"]
    taken = {link.start for link in links}
    return links + [
        Link("code", claim.name, claim.start, claim.end)
        for claim in claims
        if claim.kind in ("path", "file") and claim.is_current and page.tense == "present"
        if claim.start not in taken
    ]


def _leads_to(kb: KnowledgeBase, source: str, link: Link) -> Target:
    """Like the resolver, but a relative link that leads nowhere still means one place."""
    folder, name = posixpath.dirname(source), link.target.partition("#")[0]
    if link.form == "code":
        paths = (join(base, link.target) for base in (folder, kb.prefix, ""))
        return next((Target("found", p) for p in paths if p in kb.tree), Target("external"))
    target = kb.links.resolve(source, link._replace(target=name))
    if not target.exists and link.form in _URL_FORMS and not is_url(name) and name[:1] not in "/{":
        return Target("missing", join(folder, unquote(name.partition("?")[0])))
    return target if target.exists else Target("external")


def _affected(
    before: KnowledgeBase,
    after: KnowledgeBase,
    page: Page,
    mentions: list[Link],
    moves: Mapping[str, str],
) -> Iterator[_Affected]:
    source = moves.get(page.path, page.path)
    for link in mentions:
        is_by_name = link.is_by_name
        if not moves and not is_by_name:
            continue
        was = _leads_to(before, page.path, link)
        wanted = was._replace(path=moves.get(was.path, was.path))
        is_involved = wanted != was or source != page.path
        if was.state in ("external", "ambiguous") or not (is_involved or is_by_name):
            continue
        now = _leads_to(after, source, link)
        works = now.path == wanted.path and now.state in (was.state, "found")
        # Our resolver would still find a renamed page by its title, but other tools would not.
        typed = fold(link.target.partition("#")[0].rpartition("/")[2].removesuffix(".md"))
        is_old_name = is_by_name and typed == fold(stem(was.path)) != fold(stem(wanted.path))
        if is_involved or not works:
            yield _Affected(link, wanted, works and not is_old_name)


def _committed_spellings(
    kb: KnowledgeBase, source: str, page: Page, new: list[Link]
) -> dict[int, str]:
    """How each link is written at HEAD, by its offset now. A move back then undoes a move."""

    repository = kb.tree.repository
    is_edited = repository and (
        source != page.path or source in kb.tree.status.unstaged | kb.tree.status.staged
    )
    data = repository.blob("HEAD", source) if repository and is_edited else None
    try:
        text = decode(data or b"")[0]
        document = parse(text)
        committed = distill(document, source, kb.place(source), kb.config.statuses)
    except Unreadable:
        return {}
    old = _mentions(committed, read_claims(document, committed))
    pairs = zip(new, old, strict=True) if len(old) == len(new) else ()
    return {link.start: text[was.start : was.end] for link, was in pairs if link.form == was.form}


def _rewrite(
    kb: KnowledgeBase, text: str, source: str, affected: _Affected, committed: Mapping[int, str]
) -> Iterator[Splice]:
    link, wanted, still_works = affected
    typed = text[link.start : link.end]
    earlier = committed.get(link.start, "")
    is_same = earlier.partition("#")[2] == typed.partition("#")[2]
    found = _leads_to(kb, source, link._replace(target=earlier)) if earlier and is_same else None
    is_right = found and found.path == wanted.path and found.state != "ambiguous"
    if is_right and (earlier != typed or still_works):
        new = earlier
    else:
        new = typed if still_works else respell(kb, text, link, source, wanted)
    yield link.start, link.end, new
    # A link whose text is its own path shows the new path.
    for label in (f"[{typed}](", f"[`{typed}`]("):
        if link.form == "markdown" and text.endswith(label, 0, link.start):
            start = link.start - len(label) + label.index(typed, 1)
            yield start, start + len(typed), new


def respell(kb: KnowledgeBase, text: str, link: Link, source: str, wanted: Target) -> str:
    """What to type in place of `link`, in its own style, to reach `wanted` from `source`."""
    typed = text[link.start : link.end]
    folder, path = posixpath.dirname(source), wanted.path
    if link.form in _URL_FORMS:
        name, rest = re.split(r"(?<!&)(?=[#?]|:\d+(?:-\d+)?$)|$", typed, maxsplit=1)
        new = _url_path(kb, name, folder, wanted)
        in_brackets = text[link.start - 1] == "<" and not re.search(r"[%#?<>\\&]", new)
        new = new if in_brackets else markup.url(new)
        return (html.escape(new) if link.form == "html" else new) + rest
    name, rest = re.split(r"(?=#|::|:\d)|$", typed, maxsplit=1)
    keeps_ending = link.form == "code" or name.lower().endswith((".md", ".markdown"))
    for candidate in _names(kb, name, folder, path, link.form):
        candidate = candidate if keeps_ending else candidate.removesuffix(".md")
        found = _leads_to(kb, source, link._replace(target=candidate))
        if found.state == "found" and found.path == path:
            quoted = link.form == "field" and text[link.start - 1] == "'"
            return (
                (candidate.replace("'", "''") if quoted else candidate)
                + "/" * name.endswith("/")
                + rest
            )
    raise MemError("bad-name", f"cannot write a link from {source} to {path}")


def _url_path(kb: KnowledgeBase, typed: str, folder: str, wanted: Target) -> str:
    path, slash = wanted.path, "/" * typed.endswith("/")
    if typed.startswith("/"):
        from_repository = typed.startswith(f"/{kb.prefix}") or not path.startswith(kb.prefix)
        return f"/{path if from_repository else kb.relative(path)}{slash}"
    new = markup.relative(path, folder)
    return ("./" if typed.startswith("./") and not new.startswith(".") else "") + new + slash


def _names(kb: KnowledgeBase, typed: str, folder: str, path: str, form: str) -> list[str]:
    """Ways to name `path`, those most like the typed one first."""
    from_root, from_page = kb.relative(path), markup.relative(path, folder)
    if typed.startswith("."):
        first = from_page if from_page.startswith(".") else f"./{from_page}"
    elif kb.prefix and typed.startswith(kb.prefix):
        first = path
    elif "/" not in typed.rstrip("/"):
        first = from_page if form == "code" else path.rpartition("/")[2]
    else:
        is_from_root = join(kb.prefix, typed.partition("/")[0]) in kb.tree.folders
        first = from_root if is_from_root or form != "code" else from_page
    return [first, from_root, from_page, f"./{from_page}"]
