"""The review inbox: changes that wait, as pages of diffs, for a person to accept them."""

import contextlib
import os
import posixpath
import re
import secrets
from datetime import datetime
from typing import NamedTuple

from mem.audience.view import Audience, View
from mem.base.encodings import decode
from mem.base.errors import MemError, Refused
from mem.base.patterns import regex
from mem.base.trees import fold, is_hidden, is_markdown
from mem.edit import creating, indexes
from mem.edit.changes import Outcome, keep_lint_passing
from mem.edit.draft import Draft, refuse_secrets
from mem.edit.following import follow
from mem.edit.relinking import relink
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INBOX, stem
from mem.kb.page import Page
from mem.markdown import quoting
from mem.markdown.frontmatter import with_frontmatter
from mem.work.patches import add_lines, apply_patch, fingerprint, make_patch

# A fenced block of the language `diff`, and its content.
_DIFF = regex(r"^(`{3,})diff\n(.*?)\n\1$", re.MULTILINE | re.DOTALL)
_MAX_TITLE = 80
_ACTIONS = ("created", "revised", "moved", "deleted")


class Change(NamedTuple):
    """To one page."""

    action: str
    path: str
    origin: str  # the path before a move
    base: str  # the fingerprint of the text that the patch was made for
    patch: str


class Proposal(NamedTuple):
    id: str
    path: str
    title: str
    date: str
    target: str
    problem: str  # why it cannot be accepted; empty if it can


def _is_risky(draft: Draft) -> bool:
    """Whether it alters what is known. A conflict does: it marks the item that it contradicts."""
    return any(
        action != "created" and not _is_shared(draft.original, draft.moves.get(path, path))
        for path, action in draft.actions().items()
    )


def routed(draft: Draft, path: str, now: datetime, title: str, force: bool = False) -> Outcome:
    """The drafted change itself or, where it needs review, a proposal of it."""
    review = draft.original.config["memory.review"]
    waits = force or review == "all" or (review == "risky" and _is_risky(draft))
    if not (waits and draft.actions()):
        return Outcome(path, draft)
    refuse_secrets(title)
    keep_lint_passing(draft)  # now, while its author can still mend it
    kb, title = (
        draft.original,
        " ".join(quoting.printable(title[:_MAX_TITLE]).split()) or stem(path),
    )
    name = f"{now.date()}-{creating.slug(title[:40])}-{secrets.token_hex(4)}"
    proposal, fresh = f"{kb.prefix}{INBOX}{name}.md", Draft(kb)
    fresh.notes += draft.notes
    changes = _drafted(draft, path)
    for page in _pages(kb):  # a call that is tried again must not make work for a person
        with contextlib.suppress(Refused):
            if _read(kb, page) == (path, changes):
                return Outcome(page.path, fresh)
    creating.add_page(fresh, proposal, _page(kb, title, now, path, changes))
    return Outcome(proposal, fresh)


def proposals(kb: KnowledgeBase) -> list[Proposal]:
    """Oldest first."""
    return [describe(kb, page) for page in _pages(kb)]


def find(kb: KnowledgeBase, typed: str) -> Page:
    """By its id, its file name or its path."""
    for page in _pages(kb):
        if stem(typed) in (stem(page.path), _id(page)):
            return page
    raise MemError("no-such-proposal", f"there is no proposal `{typed}`", "see `mem inbox list`")


def describe(kb: KnowledgeBase, page: Page) -> Proposal:
    target = problem = ""
    try:
        target = _read(kb, page)[0]
        _apply_patches(Draft(kb), page)  # mending the indexes takes a pass over all pages
    except MemError as error:
        problem = error.message
    title = kb.once(View).told(page.title)
    return Proposal(_id(page), page.path, title, page.date, target, problem)


