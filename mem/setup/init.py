"""`mem init`: starts a knowledge base, or adopts a folder of notes. No page is ever overwritten."""

import math
import os
from datetime import date
from pathlib import Path

from mem.base.errors import MemError, Refused
from mem.base.git import Repository
from mem.base.wording import listed
from mem.edit.instructions import packaged
from mem.edit.templates import render
from mem.edit.text import insertion, spliced
from mem.kb.discovery import discover
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import CONFIG, DEFAULT_FOLDER, INDEX, INSTRUCTIONS, PROJECT
from mem.kb.page import estimate_tokens
from mem.setup.contents import Entry, by_category, entries_of
from mem.setup.plan import Plan, TextFile, Write, check_writable
from mem.setup.pointers import with_pointers
from mem.source.manifests import Project, detect

_STARTERS = (
    Entry("architecture/system-overview.md", "System overview", "the parts, and how they fit."),
    Entry("conventions/coding-style.md", "Coding style", "the rules that the code follows."),
    Entry("tasks/index.md", "Tasks", "open and finished work."),
    Entry("troubleshooting/index.md", "Troubleshooting", "known failures and their solutions."),
)


def plan_init(given: str | None, start: Path, today: date, *, agents: bool) -> Plan:
    root = _root(given, start)
    existing = next(path for path in (root, *root.parents) if os.path.lexists(path))
    if not existing.is_dir():
        raise Refused("in-the-way", f"{existing} is not a folder", "name another: `mem init DIR`")
    repository = Repository.containing(existing)
    home = repository.root if repository else project_folder(root, start)

    kb = KnowledgeBase.open(root, use_cache=False) if existing == root else None
    # Beside an index that cannot be changed, a new AGENTS.md would be an orphan page.
    would_orphan = home == root and (root / INDEX).exists() and not (root / "AGENTS.md").exists()
    pointers = with_pointers(home, root) if agents and not would_orphan else []
    pages, notes = _pages(root, kb, detect(home), today, pointers)
    writes = [
        Write(path, text.encode(), "created")
        for path, text in pages.items()
        if not os.path.lexists(path)
    ]
    for write in writes:
        check_writable(root, write.path)
    writes += _merge_attributes(root) if repository else []
    writes += pointers
    if repository:
        notes += _ignored(repository, writes)
    return Plan(repository.root if repository else root, root, writes, notes)


def _root(given: str | None, start: Path) -> Path:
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


def project_folder(root: Path, start: Path) -> Path:
    """The project's folder, where there is no repository to say."""
    if root.name == DEFAULT_FOLDER:
        return root.parent
    return start if root.is_relative_to(start) else root


def _pages(
    root: Path, kb: KnowledgeBase | None, project: Project, today: date, pointers: list[Write]
) -> tuple[dict[Path, str], list[str]]:
    """The text of each page that the folder should have, and what to tell the user."""
    pages = {root / INSTRUCTIONS: packaged(), root / CONFIG: render(CONFIG, project=project)}
    if kb and kb.root != root:  # `kb_root` keeps the pages elsewhere
        return pages, []
    pages[root / PROJECT] = render(PROJECT, project=project)
    if os.path.lexists(root / INDEX):
        return pages, []

    entries = entries_of(kb) if kb else []
    if not entries:
        entries = list(_STARTERS)
        pages |= {root / entry.path: render(entry.path) for entry in entries}
        pages[root / f"logs/{today}.md"] = render("logs/day.md", today=today)
    entries += (
        Entry(write.path.name, "Instructions for agents")
        for write in pointers
        if write.action == "created" and write.path.parent == root
    )

    budget = kb.config["lint.index_tokens"] if kb else math.inf
    pages[root / INDEX], notes = _index(project, entries, budget)
    return pages, notes


def _index(project: Project, entries: list[Entry], budget: float) -> tuple[str, list[str]]:
    categories = by_category(entries)
    text = render(INDEX, project=project, categories=categories, described=True)
    if estimate_tokens(text) <= budget:
        return text, []
    text = render(INDEX, project=project, categories=categories, described=False)
    notes = [f"{INDEX} gives titles only: with descriptions it would exceed `lint.index_tokens`"]
    if estimate_tokens(text) > budget:
        notes.append("it is still too long: move large categories to an index.md in their folder")
    return text, notes


def _merge_attributes(root: Path) -> list[Write]:
    """Two branches that each add a line to the log or an index should merge by themselves."""
    file = TextFile.read(root, ".gitattributes")
    if "merge=union" in file.text:
        return []
    return [
        file.holding(
            spliced(
                file.text, [insertion(file.text, len(file.text), render("gitattributes").rstrip())]
            )
        )
    ]


def _ignored(repository: Repository, writes: list[Write]) -> list[str]:
    created = (write.path for write in writes if write.action == "created")
    ignored = repository.ignored(path.relative_to(repository.root).as_posix() for path in created)
    if not ignored:
        return []
    return [
        f"a .gitignore rule hides {listed(sorted(ignored))} from git; if that is not meant, "
        "find the rule with `git check-ignore -v FILE` and narrow it (`/logs/` for `logs/`)"
    ]
