"""`:tada:` as its character, and `:material-check:` as the theme's icon."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from mem.base.patterns import regex

# One code or several in a row, but not the middle of `std::io::copy` or `10:100:1`
_CODES = regex(r"(?<![A-Za-z0-9_:])(?::[a-z0-9_+-]{1,60}:)+")
_CODE = regex(r":[^:]+:")
_ICON = regex(r":(material|octicons|simple|fontawesome-(?:brands|regular|solid))-([a-z0-9-]+):")


def with_emoji(html: str) -> str:
    """`html` is escaped text, with no tags."""
    if html.count(":") < 2:
        return html
    return _CODES.sub(lambda run: "".join(map(_drawn, _CODE.findall(run[0]))), html)


def with_emoji_only(text: str) -> str:
    """For a place that takes no markup, such as a title. An icon is left out."""
    if text.count(":") < 2:
        return text

    def character(code: str) -> str:
        return "" if _drawn(code).startswith("<") else _drawn(code)

    return _CODES.sub(lambda run: "".join(map(character, _CODE.findall(run[0]))), text)


@lru_cache(maxsize=1024)
def _drawn(code: str) -> str:
    if icon := _ICON.fullmatch(code):
        file = files("material") / "templates/.icons" / icon[1].replace("-", "/") / f"{icon[2]}.svg"
        if file.is_file():
            return f'<span class="twemoji">{file.read_text(encoding="utf-8").strip()}</span>'
    for table in _tables():
        entry = table.emoji.get(table.aliases.get(code, code), {})
        if points := entry.get("unicode_alt") or entry.get("unicode"):
            return "".join(chr(int(point, 16)) for point in points.split("-"))
    return code


@cache
def _tables() -> tuple[Any, Any]:
    """GitHub's names, then those of MkDocs sites."""
    from pymdownx import gemoji_db, twemoji_db  # late: few sites need them

    return gemoji_db, twemoji_db
