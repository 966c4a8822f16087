import re

import pytest

from mem.source.lexing import without_comments
from mem.source.syntaxes import LANGUAGES, syntax_of


def test_no_ending_belongs_to_two_languages():
    endings = [ending for language in LANGUAGES for ending in language.endings.split()]
    assert len(endings) == len(set(endings))


def test_no_syntax_has_a_group():
    """The scanner takes any group for a comment."""
    patterns = {p for each in LANGUAGES for p in (*each.syntax.comments, *each.syntax.strings)}
    assert [pattern for pattern in patterns if re.compile(pattern).groups] == []


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("a.TS", 'f("//") // no', 'f("//") '),
        ("a.py", '"""No."""\nx = "#"  # no', '\nx = "#"  '),
        ("a.rs", "fn f<'a>() {} // it's not", "fn f<'a>() {} "),
        ("Makefile.am", "all: # no", "all: "),
        ("bin/run", "echo $# # no", "echo $# "),
        ("a.sql", "select '--' -- no", "select '--' "),
    ],
)
def test_comments_are_removed(path, text, code):
    assert without_comments(text, syntax_of(path)) == code


@pytest.mark.parametrize("path", ["a.png", "LICENSE", "vendor/a.go", "package-lock.json"])
def test_what_is_not_source(path):
    assert syntax_of(path) is None
