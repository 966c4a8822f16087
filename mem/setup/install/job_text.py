"""The text of the CI jobs, as this version writes it and as each release did.

The templates say `<< value >>` and `<% statement %>`, since GitHub has a use for braces. Before
you change one that was released, copy it to a folder of that release's name and add the name to
`RELEASES`: that is how `mem update` knows a job that nobody edited.
"""

import shlex
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2

from mem.base.errors import Refused
from mem.setup.install.yaml_file import scalar

CURRENT = ""
RELEASES = ("0.1.0",)


class Choices(NamedTuple):
    """All that differs between two jobs that one version wrote for one target."""

    requirement: str  # what pip installs; empty if the variable MEM_SOURCE says
    options: list[str]  # `--kb DIR`, `--repo` or nothing
    stage: str = "test"  # GitLab's
    has_rules: bool = False  # whether the GitLab job itself says in which pipelines it runs


def job_text(target: str, choices: Choices, release: str = CURRENT) -> str:
    values = {
        "target": target,
        "requirement": choices.requirement,
        "install": scalar(shlex.join(["pip", "install", choices.requirement])),
        "options": "".join(f" {shlex.quote(word)}" for word in choices.options),
        "stage": scalar(choices.stage),
        "has_rules": choices.has_rules,
    }

    def part(name: str) -> str:
        return _render(release, name, **values).rstrip("\n")

    return _render(release, f"{target}.job.yml", part=part, **values)


def head_text(target: str, branches: list[str], release: str = CURRENT) -> str:
    """What stands before the job in a file that `mem` starts."""
    # GitHub reads each name as a pattern.
    literal = str.maketrans({"+": r"\+", "!": r"\!"})
    names = ", ".join(scalar(branch.translate(literal)) for branch in branches)
    return _render(release, f"{target}.head.yml", branches=names)


def check_quotable(target: str, choices: Choices) -> None:
    """Refuse what no quoting keeps as text in the job's script."""
    host, opening = ("GitLab", "$[[") if target == "gitlab" else ("GitHub", "${{")
    for text in (choices.requirement, *choices.options):
        if opening in text:
            cause = f"{host} would evaluate the `{opening}` in --kb or --source"
            raise Refused("unsafe-edit", cause)
        if not text.isprintable():
            raise Refused("unsafe-edit", "--kb or --source holds a character that does not print")


def _render(release: str, name: str, **values: object) -> str:
    return _environment().get_template(f"{release}/{name}.jinja").render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["scalar"] = scalar
    return environment
