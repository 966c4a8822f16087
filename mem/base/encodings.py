"""Bytes to text and back, without loss."""

import codecs
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from mem.base.errors import Unreadable
from mem.base.patterns import regex

# One legacy encoding only: offered Windows-1250 and 1251 too, chardet misread 12% of short
# Windows-1252 pages.
_LEGACY = "cp1252"
_CANDIDATES = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", _LEGACY)
# chardet is not shown the words of a file: it would take a page that starts with "BM25" for a
# bitmap, and obey a `charset=` in an example. This also saves 0.3 ms of its 0.7 ms a file.
_WORDLESS = bytes.maketrans(b"\t\n\r" + bytes(range(32, 127)), b"A" * 98)
# Nor how long a stretch of them is. So an edit seldom changes the sample, whose answer is cached.
_PLAIN_STRETCH = regex(b"A" * 64 + b"+")
_STRETCH = b"A" * 256  # in less, one stray byte would count for too much
# For these, chardet's answer leaves the byte order open.
_MARKS = {
    "utf-16": {"utf-16-le": codecs.BOM_UTF16_LE, "utf-16-be": codecs.BOM_UTF16_BE},
    "utf-32": {"utf-32-le": codecs.BOM_UTF32_LE, "utf-32-be": codecs.BOM_UTF32_BE},
}
_BINARY = "it is a binary file, not text"


class Encoding(NamedTuple):
    name: str = "utf-8"
    mark: bytes = b""  # the byte order mark that the file starts with

    @property
    def is_legacy(self) -> bool:
        """Whether it is an 8-bit encoding. That is a guess: they all look much alike."""
        return self.name == _LEGACY

    def decode(self, data: bytes) -> str:
        """The text, with its line ends as they are."""
        body = data.removeprefix(self.mark)
        try:
            text = body.decode(self.name)
        except UnicodeDecodeError:
            expected = "utf-8" if self.is_legacy else self.name  # legacy is only the last resort
            valid = body.decode(expected, "replace").partition("\ufffd")[0]
            line = valid.count("\n") + 1
            raise Unreadable(f"line {line} is not valid {expected.upper()}") from None
        if "\0" in text:
            raise Unreadable(_BINARY)
        return text

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.name)


def name_of_encoding(sample: bytes) -> str | None:
    import chardet  # late: with its models it takes 0.1 s, which a known sample need not pay

    # With an accent after it, ASCII counts as UTF-8, whatever control codes it holds. In UTF-32
    # an accent is half a character, which chardet allows where `max_bytes` cuts the second off.
    return chardet.detect(
        sample + "ÀÀ".encode(),
        max_bytes=len(sample) + 2,
        include_encodings=_CANDIDATES,
        no_match_encoding=_LEGACY,
        prefer_superset=False,
        compat_names=False,
    )["encoding"]


_asked_once = lru_cache(maxsize=2048)(name_of_encoding)  # many files give the same sample


def detect(data: bytes, ask: Callable[[bytes], str | None] = _asked_once) -> Encoding:
    """`ask` may answer from a cache."""
    long_enough = data if len(data) > 16 else data * 8  # chardet knows UTF-16 from ten bytes on
    name = ask(_PLAIN_STRETCH.sub(_STRETCH, long_enough.translate(_WORDLESS)))
    if name is None:
        raise Unreadable(_BINARY)
    for codec, mark in _MARKS.get(name, {name: codecs.BOM_UTF8}).items():
        if data.startswith(mark):
            return Encoding(codec, mark)
    return Encoding(name)


def decode(data: bytes) -> tuple[str, Encoding]:
    """The text, and the way to turn it back into `data`."""
    encoding = detect(data)
    return encoding.decode(data), encoding


def newline_of(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"
