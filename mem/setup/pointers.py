"""The marked block in a project's instruction files that sends agents to the knowledge base."""

import re
import shlex
from pathlib import Path

from mem.base.errors import Refused
from mem.base.wording import listed
from mem.edit.file_draft import FileDraft
from mem.edit.templates import render
from mem.kb.discovery import roots_in
from mem.kb.instructions import END, START
from mem.kb.layout import DEFAULT_FOLDER, INDEX, INSTRUCTIONS
from mem.markdown.quoting import code
from mem.markdown.text import splice, unix_lines
from mem.setup import marked_block
from mem.setup.instruction_files import (
    AGENTS,
    CLAUDE,
    CODEX_CONFIG,
    GEMINI,
    GEMINI_SETTINGS,
    OVERRIDE,
    InstructionFiles,
)

_CODEX_BYTES = 32 * 1024  # it reads no more, unless told to
# The files that show a client to be in use, for those that may not read `AGENTS.md`.
_SIGNS = {
    "codex": (OVERRIDE, CODEX_CONFIG),
    "claude": (CLAUDE, ".claude/CLAUDE.md", ".claude/settings.json"),
    "gemini": (GEMINI, GEMINI_SETTINGS),
}


def add_pointers(draft: FileDraft, home: Path, root: Path) -> None:
    """For the clients that read `AGENTS.md`, and for each other that the project uses."""
    files, block = InstructionFiles(draft, home), _block(draft, home, root)
    try:
        if not files.hidden_by_new_agents_file():
            _add_once(draft, files, [AGENTS], block)
        if files.existing(CLAUDE):
            _add_once(draft, files, files.loaded_by("claude"), block)
    except Refused as error:
        raise Refused(error.code, error.message, "`--no-agents` leaves that file alone") from None
    for client, signs in _SIGNS.items():
        if files.existing(*signs):
            add_pointer(draft, home, root, client)
    blocks = {name: _block_in(files, name) for name in _loaded(files)}
    if any(blocks.values()) and not any(_points_to(old, home, root) for old in blocks.values()):
        names = listed([name for name, old in blocks.items() if old])
        draft.notes.append(
            f"the block in {names} points to another knowledge base, and stays: "
            f"outside it, tell agents when to read {_instructions(home, root)}"
        )


def creates_agents_file(draft: FileDraft, home: Path) -> bool:
    files = InstructionFiles(draft, home)
    return not files.existing(AGENTS) and not files.hidden_by_new_agents_file()


def add_pointer(draft: FileDraft, home: Path, root: Path, client: str) -> None:
    """Unless a file that the client loads has the block already."""
    files, block = InstructionFiles(draft, home), _block(draft, home, root)
    try:
        if loaded := files.loaded_by(client):
            _add_once(draft, files, loaded, block)
        elif home == root:
            reason = "a new file for it would be a page that no index lists"
            draft.notes.append(f"{client} is not pointed to {INSTRUCTIONS}: {reason}")
        elif client == "gemini":
            _add_once(draft, files, files.gemini_names(), block)
        else:
            _add_to_agents_file(draft, files, block)
            if client == "claude":
                _import_agents_file(draft, files)
        # Other clones need a pointer too, unless they do not get the knowledge base either.
        holders = [name for name in files.loaded_by(client) if _block_in(files, name)]
        is_private = home == root or files.is_ignored(_instructions(home, root))
        if holders and all(map(files.is_ignored, holders)) and not is_private:
            _add_to_agents_file(draft, files, block)
    except Refused as error:
        draft.notes.append(f"{client} is not pointed to {INSTRUCTIONS}: {error.message}")


def refresh_pointers(draft: FileDraft, home: Path, root: Path) -> None:
    """Bring the blocks that are there up to date, unless they point to another knowledge base.

    One is taken out of a file that imports the same from `AGENTS.md`.
    """
    files, block = InstructionFiles(draft, home), _block(draft, home, root)
    for name in _loaded(files):
        old = _block_in(files, name)
        if not old:
            _note_stray_marker(draft, files, name)
        if not old or (INSTRUCTIONS in old and not _points_to(old, home, root)):
            continue
        file = files.open(name)
        if AGENTS in files.imported_by(name) and _points_to(_block_in(files, AGENTS), home, root):
            file.write(marked_block.without(file.text))
        elif span := marked_block.find(file.text):
            file.write(splice(file.text, *span, block))
            _keep_within_reach(draft, files, name)
    note_hidden_instructions(draft, home)


