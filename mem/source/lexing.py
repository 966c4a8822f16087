"""Just enough of any language's syntax to tell code from comments and from layout.

A regular expression for each family of comment does this many times faster than a full lexer.
"""

import re
from functools import cache

_FAMILIES = {
    "slash": """c h cc cpp cxx hpp m mm java kt kts scala groovy gradle cs fs go swift dart zig php
        js jsx mjs cjs ts tsx mts cts vue svelte astro proto sol prisma scss""",
    "rust": "rs",
    "python": "py pyi",
    "hash": "rb rake sh bash zsh fish ps1 pl pm r jl ex exs nim cr tf hcl nix cmake mk just",
    "dash": "sql lua hs elm",
    "config": "yml yaml toml ini cfg conf properties env example sample",
    "other": "json jsonc xml html css xaml axaml csproj props erl clj ml vb bat cmd j2 jinja tmpl",
}
_BY_ENDING = {ending: name for name, endings in _FAMILIES.items() for ending in endings.split()}
_BY_NAME = re.compile(r"(?i)(?:gnu)?makefile|\.?justfile|dockerfile|[a-z]+file$|\.env")
# Other people's code, generated code, and what lies among documents or test data.
_NOT_OURS = re.compile(
    r"""(?:^|/)(?:node_modules|vendor|third_party|dist|docs?|testdata|fixtures|__snapshots__|
        \.obsidian|\.beads|\.yarn)/ | [.-]lock\.\w+$ | \.min\.\w+$""",
    re.VERBOSE,
)
_DOUBLE, _SINGLE = r'"(?:[^"\\\n]|\\.)*+"', r"'(?:[^'\\\n]|\\.)*+'"
_TRIPLE = r'"""(?:[^\\]|\\.)*?"""|' + r"'''(?:[^\\]|\\.)*?'''"
_SLASHES = r"(?<![:\\])//[^\n]*|/\*.*?(?:\*/|\Z)"
_HASH = r"(?<![^\s])#[^\n]*"
_SYNTAX = {  # comments, strings
    "slash": (_SLASHES, rf"{_TRIPLE}|{_DOUBLE}|{_SINGLE}|`(?:[^`\\]|\\.)*+`"),
    "rust": (_SLASHES, r"""r#+".*?"#+|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)'"""),
    # A string that opens a line and closes one is a docstring.
    "python": (rf"#[^\n]*|^[ \t]*r?(?>{_TRIPLE})(?=[ \t]*$)", f"{_TRIPLE}|{_DOUBLE}|{_SINGLE}"),
    "hash": (_HASH, f"{_DOUBLE}|{_SINGLE}"),
    "config": (_HASH, _DOUBLE),
    "dash": (r"--[^\n]*|/\*.*?(?:\*/|\Z)", f"{_DOUBLE}|{_SINGLE}"),
    "other": (r"<!--.*?(?:-->|\Z)", _DOUBLE),
}
# Lines inside a string are pushed this far in, so that none looks like the end of a block.
STRING_INDENT = " " * 80


def family(path: str) -> str:
    """How the file writes comments; empty if it is not the project's own source."""
    name = path.rpartition("/")[2]
    found = _BY_ENDING.get(name.rpartition(".")[2].lower() if "." in name else "", "")
    if not found and (_BY_NAME.match(name) or ("." not in name and "bin/" in path)):
        found = "hash"
    return "" if not found or _NOT_OURS.search(path) else found


def is_data_dump(path: str, size: int) -> bool:
    """Nobody writes this much by hand."""
    return size > (128 if family(path) in ("config", "other") else 1024) * 1024


@cache
def _scanner(name: str) -> re.Pattern[str]:
    comments, strings = _SYNTAX[name]
    return re.compile(f"({comments})|{strings}", re.DOTALL | re.MULTILINE)


def without_comments(text: str, name: str) -> str:
    """Every line keeps its number."""

    def replacement(found: re.Match[str]) -> str:
        if found.lastindex:
            return "\n" * found[0].count("\n")
        return found[0].replace("\n", f"\n{STRING_INDENT}")

    return _scanner(name).sub(replacement, text.replace("\r\n", "\n"))


def canonical(code: str) -> str:
    """The same for two texts without comments that differ only as a formatter would have them."""
    tokens = re.findall(r"\w+|\((?=[ \t]*\n)\s|[^\s;]", code.replace("'", '"').replace("\\\n", ""))
    kept: list[str] = []
    only_wraps: list[bool] = []  # for each open parenthesis
    for token in tokens:
        if token[0] == "(":
            only_wraps.append(len(token) > 1 and bool(kept) and kept[-1] in _BEFORE_WRAPPING)
            kept += () if only_wraps[-1] else "("
            continue
        if token in ")]}" and kept[-1:] == [","]:
            kept.pop()
        if token != ")" or not only_wraps or not only_wraps.pop():
            kept.append(token)
    return " ".join(kept)


_BEFORE_WRAPPING = frozenset({"=", ">", ":", "return", "yield", "assert", "elif", "in"})
