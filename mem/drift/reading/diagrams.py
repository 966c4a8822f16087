"""The paths in a diagram of files and folders."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.drift.reading.shapes import FILE_NAME
from mem.markdown.document import Snippet

# `│   ├── cart.py   # the basket`, `|-- src/`, or only indentation before the name
_ENTRY = regex(
    r"""(?P<lines>[\s│|┃]*(?:[├└┣┗+`\\|][─━-]+\s*)?)(?:[📁📂📄]\ ?)?
        (?P<name>(?![-─━])[^\s│├└#←(]+)(?P<rest>.*)""",
    re.VERBOSE,
)
_PLAIN_NAME = regex(r"[\w.@+\[\]/-]+")


def is_diagram(lines: list[Snippet]) -> bool:
    entries = [found for line in lines if (found := _ENTRY.fullmatch(line.text[:300]))]
    folders = [entry for entry in entries if entry["name"].endswith("/")]
    files = [entry for entry in entries if FILE_NAME.search(entry["name"])]
    is_drawn = any(entry["lines"].strip() for entry in (*files, *folders))
    return (is_drawn or bool(folders)) and (len(folders) + len(files)) * 2 > len(entries)


def branches(lines: list[Snippet]) -> Iterator[Claim]:
    above: list[tuple[int, str]] = []  # each folder on the way here, with its column
    for line in lines:
        if not (entry := _ENTRY.fullmatch(line.text[:300])) or not entry["name"].strip("|"):
            continue
        column, name = entry.start("name"), entry["name"]
        while above and above[-1][0] >= column:
            above.pop()
        above.append((column, name.strip("/")))
        parts = [part for _, part in above if part not in ("", ".")]
        if parts and not _PLAIN_NAME.fullmatch(parts[0]):  # a label, or `<root>`
            del parts[0]
        path = "/".join(parts).removeprefix("./")
        if _PLAIN_NAME.fullmatch(path) and ".." not in path:
            start, end = (line.start + at for at in entry.span("name"))
            yield Claim("branch", path, start, end, detail=str(lines[0].start))
