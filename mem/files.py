"""Bytes to text and back without loss, and writes that cannot be seen half done."""

import codecs
import os
import re
import stat
from pathlib import Path
from typing import NamedTuple

from mem.errors import Unreadable

MAX_BYTES = 4 * 1024 * 1024
TEMPORARY = ".mem-*.tmp"

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Encoding(NamedTuple):
    name: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.name)


def decode(data: bytes) -> tuple[str, Encoding]:
    """The text, with its line ends as they are, and the way to turn it back into `data`."""
    marked = (Encoding(name, mark) for mark, name in _MARKS if data.startswith(mark))
    encoding = next(marked, None) or Encoding(_unmarked_encoding(data))
    try:
        text = data[len(encoding.mark) :].decode(encoding.name)
    except UnicodeDecodeError as error:
        if encoding != Encoding() or not _is_western(data):
            line = data.count(b"\n", 0, error.start) + 1
            raise Unreadable(f"line {line} is not valid {encoding.name.upper()}") from None
        text, encoding = data.decode("cp1252"), Encoding("cp1252")
    if "\0" in text:
        raise Unreadable("it is a binary file, not text")
    return text, encoding


def _unmarked_encoding(data: bytes) -> str:
    if b"\0" not in data:
        return "utf-8"
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) / 4 and min(even, odd) < len(data) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    raise Unreadable("it is a binary file, not text")


def _is_western(data: bytes) -> bool:
    """Whether Windows-1252 is a safe guess.

    Nearly any bytes decode as it, so rule out control codes, the long runs of high bytes that
    other scripts give, and UTF-8 with a few damaged bytes.
    """
    if re.search(rb"[\x01-\x08\x0e-\x1a\x81\x8d\x8f\x90\x9d]|[\xc0-\xff]{4}|[\x80-\xff]{6}", data):
        return False
    lenient = data.decode("utf-8", "replace")
    damaged = lenient.count("\ufffd")
    return len(re.findall(r"[^\x00-\x7f]", lenient)) - damaged < damaged


def read_bytes(path: str | Path, limit: int = MAX_BYTES) -> bytes:
    try:
        # Without O_NONBLOCK, opening a FIFO waits for a writer.
        flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
        with open(os.open(path, flags), "rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is not a regular file")
            check_size(status.st_size, limit)
            return file.readall()
    except OSError as error:
        raise Unreadable(str(error.strerror).lower()) from None


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise Unreadable(f"its {size / 2**20:.1f} MB are over the limit of {limit // 2**20} MB")


def newline_of(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file in one step, keeping its permissions. A symlink stays; its target changes."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(TEMPORARY.replace("*", os.urandom(6).hex()))
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            temporary.chmod(stat.S_IMODE(path.stat().st_mode))
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
