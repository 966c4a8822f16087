"""Turns text into the words that the index holds. Pages and queries go the same way.

`mem/site/static/search-words.js` does the same in the browser, and a test compares the two.
"""

import contextlib
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

import Stemmer

from mem.base.patterns import regex
from mem.base.scanning import words_holding

# Thai and Lao, kana, Han, Hangul. The patterns that hold it are slow to compile, so they wait.
_UNSPACED = "[\u0e01-\u0eff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3]"
_LETTER = r"[\w\u0900-\u0963\u0966-\u0dff\u0e01-\u0eff]"  # with the vowel signs of South Asia
_WORD = rf"[a-z]#(?![a-z0-9])|{_LETTER}+(?:\+\+(?![a-z]))?"  # `c#`, `word`, `c++`
_SHARP = regex(r"#(?<=[a-z]#)")
_PUNCTUATION = {code: " " for code in range(128) if not chr(code).isalnum()}
# Accents, and the vowel points of Hebrew and Arabic. `й` is a letter of its own.
_ACCENTS = "[\u0300-\u0305\u0307-\u036f\u05b0-\u05bd\u064b-\u065f]|\u0306(?<![иИ]\u0306)"
PLAIN_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}
# The first letter of the second word in `utf8Text`, `userID` and `HTTPServer`.
_HUMP = regex(r"[A-Z](?:(?<=[a-z].)|(?<=[0-9].)(?=[a-z])|(?<=[A-Z].)(?=[a-z]{2}))")
# Few words can hold a name: those with a mark before a letter, or a capital within them.
_NAME_CLUE = regex(r"[-.@$_:A-Z](?:(?<![A-Z])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9][A-Z]))\S*")
_NAME = regex(
    r"""(?<![\w.-]) (?: --?[a-z][\w-]*                        # --dry-run
                      | [.@$][a-z]\w*                         # .NET, @override, $HOME
                      | [a-z0-9]+ (?:(?:[._]|::)[a-z0-9]+)+   # a.b.c, max_size, std::move
                    )""",
    re.VERBOSE | re.ASCII,
)


def folded(text: str) -> str:
    """In lower case and without accents."""
    return _lower(_unaccented(text))


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text)))


def _lower(text: str) -> str:
    text = text.lower()
    if not text.isascii():
        for letter, plain in PLAIN_LETTERS.items():
            text = text.replace(letter, plain)
    return text


def split(text: str) -> tuple[list[str], list[str]]:
    """The words in order, and the names: `--dryRun` is `dry` and `run`, `--dryrun` and `dryrun`."""
    text = _unaccented(text)
    odd = " ".join([text[a:b] for a, b in words_holding(text, _NAME_CLUE, 0, len(text))])
    names = _NAME.findall(odd.lower())
    if _HUMP.search(odd):
        names += (run.lower() for run in re.findall("[A-Za-z0-9]{2,80}", odd) if _HUMP.search(run))
        text = _HUMP.sub(lambda hump: f" {hump[0]}", text)
    text = _lower(text).replace("_", " ")
    if text.isascii() and "++" not in text and not _SHARP.search(text):  # four times as fast
        return text.translate(_PUNCTUATION).split(), names
    if not text.isascii():
        text = re.sub(f"{_UNSPACED}+", _in_twos, text)
    return re.findall(_WORD, text), names


def _in_twos(run: re.Match[str]) -> str:
    """Most words in a script without spaces are two characters long, so each two make one."""
    return f" {' '.join(map(''.join, pairwise(run[0]))) or run[0]} "


@lru_cache(maxsize=64)  # a title comes with each passage, and many headings recur
def indexed(text: str) -> list[str]:
    """All that a text is found by. In Chinese and Japanese, one character may be a word too."""
    words, names = split(text)
    if not text.isascii():
        names += dict.fromkeys(re.findall("[\u3400-\u9fff\uac00-\ud7a3]", text))
    return words + names


class Stems(dict[str, str]):
    """The stem of any word. English applies in every language, for code and error messages."""

    def __init__(self, language: str) -> None:
        code = re.split("[^a-z]", language.lower())[0]  # `pt-BR`
        self.identity = f"{code} {Stemmer.version()}"
        self._stemmers = [Stemmer.Stemmer("en", 0)]
        if code not in ("en", "english"):
            with contextlib.suppress(KeyError):  # Snowball does not know the language
                self._stemmers.insert(0, Stemmer.Stemmer(code, 0))

    def __missing__(self, word: str) -> str:
        stem = word
        for stemmer in self._stemmers:
            stem = stemmer.stemWord(stem) or stem
        self[word] = stem
        return stem

    def joined(self, words: list[str]) -> str:
        return " ".join(map(self.__getitem__, words))
