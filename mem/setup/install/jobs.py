"""Adds a CI job to its file, and brings one that nobody edited up to date."""

import re
import shlex
from typing import Any, NamedTuple

from mem.base.errors import Refused
from mem.edit.file_draft import FileDraft
from mem.edit.instructions import fingerprint
from mem.markdown.text import splice
from mem.setup.install import gitlab_pipeline, yaml_file
from mem.setup.install.job_text import (
    CURRENT,
    RELEASES,
    Choices,
    check_quotable,
    head_text,
    job_text,
)
from mem.setup.install.kb_choice import KbChoice
from mem.setup.install.source import DISTRIBUTION, installed_source, reach_notes
from mem.setup.user_file import UserFile


class Job(NamedTuple):
    target: str  # of `mem install`
    path: str
    parent: str  # the top-level key that holds it; empty if it stands at the top
    name: str


GITHUB = Job("github", ".github/workflows/mem.yml", parent="jobs", name="mem-lint")
GITLAB = Job("gitlab", ".gitlab-ci.yml", parent="", name="mem-lint")
PAGES = Job("github-pages", ".github/workflows/mem-pages.yml", parent="jobs", name="mem-pages")

# `mem lint --kb docs --format github`, `mem site build --out site`
_COMMAND = r"(?m)^mem (?:lint|site build) (?!--help)(.*)"
_INSTALL = r"(?m)^pip install (.*)"
_PINNED = r"git\+\w+://[^/]*/.*@"  # `git+https://example.com/mem.git@v1`


def add(draft: FileDraft, job: Job, requirement: str, options: list[str]) -> str:
    """Returns the path of the job's file."""
    file = UserFile(draft, draft.tree.root, job.path)
    choices = Choices(requirement, options)
    check_quotable(job.target, choices)
    others = yaml_file.settings(file, job_text(job.target, choices))
    if job is GITLAB:
        stage, has_rules = gitlab_pipeline.stage_for(others), gitlab_pipeline.needs_rules(others)
        choices = choices._replace(stage=stage, has_rules=has_rules)
        draft.notes += gitlab_pipeline.stage_notes(stage)
    if not others:
        file.append(head_text(job.target, _main_branches(draft)).rstrip("\n"))
    yaml_file.append(file, job.parent, job_text(job.target, choices))
    draft.notes += _source_notes(job, requirement)
    return file.path


def refresh_jobs(draft: FileDraft, kb: KbChoice | None = None) -> list[str]:
    """Returns the paths of the files that hold a job of ours. No job is added."""
    paths = []
    for job in (GITHUB, GITLAB, PAGES):
        if not draft.tree.repository or not (draft.tree.root / job.path).is_file():
            continue
        try:
            if refresh(draft, job, kb):
                paths.append(job.path)
        except Refused as error:
            draft.notes.append(f"{job.path} is as it was: {error.message}")
    return paths


def refresh(draft: FileDraft, job: Job, kb: KbChoice | None, requirement: str = "") -> bool:
    """Whether the job is there. It keeps its source, unless one is given."""
    file = UserFile(draft, draft.tree.root, job.path)
    entry = yaml_file.entry(file, job.parent, job.name) if job.name in file.text else None
    if entry is None or not re.search(r"\bmem .*\b(?:lint|build)\b", _script(entry.value)):
        return False
    choices = _choices_of(entry.value)
    release = _release_that_wrote(job, choices, entry)
    options = kb.instead_of(choices.options) if kb else choices.options
    if release is None:
        draft.notes += _edited_notes(job, choices._replace(options=options), _script(entry.value))
        return True
    requirement = requirement or choices.requirement
    if (release, requirement, options) == (CURRENT, choices.requirement, choices.options):
        return True
    if requirement == DISTRIBUTION:
        source = installed_source()
        requirement = source.requirement if source else ""
    wanted = choices._replace(requirement=requirement, options=options)
    _rewrite(draft, job, file, entry, wanted, release)
    if requirement != choices.requirement:
        draft.notes += _source_notes(job, requirement)
    elif release != CURRENT and job is not PAGES and re.match(_PINNED, requirement):
        draft.notes.append(
            f"{job.path} keeps its revision of mem. An old one fails a change for older errors "
            f"too, and writes no review: `mem install {job.target} --source URL@REVISION` moves it"
        )
    return True


