"""`mem install`: adds `mem` to another tool's settings, and keeps what is there."""

import os
from collections.abc import Callable
from pathlib import Path

from mem.agents.install import checks, pages
from mem.agents.install.checks import Setup
from mem.agents.install.source import installed_source, parse_source
from mem.errors import MemError
from mem.git import Repository
from mem.kb.discovery import discover
from mem.wording import did_you_mean, listed
from mem.workflow.plan import Plan

TARGETS: dict[str, Callable[[Setup], Plan]] = {
    "pre-commit": checks.pre_commit,
    "github": checks.github,
    "gitlab": checks.gitlab,
    "github-pages": pages.github_pages,
}


def plan_install(target: str, given_kb: str | None, source: str | None, start: Path) -> Plan:
    if target not in TARGETS:
        hint = did_you_mean(target, TARGETS) or f"choose {listed(TARGETS, 'or')}"
        raise MemError("usage", f"no target `{target}`", hint)
    repository = Repository.containing(start)
    if not repository:
        raise MemError("no-git", f"{start} is not in a git repository", "run `git init` first")
    origin = parse_source(source, start) if source else installed_source()
    named, root = given_kb or os.environ.get("MEM_KB"), repository.root
    kb = _find_kb(named, start, root)
    options = ["--kb", kb.relative_to(root).as_posix()] if kb and (named or start != root) else []
    plan = TARGETS[target](Setup(root, kb, options, origin))
    if kb is None:
        plan.notes.append("the check fails until there is a knowledge base: run `mem init`")
    return plan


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
