"""`mem install`: adds `mem` to another tool's settings, and keeps what is there."""

import os
from collections.abc import Callable
from pathlib import Path

from mem.base.errors import MemError
from mem.base.wording import did_you_mean, listed
from mem.edit.file_draft import FileDraft
from mem.kb.discovery import discover
from mem.kb.layout import INSTRUCTIONS
from mem.setup.ignored import note_ignored
from mem.setup.install import checks, pages
from mem.setup.install.checks import Installation
from mem.setup.install.clients import CLIENTS, plan_client
from mem.setup.install.kb_choice import KbChoice, found_unaided
from mem.setup.install.source import installed_source, parse_source
from mem.setup.pointers import add_pointer, note_hidden_instructions

TARGETS: dict[str, Callable[[Installation], str]] = {
    "pre-commit": checks.pre_commit_hook,
    "github": checks.github,
    "gitlab": checks.gitlab,
    "github-pages": pages.github_pages,
}
NAMES = (*TARGETS, *CLIENTS)
_LINTING = ("pre-commit", "github", "gitlab")  # these need no knowledge base
_WHOLE_REPOSITORY = (
    "it checks all the repository's Markdown; to fail only on new findings, run "
    "`mem lint --repo --write-baseline` and commit the file"
)


def check_request(target: str, source: str | None, *, remove: bool) -> None:
    if target not in NAMES:
        hint = did_you_mean(target, NAMES) or f"choose {listed(NAMES, 'or')}"
        raise MemError("usage", f"no target `{target}`", hint)
    if remove and target not in CLIENTS:
        raise MemError("usage", f"--remove is for {listed(CLIENTS, 'or')}", "edit the file by hand")
    if source and target in CLIENTS:
        raise MemError("usage", f"--source is not for {target}, which runs the `mem` on PATH")


def plan_install(
    draft: FileDraft, target: str, *, given_kb: str | None, source: str | None, start: Path
) -> str:
    """Returns the path of the target's file."""
    root = draft.tree.root
    origin = parse_source(source, start) if source else installed_source()
    named = given_kb or os.environ.get("MEM_KB")
    kb = _find_kb(named, start, root, allow_several=target in _LINTING)
    options = ["--kb", draft.path_of(kb)] if kb and (named or start != root) else []
    if kb is None and target in _LINTING:
        options = ["--repo"]
    if target in CLIENTS:
        needed = [] if found_unaided(root) == kb else options
        path = plan_client(draft, target, needed, remove=False)
        if kb and (kb / INSTRUCTIONS).is_file():
            add_pointer(draft, root, kb, target)
            note_hidden_instructions(draft, root)
    else:
        choice = KbChoice(root, options, is_typed=bool(given_kb))
        installation = Installation(draft, kb, choice, origin, is_source_typed=bool(source))
        path = TARGETS[target](installation)
    note_ignored(draft)
    if "--repo" in options:
        if draft.edits():
            draft.notes.append(_WHOLE_REPOSITORY)
    elif kb is None:
        what = "server" if target in CLIENTS else "check"
        draft.notes.append(f"the {what} fails until there is a knowledge base: run `mem init`")
    return path


def plan_removal(draft: FileDraft, client: str) -> str:
    return plan_client(draft, client, [], remove=True)


def _find_kb(named: str | None, start: Path, root: Path, *, allow_several: bool) -> Path | None:
    try:
        kb, _ = discover(named, start)
    except MemError as error:
        is_none = error.code == "no-kb" or (allow_several and error.code == "several-kbs")
        if named or not is_none:
            raise
        return None
    if not kb.is_relative_to(root):
        raise MemError("no-kb", f"{kb} is outside the repository {root}")
    return kb
