"""Our Agent Skills. Each copy ends in a digest of itself, which tells whether it was edited."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mem.base.errors import Refused
from mem.edit.file_draft import FileDraft
from mem.edit.instructions import fingerprint
from mem.edit.templates import render
from mem.markdown.text import splice
from mem.setup.user_file import UserFile

SHARED, CLAUDES = ".agents/skills", ".claude/skills"
_NAMES = ("mem-fill", "mem-lint")
_STAMP = "<!-- Written by mem-kb ({}). `mem update` refreshes this file until you edit it. -->"


def add_skills(draft: FileDraft, folders: Sequence[str]) -> None:
    """Into the first of the folders that a client reads, unless one of them has a copy."""
    for name in _NAMES:
        try:
            files = [_file(draft, folder, name) for folder in folders]
            _renew(draft, next((file for file in files if file.text), files[0]), name)
        except Refused as error:
            draft.notes.append(f"the skill {name} is left out: {error.message}")


def refresh_skills(draft: FileDraft) -> None:
    for name, file in _copies(draft, (SHARED, CLAUDES)):
        try:
            _renew(draft, file, name)
        except Refused as error:
            draft.notes.append(f"the skill {name} is as it was: {error.message}")


def remove_skills(draft: FileDraft, folders: Sequence[str], kept: Sequence[Sequence[str]]) -> None:
    """`kept` has the folders of each client that must still find a copy."""

    def paths(name: str, read: Sequence[str]) -> set[str]:
        return {file.path for each, file in _copies(draft, read) if each == name}

    for name, file in _copies(draft, folders):
        is_last = any(paths(name, read) == {file.path} for read in kept)
        if _is_as_written(file.text) and not is_last:
            draft.delete(file.path)


def _renew(draft: FileDraft, file: UserFile, name: str) -> None:
    body = render(f"skills/{name}.md")
    text = f"{body}\n{_STAMP.format(fingerprint(body))}\n"
    if file.text and not _is_as_written(file.text):
        draft.notes.append(f"{file.path} is not as `mem` wrote it, so it is kept")
    elif fingerprint(text) != fingerprint(file.text):
        file.write(splice(file.text, 0, len(file.text), text))


def _is_as_written(text: str) -> bool:
    stamp = re.search(r"<!-- Written by mem-kb \((\w+)\).*-->\s*\Z", text)
    return stamp is not None and stamp[1] == fingerprint(text[: stamp.start()])


def _copies(draft: FileDraft, folders: Sequence[str]) -> Iterator[tuple[str, UserFile]]:
    for name in _NAMES:
        for folder in folders:
            try:
                file = _file(draft, folder, name)
            except Refused:  # one that is no text, or leads out of the repository, is not ours
                continue
            if file.text:
                yield name, file


def _file(draft: FileDraft, folder: str, name: str) -> UserFile:
    """One folder is often a symlink to the other."""
    root = draft.tree.root
    real = Path(os.path.realpath(root / folder / name / "SKILL.md"))
    if not real.is_relative_to(root):
        raise Refused("outside", f"{folder}/{name} leads outside {root}")
    return UserFile(draft, root, draft.path_of(real))
