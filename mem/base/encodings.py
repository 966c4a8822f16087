"""Bytes to text and back, without loss."""

import codecs
import re
from typing import NamedTuple

from mem.base.errors import Unreadable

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


def newline_of(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"
