"""`mem install`: adds `mem` to another tool's settings, and keeps what is there."""

import os
from collections.abc import Callable
from pathlib import Path

from mem.base.errors import MemError
from mem.base.git import Repository
from mem.base.wording import did_you_mean, listed
from mem.kb.discovery import discover
from mem.setup.install import checks, claude_hooks, pages
from mem.setup.install.checks import Setup
from mem.setup.install.clients import CLIENTS, plan_client
from mem.setup.install.source import installed_source, parse_source
from mem.setup.plan import Plan, Write

TARGETS: dict[str, Callable[[Setup], Plan]] = {
    "pre-commit": checks.pre_commit,
    "github": checks.github,
    "gitlab": checks.gitlab,
    "github-pages": pages.github_pages,
}
NAMES = (*TARGETS, *CLIENTS)


def plan_install(
    target: str, given_kb: str | None, source: str | None, start: Path, remove: bool = False
) -> Plan:
    if target not in NAMES:
        hint = did_you_mean(target, NAMES) or f"choose {listed(NAMES, 'or')}"
        raise MemError("usage", f"no target `{target}`", hint)
    if remove and target not in CLIENTS:
        raise MemError("usage", f"--remove is for {listed(CLIENTS, 'or')}", "edit the file by hand")
    if source and target in CLIENTS:
        raise MemError("usage", f"--source is not for {target}, which runs the `mem` on PATH")
    repository = Repository.containing(start)
    if not repository:
        raise MemError("no-git", f"{start} is not in a git repository", "run `git init` first")
    if remove:
        return plan_client(target, repository.root, [], remove=True)
    origin = parse_source(source, start) if source else installed_source()
    named, root = given_kb or os.environ.get("MEM_KB"), repository.root
    kb = _find_kb(named, start, root)
    options = ["--kb", kb.relative_to(root).as_posix()] if kb and (named or start != root) else []
    if target in CLIENTS:
        plan = plan_client(target, root, [] if _is_found(kb, root) else options, remove=False)
    else:
        plan = TARGETS[target](Setup(root, kb, options, origin))
    if kb is None:
        what = "server" if target in CLIENTS else "check"
        plan.notes.append(f"the {what} fails until there is a knowledge base: run `mem init`")
    return plan


def refresh_hooks(root: Path, kb: str) -> list[Write]:
    """Bring the hooks that are installed up to date. None is added."""
    return claude_hooks.refresh(root, [] if _is_found(root / kb, root) else ["--kb", kb])


def _is_found(kb: Path | None, root: Path) -> bool:
    """Whether a client, which may not have this shell's `MEM_KB`, finds `kb` unaided."""
    try:
        return not os.environ.get("MEM_KB") and discover(None, root)[0] == kb
    except MemError:
        return False


def _find_kb(named: str | None, start: Path, root: Path) -> Path | None:
    try:
        kb, _ = discover(named, start)
    except MemError as error:
        if named or error.code != "no-kb":
            raise
        return None
    if not kb.is_relative_to(root):
        raise MemError("no-kb", f"{kb} is outside the repository {root}")
    return kb
