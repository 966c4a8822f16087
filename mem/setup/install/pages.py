"""The target that publishes the site: a workflow for GitHub Pages."""

import shlex
from pathlib import Path

from mem.audience.view import Audience, View
from mem.base.wording import counted
from mem.kb.knowledge_base import KnowledgeBase
from mem.setup.install import checks
from mem.setup.install.checks import Installation
from mem.setup.install.yaml_file import append, scalar

# `mem site build`, `mem --kb docs site build`
_BUILDS = r"\bmem (?:--kb[ =]\S+ )?site (?:--kb[ =]\S+ )?build\b"
_DEPLOYS = r"\bactions/deploy-pages\b|\bactions-gh-pages\b|\bgh-deploy\b"
_WORKFLOW = """\
name: mem site
on: [push, workflow_dispatch]
jobs:
"""
_JOB = """\
mem-pages:
  if: github.ref == format('refs/heads/{{0}}', github.event.repository.default_branch)
  runs-on: ubuntu-latest
  concurrency: github-pages
  permissions:
    contents: read
    pages: write
    id-token: write
  environment:
    name: github-pages
    url: ${{{{ steps.deploy.outputs.page_url }}}}
  steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0 # dates and drift are read from the whole history
    - uses: actions/setup-python@v5
      with:
        python-version: "3.12"
    - run: {install}
    - run: {build}
    - uses: actions/upload-pages-artifact@v3
      with:
        path: ${{{{ runner.temp }}}}/mem-site
    - id: deploy
      uses: actions/deploy-pages@v4
"""


def github_pages(installation: Installation) -> str:
    if path := checks.workflow_that(installation, _DEPLOYS, _BUILDS):
        installation.note(
            f"{Path(path).name} publishes the site already; to change its options, edit it there",
            _exposure(installation.kb),
        )
        return path
    checks.refuse_expressions(installation)
    build = shlex.join(["mem", "site", "build", *installation.kb_options])
    job = _JOB.format(
        install=checks.install_step(installation),
        build=scalar(f'{build} --out "$RUNNER_TEMP/mem-site"'),
    )
    file = installation.file(".github/workflows/mem-pages.yml")
    file.write(file.text or _WORKFLOW)
    append(file, "jobs", job)
    installation.note(
        _exposure(installation.kb), "under Settings > Pages, set Source to GitHub Actions"
    )
    if rival := checks.workflow_that(installation, _DEPLOYS):
        installation.note(
            f"{Path(rival).name} deploys to Pages too, and each run replaces the other's site"
        )
    checks.note_source(installation)
    return file.path


def _exposure(folder: Path | None) -> str:
    if folder is None:
        return "every page that is not withheld will be public, human-only pages included"
    kb = KnowledgeBase.open(folder, use_cache=False)
    published = View(kb, Audience.PUBLIC).pages
    human_only = len(published) - len(View(kb, Audience.AGENTS).pages)
    return (
        f"each push to the default branch makes {counted(len(published), 'page')} public, even if "
        f"the repository is private. That includes human-only pages ({human_only:,} now), linked "
        "files, lint findings and the names of source files. "
        f"Withheld: {counted(len(kb.pages) - len(published), 'page')}"
    )
