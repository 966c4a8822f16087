"""The keys that code asks a settings library for."""

import re
from collections.abc import Iterator

from mem.source.facts import Fact, Kind


def keys_along(path: str, line: int, default: str = "") -> Iterator[Fact]:
    """`server.port` is the key `server`, and `port` within it."""
    if not re.fullmatch(r"[\w-]+(?:\.[\w-]+)*", path):
        return
    *parents, last = path.split(".")
    owner = ""
    for name in parents:
        yield Fact(Kind.KEY, name, line, owner)
        owner = name
    yield Fact(Kind.KEY, last, line, owner, value=default)
