"""`mem hook`: answers the events of an agent's client."""

import importlib
import os
from pathlib import Path

from mem.base.errors import MemError
from mem.base.git import Repository
from mem.edit.opening import open_settled
from mem.hooks.event import Answer, Event

_NO_KB = ("no-kb", "several-kbs")


def answer(name: str, event: Event, given_kb: str | None) -> Answer:
    """What to tell the client, if anything."""
    named = given_kb or os.environ.get("MEM_KB")
    # An installed `--kb` starts at the repository's root, wherever the agent has gone since.
    repository = Repository.containing(event.cwd) if named else None
    start: Path = repository.root if repository else event.cwd
    try:
        kb = open_settled(named, start=start)
    except MemError as error:
        if error.code in _NO_KB:
            return None
        raise
    # Each event has its module, and pays for no other's imports.
    module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
    given: Answer = module.answer(kb, event) if kb.pages else None
    return given