def _source_notes(job: Job, requirement: str) -> list[str]:
    if not requirement:
        note = (
            f"the job in {job.path} fails until the CI variable MEM_SOURCE says where mem comes "
            f"from, as git+URL@REVISION; or write that into the job with `mem install {job.target} "
            "--source URL@REVISION`"
        )
        if job is GITHUB:
            note += ", which a pull request from a fork needs, since it gets no variables"
        return [note]
    return reach_notes(requirement.removeprefix("git+"))


def _rewrite(
    draft: FileDraft,
    job: Job,
    file: UserFile,
    entry: yaml_file.YamlEntry,
    choices: Choices,
    release: str,
) -> None:
    check_quotable(job.target, choices)
    around = file.text[: entry.start] + file.text[entry.end :]
    is_old = release != CURRENT
    # The head says when every job of the file runs, so it is ours only if all of the file is.
    if is_old and fingerprint(around) == fingerprint(head_text(job.target, [], release)):
        head = head_text(job.target, _main_branches(draft))
        file.write(splice(file.text, 0, len(file.text), head))
        yaml_file.append(file, job.parent, job_text(job.target, choices))
        return
    if is_old and job is GITLAB:
        has_rules = gitlab_pipeline.needs_rules(yaml_file.settings(file, ""))
        choices = choices._replace(has_rules=has_rules)
    yaml_file.replace(file, entry, job_text(job.target, choices))


def _main_branches(draft: FileDraft) -> list[str]:
    """Those on which a push is judged. Both usual names, since one often becomes the other."""
    branches, repository = ["main", "master"], draft.tree.repository
    if repository is None:
        return branches
    default = repository.default_branch()
    if not default and not any(repository.has_commit(f"refs/heads/{name}") for name in branches):
        default = repository.branch()
    return list(dict.fromkeys([*branches, default or "main"]))


def _script(job: Any) -> str:
    """All of a job's commands, on either host."""
    if not isinstance(job, dict):
        return ""
    commands = []
    for key in ("steps", "before_script", "script"):
        steps = job.get(key)
        for step in steps if isinstance(steps, list) else [steps]:
            commands.append(step.get("run") if isinstance(step, dict) else step)
    return "\n".join(command for command in commands if isinstance(command, str))


def _choices_of(job: dict[str, Any]) -> Choices:
    """What the job would have been written from, if `mem` wrote it."""
    requirement = next(iter(_arguments(_INSTALL, _script(job))), "")
    if requirement != DISTRIBUTION and not requirement.startswith("git+"):
        requirement = ""
    arguments = _arguments(_COMMAND, _script(job))
    if arguments[:1] == ["--kb"]:
        options = arguments[:2]
    else:
        options = [word for word in arguments if word == "--repo"]
    return Choices(requirement, options, str(job.get("stage", "test")), has_rules="rules" in job)


def _arguments(command: str, script: str) -> list[str]:
    found = re.search(command, script)
    try:
        return shlex.split(found[1]) if found else []
    except ValueError:  # a quote that the line does not close
        return []


def _release_that_wrote(job: Job, choices: Choices, entry: yaml_file.YamlEntry) -> str | None:
    """None if it was edited."""
    for release in (CURRENT, *RELEASES):
        if entry.is_same_as(job_text(job.target, choices, release)):
            return release
    return None


def _edited_notes(job: Job, choices: Choices, script: str) -> list[str]:
    # The source is not repeated: whoever edited the job may have put a password in it.
    command = shlex.join(["mem", "install", job.target, *_kb_option(choices)])
    notes = [
        f"the job {job.name} in {job.path} was edited, so it is kept. For the current one, delete "
        f"the job (the file, if it has no other), run `{command} --source URL@REVISION`, and make "
        "your edits again"
    ]
    if re.search(rf"\binstall\b.* [\"']?{DISTRIBUTION}\b(?!\S* *@)", script):
        notes.append(
            f"that job asks a package index for {DISTRIBUTION}, a name that anyone could take on "
            "PyPI. Unless your own index serves it, put git+URL@REVISION in its place"
        )
    return notes


def _kb_option(choices: Choices) -> list[str]:
    """`mem install` finds out by itself whether the job needs `--repo`."""
    return choices.options if choices.options[:1] == ["--kb"] else []
