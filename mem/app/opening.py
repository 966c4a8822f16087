"""Opens the knowledge base that a caller means, anew each time, so that edits are seen."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from mem.app.caller import Caller
from mem.audience.view import Audience, View
from mem.base.errors import MemError
from mem.base.git import Repository
from mem.edit.opening import open_repository, open_settled
from mem.kb.discovery import discover
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.whole_repository import WholeRepository, in_scope

T = TypeVar("T")


class Rooted(NamedTuple, Generic[T]):
    """A result, and the folder where its paths start."""

    root: Path
    value: T


def open_kb(
    caller: Caller, *, in_full: bool = False, staged: bool = False, use_cache: bool = True
) -> KnowledgeBase:
    """`in_full` takes in the files outside the knowledge base, if they are in scope."""
    opener = open_repository if caller.whole_repo else open_settled
    given_kb, start = caller.given_kb, caller.folder
    if caller.worktree:
        given_kb, start = _in_worktree(caller)
    kb = opener(
        given_kb,
        start=start,
        staged=staged,
        use_cache=use_cache,
        dry_run=caller.dry_run,
        tell=caller.note,
    )
    if kb.tree.repository:
        kb.tree.repository.progress = caller.progress
    if in_full:
        kb = WholeRepository.around(kb) if caller.whole_repo else in_scope(kb)
    return watched(caller, kb)


def open_for_hook(caller: Caller) -> KnowledgeBase:
    """An installed `--kb` starts at the repository's root, wherever the agent has gone since."""
    is_named = caller.given_kb or os.environ.get("MEM_KB")
    if is_named and caller.folder and (repository := Repository.containing(caller.folder)):
        caller = replace(caller, folder=repository.root)
    kb = open_kb(caller, in_full=True)
    kb.require_pages()
    return kb


def open_view(caller: Caller, *, in_full: bool = False) -> View:
    return view_of(caller, open_kb(caller, in_full=in_full))


def view_of(caller: Caller, kb: KnowledgeBase) -> View:
    return View(kb, Audience.OWNER) if caller.withheld_too else watched(caller, kb).once(View)


def watched(caller: Caller, kb: KnowledgeBase) -> KnowledgeBase:
    """From now on, no answer to an agent names a page that `kb` withholds."""
    if caller.is_agent and kb.once(View).told not in caller.censors:
        caller.censors.append(kb.once(View).told)
    return kb


def note_unknowns(caller: Caller, kb: KnowledgeBase) -> None:
    """After pages were served with their warnings, since having none reads as being true."""
    if kb.tree.repository and (reasons := kb.tree.repository.unknowns()):
        caller.note(f"warnings about drift may be missing: {'; '.join(reasons)}")


def start_of(caller: Caller, kb: KnowledgeBase) -> Path:
    """Where the paths that the caller types start."""
    return caller.folder or kb.tree.root


def _in_worktree(caller: Caller) -> tuple[str | None, Path]:
    """The `--kb`, and the folder where it starts, that mean the same in the caller's worktree."""
    here = (caller.folder or Path.cwd()).resolve()
    folder = Path(os.path.realpath(here / caller.worktree.replace("\0", "")))
    other = Repository.containing(folder) if folder.is_dir() else None
    project = Repository.containing(here)
    is_copy = project and other and other.root in project.worktrees()
    try:
        home, tree = discover(caller.given_kb, here)
    except MemError as error:
        if not (error.code in ("no-kb", "several-kbs") and other and is_copy):
            raise
        return caller.given_kb, other.root  # its branch may be the only one to have it
    if other and tree.repository and other.root in tree.repository.worktrees():
        return str(other.root / home.relative_to(tree.root)), other.root
    if project and other and is_copy and home.is_relative_to(project.root):
        copy = other.root / home.relative_to(project.root)
        if (copy / ".git").exists():  # a submodule that is checked out there too
            return str(copy), other.root
    # One that lies outside the project, or outside git, is the same for every worktree.
    is_near = folder.is_relative_to(tree.root) or (
        home.is_relative_to(folder) and not tree.repository
    )
    if is_copy or is_near:
        return caller.given_kb, here
    hint = "give a folder in one of this repository's worktrees, or leave it out"
    raise MemError("outside", f"{caller.worktree} is not part of this repository", hint)
