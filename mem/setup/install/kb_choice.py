"""Which knowledge base a hook, server or job that is there already should name."""

import os
from pathlib import Path
from typing import NamedTuple

from mem.base.errors import MemError
from mem.kb.discovery import discover


class KbChoice(NamedTuple):
    root: Path  # of the repository
    options: list[str]  # what a new one would get: `--kb DIR`, `--repo` or nothing
    is_typed: bool = False

    def instead_of(self, installed: list[str]) -> list[str]:
        """Options that still find their pages stay, unless the user asked for others."""
        if self.is_typed:
            return self.options
        if installed == ["--repo"]:
            return installed
        try:
            discover(installed[-1] if installed else None, self.root)
        except MemError:
            return self.options
        return installed


def found_unaided(root: Path) -> Path | None:
    """What a client or a job finds, which may not have this shell's `MEM_KB`."""
    try:
        return None if os.environ.get("MEM_KB") else discover(None, root)[0]
    except MemError:
        return None
