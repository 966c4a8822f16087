"""The folder that a site is built in. A build empties it, so it must be ours."""

import os
from pathlib import Path

from mem.audience.view import View
from mem.base.errors import Refused
from mem.base.state import state_folder

MARKER = ".mem-site"


def choose(kb: View, given: str | None) -> Path:
    """`given` if it may be emptied; by default, a folder that git does not see."""
    wanted = Path(given).expanduser() if given else state_folder(kb.tree) / f"site-{kb.id}"
    folder = Path(os.path.realpath(wanted))
    if kb.root.is_relative_to(folder):
        cause = "holds the knowledge base"
    elif folder.exists() and not folder.is_dir():
        cause = "is not a folder"
    elif folder.exists() and any(folder.iterdir()) and not is_site(folder):
        cause = "holds files that `mem site build` did not write"
    else:
        return folder
    hint = "a build empties its folder; give `--out` a new or empty one"
    raise Refused("unsafe-output", f"{wanted} {cause}", hint)


def is_site(folder: Path) -> bool:
    return (folder / MARKER).is_file()


def mark(folder: Path) -> None:
    """MkDocs spares dotfiles, so the mark outlives a build that fails halfway."""
    folder.mkdir(parents=True, exist_ok=True)
    if not is_site(folder):
        (folder / MARKER).write_text("`mem site build` made this folder, and empties it.\n")
