"""Scripts, targets, subcommands and flags that are gone."""

import re

from mem.base.patterns import regex
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Reach, Tie
from mem.source.codebase import Ending
from mem.source.facts import Kind
from mem.source.losses.loss import Loss
from mem.source.syntaxes import is_internal

# Every package has these, the reader's too.
_USUAL_SCRIPTS = ("dev", "build", "start", "test", "lint", "preview", "serve", "deploy")
_ALSO_RUN_PROGRAMS = ("script", "pdm", "hatch")
_MAKEFILE = regex(r"(?i)makefile[^/]*$|\.mk$")
_INCLUDE = regex(r"(?m)^[-s]?include +(\S+)")


def lost_command(claim: Claim, scene: Scene) -> Drift | None:
    code, (runner, _, word) = scene.code, claim.name.partition(" ")
    if not (ending := scene.losses.of_stated(claim.name, Kind.COMMAND)):
        return None
    if runner in _ALSO_RUN_PROGRAMS and code.index.sites(word, Kind.DEPENDENCY, Kind.PROGRAM):
        return None  # `yarn jest` runs that too
    if runner == "make" and _may_still_be_made(word, ending, scene):
        return None
    if runner in code.project.names:  # whose guides are full of examples of it
        reach = Reach.INTERNAL
    elif runner == "script" and (word in _USUAL_SCRIPTS or scene.page.path != "README.md"):
        reach = Reach.UNSURE
    else:
        reach = Reach.PUBLIC
    return Drift(
        kind="command",
        claim=claim,
        tie=Tie.LOOSE if is_internal(ending.path) else Tie.NAMED,
        commit=ending.edit.commit,
        path=ending.path,
        successor=code.successor(ending),
        reach=reach,
    )


def _may_still_be_made(target: str, ending: Ending, scene: Scene) -> bool:
    """By a file that is included, by a list of targets in a variable, or by a pattern."""
    index = scene.code.index
    makefiles = (index.text(path) for path in index.holders(target) if _MAKEFILE.search(path))
    for line in (line for text in makefiles for line in text.replace("\\\n", " ").split("\n")):
        is_outside_recipes = not line.startswith(("\t", "#", ".PHONY"))
        if is_outside_recipes and target in re.split(r"[\s=:]+", line):
            return True
    before, after = (scene.code.versions.text(side) or "" for side in ending.edit[1:])
    new_includes = set(_INCLUDE.findall(after)) - set(_INCLUDE.findall(before))
    if any(scene.paths.is_unknown(name, ending.path) for name in new_includes):
        return True  # it seems to have moved to a file that git does not have
    return _fits_a_pattern(target, index.text(ending.edit.after.path))


def _fits_a_pattern(target: str, makefile: str) -> bool:
    """`run-%:` makes `run-web`, and `%: common-%` makes whatever `common-…` does."""
    for start, end, needed in re.findall(r"(?m)^([\w.-]*)%([\w.-]*):[ \t]*([\w.%-]*)", makefile):
        if start or end:
            if target.startswith(start) and target.endswith(end):
                return True
        elif "%" in needed and needed.replace("%", target) in makefile:
            return True
    return False


def lost_program(claim: Claim, scene: Scene) -> Drift | None:
    if "/" in claim.name or scene.code.project.is_program(claim.name):
        return None
    ending = scene.losses.of_stated(claim.name, Kind.PROGRAM)
    if not ending or is_internal(ending.path):
        return None
    successor = scene.code.successor(ending)
    return Drift("program", claim, Tie.NAMED, ending.edit.commit, ending.path, successor)


def lost_subcommand(claim: Claim, scene: Scene) -> Drift | None:
    code = scene.code
    if not code.project.is_program(claim.owner):
        return None
    if not (loss := scene.losses.of_subcommand(claim.name)):
        return None
    if loss.lingers and len(claim.name) < 4:  # an alias
        return None
    ending, tie = loss.ending, Tie.LOOSE if loss.lingers else Tie.RESOLVED
    return Drift("subcommand", claim, tie, ending.edit.commit, ending.path, code.successor(ending))


def lost_flag(claim: Claim, scene: Scene) -> Drift | None:
    code = scene.code
    if claim.owner and not code.project.is_program(claim.owner):
        return None
    if not (loss := scene.losses.of_flag(claim.name)):
        return None
    ending, is_declared = loss.ending, loss.role == "definition"
    # A flag that the code only held may be one that it gave to another program.
    is_own = is_declared or bool(claim.owner) or not ending.fact.name.startswith("-")
    is_examples = f'"{claim.name[2:]}"' in scene.writing.text and not claim.owner
    is_public = is_own and not is_examples and not is_internal(ending.path)
    return Drift(
        kind="flag",
        claim=claim,
        tie=_flag_tie(claim, loss),
        commit=ending.edit.commit,
        path=ending.path,
        successor=code.successor(ending) if is_declared else "",
        reach=Reach.PUBLIC if is_public else Reach.INTERNAL,
    )


def _flag_tie(claim: Claim, loss: Loss) -> Tie:
    is_declared = loss.role == "definition"
    if claim.owner and not loss.lingers:
        return Tie.RESOLVED
    if claim.owner:
        return Tie.NAMED if is_declared else Tie.LOOSE
    is_marked = claim.setting == Setting.INLINE or "-" in claim.name[2:]
    return Tie.NAMED if is_declared and is_marked and not loss.lingers else Tie.LOOSE
