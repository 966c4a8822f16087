"""Starting a knowledge base, connecting other tools to it, and keeping both up to date."""

import os
from pathlib import Path
from typing import NamedTuple

from mem.app.caller import Caller
from mem.app.opening import open_kb
from mem.base.errors import MemError
from mem.edit.changes import changing_files, future_tree
from mem.edit.file_draft import FileDraft
from mem.kb.layout import INSTRUCTIONS
from mem.setup.fetching import address
from mem.setup.init import choose_root, plan_init
from mem.setup.install import NAMES as NAMES
from mem.setup.install import check_request, plan_install, plan_removal
from mem.setup.install.jobs import refresh_jobs
from mem.setup.install.upkeep import note_second_kb, refresh_installed
from mem.setup.pointers import project_folder, refresh_pointers
from mem.setup.update import refresh_instructions, source_of


class SetupResult(NamedTuple):
    root: Path  # the paths start here
    path: str  # what the command is about
    actions: dict[str, str]  # for each file that changes: created, revised or moved
    notes: list[str]  # what the user should know, or do next

    def as_json(self) -> dict[str, object]:
        action = next(iter(self.actions.values()), "unchanged")
        return {"path": self.path, "action": action, "changed": list(self.actions)}


class UpdateResult(NamedTuple):
    files: SetupResult
    source: str  # an address, or `package`
    diff: str

    def as_json(self) -> dict[str, object]:
        details = {"source": self.source, "diff": self.diff, "notes": self.files.notes}
        return {**self.files.as_json(), **details}


def init(caller: Caller, folder: str | None, agents: bool) -> SetupResult:
    start = _start(caller)
    root = choose_root(folder or caller.given_kb, start)
    tree = future_tree(root)
    home = tree.root if tree.repository else project_folder(root, start)
    with changing_files(tree, home, dry_run=caller.dry_run) as draft:
        plan_init(draft, root, home, caller.today, agents=agents, whole_repo=caller.whole_repo)
        if tree.repository:
            note_second_kb(draft, root)
    return _result(draft, tree.root, subject=root)


def install(caller: Caller, target: str, source: str | None, remove: bool) -> SetupResult:
    start, given_kb = _start(caller), caller.given_kb
    check_request(target, source, remove=remove)
    tree = future_tree(start)
    if not tree.repository:
        raise MemError("no-git", f"{start} is not in a git repository", "run `git init` first")
    with changing_files(tree, tree.root, dry_run=caller.dry_run) as draft:
        if remove:
            path = plan_removal(draft, target)
        else:
            path = plan_install(draft, target, given_kb=given_kb, source=source, start=start)
    return _result(draft, tree.root, subject=tree.root / path)


def update(caller: Caller, force: bool) -> UpdateResult:
    try:
        return _update_all(caller, force)
    except MemError as error:
        # CI jobs need neither a knowledge base nor what its address serves.
        named = caller.given_kb or os.environ.get("MEM_KB")
        is_without_kb = error.code in ("no-kb", "several-kbs") and Path(named or ".").is_dir()
        is_unfetched = error.code in ("fetch", "secret")
        jobs = _update_jobs(caller) if is_without_kb or is_unfetched else None
        if jobs is None:
            raise
        if is_without_kb:
            jobs.files.notes.append(f"only the CI jobs were looked at: {error.message}")
            return jobs
        verb = "would revise" if caller.dry_run else "revised"
        for note in (*(f"{verb} {path}" for path in jobs.files.actions), *jobs.files.notes):
            caller.note(note)
        raise


def _update_jobs(caller: Caller) -> UpdateResult | None:
    """None if the repository has no job of ours."""
    tree = future_tree(_start(caller))
    if not tree.repository:
        return None
    with changing_files(tree, tree.root, dry_run=caller.dry_run) as draft:
        paths = refresh_jobs(draft)
    if not paths:
        return None
    files = _result(draft, tree.root, subject=tree.root / paths[0])
    return UpdateResult(files, source="package", diff=_diff(draft))


def _update_all(caller: Caller, force: bool) -> UpdateResult:
    kb, start = open_kb(caller), _start(caller)
    tree = kb.tree
    if url := address(source_of(kb)):
        caller.note(f"fetching {url}")
    home = tree.root if tree.repository else project_folder(kb.root, start)
    limit = Path(os.path.commonpath([home, tree.root]))
    with changing_files(tree, limit, dry_run=caller.dry_run) as draft:
        refresh_instructions(draft, kb, force=force)
        refresh_pointers(draft, home, kb.root)
        refresh_installed(draft, kb.root)
    files = _result(draft, tree.root, subject=kb.root / INSTRUCTIONS)
    return UpdateResult(files, source=url or "package", diff=_diff(draft))


def _diff(draft: FileDraft) -> str:
    diff = []
    for edit in draft.edits():
        is_all_ours = Path(edit.path).name == INSTRUCTIONS
        if edit.action == "revised" or is_all_ours:
            # The lines around ours are the user's, and may be withheld.
            diff += edit.diff(f"a/{edit.path}", f"b/{edit.path}", context=3 if is_all_ours else 0)
    return "\n".join(diff)


def _start(caller: Caller) -> Path:
    return (caller.folder or Path.cwd()).resolve()


def _result(draft: FileDraft, root: Path, subject: Path) -> SetupResult:
    def from_root(location: Path) -> str:
        return Path(os.path.relpath(location, root)).as_posix()

    # The first file's action stands for the whole command, so a move comes last.
    changes = sorted(draft.actions().items(), key=lambda change: change[1] == "moved")
    actions = {from_root(draft.tree.root / path): done for path, done in changes}
    return SetupResult(root, path=from_root(subject), actions=actions, notes=draft.notes)
