"""The targets that run `mem lint`: a pre-commit hook, a GitHub workflow and a GitLab job."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from mem.base import files
from mem.base.encodings import decode
from mem.base.errors import Refused, Unreadable
from mem.edit.file_draft import FileDraft
from mem.setup.install.source import DISTRIBUTION, GitSource
from mem.setup.install.yaml_file import append, scalar, settings
from mem.setup.user_file import UserFile

_REMOTE_HOOK = """\
- repo: {url}
  rev: {revision}
  hooks:
    - id: mem-lint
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
"""
_WORKFLOW = """\
name: mem
on: [push, pull_request]
permissions:
  contents: read
jobs:
"""
_GITHUB_JOB = """\
mem-lint:
  runs-on: ubuntu-latest
  steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0 # staleness is read from the whole history
    - uses: actions/setup-python@v5
      with:
        python-version: "3.12"
    - run: {install}
    - run: {lint}
"""
_GITLAB_JOB = """\
mem-lint:
  stage: {stage}
  image: python:3.12
  variables:
    GIT_DEPTH: "0" # staleness is read from the whole history
  before_script:
    - {install}
  script:
    - {lint}
  artifacts:
    when: always
    reports:
      codequality: {report}
"""
# `mem lint`, `mem --kb docs lint`
_LINTS = r"\bmem (?:--kb[ =]\S+ )?lint\b"
_GITLAB_REPORT = "gl-code-quality-report.json"


class Installation(NamedTuple):
    """What a target works with. Each fills the draft, and returns the path of its file."""

    draft: FileDraft  # of the whole repository
    kb: Path | None
    kb_options: list[str]  # what `mem`, run from the repository's root, needs to find the pages
    source: GitSource | None

    def file(self, path: str) -> UserFile:
        return UserFile(self.draft, self.draft.tree.root, path)

    def note(self, *notes: str) -> None:
        self.draft.notes.extend(notes)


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
        note_source(installation)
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
    if path := workflow_that(installation, _LINTS):
        return _installed(installation, path)
    refuse_expressions(installation)
    lint = scalar(_lint(installation, "github"))
    job = _GITHUB_JOB.format(install=install_step(installation), lint=lint)
    file = installation.file(".github/workflows/mem.yml")
    file.write(file.text or _WORKFLOW)
    append(file, "jobs", job)
    note_source(installation)
    return file.path


def gitlab(installation: Installation) -> str:
    file = installation.file(".gitlab-ci.yml")
    if _says(file.text, _LINTS):
        return _installed(installation, file.path)

    def job(stage: str) -> str:
        lint = scalar(f"{_lint(installation, 'gitlab')} > {_GITLAB_REPORT}")
        install = install_step(installation)
        return _GITLAB_JOB.format(stage=stage, install=install, lint=lint, report=_GITLAB_REPORT)

    # GitLab rejects the whole pipeline when a job names a stage that `stages` leaves out.
    stages = settings(file, job("test")).get("stages")
    named = [name for name in stages or () if isinstance(name, str) and name[:1] != "."]
    stage = "test" if not named or "test" in named else scalar(named[0])
    append(file, "", job(stage))
    note_source(installation)
    return file.path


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


def refuse_expressions(installation: Installation) -> None:
    if any("${{" in text for text in (*installation.kb_options, *(installation.source or ()))):
        raise Refused("unsafe-edit", "GitHub would evaluate the `${{` in --kb or --source")


def _installed(installation: Installation, path: str) -> str:
    name = Path(path).name
    installation.note(f"{name} has the check already; to change its options, edit it there")
    return path


def install_step(installation: Installation) -> str:
    requirement = installation.source.requirement if installation.source else DISTRIBUTION
    return scalar(shlex.join(["pip", "install", requirement]))


def _lint(installation: Installation, output: str) -> str:
    return shlex.join(["mem", "lint", *installation.kb_options, "--format", output])


def note_source(installation: Installation) -> None:
    source = installation.source
    if not source:
        installation.note(
            f"the job runs `pip install {DISTRIBUTION}`, but {DISTRIBUTION} is not published on "
            "PyPI, where anyone could take the name. Unless your own index serves it, change "
            "that line to `pip install git+URL` before you push (`--source URL` writes this)"
        )
    elif source.url.startswith("file:"):
        installation.note(
            f"{source.url} exists only on this machine; others need a URL they can reach"
        )
