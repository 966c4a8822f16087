"""The targets that run `mem lint`: a pre-commit hook, a GitHub workflow and a GitLab job."""

import re
from pathlib import Path
from typing import NamedTuple

from mem.base import files
from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.edit.file_draft import FileDraft
from mem.setup.install import jobs
from mem.setup.install.source import GitSource, reach_notes
from mem.setup.install.yaml_file import append, scalar
from mem.setup.user_file import UserFile

_REMOTE_HOOK = """\
- repo: {url}
  rev: {revision}
  hooks:
    - id: mem-lint
      stages: [pre-commit]
"""
_LOCAL_HOOK = """\
- repo: local
  hooks:
    - id: mem-lint
      name: mem lint
      entry: mem lint --staged
      language: system
      pass_filenames: false
      always_run: true
      stages: [pre-commit]
"""
# `mem lint`, `mem --kb docs lint`
_LINTS = r"\bmem (?:--kb[ =]\S+ )?lint\b"


class Installation(NamedTuple):
    """What a target works with. Each fills the draft, and returns the path of its file."""

    draft: FileDraft  # of the whole repository
    kb: Path | None
    kb_options: list[str]  # what `mem`, run from the repository's root, needs to find the pages
    source: GitSource | None
    is_source_typed: bool  # or else it is where this copy came from

    def file(self, path: str) -> UserFile:
        return UserFile(self.draft, self.draft.tree.root, path)

    def note(self, *notes: str) -> None:
        self.draft.notes.extend(notes)

    def add(self, job: jobs.Job) -> str:
        requirement = self.source.requirement if self.source else ""
        return jobs.add(self.draft, job, requirement, self.kb_options)

    def refresh(self, job: jobs.Job) -> bool:
        """Whether the job is there already."""
        typed = self.source.requirement if self.source and self.is_source_typed else ""
        return jobs.refresh(self.draft, job, typed)


def pre_commit(installation: Installation) -> str:
    file = installation.file(".pre-commit-config.yaml")
    if _says(file.text, r"""\bid["']?: *["']?mem-lint(?![\w-])"""):
        return _installed(installation, file.path)
    installation.note("run `pre-commit install` once in each clone")
    if installation.source:
        url, revision = installation.source
        hook = _REMOTE_HOOK.format(url=scalar(url), revision=scalar(revision or "HEAD"))
        if not revision:
            installation.note("`rev` is HEAD: pin it with `pre-commit autoupdate`")
        installation.note(*reach_notes(url))
    else:
        hook = _LOCAL_HOOK
        installation.note(
            "the hook runs the `mem` on PATH; with `--source URL` it installs its own"
        )
    if installation.kb_options:
        hook += f"      args: [{', '.join(map(scalar, installation.kb_options))}]\n"
    append(file, "repos", hook)
    return file.path


def github(installation: Installation) -> str:
    if installation.refresh(jobs.GITHUB):
        return _installed(installation, jobs.GITHUB.path)
    if path := workflow_that(installation, _LINTS):
        return _installed(installation, path)
    return installation.add(jobs.GITHUB)


def gitlab(installation: Installation) -> str:
    job = jobs.GITLAB
    if installation.refresh(job) or _says(installation.file(job.path).text, _LINTS):
        return _installed(installation, job.path)
    return installation.add(job)


def _says(text: str, pattern: str) -> bool:
    """Whether the pattern occurs outside comments."""
    return bool(re.search(rf"(?m)^[^#\n]*{pattern}", text))


def workflow_that(installation: Installation, *patterns: str) -> str | None:
    """The first GitHub workflow in which every pattern occurs."""
    for path in sorted(installation.draft.tree.root.glob(".github/workflows/*.y*ml")):
        try:
            text = decode(files.read_bytes(path))[0]
        except Unreadable:
            continue
        if all(_says(text, pattern) for pattern in patterns):
            return installation.draft.path_of(path)
    return None


def _installed(installation: Installation, path: str) -> str:
    name = Path(path).name
    if not installation.draft.edits():
        installation.note(f"{name} has the check already; to change its options, edit it there")
    return path
