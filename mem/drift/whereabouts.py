"""Where the pages and files that a page points to are now."""

import re
from collections.abc import Iterable

from mem.base.trees import is_markdown
from mem.drift.claims import Claim, Claims
from mem.drift.evidence import Evidence
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.target import Target
from mem.markdown.document import Link


def former_paths(kb: KnowledgeBase, link: Link, missing: Target) -> list[str]:
    """The paths that a broken link may once have led to."""
    history = kb.once(Evidence).history
    if not (history and link.is_by_name):
        return [missing.path]
    name = link.target.partition("#")[0]
    file = name if is_markdown(name) else f"{name}.md"
    former = history.former_paths(file.rpartition("/")[2])
    return [p for p in former if f"/{p}".endswith(f"/{file}") and p.startswith(kb.prefix)]


def whereabouts(kb: KnowledgeBase, page: Page, link: Link, missing: Target) -> Target | None:
    """Where a broken link should lead: it moved, or its page did.

    In a knowledge base, a file name stands for one subject, so the one page of that name will do.
    """
    paths = kb.once(Evidence).paths
    fates = map(paths.fate, former_paths(kb, link, missing))
    moved = {gone.successor for gone in fates if gone and gone.successor}
    for old_path in paths.former_names(page.path)[:1]:
        from_there = kb.links.resolve(old_path, link._replace(target=link.target.partition("#")[0]))
        if from_there.state == "found":
            moved.add(from_there.path)
    if moved:
        return Target("found", moved.pop()) if len(moved) == 1 else None
    other = namesake(kb, page, missing) or _heir(kb, former_paths(kb, link, missing))
    return Target("found", other) if other and kb.owns(page.path) and kb.owns(other) else None


def namesake(kb: KnowledgeBase, page: Page, missing: Target) -> str:
    """The one other page with the missing file's name, which may be unrelated; else empty."""
    named = kb.links.named(missing.path.rpartition("/")[2])
    others = {path for path in named if kb.pages[path].role == "page" and path != page.path}
    return others.pop() if len(others) == 1 else ""


def _heir(kb: KnowledgeBase, paths: list[str]) -> str:
    """The one page with a deleted page's title. Git sees no move if much else changed too."""
    evidence = kb.once(Evidence)
    gone = evidence.paths.fate(paths[0]) if len(paths) == 1 and kb.is_mem else None
    if not (gone and evidence.history and kb.owns(gone.path)):
        return ""
    title = re.search(r"(?m)^# (.+)", evidence.history.text_before(gone.commit, gone.path))
    heirs = [page.path for page in kb.pages.all() if title and page.title == title[1]]
    is_new = len(heirs) == 1 and not evidence.history.text_before(gone.commit, heirs[0])
    return heirs[0] if is_new else ""


def files_claimed(kb: KnowledgeBase, page: Page, claims: Iterable[Claim]) -> list[str]:
    """The files and folders, pages aside, that the claims name, as they are called now."""
    paths = kb.once(Evidence).paths
    named = (paths.file_now(c.name, page.path) for c in claims if c.kind in ("path", "file"))
    return [p for p in dict.fromkeys(named) if p and p in kb.tree and p not in kb.pages]


def files_named(kb: KnowledgeBase, page: Page) -> list[str]:
    """The same for the whole page, with what it links to outside the knowledge base."""
    linked = (target.path for _, target in kb.links.of(page) if target.exists)
    outside = (p for p in linked if p and p not in kb.pages and not p.startswith(kb.prefix or "\0"))
    return list(dict.fromkeys([*files_claimed(kb, page, kb.once(Claims).of(page)), *outside]))
