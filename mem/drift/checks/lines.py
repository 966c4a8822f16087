"""Line numbers that have slipped."""

from bisect import bisect_left

from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim
from mem.drift.drift import Drift, Tie
from mem.source.versions import Edit, Version

_SLIGHT = 3  # lines, within which a reader sees what was meant
_FAR = 10
_TELLING = 12  # characters, below which a line could be any


def changed_line(claim: Claim, scene: Scene) -> Drift | None:
    """What stood at that number when the page gave it stands elsewhere now."""
    code, number = scene.code, int(claim.detail)
    files = scene.paths.existing(claim.name, scene.page.path)
    if len(files) != 1 or not number:
        return None
    # Giving the file its new name has not checked the number.
    names = (claim.name, *scene.paths.former_names(files[0]))
    written = scene.writing.first_with_any([claim.typed.replace(claim.name, n) for n in names])
    later = code.edits_since(written, files[0])
    if not later:
        return None

    def lines(version: Version) -> list[str]:
        return [line.strip() for line in (code.versions.text(version) or "").split("\n")]

    then = lines(later[0].before)[number - 1 :]
    place = _place_of(then, lines(code.versions.now(files[0])))
    if not place or abs(place - number) <= _SLIGHT:
        return None

    def has_moved(edit: Edit) -> bool:
        return lines(edit.after)[number - 1 : number] != then[:1]

    moving = later[min(bisect_left(later, True, key=has_moved), len(later) - 1)]
    tie = Tie.NAMED if abs(place - number) > _FAR else Tie.LOOSE
    return Drift("line", claim, tie, moving.commit, files[0], successor=str(place))


def _place_of(passage: list[str], lines: list[str]) -> int:
    """The one line at which the passage starts, by as few of its lines as tell; else 0."""
    for count in (1, 2, 3):
        start = passage[:count]
        places = [at + 1 for at in range(len(lines)) if lines[at : at + count] == start]
        if len(places) == 1 and len("".join(start)) >= _TELLING:
            return places[0]
    return 0
