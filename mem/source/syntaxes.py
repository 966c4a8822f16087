"""Which files count as source, and how each writes comments and strings."""

import re
from functools import cache
from typing import Literal, NamedTuple

from mem.base.patterns import regex


class Syntax(NamedTuple):
    """Regular expressions without groups, in which `.` also matches the end of a line."""

    comments: tuple[str, ...]
    strings: tuple[str, ...]
    holds: Literal["code", "settings", "data"] = "code"
    has_bare_methods: bool = False  # `void save() {` defines one, with no keyword


class Language(NamedTuple):
    name: str
    syntax: Syntax
    endings: str  # in lower case, with spaces between
    file_names: str = ""  # a regular expression for how they start, where no ending decides


_SLASHES = r"(?<![:\\])//[^\n]*"  # but not in `https://`
_SLASH_STAR = r"/\*.*?(?:\*/|\Z)"
_HASH = r"(?<![^\s])#[^\n]*"  # but not in `$#`
_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"'
_SINGLE = r"'(?:[^'\\\n]|\\.)*+'"
_TRIPLE = r'"""(?:[^\\]|\\.)*?"""|' + r"'''(?:[^\\]|\\.)*?'''"
_BACKTICK = r"`(?:[^`\\]|\\.)*+`"
_DOCSTRING = rf"^[ \t]*r?(?>{_TRIPLE})(?=[ \t]*$)"  # a string that opens a line and closes one

_LIKE_C = Syntax(
    comments=(_SLASHES, _SLASH_STAR),
    strings=(_TRIPLE, _DOUBLE, _SINGLE, _BACKTICK),
    has_bare_methods=True,
)
_LIKE_SHELL = Syntax(comments=(_HASH,), strings=(_DOUBLE, _SINGLE), has_bare_methods=True)
_LIKE_SQL = Syntax(comments=(r"--[^\n]*", _SLASH_STAR), strings=(_DOUBLE, _SINGLE))
_PYTHON = Syntax(comments=(r"#[^\n]*", _DOCSTRING), strings=(_TRIPLE, _DOUBLE, _SINGLE))
_RUST = Syntax(
    comments=(_SLASHES, _SLASH_STAR),
    # A raw string; a string, which may span lines; a character, as opposed to a lifetime.
    strings=(r'r#+".*?"#+', r'"(?:[^"\\]|\\.)*+"', r"'(?:[^'\\]|\\.)'"),
)
_SETTINGS = Syntax(comments=(_HASH,), strings=(_DOUBLE,), holds="settings")
DATA = Syntax(comments=(r"<!--.*?(?:-->|\Z)",), strings=(_DOUBLE,), holds="data")

