"""Where a server finds its project. A client may start it in any folder."""

import os
from pathlib import Path

from mem.base.errors import MemError
from mem.base.git import Repository
from mem.kb.discovery import discover
from mem.kb.scopes import is_marked


def working_folder(given_kb: str | None) -> Path:
    """The folder from which the knowledge base is looked for, or a relative `--kb` starts."""
    started = Path.cwd().resolve()
    try:
        project = _project(started)
        repository = Repository.containing(project)
    except MemError:  # each call will say what is wrong, where a client can show it
        return started
    named = given_kb or os.environ.get("MEM_KB")
    if not named:
        return next(filter(_finds_one, (project, started)), project)
    # `mem install` writes the path from the repository's root.
    root = repository.root if repository else project
    path = Path(named).expanduser()
    folders = [root, project, started]
    if path.parts[:1] in ((), ("..",)):  # `.` and `..` exist from everywhere, so that tells nothing
        folders.reverse()
    existing = [folder for folder in folders if (folder / path).is_dir()]
    marked = [folder for folder in existing if is_marked(folder / path)]
    return [*marked, *existing, root][0]


def _project(started: Path) -> Path:
    """The folder that the client names, unless the server was started within that project."""
    named = os.environ.get("CLAUDE_PROJECT_DIR", "")
    if not os.path.isdir(named):
        return started
    project = Path(named).resolve()
    repository = Repository.containing(project)
    copies = repository.worktrees() if repository else []
    return started if any(map(started.is_relative_to, [project, *copies])) else project


def _finds_one(folder: Path) -> bool:
    try:
        discover(None, folder)
    except MemError as error:
        return error.code != "no-kb"
    return True
