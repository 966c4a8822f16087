"""Finds the knowledge base that a command is meant for."""

import contextlib
import os
import sys
from pathlib import Path

from mem.base.errors import MemError
from mem.base.git import Repository
from mem.base.trees import StagedTree, Tree, fold, is_hidden
from mem.kb.documents import described, documents, is_ours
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
    if (tree is None or (root != tree.root and (root / ".git").exists())) and (
        inner := Repository.containing(root)
    ):
        tree = (StagedTree if staged else Tree)(inner.root, inner)
    return root, tree or Tree(root, None)


def _named(folder: Path, typed: str | Path) -> Path:
    if not folder.is_dir():
        cause = "is a file, not a folder" if folder.exists() else "does not exist"
        hint = "--kb and MEM_KB take a folder of Markdown; `mem init` makes one"
        raise MemError("no-kb", f"{typed} {cause}", hint)
    return _as_on_disk(folder.resolve()) if sys.platform == "darwin" else folder.resolve()


def _as_on_disk(path: Path) -> Path:
    """macOS opens `MEM` as `mem` too, but under that name git neither tracks nor ignores a page."""
    found = Path(path.anchor)
    for name in path.parts[1:]:
        with contextlib.suppress(OSError):
            if name not in (listed := os.listdir(found)):
                name = next((each for each in listed if fold(each) == fold(name)), name)
        found /= name
    return found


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


def _marked_folders(tree: Tree) -> list[Path]:
    endings = tuple(f"/{name}" for name in _MARKERS)
    listed = (*tree.tracked_paths, *tree.status.untracked)
    folders = {path.rpartition("/")[0] for path in listed if f"/{path}".endswith(endings)}
    return [tree.root / folder for folder in folders if "node_modules" not in folder]


def _ignored_folders(tree: Tree) -> list[Path]:
    """A private knowledge base may be git-ignored as a whole."""
    folders = (path for path in tree.status.ignored if path.endswith("/"))
    return [tree.root / folder for folder in folders if "node_modules" not in folder]


def roots_in(tree: Tree) -> list[Path]:
    """Every knowledge base that the repository itself holds, fixtures and the like aside."""
    roots = (root for root in _marked_folders(tree) if _is_root(root) or _is_left_out(root, tree))
    return sorted(
        root for root in roots if is_ours((root / INDEX).relative_to(tree.root).as_posix())
    )


def roots_in_submodules(tree: Tree) -> list[Path]:
    folders = (tree.root / folder for folder in tree.opaque)
    return sorted(folder for folder in folders if (folder / ".git").exists() and _is_root(folder))


def _only_one(start: Path, tree: Tree | None) -> Path:
    if tree:
        candidates = _marked_folders(tree) or roots_in_submodules(tree) or _ignored_folders(tree)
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
            _advice(tree),
        )
    options = ", ".join(f"`--kb {os.path.relpath(root, start)}`" for root in roots[:10])
    raise MemError(
        "several-kbs",
        f"found {len(roots)} knowledge bases",
        f"choose one: {options}; `mem lint --repo` checks them all",
    )


def _advice(tree: Tree | None) -> str:
    advice = "run `mem init` to start one, or pass `--kb DIR` for any folder of Markdown"
    if tree and (found := documents(tree)):
        return (
            f"`mem lint --repo` checks the Markdown here: {described(found)}\n"
            f"  `mem search --scope repo` searches it\n  or {advice}"
        )
    return advice
