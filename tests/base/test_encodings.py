"""Every form of text opens, and is written back as it was."""

import codecs
import zlib

import pytest

from mem.base.encodings import Encoding, decode, detect
from mem.base.errors import Unreadable

UNICODE = [
    Encoding("utf-8"),
    Encoding("utf-8", codecs.BOM_UTF8),
    Encoding("utf-16-le", codecs.BOM_UTF16_LE),
    Encoding("utf-16-be", codecs.BOM_UTF16_BE),
    Encoding("utf-32-le", codecs.BOM_UTF32_LE),
    Encoding("utf-32-be", codecs.BOM_UTF32_BE),
]
TEXTS = {
    "empty": "",
    "one letter": "a",
    "one accent": "é",
    "other scripts": "# Zażółć, привет, 日本語 😀\r\n",
    "a bitmap's first letters": "BM25 ranks the hits.\n",
    "a program's first letters": "MZ signs off.\n",
    "a declared charset": '<meta charset="windows-1252">\n',
    "a coding line": "# coding: cp1252\n",
    "escapes of ISO-2022 and UTF-7": "\x1b$B ~{ab~} +AGE-\n",
    "control codes": "".join(map(chr, range(1, 32))) + "\x7f",
    "an accent after a megabyte": "plain words\n" * 100_000 + "café\n",
}


@pytest.mark.parametrize("encoding", UNICODE, ids=str)
@pytest.mark.parametrize("name", TEXTS)
def test_unicode(name, encoding):
    assert decode(encoding.encode(TEXTS[name])) == (TEXTS[name], encoding)
    assert not encoding.is_legacy


@pytest.mark.parametrize("name", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text", ["# Hi\n", "# Café – 5 €\r\n", "# Notes\n\nThe word is привет 😀.\n"]
)
def test_utf_16_without_a_mark(text, name):
    assert decode(text.encode(name)) == (text, Encoding(name))


@pytest.mark.parametrize(
    "text",
    ["à", "café", "a\xa0b", "It’s “fine” – 5 €\n", "Größe\n", TEXTS["an accent after a megabyte"]],
    ids=lambda text: text[:9],
)
def test_windows_1252(text):
    assert decode(text.encode("cp1252")) == (text, Encoding("cp1252"))


@pytest.mark.parametrize(("text", "name"), [("Zażółć gęślą", "cp1250"), ("Привет, мир", "cp1251")])
def test_other_8_bit_text_is_known_for_legacy_and_keeps_its_bytes(text, name):
    data = text.encode(name)
    encoding = detect(data)
    assert encoding.is_legacy
    assert encoding.encode(encoding.decode(data)) == data


def test_a_stray_byte_after_a_mark_does_not_hide_the_frontmatter():
    data = codecs.BOM_UTF8 + b"---\nvisibility: private\n---\ncaf\xe9\n"
    text, encoding = decode(data)
    assert text == "---\nvisibility: private\n---\ncafé\n"
    assert encoding.is_legacy and encoding.encode(text) == data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "it is a binary file, not text"),
        (zlib.compress(bytes(range(256)) * 9), "it is a binary file, not text"),
        (b"words " * 99 + b"\0", "it is a binary file, not text"),
        (b"one\ntwo \x81\n", "line 2 is not valid UTF-8"),
    ],
    ids=["image", "compressed", "one zero", "fits nothing"],
)
def test_unreadable(data, cause):
    with pytest.raises(Unreadable) as raised:
        decode(data)
    assert raised.value.message == cause


@pytest.mark.parametrize("name", ["utf-16-le", "utf-16-be"])
def test_the_shortest_utf_16_without_a_mark(name):
    assert decode("A".encode(name)) == ("A", Encoding(name))


def test_other_words_in_a_long_text_give_the_same_question():
    asked = []
    for words in ("One thing.\n" * 9, "Quite another, and more of it.\r\n" * 20):
        detect(f"{words}é{words}".encode(), lambda sample: asked.append(sample) or "utf-8")
    assert len(asked) == 2 and asked[0] == asked[1]
