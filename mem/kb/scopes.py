"""Where the knowledge bases beyond the project's are: its group's, and the user's own."""

import os
from pathlib import Path

from mem.base.errors import MemError
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import CONFIG, INDEX, INSTRUCTIONS

SCOPES = ("local", "group", "global")


def global_folder() -> Path:
    if named := os.environ.get("MEM_GLOBAL_KB"):
        return Path(os.path.abspath(os.path.expanduser(named)))
    import platformdirs  # slow to import, and most commands stay in the project

    return platformdirs.user_data_path("mem", appauthor=False) / "global"


def group_folder(kb: KnowledgeBase | None) -> Path:
    named = kb.config["memory.group"] if kb else None
    if not kb or not named:
        hint = f"set `memory.group` in the project's {CONFIG} to the folder of the shared one"
        raise MemError("no-group", "no group knowledge base is configured", hint)
    folder: Path = kb.root / os.path.expanduser(named)
    # The setting comes with a clone, so it must not open up just any folder.
    if not is_marked(folder):
        message = f"{kb.config.path}: `memory.group` is {named}, which is no knowledge base"
        hint = f"it needs {INSTRUCTIONS} or {INDEX}: clone it there, or run `mem init` for it"
        raise MemError("no-group", message, hint)
    return folder


def is_marked(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in (INSTRUCTIONS, INDEX))
