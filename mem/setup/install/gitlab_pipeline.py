"""Fits a job into the pipelines that a `.gitlab-ci.yml` has. Included files are not read."""

import re
from typing import Any

# `$CI_PIPELINE_SOURCE == "merge_request_event"`, `$CI_MERGE_REQUEST_IID`
_IN_MERGE_REQUEST = (
    r"""==\s*["']merge_request_event|\$CI_MERGE_REQUEST_\w+\b(?!\s*(?:==\s*null|!))"""
)


def stage_for(pipeline: dict[str, Any]) -> str:
    """GitLab rejects the whole pipeline when a job names a stage that `stages` leaves out."""
    stages = [name for name in _flat(pipeline.get("stages")) if isinstance(name, str)]
    if not stages and "include" in pipeline:
        # An included file may list the stages, and only `.pre` and `.post` are in every list.
        jobs = (job for name, job in pipeline.items() if not name.startswith("."))
        has_test = any(isinstance(job, dict) and job.get("stage") == "test" for job in jobs)
        return "test" if has_test else ".pre"
    named = [name for name in stages if not name.startswith(".")]
    return "test" if not named or "test" in named else named[0]


def stage_notes(stage: str) -> list[str]:
    if stage != ".pre":
        return []
    return [
        "the job is in the stage `.pre`, since an included file may say which others exist. GitLab "
        "starts no pipeline for that stage alone: if you can, change `stage` to one of yours"
    ]


def needs_rules(pipeline: dict[str, Any]) -> bool:
    """Whether a job needs rules of its own to run where the file's other jobs do.

    Without any, it runs where `workflow:rules` says, or else for branches and tags. Rules that
    name merge requests would start a second pipeline in a project that has none for them, and
    that one, with no tests in it, would decide whether a request can be merged.
    """
    sections = {name: value for name, value in pipeline.items() if isinstance(value, dict)}
    if "rules" in sections.pop("workflow", {}):
        return False
    return any(map(_runs_for_merge_requests, sections.values()))


def _runs_for_merge_requests(job: dict[str, Any]) -> bool:
    only = job.get("only")
    if "merge_requests" in _flat(only.get("refs") if isinstance(only, dict) else only):
        return True
    rules = [rule for rule in _flat(job.get("rules")) if isinstance(rule, dict)]
    conditions = [str(rule.get("if")) for rule in rules if rule.get("when") != "never"]
    return any(re.search(_IN_MERGE_REQUEST, condition) for condition in conditions)


def _flat(value: Any) -> list[Any]:
    """An alias may put a list in a list, and GitLab reads them as one."""
    if not isinstance(value, list):
        return []
    return [item for entry in value for item in (entry if isinstance(entry, list) else [entry])]
