"""Which folders are Obsidian vaults. Its own folder marks one, but is often kept out of git."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from mem.base.patterns import regex
from mem.base.trees import Tree, fold, is_hidden
from mem.dialects.publication import folder_at, text_of

_OWN_FOLDER = ".obsidian"
# In a `.gitignore`: `.obsidian/`, `/notes/.obsidian/workspace.json`, `**/.obsidian/*`
_IGNORED = regex(r"(?m)^!?(?P<folder>[^#\n]*/)?\.obsidian(?:/|\*?\s*$)")


def marked_in_git(tree: Tree) -> tuple[list[str], list[str]]:
    """The vaults, and the folders in which a `.gitignore` expects one somewhere."""
    paths = [*tree.files, *tree.status.ignored]
    marks = (f"/{path}".partition(f"/{_OWN_FOLDER}/") for path in paths if _OWN_FOLDER in path)
    roots = {f"{above}/"[1:] for above, mark, _ in marks if mark}
    likely = set()
    for path in (path for path in paths if path.endswith(".gitignore")):
        for line in _IGNORED.finditer(text_of(tree, path)):
            folder = line["folder"] or ""
            if "*" in folder or not (folder or "/" in path):
                likely.add(folder_at(path, "."))
            else:
                roots.add(folder_at(path, folder.strip("/")))
    return sorted(roots), sorted(likely)


class Vaults:
    """`roots` and `likely` are what git tells. Where it lists nothing, the disk is asked."""

    def __init__(self, tree: Tree, prefix: str, roots: list[str], likely: list[str]) -> None:
        self._outer: Path | None = None  # a vault of which the tree is only a part
        if not tree.repository:
            above = (folder for folder in tree.root.parents if os.path.isdir(folder / _OWN_FOLDER))
            self._outer = next(above, None)
            roots = [*roots, *_on_disk(tree, ""), *([""] if self._outer else [])]
        for ignored in tree.status.ignored:
            if ignored.endswith("/") and prefix.startswith(ignored):
                roots = [*roots, *_on_disk(tree, ignored)]
        self._roots = sorted(set(roots), key=lambda root: (-len(root), root))
        self.possible = (*self._roots, *likely)

    def of(self, path: str) -> str | None:
        """The root of the innermost vault that holds the file."""
        return next((root for root in self._roots if path.startswith(root)), None)

    def may_hold(self, path: str) -> bool:
        """Enough to keep comments back, since a clone lacks the folder that would prove it."""
        return path.startswith(self.possible)

    def is_beyond_tree(self, name: str) -> bool:
        """Whether a link by this name finds a file in the rest of the vault."""
        return fold(name.rpartition("/")[2]).removesuffix(".md") in self._outer_names

    @cached_property
    def _outer_names(self) -> set[str]:
        listings = _walk(self._outer) if self._outer else ()
        return {fold(name).removesuffix(".md") for _, names in listings for name in names}


def _on_disk(tree: Tree, prefix: str) -> Iterator[str]:
    for folder, names in _walk(tree.root / prefix):
        if _OWN_FOLDER in names:
            yield folder_at("", Path(folder).relative_to(tree.root).as_posix())


def _walk(top: Path) -> Iterator[tuple[str, list[str]]]:
    """Each folder that is not hidden, with the names in it."""
    for folder, folders, files in os.walk(top):
        yield folder, [*folders, *files]
        folders[:] = [name for name in folders if not is_hidden(name)]
