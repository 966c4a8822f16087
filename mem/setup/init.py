"""`mem init`: starts a knowledge base, or adopts a folder of notes. No page is ever overwritten."""

import math
import os
from datetime import date
from pathlib import Path

from mem.base.errors import MemError, Refused
from mem.base.wording import listed
from mem.edit.file_draft import FileDraft
from mem.edit.instructions import packaged
from mem.edit.outlines import CODING_STYLE, SYSTEM_OVERVIEW
from mem.edit.templates import render
from mem.kb.config import matcher
from mem.kb.config_file import read_config
from mem.kb.discovery import discover
from mem.kb.documents import described
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import CONFIG, DEFAULT_FOLDER, INDEX, INSTRUCTIONS, OWN_FOLDER, PROJECT
from mem.kb.page import estimate_tokens
from mem.setup.contents import IndexLine, by_category, lines_for
from mem.setup.coverage import Coverage
from mem.setup.existing_docs import existing_docs
from mem.setup.ignored import note_ignored
from mem.setup.pointers import add_pointers, creates_agents_file
from mem.setup.scope import widen
from mem.setup.user_file import UserFile
from mem.source.manifests import ProjectFacts, detect

_STARTERS = (
    IndexLine(SYSTEM_OVERVIEW, "System overview", "the parts, and how they fit."),
    IndexLine(CODING_STYLE, "Coding style", "the rules that the code follows."),
    IndexLine("tasks/index.md", "Tasks", "open and finished work."),
    IndexLine("troubleshooting/index.md", "Troubleshooting", "known failures and their solutions."),
)


def plan_init(
    draft: FileDraft, root: Path, home: Path, today: date, *, agents: bool, whole_repo: bool
) -> None:
    """`root` is the knowledge base's folder, and `home` the project's."""
    if whole_repo and not draft.tree.repository:
        raise MemError("no-git", "--repo needs a git repository", "run `git init` first")
    gains_agents_page = home == root and creates_agents_file(draft, home)
    # Beside an index that cannot be changed, a new AGENTS.md would be an orphan page.
    if gains_agents_page and draft.exists(draft.path_of(root / INDEX)):
        agents = False

    pages = _pages(draft, root, detect(home), today, lists_agents=agents and gains_agents_page)
    for name, text in pages.items():
        path = draft.path_of(root / name)
        if not draft.exists(path):
            draft.check_place(path, limit=root)
            draft.write(path, text)
    if draft.tree.repository:
        # Two branches that each add a line to the log or an index should merge by themselves.
        attributes = UserFile(draft, root, ".gitattributes")
        if "merge=union" not in attributes.text:
            attributes.append(render("gitattributes").rstrip())
    if whole_repo:
        widen(UserFile(draft, root, CONFIG))
    if agents:
        add_pointers(draft, home, root)
    if draft.tree.repository:
        note_ignored(draft)
        _note_coverage(draft, root)
        _keep_accepted(draft, root)
    if draft.actions().get(draft.path_of(root / INDEX)) == "created":
        draft.notes.append("next, run `mem review`: it proposes the first pages to write")


def choose_root(given: str | None, start: Path) -> Path:
    """The folder that is to be the knowledge base. It need not exist."""
    root = _wanted_root(given, start)
    existing = next(path for path in (root, *root.parents) if os.path.lexists(path))
    if not existing.is_dir():
        raise Refused("in-the-way", f"{existing} is not a folder", "name another: `mem init DIR`")
    return root


def _wanted_root(given: str | None, start: Path) -> Path:
    if named := given or os.environ.get("MEM_KB"):
        return Path(os.path.realpath(start / Path(named).expanduser()))
    # A second knowledge base would make every later command ask which one is meant.
    try:
        found, _ = discover(None, start)
        if found.is_relative_to(start) or start.is_relative_to(found.parent):
            return found
    except MemError as error:
        if error.code != "no-kb":
            raise
    return Path(os.path.realpath(start / DEFAULT_FOLDER))


def _pages(
    draft: FileDraft, root: Path, project: ProjectFacts, today: date, *, lists_agents: bool
) -> dict[str, str]:
    """The text of each page that the folder should have."""
    kb = KnowledgeBase.open(root, use_cache=False) if root.is_dir() else None
    pages = {INSTRUCTIONS: packaged(), CONFIG: render(CONFIG, project=project)}
    if kb and kb.root != root:  # `kb_root` keeps the pages elsewhere
        return pages
    docs = [] if draft.exists(draft.path_of(root / PROJECT)) else existing_docs(draft.tree, root)

    def links(name: str) -> list[str]:
        path = draft.path_of(root / name)
        return [doc.line(path) for doc in docs if name in (PROJECT, doc.page)]

    pages[PROJECT] = render(PROJECT, project=project, links=links(PROJECT))
    if docs:
        draft.notes.append(f"{PROJECT} links {listed(doc.name for doc in docs)}")
    if draft.exists(draft.path_of(root / INDEX)):
        return pages

    lines = lines_for(kb) if kb else []
    if not lines:
        lines = list(_STARTERS)
        pages |= {line.path: render(line.path, links=links(line.path)) for line in lines}
        pages[f"logs/{today}.md"] = render("logs/day.md", today=today)
    if lists_agents:
        lines.append(IndexLine("AGENTS.md", "Instructions for agents"))

    budget = kb.config["lint.index_tokens"] if kb else math.inf
    pages[INDEX] = _index(draft, project, lines, budget)
    return pages


def _index(draft: FileDraft, project: ProjectFacts, lines: list[IndexLine], budget: float) -> str:
    categories = by_category(lines)
    text = render(INDEX, project=project, categories=categories, described=True)
    if estimate_tokens(text) <= budget:
        return text
    text = render(INDEX, project=project, categories=categories, described=False)
    notes = [f"{INDEX} gives titles only: with descriptions it would exceed `lint.index_tokens`"]
    if estimate_tokens(text) > budget:
        notes.append("it is still too long: move large categories to an index.md in their folder")
    draft.notes += notes
    return text


def _note_coverage(draft: FileDraft, root: Path) -> None:
    path = draft.path_of(root / CONFIG)
    prefix, config = path.removesuffix(CONFIG), read_config(path, draft.text(path))
    is_also = matcher([f"/{pattern}" for pattern in config.texts("lint.also")])
    is_wide = config["scope"] == "repo"
    coverage = Coverage.of(
        draft.tree, lambda p: p.startswith(prefix) or (is_also(p) and not is_wide)
    )
    if coverage.tools:
        draft.notes.append(f"pages are read as their tool publishes them: {coverage.tools}")
    if coverage.left_out and is_wide:
        draft.notes.append(f"also covered: {described(coverage.left_out)}; `mem lint` checks them")
    elif coverage.left_out:
        draft.notes.append(f"not covered: {coverage.advice}")


def _keep_accepted(draft: FileDraft, root: Path) -> None:
    """Until there is a knowledge base, the baseline and dismissals lie at the repository's root."""
    for earlier in (f"{OWN_FOLDER}/baseline.txt", f"{OWN_FOLDER}/dismissed.txt"):
        wanted = draft.path_of(root / earlier)
        # With a config beside it, it is that of another knowledge base.
        if draft.exists(earlier) and not draft.exists(wanted) and not draft.exists(CONFIG):
            draft.rename({earlier: wanted})
