"""Files and folders that are gone."""

import re

from mem.base.patterns import regex
from mem.base.trees import is_document
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim
from mem.drift.drift import Drift, Reach, Tie
from mem.drift.paths import Gone
from mem.source.facts import folded
from mem.source.formats import is_manifest
from mem.source.syntaxes import is_code, is_internal, is_ours

# Every project has these, so a guide means the reader's.
_ANYBODYS = regex(
    r"(?:^|/)(?:__\w+__|app|config|conftest|index|lib|main|mod|server|setup|types|utils)\.[^/]*$"
)


def lost_path(claim: Claim, scene: Scene) -> Drift | None:
    name, paths, page = claim.name, scene.paths, scene.page.path
    if gone := paths.gone(name, page, whole_only=claim.kind == "argument"):
        # A module or a test goes by its file's name alone, and a folder may have become one file.
        is_a_stem = not name.endswith("/") and paths.has_stem(gone.path)
        if is_a_stem or _tells_of_the_move(claim, scene, gone):
            return None
        return _drift(claim, scene, gone, name)
    if claim.kind == "file" and paths.is_unknown(name, page):
        return Drift("path", claim, Tie.RESOLVED, commit=None, path=name)
    # Git never had what a build makes, but it had the folder above that.
    folder, _, rest = name.partition("/")
    if "/" in rest and not paths.existing(name, page) and (gone := paths.gone(f"{folder}/", page)):
        return Drift("path", claim, Tie.LOOSE, gone.commit, gone.path)
    return None


def _tells_of_the_move(claim: Claim, scene: Scene, gone: Gone) -> bool:
    others = (each for each in scene.around(claim, 150) if each.kind in ("path", "place"))
    line = scene.writing.line_of(claim)
    return any(each.name.rstrip("/") == gone.successor and each.typed in line for each in others)


def _drift(claim: Claim, scene: Scene, gone: Gone, name: str) -> Drift:
    name = name.rstrip("/")
    is_whole = gone.path in scene.paths.readings(name, scene.page.path)
    is_source = is_code(gone.path)
    is_installed = gone.successor.endswith(f"/{name}")  # `src/shop/a.py` is its users' `shop/a.py`
    is_anothers = not (is_whole or is_ours(f"{gone.path}/") or is_document(gone.path))
    is_anothers |= not is_whole and is_internal(gone.path) and bool(_ANYBODYS.search(name))
    if claim.kind == "file":
        tie = Tie.RESOLVED
    elif is_anothers or (not (is_source and "/" in name) and _is_in_a_string(scene, name)):
        tie = Tie.LOOSE
    elif "/" in name:
        tie = Tie.RESOLVED if is_whole else Tie.NAMED
    else:
        tie = Tie.NAMED if is_source or is_whole else Tie.LOOSE
    return Drift(
        kind="path",
        claim=claim,
        tie=tie,
        commit=gone.commit,
        path=gone.path,
        successor=gone.successor,
        reach=Reach.INTERNAL if is_installed else _reach(name, is_whole, is_source),
    )


def _reach(name: str, is_whole: bool, is_source: bool) -> Reach:
    """A guide's `requirements.txt` or `.github/workflows/ci.yml` is its reader's."""
    if name.startswith(".") or ("/" not in name and (is_manifest(name) or not is_source)):
        return Reach.INTERNAL
    if name.count("/") > 1 or (is_whole and "/" in name and not _ANYBODYS.search(name)):
        return Reach.PUBLIC
    return Reach.INTERNAL if _ANYBODYS.search(name) else Reach.UNSURE


def _is_in_a_string(scene: Scene, name: str) -> bool:
    """The code still names the file, so it makes one, or looks for one of its user's."""
    index, parts = scene.code.index, name.split("/")
    wanted = parts[-1] if "." in parts[-1] and len(parts) < 4 else "/".join(parts[-2:])
    quoted = re.compile(rf"""["'`/]{re.escape(wanted)}/?["'`]""")
    for path in index.holders(wanted):
        is_program = is_code(path) and not is_internal(path) and not path.endswith(".sh")
        if is_program and quoted.search(index.text(path)):
            return True
    return False


def lost_address(claim: Claim, scene: Scene) -> Drift | None:
    """A link to the repository on its host."""
    gone = scene.paths.gone_exactly(claim.name)
    if not gone or folded(claim.owner) not in scene.code.project.names:
        return None
    return Drift("path", claim, Tie.RESOLVED, gone.commit, gone.path, gone.successor)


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
    drift = _drift(claim._replace(name="/".join(parts)), scene, gone, "/".join(parts))
    # All that stands below a folder that went is one finding.
    above = (scene.paths.gone("/".join(parts[:n]), scene.page.path) for n in range(1, len(parts)))
    reach = Reach.PUBLIC if "/" in gone.path else drift.reach
    return drift._replace(scope=next(filter(None, above), gone).path, reach=reach)


def _skipped_root(claim: Claim, scene: Scene) -> str | None:
    """Its first line may be the repository's name. None if it is about something else."""
    paths, page = scene.paths, scene.page.path
    names = [c.name for c in scene.claims if c.kind == "branch" and c.detail == claim.detail]

    def known(root: str) -> int:
        rests = (name.removeprefix(root) for name in names if name.startswith(root))
        return sum(bool(paths.existing(rest, page) or paths.gone(rest, page)) for rest in rests)

    root = max(("", names[0].partition("/")[0] + "/"), key=known)
    return root if known(root) * 10 >= len(names) * 6 else None
