"""Keeps what `mem install` wrote working, after an upgrade or a second knowledge base."""

import shlex
from pathlib import Path

from mem.base.errors import Refused
from mem.base.wording import listed
from mem.edit.file_draft import FileDraft
from mem.setup.install import clients, hooks, jobs, pre_commit
from mem.setup.install.hook_files import HOOK_FILES
from mem.setup.install.kb_choice import KbChoice, found_unaided
from mem.setup.install.skills import add_skills, refresh_skills
from mem.setup.pointers import add_pointer


def refresh_installed(draft: FileDraft, kb: Path) -> None:
    """Nothing is added: a note says what a client lacks."""
    root = draft.tree.root
    choice = KbChoice(root, [] if found_unaided(root) == kb else ["--kb", draft.path_of(kb)])
    for place in HOOK_FILES.values():
        try:
            hooks.refresh(draft, place, choice)
        except Refused as error:
            draft.notes.append(f"the hooks are as they were: {error.message}")
    refresh_skills(draft)
    jobs.refresh_jobs(draft, choice)
    try:
        pre_commit.refresh(draft, choice)
    except Refused as error:
        draft.notes.append(f"{pre_commit.PATH} is as it was: {error.message}")
    for name in clients.installed(draft):
        try:
            clients.refresh_server(draft, name, choice)
            if lacking := _lacking(draft, name, kb):
                command = shlex.join(["mem", "install", name, *choice.options])
                draft.notes.append(f"{name} lacks {listed(lacking)}: run `{command}`")
        except Refused as error:
            draft.notes.append(f"the server for {name} is as it was: {error.message}")


def note_second_kb(draft: FileDraft, kb: Path) -> None:
    """`kb` is about to be made. A hook that cannot tell which is meant stays silent."""
    first = found_unaided(draft.tree.root)
    if first is None or first == kb or draft.tree.root in (first, kb):  # one at the root is found
        return
    command = shlex.join(["mem", "update", "--kb", draft.path_of(first)])
    draft.notes.append(
        "there are two knowledge bases now, so the hooks, servers and CI jobs that name none "
        f"stop working: run `{command}` to keep them on the first"
    )


def _lacking(draft: FileDraft, name: str, kb: Path) -> list[str]:
    lacking = []
    if name in HOOK_FILES and not hooks.are_installed(draft, HOOK_FILES[name]):
        lacking.append("hooks")
    with_skills, with_pointer = draft.copy(), draft.copy()
    add_skills(with_skills, clients.CLIENTS[name].skills)
    if with_skills.edits() != draft.edits():
        lacking.append("skills")
    add_pointer(with_pointer, draft.tree.root, kb, name)
    if with_pointer.edits() != draft.edits():
        lacking.append("a pointer to the knowledge base")
    return lacking
