"""The target that publishes the site: a workflow for GitHub Pages."""

from pathlib import Path

from mem.audience.view import Audience, View
from mem.base.wording import counted
from mem.kb.knowledge_base import KnowledgeBase
from mem.setup.install import checks, jobs
from mem.setup.install.checks import Installation

# `mem site build`, `mem --kb docs site build`
_BUILDS = r"\bmem (?:--kb[ =]\S+ )?site (?:--kb[ =]\S+ )?build\b"
_DEPLOYS = r"\bactions/deploy-pages\b|\bactions-gh-pages\b|\bgh-deploy\b"


def github_pages(installation: Installation) -> str:
    is_ours = installation.refresh(jobs.PAGES)
    path = jobs.PAGES.path if is_ours else checks.workflow_that(installation, _DEPLOYS, _BUILDS)
    if path:
        installation.note(
            f"{Path(path).name} publishes the site already; to change its options, edit it there",
            _exposure(installation.kb),
        )
        return path
    path = installation.add(jobs.PAGES)
    installation.note(
        _exposure(installation.kb), "under Settings > Pages, set Source to GitHub Actions"
    )
    if rival := checks.workflow_that(installation, _DEPLOYS):
        installation.note(
            f"{Path(rival).name} deploys to Pages too, and each run replaces the other's site"
        )
    return path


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
