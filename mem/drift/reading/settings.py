"""The keys in an example of a settings file. Its values are the example's own."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.markdown.document import Snippet

FORMATS = frozenset(
    {"yaml", "yml", "toml", "json", "jsonc", "json5", "ini", "cfg", "conf", "properties"}
    | {"env", "dotenv"}
)
# `max_age: 5`, `- name: x`, `"maxAge": 5,`, `export MAX_AGE=5`
_ENTRY = regex(
    r"""[\s{-]*(?:export\ )?["']?(?:[\w-]+\.)*(?P<key>[A-Za-z_][\w-]*)["']?
        (?:\ *=|:(?=\s|$)|(?<="):).*""",
    re.VERBOSE,
)
_TABLE = regex(r"\s*\[+(?:[\w-]+\.)*(?P<key>[A-Za-z_][\w-]*)\]+\s*")


def entries(lines: list[Snippet]) -> Iterator[Claim]:
    above: list[tuple[int, str]] = []  # each key on the way here, with its column
    for line in lines:
        table = _TABLE.fullmatch(line.text)
        if not (entry := table or _ENTRY.fullmatch(line.text)):
            continue
        key, column = entry["key"], -1 if table else entry.start("key")
        while above and above[-1][0] >= column:
            above.pop()
        parent = above[-1][1] if above else ""
        above.append((column, key))
        start, end = (line.start + at for at in entry.span("key"))
        yield Claim("name" if key.isupper() else "key", key, start, end, owner=parent)
