"""The marked block in `AGENTS.md` and `CLAUDE.md` that sends agents to the knowledge base."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from mem.base.errors import Refused
from mem.edit.templates import render
from mem.edit.text import insertion, splice, spliced
from mem.kb.layout import DEFAULT_FOLDER, INDEX, INSTRUCTIONS
from mem.setup.plan import TextFile, Write

_START, _END = "<!-- mem:start -->", "<!-- mem:end -->"


def with_pointers(home: Path, root: Path) -> list[Write]:
    """Add the block where it is not there yet."""
    try:
        return [
            file.holding(
                spliced(file.text, [insertion(file.text, len(file.text), _block(home, root))])
            )
            for file in _files(home)
            if _START not in file.text
        ]
    except Refused as error:
        raise Refused(error.code, error.message, "`--no-agents` leaves that file alone") from None


def refreshed_pointers(home: Path, root: Path) -> list[Write]:
    """Bring the blocks that are there up to date, unless they point to another knowledge base."""
    writes = []
    for file in _files(home):
        start = file.text.find(_START)
        end = file.text.find(_END, max(start, 0))
        old = file.text[start:end]
        is_elsewhere = (
            INSTRUCTIONS in old and (root.relative_to(home) / INSTRUCTIONS).as_posix() not in old
        )
        if 0 <= start < end and not is_elsewhere:
            text = splice(file.text, start, end + len(_END), _block(home, root))
            writes += [file.holding(text)] if text != file.text else []
    return writes


def _files(home: Path) -> Iterator[TextFile]:
    names = ["AGENTS.md", *(["CLAUDE.md"] if (home / "CLAUDE.md").exists() else [])]
    # One of the two is often a symlink to the other.
    distinct = {os.path.realpath(home / name): name for name in reversed(names)}
    return (TextFile.read(home, name) for name in sorted(distinct.values()))


def _block(home: Path, root: Path) -> str:
    folder = root.relative_to(home)
    option = "" if folder == Path(DEFAULT_FOLDER) else f" --kb {shlex.quote(folder.as_posix())}"
    text = render(
        "agents-block.md",
        folder=f"{folder.as_posix()}/",
        instructions=(folder / INSTRUCTIONS).as_posix(),
        index=(folder / INDEX).as_posix(),
        lint=f"mem lint --fix{option}",
    )
    return f"{_START}\n{text}{_END}"
