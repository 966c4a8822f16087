"""Where `mem` keeps its own files: caches, the lock and the journal."""

import os
from pathlib import Path

from mem.base.digests import digest
from mem.base.trees import Tree


def state_folder(tree: Tree) -> Path:
    """Where `mem` keeps its own files for this work tree: never inside it."""
    if tree.repository and os.access(tree.repository.git_dir, os.W_OK):
        return tree.repository.git_dir / "mem"
    import platformdirs

    return platformdirs.user_cache_path("mem", appauthor=False) / digest(str(tree.root))
