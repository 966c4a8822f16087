"""Every call to git. Paths are relative to the repository root and use `/`.

No setting, attribute or variable changes an answer, and nothing is fetched. A call that fails
either raises `MemError` or leaves its reason in `Repository.gaps`.
"""

from mem.base.git.records import SUBMODULE, SYMLINK, UNCOMMITTED, Commit, IndexEntry, Status
from mem.base.git.repository import Repository

__all__ = ["SUBMODULE", "SYMLINK", "UNCOMMITTED", "Commit", "IndexEntry", "Repository", "Status"]