def diff(kb: KnowledgeBase, page: Page, audience: Audience) -> str:
    """What accepting would do now; if it cannot be accepted, what was proposed."""
    changes, draft = _read(kb, page)[1], Draft(kb)
    try:
        apply(draft, page)
    except MemError:
        view = View(kb, audience)
        return view.told("\n".join(_as_proposed(view, change) for change in changes))
    return draft.diff(audience)


def _as_proposed(view: View, change: Change) -> str:
    """The lines around a change are as they once were, and may since have been withheld."""
    if change.origin in (page.path for page in view.withheld):
        return f"{change.action} {change.path}"
    lines = [line for line in change.patch.split("\n") if not line.startswith(" ")]
    return "\n".join([f"--- a/{change.origin}", f"+++ b/{change.path}", *lines])


def _pages(kb: KnowledgeBase) -> list[Page]:
    return [kb.pages[path] for path in sorted(kb.pages) if kb.is_proposal(path)]


def _id(page: Page) -> str:
    return found[1] if (found := re.search(r"-([0-9a-f]{8})\.md$", page.path)) else stem(page.path)


def _is_shared(kb: KnowledgeBase, path: str) -> bool:
    """Indexes and logs gain lines from many unrelated changes."""
    place = kb.place(path)
    return place.role == "index" or place.kind == "log"


def _drafted(draft: Draft, target: str) -> list[Change]:
    kb, changes = draft.original, []
    for path, action in sorted(draft.actions().items(), key=lambda pair: pair[0] != target):
        origin = draft.moves.get(path, path)
        _check_reach(kb, path, origin)
        old = "" if action == "created" else decode(kb.tree.read(origin))[0]
        patch = make_patch(old, draft.text(path), whole=_grows(kb, path))
        changes.append(Change(action, path, origin, fingerprint(old), patch))
    return changes


def _grows(kb: KnowledgeBase, path: str) -> bool:
    """Its lines cannot be derived again: a log's, and the reasons in the archive's index."""
    place = kb.place(path)
    return place.stage == "archive" if place.role == "index" else place.kind == "log"


def _page(kb: KnowledgeBase, title: str, now: datetime, target: str, changes: list[Change]) -> str:
    parts = [f"# Proposal: {quoting.plain(title)}"]
    listed = []
    for action, path, origin, base, patch in changes:
        moved = {"from": kb.relative(origin)} if origin != path else {}
        listed.append({"action": action, "path": kb.relative(path), **moved, "base": base})
        parts.append(f"## {action.capitalize()}: {quoting.plain(kb.relative(path))}")
        parts.append(quoting.fenced(patch, "diff"))
    fields = {"date": now.date().isoformat(), "target": kb.relative(target), "changes": listed}
    return with_frontmatter(dict(fields), "\n\n".join(parts))


def _read(kb: KnowledgeBase, page: Page) -> tuple[str, list[Change]]:
    """The page that it is about, and its changes. Anybody may have written it."""
    malformed = Refused(
        "bad-proposal", f"{page.path} is not a well-formed proposal", "mend it, or reject it"
    )
    if page.unreadable:
        raise malformed
    document = kb.pages.document(page.path)
    target, listed = (document.frontmatter.data.get(key) for key in ("target", "changes"))
    patches = [found[2] for found in _DIFF.finditer(document.body.replace("\r\n", "\n"))]
    if not (
        isinstance(target, str) and isinstance(listed, list) and 0 < len(listed) == len(patches)
    ):
        raise malformed
    changes = []
    for item, patch in zip(listed, patches, strict=True):
        if not isinstance(item, dict) or item.get("action") not in _ACTIONS:
            raise malformed
        path, origin = item.get("path"), item.get("from", item.get("path"))
        if not (isinstance(path, str) and isinstance(origin, str)):
            raise malformed
        if (item["action"] == "moved") != (path != origin):
            raise malformed
        base = str(item.get("base"))
        changes.append(Change(item["action"], kb.prefix + path, kb.prefix + origin, base, patch))
    return kb.prefix + target, changes


