"""The marked block in a project's instruction files that sends agents to the knowledge base."""

import re
import shlex
from pathlib import Path

from mem.base.errors import Refused
from mem.base.wording import listed
from mem.edit.file_draft import FileDraft
from mem.edit.templates import render
from mem.kb.layout import DEFAULT_FOLDER, INDEX, INSTRUCTIONS
from mem.markdown.quoting import code
from mem.markdown.text import splice
from mem.setup.instruction_files import (
    AGENTS,
    CLAUDE,
    CODEX_CONFIG,
    GEMINI,
    GEMINI_SETTINGS,
    OVERRIDE,
    InstructionFiles,
)

_START, _END = "<!-- mem:start -->", "<!-- mem:end -->"
_BLOCK = re.compile(f"(?s){_START}.*?{_END}")
# The files that show a client to be in use, for those that may not read `AGENTS.md`.
_SIGNS = {
    "codex": (OVERRIDE, CODEX_CONFIG),
    "claude": (CLAUDE, ".claude/CLAUDE.md", ".claude/settings.json"),
    "gemini": (GEMINI, GEMINI_SETTINGS),
}


def add_pointers(draft: FileDraft, home: Path, root: Path) -> None:
    """For the clients that read `AGENTS.md`, and for each other that the project uses."""
    files, block = InstructionFiles(draft, home), _block(home, root)
    try:
        if not files.hidden_by_new_agents_file():
            _add_once(files, [AGENTS], block)
        if files.existing(CLAUDE):
            _add_once(files, files.loaded_by("claude"), block)
    except Refused as error:
        raise Refused(error.code, error.message, "`--no-agents` leaves that file alone") from None
    for client, signs in _SIGNS.items():
        if files.existing(*signs):
            add_pointer(draft, home, root, client)


def creates_agents_file(draft: FileDraft, home: Path) -> bool:
    files = InstructionFiles(draft, home)
    return not files.existing(AGENTS) and not files.hidden_by_new_agents_file()


def add_pointer(draft: FileDraft, home: Path, root: Path, client: str) -> None:
    """Unless a file that the client loads has the block already."""
    files, block = InstructionFiles(draft, home), _block(home, root)
    try:
        if loaded := files.loaded_by(client):
            _add_once(files, loaded, block)
        elif home == root:
            reason = "a new file for it would be a page that no index lists"
            draft.notes.append(f"{client} is not pointed to {INSTRUCTIONS}: {reason}")
        elif client == "gemini":
            _add_once(files, files.gemini_names(), block)
        else:
            _add_to_agents_file(draft, files, block)
            if client == "claude":
                _import_agents_file(draft, files)
    except Refused as error:
        draft.notes.append(f"{client} is not pointed to {INSTRUCTIONS}: {error.message}")


def refresh_pointers(draft: FileDraft, home: Path, root: Path) -> None:
    """Bring the blocks that are there up to date, unless they point to another knowledge base.

    One is taken out of a file that imports the same from `AGENTS.md`.
    """
    files, block = InstructionFiles(draft, home), _block(home, root)
    instructions = (root.relative_to(home) / INSTRUCTIONS).as_posix()
    loaded = (name for client in ("vscode", *_SIGNS) for name in files.loaded_by(client))
    for name in files.existing(*loaded, GEMINI):
        old = _BLOCK.search(files.text(name))
        if not old or (INSTRUCTIONS in old[0] and instructions not in old[0]):
            continue
        file = files.open(name)
        if AGENTS in files.imported_by(name) and _points_to(files.text(AGENTS), instructions):
            file.write(_without(file.text, old))
        else:
            file.write(splice(file.text, *old.span(), block))


def _points_to(text: str, instructions: str) -> bool:
    block = _BLOCK.search(text)
    return block is not None and code(instructions) in block[0]


def _without(text: str, block: re.Match[str]) -> str:
    """The blank line that was added before it goes too."""
    before = re.sub(r"(?<=\n)\r?\n\Z", "", text[: block.start()])
    return before + re.sub(r"\A\r?\n", "", text[block.end() :])


def project_folder(root: Path, start: Path) -> Path:
    """The project's folder, where there is no repository to say."""
    if root.name == DEFAULT_FOLDER:
        return root.parent
    return start if root.is_relative_to(start) else root


def _add_once(files: InstructionFiles, loaded: list[str], block: str) -> None:
    """Of the files that one client loads, `AGENTS.md` serves the most others."""
    if not any(_START in files.text(name) for name in loaded):
        files.open(AGENTS if AGENTS in loaded else loaded[0]).append(block)


def _add_to_agents_file(draft: FileDraft, files: InstructionFiles, block: str) -> None:
    if hidden := files.hidden_by_new_agents_file():
        names = listed([code(name) for name in hidden])
        files.open(AGENTS).append(f"Read {names} first: the project's instructions are there.")
        draft.notes.append(f"some clients read {AGENTS} in place of {names}, so it refers to that")
    _add_once(files, [AGENTS], block)


def _import_agents_file(draft: FileDraft, files: InstructionFiles) -> None:
    """Only a recent Claude Code reads `AGENTS.md` files, and only while there is no `CLAUDE.md`."""
    if files.has_nested_agents_files():
        draft.notes.append(
            f"no {CLAUDE} is made, since it would hide the {AGENTS} files in other folders; "
            f"an older Claude Code needs one that says `@{AGENTS}`"
        )
    elif not files.existing(CLAUDE):  # a symlink to the new AGENTS.md exists now
        files.open(CLAUDE).append(f"@{AGENTS}")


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
