"""Each check takes a claim, and gives the drift that it can prove of it."""

from collections.abc import Callable

from mem.drift.checks import (
    commands,
    deprecations,
    lines,
    members,
    modules,
    names,
    paths,
    runtimes,
    settings,
    values,
    versions,
)
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim
from mem.drift.drift import Drift, Reach, Tie

Check = Callable[[Claim, Scene], Drift | None]

_PACKAGES = settings.lost_package, settings.lost_dependency
# For each kind of claim, what it may be.
_CHECKS: dict[str, tuple[Check, ...]] = {
    "path": (paths.lost_path, *_PACKAGES),
    "file": (paths.lost_path,),
    "argument": (paths.lost_path,),
    "place": (paths.lost_path,),
    "branch": (paths.lost_branch,),
    "address": (paths.lost_address,),
    "line": (lines.changed_line,),
    "symbol": (
        names.left_its_file,
        names.lost_name,
        members.lost_member,
        modules.left_its_package,
        settings.lost_dependency,
        settings.lost_key,
    ),
    "word": (names.lost_name, *_PACKAGES, settings.lost_key),
    "owner": (names.lost_name,),
    "name": (names.lost_name, members.lost_member, modules.left_its_package, settings.lost_key),
    "declared": (names.lost_name, members.lost_member),
    "term": (*_PACKAGES, commands.lost_program, settings.lost_key),
    "key": (settings.lost_key,),
    "module": (modules.lost_module, modules.renamed_module, *_PACKAGES),
    "import": (names.lost_name, modules.left_its_module),
    "parameter": (members.lost_parameter,),
    "command": (commands.lost_command,),
    "program": (commands.lost_program,),
    "subcommand": (commands.lost_subcommand,),
    "flag": (commands.lost_flag,),
    "value": (values.changed_value,),
    "hint": (values.changed_value,),
    "version": (runtimes.changed_runtime, versions.changed_version),
}
_NAMES = frozenset({"symbol", "word", "owner", "name", "declared", "import"})


def check(claim: Claim, scene: Scene) -> Drift | None:
    """The first reading that is more than loosely tied; failing that, the first."""
    loose = None
    checks = *_CHECKS[claim.kind], deprecations.deprecated
    for drift in filter(None, (each(claim, scene) for each in checks)):
        if claim.kind in _NAMES and scene.is_foreign(claim):
            return None
        if drift.tie is not Tie.LOOSE:
            return _doubted(drift, scene)
        loose = loose or drift
    return loose


def _doubted(drift: Drift, scene: Scene) -> Drift:
    """Users may still install a package that has moved to a repository of its own."""
    if drift.kind == "path" or not drift.commit:
        return drift
    if scene.paths.left_with_its_package(drift.path, drift.commit):
        return drift._replace(reach=min(drift.reach, Reach.UNSURE))
    return drift
