"""Where a link leads."""

from typing import NamedTuple


class Target(NamedTuple):
    """`state` is one of:

    - found: `path` is a file or folder, and `anchor` the id within it, if one was asked for
    - loose: the same, but only from the repository root or with `.md` added
    - no-anchor: `path` exists, but has no heading for `anchor`
    - wrong-case: `path` is the file that differs only in letter case
    - ambiguous: `path` is the first of `others`
    - missing: `path` is where it was looked for
    - unknown-anchor: `path` exists, and only the built site can tell if it has `anchor`
    - unknown: no file is at `path`, but building the site may put one there
    - external: a URL, or a place that cannot be checked, such as a submodule
    """

    state: str
    path: str = ""
    anchor: str = ""
    others: tuple[str, ...] = ()
    is_route: bool = False  # the link gives its address on the built site
    is_by_name: bool = False  # it looks like a path, but a vault finds the file by its name

    @property
    def exists(self) -> bool:
        return self.state not in ("missing", "unknown", "external")
