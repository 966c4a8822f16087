"""A key for everything that the drift and staleness rules see, besides the page itself."""

from mem.base.digests import digest
from mem.base.errors import Unreadable
from mem.kb.knowledge_base import KnowledgeBase


def source_state(kb: KnowledgeBase) -> str:
    """History, which files exist, and the code."""
    tree = kb.tree
    assert tree.repository

    def content(path: str) -> str:
        try:
            return "" if path in kb.pages else digest(tree.read(path))
        except Unreadable as error:
            return error.message

    # An edit to one page says nothing about another; its coming or going may.
    edited = {p for p in tree.changed if p not in kb.pages or tree.status.unstaged.get(p) != "M"}
    changes = [(path, content(path)) for path in sorted(edited | tree.status.staged.keys())]
    return f"{tree.repository.head} {tree.repository.shallow_boundary()} {tree.is_staged} {changes}"
