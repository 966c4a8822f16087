"""The two kinds of input that readers share: JSON lines, and a folder of Markdown."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from mem.base.encodings import decode
from mem.base.errors import MemError, Unreadable
from mem.base.files import read_bytes
from mem.base.trees import is_hidden, is_markdown
from mem.importers.records import Bad
from mem.markdown.dates import iso_date
from mem.markdown.document import Document
from mem.markdown.parser import parse

Row = Mapping[str, Any]

MAX_FILE_BYTES = 256 * 2**20
MAX_LINE_LENGTH = 2 * 2**20


class MarkdownFile(NamedTuple):
    name: str  # from the folder that is read
    path: Path
    document: Document


def rows(path: Path) -> Iterator[tuple[str, Row] | Bad]:
    """Each JSON line's origin and object. Blank lines are no records."""
    try:
        text = decode(read_bytes(path, MAX_FILE_BYTES))[0]
    except Unreadable as error:
        raise MemError("unreadable", f"{path} cannot be read: {error.message}") from None
    if re.match(r"\s*\[\s*\{", text) and text.rstrip().endswith("]"):
        hint = "`jq -c '.[]'` turns it into one object a line"
        raise MemError("unreadable", f"{path} is one JSON array, not JSON lines", hint)
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        origin = f"{path.name}:{number}"
        if len(line) > MAX_LINE_LENGTH:
            yield Bad(origin, f"the line is over the limit of {MAX_LINE_LENGTH // 2**20} MB")
        elif line.strip():
            yield _row(origin, line)


def _row(origin: str, line: str) -> tuple[str, Row] | Bad:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError) as error:
        return Bad(origin, f"not JSON: {getattr(error, 'msg', 'too deep or too large')}")
    if not isinstance(data, dict):
        return Bad(origin, "not a JSON object")
    try:
        json.dumps(data, ensure_ascii=False).encode()
    except (UnicodeEncodeError, RecursionError):
        return Bad(origin, "it holds half a Unicode character, or nests too deep")
    return origin, data


def read_inside(folder: Path, path: Path) -> str:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise Unreadable("it is a symlink that leads outside the folder")
    return decode(read_bytes(path))[0]


def markdown_files(folder: Path) -> Iterator[tuple[str, Path, str] | Bad]:
    """Each file's path from `folder`, its whole path and its text, with Unix line ends."""
    if not folder.is_dir():
        raise MemError("no-such-path", f"{folder} is not a folder")
    found = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
    for path in sorted(found):
        name = path.relative_to(folder).as_posix()
        if not is_markdown(name) or is_hidden(name):
            continue
        try:
            yield name, path, re.sub(r"\r\n?", "\n", read_inside(folder, path))
        except Unreadable as error:
            yield Bad(name, error.message)


def markdown_documents(folder: Path) -> Iterator[MarkdownFile | Bad]:
    """The same files, parsed."""
    for file in markdown_files(folder):
        if isinstance(file, Bad):
            yield file
            continue
        name, path, text = file
        try:
            yield MarkdownFile(name, path, parse(text))
        except Unreadable as error:
            yield Bad(name, error.message)


def day_of(value: object) -> str:
    """YYYY-MM-DD from a date in any usual spelling, or from epoch seconds; else empty."""
    text = str(value or "")
    if re.fullmatch(r"\d{9,10}(?:\.\d+)?|\d{13}", text):
        return datetime.fromtimestamp(int(text[:10].partition(".")[0]), UTC).date().isoformat()
    return iso_date(text)