def note_hidden_instructions(draft: FileDraft, home: Path) -> None:
    """Release 0.1.0 made such an `AGENTS.md`, and a `CLAUDE.md` may come after ours."""
    files = InstructionFiles(draft, home)
    if not _block_in(files, AGENTS) or _own_text(files, AGENTS):
        return
    if hidden := [name for name in files.fallbacks() if _own_text(files, name)]:
        draft.notes.append(
            f"{AGENTS} holds only mem's block, and some clients read it in place of "
            f"{listed(hidden)}. Start it with: {_referral(files, hidden)}"
        )


def _loaded(files: InstructionFiles) -> list[str]:
    names = (name for client in ("vscode", *_SIGNS) for name in files.loaded_by(client))
    return files.existing(*names, GEMINI)


def _block_in(files: InstructionFiles, name: str) -> str:
    return marked_block.text_of(files.text(name))


def _own_text(files: InstructionFiles, name: str) -> str:
    return marked_block.without(files.text(name)).replace(f"@{AGENTS}", "").strip()


def _instructions(home: Path, root: Path) -> str:
    return (root.relative_to(home) / INSTRUCTIONS).as_posix()


def _points_to(block: str, home: Path, root: Path) -> bool:
    return bool(re.search(rf"(?<![\w/.-]){re.escape(_instructions(home, root))}", block))


def project_folder(root: Path, start: Path) -> Path:
    """The project's folder, where there is no repository to say."""
    if root.name == DEFAULT_FOLDER:
        return root.parent
    return start if root.is_relative_to(start) else root


def _add_once(draft: FileDraft, files: InstructionFiles, loaded: list[str], block: str) -> None:
    """Of the files that one client loads, `AGENTS.md` serves the most others."""
    name = next((name for name in loaded if _block_in(files, name)), None)
    if name is None:
        shared = [name for name in loaded if not files.is_ignored(name)] or loaded
        name = AGENTS if AGENTS in shared else shared[0]
        _note_stray_marker(draft, files, name)
        file = files.open(name)
        file.write(marked_block.added(file.text, block))
    _keep_within_reach(draft, files, name)


def _keep_within_reach(draft: FileDraft, files: InstructionFiles, name: str) -> None:
    text = files.text(name)
    span = marked_block.find(text)
    if span and len(text[: span.end].encode()) > _CODEX_BYTES and name in files.loaded_by("codex"):
        block = unix_lines(marked_block.text_of(text))
        files.open(name).write(marked_block.added_at_top(marked_block.without(text), block))
        draft.notes.append(
            f"Codex reads only the first 32 KiB of {name}, so the block is at its top"
        )


def _note_stray_marker(draft: FileDraft, files: InstructionFiles, name: str) -> None:
    if marked_block.has_stray_marker(files.text(name)):
        draft.notes.append(
            f"{name} has a `mem:start` or `mem:end` marker without its partner: delete it, "
            "and any old text of mem's beside it"
        )


def _add_to_agents_file(draft: FileDraft, files: InstructionFiles, block: str) -> None:
    if hidden := files.hidden_by_new_agents_file():
        files.open(AGENTS).append(_referral(files, hidden))
        names = listed([code(name) for name in hidden])
        draft.notes.append(f"some clients read {AGENTS} in place of {names}, so it refers to that")
    _add_once(draft, files, [AGENTS], block)


def _referral(files: InstructionFiles, hidden: list[str]) -> str:
    names = listed([code(name) for name in hidden])
    if all(map(files.is_ignored, hidden)):
        return f"Read {names} first, if this clone has it."
    return f"Read {names} first: the project's instructions are there."


def _import_agents_file(draft: FileDraft, files: InstructionFiles) -> None:
    """Only a recent Claude Code reads `AGENTS.md` files, and only while there is no `CLAUDE.md`."""
    if files.has_nested_agents_files():
        draft.notes.append(
            f"no {CLAUDE} is made, since it would hide the {AGENTS} files in other folders; "
            f"an older Claude Code needs one that says `@{AGENTS}`"
        )
    elif not files.existing(CLAUDE):  # a symlink to the new AGENTS.md exists now
        files.open(CLAUDE).append(f"@{AGENTS}")


def _block(draft: FileDraft, home: Path, root: Path) -> str:
    folder = root.relative_to(home)
    is_found = folder == Path(DEFAULT_FOLDER)
    if draft.tree.repository and set(roots_in(draft.tree)) - {root}:
        is_found = False
    option = "" if is_found else f" --kb {shlex.quote(folder.as_posix())}"
    text = render(
        "agents-block.md",
        folder=f"{folder.as_posix()}/",
        instructions=_instructions(home, root),
        index=(folder / INDEX).as_posix(),
        lint=f"mem lint --fix{option}",
    )
    return f"{START}\n{text}{END}"
