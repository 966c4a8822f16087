"""What paths and names look like."""

import re

from mem.base.patterns import regex

NAME = r"[A-Za-z_$][\w$]*"
# `src/cart.py`, `src/cart.py:12-20`, `src/cart.py::Cart.total()`
_PATH = regex(
    rf"""(?:\./)?(?P<path>(?:\.\./)*[\w.@+-]+(?:[/\\][\w.@+\[\]()-]+)*/?)
         (?: (?::|\#L)\d+(?:[-:,–]L?\d+)*
           | (?:::|:|\#)(?:{NAME}(?:::|\.))*(?P<symbol>{NAME})(?:\(.*\))? )?""",
    re.VERBOSE,
)
FILE_NAME = regex(
    r"""\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kts?|cs|fs|rb|php|swift|scala|[ch](?:pp|xx)?|cc|mm?|exs?|
        erl|hs|lua|dart|zig|sh|bash|ps1|sql|proto|tf|vue|svelte|s?css|html|ya?ml|toml|jsonc?|xml|
        ini|cfg|conf|md|txt|lock|gradle|csproj|sln|a?xaml|properties|mk|env|example)$
      | ^(?:Makefile|Dockerfile|[Jj]ustfile|Gemfile|Procfile|Jenkinsfile)$""",
    re.VERBOSE,
)
# The start of an address of a file as it was at a commit or a tag
PERMALINK = r"[^\s()]*/(?:blob|tree)/(?:[0-9a-f]{7,40}|v?\d[\w.-]*)/"
# `--dry-run`, but not CSS's `var(--gap)`
FLAG = regex(r"(?<![\w&;/-])(?<!var\()--[a-z](?:[\w-]*[a-zA-Z0-9])(?![\w*{<-])")


def split_path(text: str) -> tuple[str, str] | None:
    """The path that `text` is, and the symbol that follows it."""
    if " " in text and re.fullmatch(r"[\w.-]+/[^`*?<>|:=]*\.md", text):  # a page, with spaces
        return text.removeprefix("./"), ""
    found = _PATH.fullmatch(text)
    if not found or not ("/" in text or "\\" in text or FILE_NAME.search(found["path"])):
        return None
    return found["path"].replace("\\", "/"), found["symbol"] or ""


def is_distinctive(name: str) -> bool:
    """Whether it could not be an ordinary word: `retry_limit`, `RetryLimit`, `RETRIES`."""
    return "_" in name.strip("_") or (len(name) > 3 and not name[1:].islower())
