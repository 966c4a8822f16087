"""A claim that the code bore out and no longer does."""

from enum import IntEnum
from typing import NamedTuple

from mem.base.git import Commit
from mem.drift.claims import Claim


class Tie(IntEnum):
    """How sure it is that the claim means the thing that changed."""

    LOOSE = 0  # it has the same words, which may be chance
    NAMED = 1  # the project defined a name that could hardly be another's
    RESOLVED = 2  # through its import, owner, program, file or whole path


class Reach(IntEnum):
    """Whether the project's users would have met the thing, so that a guide could mean it."""

    INTERNAL = 0
    UNSURE = 1  # they may well have one of their own by that name
    PUBLIC = 2


class Drift(NamedTuple):
    # path, line, symbol, module, parameter, command, subcommand, flag, key, package, program,
    # dependency, deprecation, value or version
    kind: str
    claim: Claim
    tie: Tie
    commit: Commit | None  # the one that made it untrue; None for a file that never was
    path: str  # the file that bore it out
    successor: str = ""  # its name, path, value or number now
    moved_to: str = ""  # the file that defines it now, under the same name
    scope: str = ""  # the file, type, module or function that it left, if not the whole source
    line: int = 0  # in `path`, of the new value
    reach: Reach = Reach.PUBLIC


class Grade(IntEnum):
    NONE = 0
    SUSPECT = 1  # an info, for `mem review`
    WARNING = 2
    CERTAIN = 3  # a warning that fails the change that causes it


class Cause(NamedTuple):
    """A line of today's source."""

    path: str
    line: int


class Verdict(NamedTuple):
    drift: Drift
    grade: Grade
    line: str  # the claim's, as the page has it
    held_when_written: bool  # so that a path's new name says what its author meant
    doubt: str  # why it may be wrong
    cause: Cause | None = None  # where the change can be seen, unless `drift.line` says so
