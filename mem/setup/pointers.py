"""The marked block in `AGENTS.md` and `CLAUDE.md` that sends agents to the knowledge base."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from mem.base.errors import Refused
from mem.edit.file_draft import FileDraft
from mem.edit.templates import render
from mem.kb.layout import DEFAULT_FOLDER, INDEX, INSTRUCTIONS
from mem.markdown.text import splice
from mem.setup.user_file import UserFile

_START, _END = "<!-- mem:start -->", "<!-- mem:end -->"


def add_pointers(draft: FileDraft, home: Path, root: Path) -> None:
    """Add the block where it is not there yet."""
    try:
        for file in _files(draft, home):
            if _START not in file.text:
                file.append(_block(home, root))
    except Refused as error:
        raise Refused(error.code, error.message, "`--no-agents` leaves that file alone") from None


def refresh_pointers(draft: FileDraft, home: Path, root: Path) -> None:
    """Bring the blocks that are there up to date, unless they point to another knowledge base."""
    instructions = (root.relative_to(home) / INSTRUCTIONS).as_posix()
    for file in _files(draft, home):
        start = file.text.find(_START)
        end = file.text.find(_END, max(start, 0))
        old = file.text[start:end]
        is_elsewhere = INSTRUCTIONS in old and instructions not in old
        if 0 <= start < end and not is_elsewhere:
            file.write(splice(file.text, start, end + len(_END), _block(home, root)))


def project_folder(root: Path, start: Path) -> Path:
    """The project's folder, where there is no repository to say."""
    if root.name == DEFAULT_FOLDER:
        return root.parent
    return start if root.is_relative_to(start) else root


def _files(draft: FileDraft, home: Path) -> Iterator[UserFile]:
    agents, claude = home / "AGENTS.md", home / "CLAUDE.md"
    yield UserFile(draft, home, agents.name)
    # One of the two is often a symlink to the other.
    if claude.exists() and os.path.realpath(claude) != os.path.realpath(agents):
        yield UserFile(draft, home, claude.name)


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
