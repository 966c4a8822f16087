"""The targets that run `mem lint`: a pre-commit hook, a GitHub workflow and a GitLab job."""

import re
from pathlib import Path
from typing import NamedTuple

from mem.base import files
from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.edit.file_draft import FileDraft
from mem.setup.install import jobs, pre_commit
from mem.setup.install.kb_choice import KbChoice
from mem.setup.install.source import GitSource
from mem.setup.user_file import UserFile

# `mem lint`, `mem --kb docs lint`
_LINTS = r"\bmem (?:--kb[ =]\S+ )?lint\b"


class Installation(NamedTuple):
    """What a target works with. Each fills the draft, and returns the path of its file."""

    draft: FileDraft  # of the whole repository
    kb: Path | None
    kb_choice: KbChoice  # what `mem`, run from the repository's root, needs to find the pages
    source: GitSource | None
    is_source_typed: bool  # or else it is where this copy came from

    def file(self, path: str) -> UserFile:
        return UserFile(self.draft, self.draft.tree.root, path)

    def note(self, *notes: str) -> None:
        self.draft.notes.extend(notes)

    def add(self, job: jobs.Job) -> str:
        requirement = self.source.requirement if self.source else ""
        return jobs.add(self.draft, job, requirement, self.kb_choice.options)

    def refresh(self, job: jobs.Job) -> bool:
        """Whether the job is there already."""
        typed = self.source.requirement if self.source and self.is_source_typed else ""
        return jobs.refresh(self.draft, job, self.kb_choice, typed)


def pre_commit_hook(installation: Installation) -> str:
    draft, source, path = installation.draft, installation.source, pre_commit.PATH
    if not _says(installation.file(path).text, r"""\bid["']?: *["']?mem-lint(?![\w-])"""):
        pre_commit.add(draft, source, installation.kb_choice.options)
        return path
    pre_commit.refresh(
        draft, installation.kb_choice, source if installation.is_source_typed else None
    )
    return _installed(installation, path)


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