def _check_reach(kb: KnowledgeBase, *paths: str) -> None:
    def is_page(path: str) -> bool:
        is_inside = path.startswith(kb.prefix) and not is_hidden(kb.relative(path))
        is_reserved = kb.is_proposal(path) or fold(path) == fold(kb.config.path)
        return is_inside and is_markdown(path) and not is_reserved

    for path in paths:
        is_plain = path == posixpath.normpath(path) and not re.search(r"^/|[\\\x00-\x1f]", path)
        real = is_plain and kb.path_of(os.path.realpath(kb.tree.root / path))
        if not (real and is_page(path) and is_page(real)):
            message = f"a proposal may change only the knowledge base's pages, not {path!r}"
            raise Refused("outside", message)


def apply(draft: Draft, page: Page) -> str:
    before = draft.copy()
    target, changes = _read(before.kb, page)
    outdated = _apply_patches(draft, page)
    if any(before.kb.place(change.path).role == "index" for change in outdated):
        _list_again(before, draft, [c for c in changes if not _is_shared(before.kb, c.path)])
    return target


def _apply_patches(draft: Draft, page: Page) -> list[Change]:
    """Returns the changes to indexes and logs that have been edited since."""
    kb, before = draft.kb, draft.copy()
    target, changes = _read(kb, page)
    _check_reach(kb, target, *(path for c in changes for path in (c.path, c.origin)))
    outdated = [change for change in changes if not _is_current(draft, change)]
    for change in outdated:
        if change.action in ("moved", "deleted") or not _is_shared(kb, change.path):
            raise _stale(change)
        if change.path == target and not _grows(kb, target):
            raise _stale(change)
    moves = {c.origin: c.path for c in changes if c.action == "moved"}
    if moves:
        draft.rename(moves)
    if moves and outdated:
        relink(draft, kb, moves)
    for change in changes:
        if change not in outdated:
            _patch(draft, change, before.text(change.origin), page)
        elif _grows(kb, change.path):
            _grow(draft, change)
    return outdated


def _is_current(draft: Draft, change: Change) -> bool:
    if change.action == "created":
        return not draft.exists(change.path)
    return draft.exists(change.origin) and fingerprint(draft.text(change.origin)) == change.base


def _stale(change: Change) -> Refused:
    message = f"{change.origin} has changed since this was proposed"
    return Refused("stale-proposal", message, "reject the proposal, and make the change again")


def _patch(draft: Draft, change: Change, old: str, proposal: Page) -> None:
    if (text := apply_patch(old, change.patch)) is None:
        raise Refused("bad-proposal", f"{proposal.path}: the diff does not fit {change.path}")
    if change.action == "deleted":
        draft.delete(change.path)
    elif change.action == "created":
        draft.create(change.path, text)
    else:
        draft.write(change.path, text)


def _grow(draft: Draft, change: Change) -> None:
    text = add_lines(draft.text(change.path), change.patch) if draft.exists(change.path) else None
    if text is None:
        raise _stale(change)
    draft.write(change.path, text)


def _list_again(before: Draft, draft: Draft, changes: list[Change]) -> None:
    """An index has changed since, so derive these pages' entries from the pages."""
    for change in changes:
        if change.action == "revised":
            follow(before.kb, draft, {change.path: change.path})
        elif change.action == "moved" and draft.kb.pages[change.path].stage == "archive":
            _unlist_outside_archive(draft, change.path)
    present = (c for c in changes if c.action != "deleted")
    pages = draft.kb.pages
    indexes.file(draft, [c.path for c in present if c.action != "revised" or pages[c.path].is_item])


def _unlist_outside_archive(draft: Draft, path: str) -> None:
    kb = draft.kb
    kept = {p: draft.text(p) for p in draft.touched if draft.exists(p) and _grows(kb, p)}
    indexes.unlist(draft, path)
    for index, text in kept.items():
        draft.write(index, text)
