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
from mem.drift.reading import read_claims
from mem.edit import markup
from mem.edit.draft import Draft
from mem.kb.distill import distill
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.links import is_url, join
from mem.kb.page import Page
from mem.kb.target import Target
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
        origin = moves.get(page.path, page.path)
        affected = list(_affected(before, after, page, mentions, moves))
        if not affected or origin in leave:
            continue
        text = draft.text(origin)
        committed = _committed_spellings(after, origin, page, mentions)
        splices = (s for each in affected for s in _rewrite(after, text, origin, each, committed))
        draft.write(origin, spliced(text, splices))
        rewritten.append((page, origin))
    for page, origin in rewritten:
        if len(draft.kb.pages.read(origin).links) != len(page.links):
            message = f"a link in {page.path} cannot be written for that name"
            raise Refused("bad-name", message, "choose a plainer name; nothing was changed")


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


def _leads_to(kb: KnowledgeBase, origin: str, link: Link) -> Target:
    """Like the resolver, but a relative link that leads nowhere still means one place."""
    folder, name = posixpath.dirname(origin), link.target.partition("#")[0]
    if link.form == "code":
        paths = (join(base, link.target) for base in (folder, kb.prefix, ""))
        return next((Target("found", p) for p in paths if p in kb.tree), Target("external"))
    target = kb.links.resolve(origin, link._replace(target=name))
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
    origin = moves.get(page.path, page.path)
    for link in mentions:
        if not moves and not link.is_by_name:
            continue
        was = _leads_to(before, page.path, link)
        wanted = was._replace(path=moves.get(was.path, was.path))
        is_involved = wanted != was or origin != page.path
        if was.state in ("external", "ambiguous") or not (is_involved or link.is_by_name):
            continue
        now = _leads_to(after, origin, link)
        works = now.path == wanted.path and now.state in (was.state, "found")
        # Our resolver would still find a renamed page by its title, but other tools would not.
        typed = fold(link.target.partition("#")[0].rpartition("/")[2].removesuffix(".md"))
        is_old_name = link.is_by_name and typed == fold(stem(was.path)) != fold(stem(wanted.path))
        if is_involved or not works:
            yield _Affected(link, wanted, still_works=works and not is_old_name)


def _committed_spellings(
    kb: KnowledgeBase, origin: str, page: Page, new: list[Link]
) -> dict[int, str]:
    """How each link is written at HEAD, by its offset now. A move back then undoes a move."""
    repository, status = kb.tree.repository, kb.tree.status
    is_edited = origin != page.path or origin in status.unstaged or origin in status.staged
    if not repository or not is_edited:
        return {}
    try:
        text = decode(repository.blob("HEAD", origin) or b"")[0]
        document = parse(text, kb.publications.dialect_of(origin))
        committed = distill(document, origin, kb.place(origin), kb.config.statuses)
    except Unreadable:
        return {}
    old = _mentions(committed, read_claims(document, committed))
    if len(old) != len(new):
        return {}
    pairs = zip(new, old, strict=True)
    return {link.start: text[was.start : was.end] for link, was in pairs if link.form == was.form}


def _rewrite(
    kb: KnowledgeBase, text: str, origin: str, affected: _Affected, committed: Mapping[int, str]
) -> Iterator[Splice]:
    link, wanted, still_works = affected
    typed = text[link.start : link.end]
    earlier = committed.get(link.start, "")
    is_same = earlier.partition("#")[2] == typed.partition("#")[2]
    found = _leads_to(kb, origin, link._replace(target=earlier)) if earlier and is_same else None
    is_right = found and found.path == wanted.path and found.state != "ambiguous"
    if is_right and (earlier != typed or still_works):
        new = earlier
    elif still_works:
        new = typed
    else:
        new = respell(kb, text, link, origin, wanted)
    yield link.start, link.end, new
    # A link whose text is its own path shows the new path.
    for label in (f"[{typed}](", f"[`{typed}`]("):
        if link.form == "markdown" and text.endswith(label, 0, link.start):
            start = link.start - len(label) + label.index(typed, 1)
            yield start, start + len(typed), new


def respell(kb: KnowledgeBase, text: str, link: Link, origin: str, wanted: Target) -> str:
    """What to type in place of `link`, in its own style, to reach `wanted` from `origin`."""
    typed = text[link.start : link.end]
    folder, path = posixpath.dirname(origin), wanted.path
    if link.form == "import":
        return _url_path(kb, typed, folder, path).replace(" ", "\\ ")
    if link.form in _URL_FORMS or wanted.is_route:
        # `a.md#top`, `a.png?raw=1`, `a.py:12-20`; the `#` of `&#35;` belongs to the name.
        name, rest = re.split(r"(?<!&)(?=[#?]|:\d+(?:-\d+)?$)|$", typed, maxsplit=1)
        route = kb.links.routes.spelling(origin, name, path) if wanted.is_route else None
        if wanted.is_by_name:
            route = _in_vault(kb, origin, name, path)
        new = route or _url_path(kb, name, folder, path)
        in_brackets = text[link.start - 1] == "<" and not re.search(r"[%#?<>\\&]", new)
        new = new if in_brackets else markup.url(new)
        return (html.escape(new) if link.form == "html" else new) + rest
    name, rest = re.split(r"(?=#|::|:\d)|$", typed, maxsplit=1)
    if link.form == "ref":
        return kb.links.references.spelling(origin, name, path) + rest
    keeps_ending = link.form == "code" or name.lower().endswith((".md", ".markdown"))
    for candidate in _names(kb, name, folder, path, link.form):
        candidate = candidate if keeps_ending else candidate.removesuffix(".md")
        found = _leads_to(kb, origin, link._replace(target=candidate))
        if found.state == "found" and found.path == path:
            if link.form == "field" and text[link.start - 1] == "'":
                candidate = candidate.replace("'", "''")
            return f"{candidate}/{rest}" if name.endswith("/") else candidate + rest
    raise MemError("bad-name", f"cannot write a link from {origin} to {path}")


def _in_vault(kb: KnowledgeBase, origin: str, typed: str, path: str) -> str:
    """The bare name, if it was one and still finds the file; else the path in the vault."""
    whole = path.removeprefix(kb.publications.vaults.of(origin) or "")
    whole = whole if typed.endswith(".md") else whole.removesuffix(".md")
    name = posixpath.basename(whole)
    found = kb.links.resolve(origin, Link("wiki", name, 0, 0))
    return name if "/" not in typed and found[:2] == ("found", path) else whole


def _url_path(kb: KnowledgeBase, typed: str, folder: str, path: str) -> str:
    slash = "/" if typed.endswith("/") else ""
    if typed.startswith("/"):
        from_repository = typed.startswith(f"/{kb.prefix}") or not path.startswith(kb.prefix)
        return f"/{path if from_repository else kb.relative(path)}{slash}"
    new = markup.relative(path, folder) + slash
    return f"./{new}" if typed.startswith("./") and not new.startswith(".") else new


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
