"""From a file's text to its facts, by the best reader that there is for it."""

import contextlib

from mem.source import formats, languages
from mem.source.definitions import definitions
from mem.source.deprecations import with_deprecations
from mem.source.facts import Fact, Facts, Kind, with_words
from mem.source.lexing import code_and_strings, without_comments
from mem.source.syntaxes import DATA, syntax_of


def read_facts(path: str, text: str) -> Facts:
    if language := formats.language_of(path):  # a manifest that is a program too
        code, stated = _as_code(language, path, text), formats.read(path, text)
        if stated is None:
            return code._replace(has_errors=True)
        return code._replace(
            defined=code.defined + stated.defined, has_errors=code.has_errors or stated.has_errors
        )
    if language := languages.language_of(path):
        return with_deprecations(_as_code(language, path, text), text)
    return formats.read(path, text) or _by_shapes(path, text)


def _as_code(language: str, path: str, text: str) -> Facts:
    with contextlib.suppress(RecursionError):  # nested as nobody writes by hand
        return languages.parse(language, text)
    return _by_shapes(path, text)


def _by_shapes(path: str, text: str) -> Facts:
    syntax = syntax_of(path) or DATA
    lines = without_comments(text, syntax).split("\n")
    defined = [
        Fact(Kind.KEY if kind == "setting" else Kind(kind), name, line + 1, value=value)
        for name, kind, value, line in definitions(lines, path)
    ]
    return with_words(defined, *code_and_strings(text, syntax))
