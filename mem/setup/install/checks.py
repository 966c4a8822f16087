"""The targets that run `mem lint`: a pre-commit hook, a GitHub workflow and a GitLab job."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from mem.base import files
from mem.base.encodings import decode
from mem.base.errors import Refused, Unreadable
from mem.setup.install.source import DISTRIBUTION, Source
from mem.setup.install.yaml_file import append, scalar, settings
from mem.setup.plan import Plan, TextFile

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
_LINTS = r"\bmem (?:--kb[ =]\S+ )?lint\b"
_GITLAB_REPORT = "gl-code-quality-report.json"


class Setup(NamedTuple):
    root: Path  # the repository's
    kb: Path | None
    kb_options: list[str]  # what `mem`, run from `root`, needs to find `kb`
    source: Source | None


def pre_commit(setup: Setup) -> Plan:
    file = TextFile.read(setup.root, ".pre-commit-config.yaml")
    if _says(file.text, r"""\bid["']?: *["']?mem-lint(?![\w-])"""):
        return _installed(setup, file.path)
    notes = ["run `pre-commit install` once in each clone"]
    if setup.source:
        url, revision = setup.source
        hook = _REMOTE_HOOK.format(url=scalar(url), revision=scalar(revision or "HEAD"))
        if not revision:
            notes.append("`rev` is HEAD: pin it with `pre-commit autoupdate`")
        notes += source_notes(setup.source)
    else:
        hook = _LOCAL_HOOK
        notes.append("the hook runs the `mem` on PATH; with `--source URL` it installs its own")
    if setup.kb_options:
        hook += f"      args: [{', '.join(map(scalar, setup.kb_options))}]\n"
    return Plan(setup.root, file.path, [append(file, "repos", hook)], notes)


def github(setup: Setup) -> Plan:
    if path := workflow_that(setup, _LINTS):
        return _installed(setup, path)
    refuse_expressions(setup)
    job = _GITHUB_JOB.format(install=install_step(setup), lint=scalar(_lint(setup, "github")))
    file = TextFile.read(setup.root, ".github/workflows/mem.yml")
    write = append(file._replace(text=file.text or _WORKFLOW), "jobs", job)
    return Plan(setup.root, file.path, [write], source_notes(setup.source))


def gitlab(setup: Setup) -> Plan:
    file = TextFile.read(setup.root, ".gitlab-ci.yml")
    if _says(file.text, _LINTS):
        return _installed(setup, file.path)

    def job(stage: str) -> str:
        lint = scalar(f"{_lint(setup, 'gitlab')} > {_GITLAB_REPORT}")
        install = install_step(setup)
        return _GITLAB_JOB.format(stage=stage, install=install, lint=lint, report=_GITLAB_REPORT)

    # GitLab rejects the whole pipeline when a job names a stage that `stages` leaves out.
    stages = settings(file, job("test")).get("stages")
    named = [name for name in stages or () if isinstance(name, str) and name[:1] != "."]
    stage = "test" if not named or "test" in named else scalar(named[0])
    return Plan(setup.root, file.path, [append(file, "", job(stage))], source_notes(setup.source))


def _says(text: str, pattern: str) -> bool:
    """Whether the pattern occurs outside comments."""
    return bool(re.search(rf"(?m)^[^#\n]*{pattern}", text))


def workflow_that(setup: Setup, *patterns: str) -> Path | None:
    """The first GitHub workflow in which every pattern occurs."""
    for path in sorted(setup.root.glob(".github/workflows/*.y*ml")):
        try:
            text = decode(files.read_bytes(path))[0]
        except Unreadable:
            continue
        if all(_says(text, pattern) for pattern in patterns):
            return path
    return None


def refuse_expressions(setup: Setup) -> None:
    if any("${{" in text for text in (*setup.kb_options, *(setup.source or ()))):
        raise Refused("unsafe-edit", "GitHub would evaluate the `${{` in --kb or --source")


def _installed(setup: Setup, path: Path) -> Plan:
    note = f"{path.name} has the check already; to change its options, edit it there"
    return Plan(setup.root, path, [], [note])


def install_step(setup: Setup) -> str:
    requirement = setup.source.requirement if setup.source else DISTRIBUTION
    return scalar(shlex.join(["pip", "install", requirement]))


def _lint(setup: Setup, output: str) -> str:
    return shlex.join(["mem", "lint", *setup.kb_options, "--format", output])


def source_notes(source: Source | None) -> list[str]:
    if not source:
        return [
            f"the job runs `pip install {DISTRIBUTION}`, but {DISTRIBUTION} is not published on "
            "PyPI, where anyone could take the name. Unless your own index serves it, change "
            "that line to `pip install git+URL` before you push (`--source URL` writes this)"
        ]
    if source.url.startswith("file:"):
        return [f"{source.url} exists only on this machine; others need a URL they can reach"]
    return []
