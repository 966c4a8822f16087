"""The one way to start git: an exit that the caller did not expect raises `GitFailed`."""

import contextlib
import os
import re
import subprocess
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mem.base.errors import MemError
from mem.base.time_limits import OutOfTime, check_time

LACKS_HISTORY = (
    "git lacks the content of some old files, so some renames, removals and dates are unknown;"
    " run `git fetch --refetch --no-filter`"
)
# Every other GIT_ variable is dropped. Many change what git prints (GIT_LITERAL_PATHSPECS,
# GIT_DIFF_OPTS), and the GIT_DIR that hooks export makes any folder look like the root.
_HONOURED = (
    "GIT_CONFIG_",  # containers give `safe.directory` this way
    "GIT_CEILING_DIRECTORIES",
    "GIT_DISCOVERY_ACROSS_FILESYSTEM",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_EXEC_PATH",
    "GIT_TEST_ASSUME_DIFFERENT_OWNER",
)
_VARIABLES = {
    "LC_ALL": "C",
    # Or `git status` would rewrite the index under the user's own git command.
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch what it lacks. Older gits know only the second of these.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    # A fresh clone has neither replacements nor grafts.
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": os.path.join(os.devnull, "none"),
    # The config can send traces to the output, and only these overrule it.
    "GIT_TRACE2": "0",
    "GIT_TRACE2_EVENT": "0",
    "GIT_TRACE2_PERF": "0",
}
_SETTINGS = (
    *("-c", "core.quotePath=false"),
    *("-c", "i18n.logOutputEncoding=UTF-8"),
    *("-c", f"diff.orderFile={os.devnull}"),  # `git status` dies if it names a missing file
    *("-c", "core.fsmonitor="),  # a monitor that has fallen behind hides edits
    # Writing a copy of the index must neither run a hook nor leave a shared index behind.
    *("-c", f"core.hooksPath={os.devnull}"),
    *("-c", "core.splitIndex=false"),
)
_removals: dict[str, Callable[[], object]] = {}  # of the temporary folders that are there


class GitFailed(MemError):
    def __init__(self, command: str, complaint: str, output: bytes = b"") -> None:
        cause = " ".join(complaint.split()) or "it gave no reason"
        super().__init__("git", f"git {command} failed: {cause}")
        self.complaint = complaint
        self.output = output  # what it had printed by then
        # Git has many ways to say that it lacks an object, and each gives the id.
        named = re.search(r"\b[0-9a-f]{40,64}\b", complaint)
        self.lacks = named[0] if named else ""


class Git(NamedTuple):
    folder: Path
    environment: dict[str, str]
    options: tuple[str, ...] = _SETTINGS

    @classmethod
    def at(cls, folder: Path) -> "Git":
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(_HONOURED)
        }
        return cls(folder, kept | _VARIABLES)

    def using(self, **variables: str) -> "Git":
        return self._replace(environment=self.environment | variables)

    def setting(self, assignment: str) -> "Git":
        return self._replace(options=(*self.options, "-c", assignment))

    def run(self, *arguments: str, stdin: bytes = b"", exits: Collection[int] = (0,)) -> bytes:
        """`exits` are the statuses that mean an answer."""
        seconds_left = check_time()
        with self.start(*arguments, stderr=subprocess.PIPE) as process:
            try:
                output, complaint = process.communicate(stdin, seconds_left)
            except subprocess.TimeoutExpired:
                process.kill()
                raise OutOfTime from None
        if process.returncode not in exits:
            raise GitFailed(arguments[0], text(complaint), output)
        return output

    def start(self, *arguments: str, stderr: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen(
                ["git", *self.options, *arguments],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        except OSError as error:
            raise GitFailed(arguments[0], f"it cannot be started: {error.strerror}") from None


@contextlib.contextmanager
def noting_failure(gaps: set[str], consequence: str) -> Iterator[None]:
    """Carry on without the answer, and say so. An `OSError` comes from a temporary folder."""
    try:
        yield
    except GitFailed as failure:
        gaps.add(LACKS_HISTORY if failure.lacks else f"{consequence}, because {failure.message}")
    except OSError as error:
        gaps.add(f"{consequence}, because git has no temporary folder: {error.strerror}")


def temporary_folder(owner: object) -> Path:
    """It is removed when `owner` is."""
    import shutil  # late: most warm runs need none of these
    import tempfile
    import weakref

    folder, maker = tempfile.mkdtemp(prefix="mem-git-"), os.getpid()

    def remove() -> None:
        if os.getpid() == maker:  # and not a forked copy, which ends earlier
            shutil.rmtree(folder, ignore_errors=True)
        _removals.pop(folder, None)

    _removals[folder] = weakref.finalize(owner, remove)
    return Path(folder)


def remove_temporary_folders() -> None:
    """For a process that is about to end without Python's own clearing up."""
    for removal in list(_removals.values()):
        removal()


def text(output: bytes) -> str:
    return output.decode("utf-8", "surrogateescape")


def fields(output: bytes) -> list[str]:
    return text(output).split("\0")[:-1]


def joined(rows: Iterable[str], ending: str) -> bytes:
    return "".join(row + ending for row in rows).encode("utf-8", "surrogateescape")
