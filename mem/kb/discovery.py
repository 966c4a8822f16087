"""Finds the knowledge base that a command is meant for."""

import os
from pathlib import Path

from mem.base.errors import MemError
from mem.base.git import Repository
from mem.base.trees import StagedTree, Tree, is_hidden
from mem.kb.layout import INDEX, INSTRUCTIONS

_MARKERS = (INSTRUCTIONS, INDEX)


def discover(given: str | Path | None, start: Path, staged: bool = False) -> tuple[Path, Tree]:
    """The root and its tree: `given`, else `MEM_KB`, else the nearest upward, else the only one."""
    start = start.resolve()
    named = given or os.environ.get("MEM_KB")
    root = _named(start / Path(named).expanduser(), named) if named else None
    repository = Repository.containing(root or start)
    if staged and not repository:
        raise MemError("no-git", f"--staged needs a git repository, and {root or start} is in none")
    tree = (StagedTree if staged else Tree)(repository.root, repository) if repository else None
    root = root or _upward(start, tree) or _only_one(start, tree)
    if tree is None and (inner := Repository.containing(root)):
        tree = Tree(inner.root, inner)
    return root, tree or Tree(root, None)


def _named(folder: Path, typed: str | Path) -> Path:
    if not folder.is_dir():
        cause = "is a file, not a folder" if folder.exists() else "does not exist"
        hint = "--kb and MEM_KB take a folder of Markdown; `mem init` makes one"
        raise MemError("no-kb", f"{typed} {cause}", hint)
    return folder.resolve()


def _is_root(folder: Path) -> bool:
    # The listing settles it where the file system would also take `mem.md`.
    return any(os.path.isfile(folder / name) and name in os.listdir(folder) for name in _MARKERS)


def _is_left_out(folder: Path, tree: Tree | None) -> bool:
    """Whether it is a root whose markers lie outside a sparse checkout."""
    if tree is None:
        return False
    markers = ((folder / name).relative_to(tree.root).as_posix() for name in _MARKERS)
    return not tree.outside.isdisjoint(markers)


def _upward(start: Path, tree: Tree | None) -> Path | None:
    for folder in (start, *start.parents):
        if _is_root(folder):
            return folder
        if tree and folder == tree.root:
            break
    return None


def _only_one(start: Path, tree: Tree | None) -> Path:
    if tree:
        endings = tuple(f"/{name}" for name in _MARKERS)
        listed = (*tree.tracked_paths, *tree.status.untracked)
        # A private knowledge base may be git-ignored as a whole.
        private = (path for path in tree.status.ignored if path.endswith("/"))
        folders = {path.rpartition("/")[0] for path in listed if path.endswith(endings)}
        candidates = [tree.root / f for f in folders or private if "node_modules" not in f]
    else:
        below = (path for depth in ("*/", "*/*/") for path in start.glob(depth))
        candidates = [path for path in below if not is_hidden(path.name)]
        candidates = [path for path in candidates if _is_root(path)] or [
            folder / "MEM" for folder in start.parents if _is_root(folder / "MEM")
        ][:1]
    roots = sorted(path for path in candidates if _is_root(path) or _is_left_out(path, tree))
    if len(roots) == 1:
        return roots[0]
    if not roots:
        raise MemError(
            "no-kb",
            f"no knowledge base here: found no {INSTRUCTIONS} or {INDEX}",
            "run `mem init` to start one, or pass `--kb DIR` for any folder of Markdown",
        )
    options = ", ".join(f"`--kb {os.path.relpath(root, start)}`" for root in roots[:10])
    raise MemError("several-kbs", f"found {len(roots)} knowledge bases", f"choose one: {options}")
