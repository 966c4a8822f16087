"""Files and folders that are gone, and line numbers that have slipped."""

import re

from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim
from mem.drift.drift import Drift, Tie
from mem.drift.paths import Gone
from mem.source.facts import folded
from mem.source.syntaxes import is_code, is_internal

# Every project has these, so a guide means the reader's.
_ANYBODYS = re.compile(
    r"(?:^|/)(?:__\w+__|app|config|conftest|index|lib|main|mod|server|setup|types|utils)\.[^/]*$"
)
_SLIGHT, _FAR = 3, 30  # lines


def lost_path(claim: Claim, scene: Scene) -> Drift | None:
    name, paths, page = claim.name, scene.paths, scene.page.path
    if gone := paths.gone(name, page, whole_only=claim.kind == "argument"):
        return _drift(claim, scene, gone, name)
    if claim.kind == "file" and paths.is_unknown(name, page):
        return Drift("path", claim, Tie.RESOLVED, commit=None, path=name)
    return None


def _drift(claim: Claim, scene: Scene, gone: Gone, name: str) -> Drift:
    name = name.rstrip("/")
    is_whole = gone.path in scene.paths.readings(name, scene.page.path)
    is_source = is_code(gone.path)
    is_run_time = not is_source and _is_in_a_string(scene, name)
    if claim.kind == "file":
        tie = Tie.RESOLVED
    elif is_run_time:
        tie = Tie.LOOSE
    elif "/" in name:
        tie = Tie.RESOLVED if is_whole else Tie.NAMED
    else:
        tie = Tie.NAMED if is_source or is_whole else Tie.LOOSE
    is_particular = name.count("/") > 1 or ("/" in name and not _ANYBODYS.search(name))
    return Drift(
        kind="path",
        claim=claim,
        tie=tie,
        commit=gone.commit,
        path=gone.path,
        successor=gone.successor,
        is_internal=not is_particular or name.startswith("."),
        why=f"{claim.kind} whole={is_whole} src={is_source} rt={is_run_time}",
    )


def _is_in_a_string(scene: Scene, name: str) -> bool:
    """The code still names the file, so it makes one, or looks for one of its user's."""
    index, last = scene.code.index, name.rpartition("/")[2]
    wanted = last if "." in last else name
    paths = (path for path in index.holders(wanted) if is_code(path) and not is_internal(path))
    quoted = re.compile(rf"""["'`/]{re.escape(wanted)}/?["'`]""")
    return any(quoted.search(index.text(path)) for path in paths)


def lost_address(claim: Claim, scene: Scene) -> Drift | None:
    """A link to the repository on its host."""
    gone = scene.paths.gone(claim.name, "", whole_only=True)
    if not gone or folded(claim.owner) not in scene.code.project.names:
        return None
    return Drift("path", claim, Tie.RESOLVED, gone.commit, gone.path, gone.successor, why="address")


def lost_branch(claim: Claim, scene: Scene) -> Drift | None:
    """A diagram is about this repository if most of it is, or was, there."""
    if claim.detail not in scene.diagram_roots:
        scene.diagram_roots[claim.detail] = _skipped_root(claim, scene)
    root = scene.diagram_roots[claim.detail]
    if root is None or not claim.name.startswith(root):
        return None
    parts = claim.name.removeprefix(root).split("/")
    if not (gone := scene.paths.gone("/".join(parts), scene.page.path)):
        return None
    drift = _drift(claim, scene, gone, "/".join(parts))
    # All that stands below a folder that went is one finding.
    above = (scene.paths.gone("/".join(parts[:n]), scene.page.path) for n in range(1, len(parts)))
    return drift._replace(scope=next(filter(None, above), gone).path, is_internal=True)


def _skipped_root(claim: Claim, scene: Scene) -> str | None:
    """Its first line may be the repository's name. None if it is about something else."""
    paths, page = scene.paths, scene.page.path
    names = [c.name for c in scene.claims if c.kind == "branch" and c.detail == claim.detail]

    def known(root: str) -> int:
        rests = (name.removeprefix(root) for name in names if name.startswith(root))
        return sum(bool(paths.existing(rest, page) or paths.gone(rest, page)) for rest in rests)

    root = max(("", names[0].partition("/")[0] + "/"), key=known)
    return root if known(root) * 10 >= len(names) * 6 else None


def changed_line(claim: Claim, scene: Scene) -> Drift | None:
    """The line that stood at that number when the page gave it stands elsewhere now."""
    code, number = scene.code, int(claim.detail)
    files = scene.paths.existing(claim.name, scene.page.path)
    if len(files) != 1 or not number:
        return None
    written = scene.writing.first_with(claim.typed)
    later = [e for e in code.history.edits_of(files[0]) if e.commit.generation > written.generation]
    then = (code.versions.text(later[-1].before) or "").split("\n") if later else []
    meant = then[number - 1].strip() if number <= len(then) else ""
    now = [line.strip() for line in code.index.text(files[0]).split("\n")]
    places = [at for at, line in enumerate(now, 1) if line == meant]
    if len(meant) < 12 or len(places) != 1 or abs(places[0] - number) <= _SLIGHT:
        return None

    def held(text: str | None) -> bool:
        return meant in map(str.strip, (text or "").split("\n")[number - 1 : number])

    moving = next((edit for edit in later if held(code.versions.text(edit.before))), later[-1])
    tie = Tie.NAMED if abs(places[0] - number) > _FAR else Tie.LOOSE
    return Drift("line", claim, tie, moving.commit, files[0], str(places[0]), why="line")
