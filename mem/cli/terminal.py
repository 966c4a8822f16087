"""All output. Text from pages passes through here, and leaves without any power."""

import io
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TextIO, TypeVar

import click

from mem.base.errors import MemError
from mem.base.secrets import mask

T = TypeVar("T")

# Terminal escapes, and the marks that reorder a line for the eye.
_CONTROL = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_COLOURS = {"error": "red", "warning": "yellow", "suspect": "blue", "info": "blue"}


class Styled(str):
    """Text that `style` has already made safe, and that may hold colour codes."""


def prepare() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller, as with `>&-`
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Agents read pipes as UTF-8, whatever the system's code page is.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def inert(text: str) -> str:
    """`text` as it can be shown: no control codes, and no commands for a CI runner."""
    if not text.isprintable():
        text = re.sub(_CONTROL, lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    if "::" in text or "##" in text:
        text = re.sub(r"(?m)^([^\S\n]*):(?=:[\w-]+(?: .*)?::)", r"\1\\:", text)
        text = re.sub(r"##(?=(?:vso|teamcity)?\[)", r"##\\", text)
    return text


@lru_cache(maxsize=1)
def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty()


def style(text: str, look: str) -> Styled:
    """`look` is a severity, a colour, `bold` or `dim`. Plain unless a terminal wants colour."""
    if (
        not _is_terminal(sys.stdout)
        or os.environ.get("NO_COLOR")
        or os.environ.get("TERM") == "dumb"
    ):
        return Styled(inert(text))
    colour = None if look in ("bold", "dim") else _COLOURS.get(look, look)
    return Styled(click.style(inert(text), colour, bold=look == "bold", dim=look == "dim"))


def say(*parts: str, err: bool = False) -> None:
    """Print the parts as one line, or several if they hold newlines."""
    line = "".join(part if isinstance(part, Styled) else inert(part) for part in parts)
    print(line, file=sys.stderr if err else sys.stdout)


def say_json(data: Any) -> None:
    """Print any JSON value. Escapes keep its content intact, and as harmless as `inert` would."""
    text = json.dumps(data, indent=2, ensure_ascii=False)
    risky = r"[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|#(?=#(?:vso|teamcity)?\[)"
    say(Styled(re.sub(risky, lambda found: f"\\u{ord(found[0]):04x}", text)))


def report(**fields: Any) -> None:
    """The answer of a command run with `--json`."""
    say_json({"version": 1, **fields})


def progress(items: Sequence[T], label: str) -> Iterator[T]:
    """The items, with a bar on a terminal."""
    with click.progressbar(
        items, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        yield from bar


def say_more(count: int, limit: int, none: str) -> None:
    """The last line of a list that is empty, or was cut short."""
    if not count:
        say(none)
    elif count > limit:
        say(f"… and {count - limit:,} more; raise --limit to see them")


def note(text: str) -> None:
    say("note: ", mask(text), err=True)


def fail(error: MemError, as_json: bool = False) -> int:
    message, hint = mask(error.message), mask(error.hint)
    if as_json:
        report(error={"code": error.code, "message": message, "hint": hint})
    else:
        say("error: ", message, f"\n  {hint}" if hint else "", err=True)
    return error.exit_code


def shown(root: Path, path: str = "") -> str:
    """A path under `root` as text output gives it: from the current folder."""
    folder, _, name = path.rpartition("/")
    if name.endswith(".md"):  # never a folder above the current one, so its own folder decides
        return f"{_relative(root, folder, os.getcwd())}/{name}".removeprefix("./").replace(
            "\n", "\\n"
        )
    return _relative(root, path, os.getcwd()).replace("\n", "\\n")


@cache
def _relative(root: Path, path: str, start: str) -> str:
    try:
        return os.path.relpath(root / path, start).replace(os.sep, "/")
    except ValueError:  # on another Windows drive
        return (root / path).as_posix()