LANGUAGES = (
    Language("C, C++, Objective-C", _LIKE_C, "c h cc cpp cxx hpp m mm"),
    Language("C#, F#", _LIKE_C, "cs fs"),
    Language("Go", _LIKE_C, "go"),
    Language("Java, Kotlin, Scala, Groovy", _LIKE_C, "java kt kts scala groovy gradle"),
    Language("JavaScript, TypeScript", _LIKE_C, "js jsx mjs cjs ts tsx mts cts vue svelte astro"),
    Language("Swift, Dart, Zig, PHP, Solidity", _LIKE_C, "swift dart zig php sol"),
    Language("Protocol Buffers, Prisma, Sass", _LIKE_C, "proto prisma scss"),
    Language("Python", _PYTHON, "py pyi"),
    Language("Rust", _RUST, "rs"),
    Language("Ruby, Crystal", _LIKE_SHELL, "rb rake cr"),
    Language("Shells", _LIKE_SHELL, "sh bash zsh fish ps1"),
    Language("Perl, R, Julia, Elixir, Nim", _LIKE_SHELL, "pl pm r jl ex exs nim"),
    Language(
        "Terraform, Nix, CMake", _LIKE_SHELL, "tf hcl nix cmake", file_names=r"cmakelists\.txt$"
    ),
    Language("Make, just", _LIKE_SHELL, "mk just", file_names=r"(gnu)?makefile|\.?justfile"),
    Language(
        "Dockerfile and its kind", _LIKE_SHELL, "", file_names=r"dockerfile|[a-z]+file$|\.env"
    ),
    Language("SQL, Lua, Haskell, Elm", _LIKE_SQL, "sql lua hs elm"),
    Language("Settings", _SETTINGS, "yml yaml toml ini cfg conf properties env example sample"),
    # In these, names count as used, but no definition of code is recognised.
    Language("JSON, XML, HTML, CSS", DATA, "json jsonc xml html css xaml axaml csproj props"),
    Language("Erlang, Clojure, OCaml, Basic, batch", DATA, "erl clj ml vb bat cmd"),
    Language("Templates", DATA, "j2 jinja tmpl"),
    Language("Manifests", _SETTINGS, "gemspec", file_names=r"go\.mod$|requirements.*\.(txt|in)$"),
)
_BY_ENDING = {ending: each.syntax for each in LANGUAGES for ending in each.endings.split()}
_BY_NAME = [(regex(each.file_names, re.I), each.syntax) for each in LANGUAGES if each.file_names]
# Other people's code, generated code, and what lies among documents or test data.
_NOT_OURS = regex(
    r"""(?:^|/)(?:node_modules|(?i:_?vendor(?:ed)?)|third[_-]?party|dist(?:-[^/]*)?|docs?|testdata|
        _*fixtures_*(?!/(?:mod\.rs|__init__\.py)$)  # which is the tests' own module
        |__snapshots__|\.obsidian|\.beads|\.yarn)/ | [.-]lock\.\w+$ | \.min\.\w+$""",
    re.VERBOSE,
)
# Tests, examples and a project's own tooling: ours, but nothing that it offers to its users.
_INTERNAL = regex(
    r"""(?i:(?:^|/)(?:[\w.-]*[._-])?(?:_*tests?_*|specs?|e2e|testing|examples?|samples?|demos?|
                                    bench(?:es|marks)?|playgrounds?|_*mocks?_*|fuzz|evals?|
                                    docs?[_-]src)/)
      | ^(?:\.github|\.gitlab|\.circleci|\.vscode|\.idea|website|www)/
      | (?:^|/)completions?/[^/]*\.(?:bash|zsh|fish|ps1|sh)$
      | (?:^|/)(?:test_[^/]*|conftest\.py|(?:tests?|demo|example)\.\w+)$
      | (?:[._-](?:tests?|spec|bench)|[a-z0-9]Tests?)\.\w+$ | [a-z]Test/""",
    re.VERBOSE,
)


@cache
def is_internal(path: str) -> bool:
    # Java's packages are folders, and many are called `com.example`.
    return bool(_INTERNAL.search(re.sub(r"/main/(?:java|kotlin)/.*/", "/", path)))


@cache
def syntax_of(path: str) -> Syntax | None:
    """None if the file is not the project's own source."""
    syntax = _by_file_name(path)
    return syntax if syntax and is_ours(path) else None


def is_ours(path: str) -> bool:
    return not _NOT_OURS.search(path)


def _by_file_name(path: str) -> Syntax | None:
    name = path.rpartition("/")[2]
    _, dot, ending = name.rpartition(".")
    if dot and ending.lower() in _BY_ENDING:
        return _BY_ENDING[ending.lower()]
    for start, syntax in _BY_NAME:
        if start.match(name):
            return syntax
    return _LIKE_SHELL if not dot and "bin/" in path else None


def is_code(path: str) -> bool:
    """As opposed to settings and data."""
    return (syntax_of(path) or DATA).holds == "code"


def is_data_dump(path: str, size: int) -> bool:
    """Nobody writes this much by hand."""
    is_data = syntax_of(path) and not is_code(path)
    return size > (128 if is_data else 1024) * 1024
