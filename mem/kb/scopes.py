"""The knowledge bases that a command can reach: the project's, its group's and the user's own."""

import os
from pathlib import Path

from mem.base.errors import MemError
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import CONFIG, INDEX, INSTRUCTIONS

SCOPES = ("local", "group", "global")


def open_scope(
    kb: KnowledgeBase | None, scope: str, *, create: bool = False
) -> KnowledgeBase | None:
    """`kb` is the local one, if any. None if the scope has no knowledge base yet."""
    if scope == "local":
        return kb
    if scope == "group":
        return KnowledgeBase.open(_group_folder(kb))
    if scope != "global":
        raise MemError("usage", f"there is no scope `{scope}`", f"use one of {', '.join(SCOPES)}")
    folder = _global_folder()
    if create and not _is_marked(folder):
        return start(folder)
    return KnowledgeBase.open(folder) if os.path.lexists(folder) else None


def start(folder: Path) -> KnowledgeBase:
    """Make the least that counts as a knowledge base: an index."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Appending nothing is harmless if another process has just got there first.
        with (folder / INDEX).open("ab") as index:
            index.write(b"" if index.tell() else b"# Index\n")
    except OSError as error:
        message = f"cannot start a knowledge base in {folder}: {error.strerror}"
        raise MemError("no-kb", message, "name another folder in MEM_GLOBAL_KB") from None
    return KnowledgeBase.open(folder)


def _global_folder() -> Path:
    if named := os.environ.get("MEM_GLOBAL_KB"):
        return Path(os.path.abspath(os.path.expanduser(named)))
    import platformdirs

    return platformdirs.user_data_path("mem", appauthor=False) / "global"


def _group_folder(kb: KnowledgeBase | None) -> Path:
    named = kb.config["memory.group"] if kb else None
    if not kb or not named:
        hint = f"set `memory.group` in the project's {CONFIG} to the folder of the shared one"
        raise MemError("no-group", "no group knowledge base is configured", hint)
    folder: Path = kb.root / os.path.expanduser(named)
    # The setting comes with a clone, so it must not open up just any folder.
    if not _is_marked(folder):
        message = f"{kb.config.path}: `memory.group` is {named}, which is no knowledge base"
        hint = f"it needs {INSTRUCTIONS} or {INDEX}: clone it there, or run `mem init` for it"
        raise MemError("no-group", message, hint)
    return folder


def _is_marked(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in (INSTRUCTIONS, INDEX))
