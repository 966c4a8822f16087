"""Just enough of any language's syntax to tell code from comments and from layout.

A regular expression for each syntax does this many times faster than a full lexer.
"""

import re
from functools import cache

from mem.source.syntaxes import Syntax

# Lines inside a string are pushed this far in, so that none looks like the end of a block.
STRING_INDENT = " " * 80
_BEFORE_WRAPPING = frozenset({"=", ">", ":", "return", "yield", "assert", "elif", "in"})


@cache
def _scanner(syntax: Syntax) -> re.Pattern[str]:
    comments, strings = "|".join(syntax.comments), "|".join(syntax.strings)
    return re.compile(f"({comments})|{strings}", re.DOTALL | re.MULTILINE)


def without_comments(text: str, syntax: Syntax) -> str:
    """Every line keeps its number."""

    def replacement(found: re.Match[str]) -> str:
        if found.lastindex:
            return "\n" * found[0].count("\n")
        return found[0].replace("\n", f"\n{STRING_INDENT}")

    return _scanner(syntax).sub(replacement, text.replace("\r\n", "\n"))


def blanked(text: str, syntax: Syntax) -> str:
    """With spaces for its comments and strings, so that all else keeps its place."""
    return _scanner(syntax).sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)


def code_and_strings(text: str, syntax: Syntax) -> tuple[str, list[str]]:
    """The text without comments and strings, and the strings without their quotes."""
    scanner = _scanner(syntax)
    strings = [found[0].strip("\"'`") for found in scanner.finditer(text) if not found.lastindex]
    return scanner.sub(" ", text), strings


def canonical(code: str) -> str:
    """The same for two texts without comments that differ only as a formatter would have them."""
    # A parenthesis that ends its line keeps a space, which marks it as one that may only wrap.
    tokens = re.findall(r"\w+|\((?=[ \t]*\n)\s|[^\s;]", code.replace("'", '"').replace("\\\n", ""))
    kept: list[str] = []
    only_wraps: list[bool] = []  # for each open parenthesis
    for token in tokens:
        if token[0] == "(":
            only_wraps.append(len(token) > 1 and bool(kept) and kept[-1] in _BEFORE_WRAPPING)
            if not only_wraps[-1]:
                kept.append("(")
            continue
        if token in ")]}" and kept[-1:] == [","]:
            kept.pop()
        if token != ")" or not only_wraps or not only_wraps.pop():
            kept.append(token)
    return " ".join(kept)
