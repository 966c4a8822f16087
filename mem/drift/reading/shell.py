"""What a command line claims: scripts and targets, paths, subcommands, flags and variables."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.drift.reading.shapes import FILE_NAME, FLAG
from mem.markdown.document import Snippet

SHELLS = frozenset(
    {"sh", "bash", "zsh", "shell", "console", "shell-session", "fish", "powershell", "terminal"}
)
# `make test`, `$ CI=1 npm run build`, `uv run poe lint`
_COMMAND = regex(
    r"""(?:^|(?<=[;&|(])|(?<=\$\ ))[ \t]*(?:sudo\ |time\ |[A-Z_]+=\S*\ )*
        (?:(?:uv|poetry|pdm)\ run\ |bundle\ exec\ )?
        (?:(?P<runner>make|just|task|rake|composer(?:\ run(?:-script)?)?|poe
                     |tox\ -e|nox\ -s|(?:mise|pdm|hatch)\ run)
          |(?:npm|bun)\ run(?:-script)?|(?:pnpm|yarn)(?:\ run)?|deno\ task)
        (?P<words>(?:[ \t]+[\w:.=/@-]+)+)""",
    re.MULTILINE | re.VERBOSE,
)
_ELSEWHERE = frozenset({"-C", "-f", "--filter", "--prefix", "--cwd", "-w", "workspace"})
# `shop serve --fast`, `$ DEBUG=1 uv run shop serve`, `./target/debug/shop serve`
_INVOCATION = regex(
    r"""[ \t]*(?:[$>%]\ )?
        (?:sudo\ |time\ |env\ |[A-Z_]+=\S*\ |(?:uv|poetry|pdm|pipx|go|bun)\ run[ ]
          |(?:npx|uvx|bunx)\ (?:-y\ )?|(?:pnpm|bundle)\ exec[ ]
          |python3?\ (?:-m\ )?|(?:node|bash|sh|php|ruby|tsx)\ )*
        (?P<program>cargo\ run\b.*?\ --(?=\ )|[\w./@][\w./@-]*)
        (?P<words>(?:\ +[a-z][\w:-]*(?!\S))*)""",
    re.VERBOSE,
)
# `pip install -U shop`, `go get example.org/shop@latest`, `composer require shop/cart`
_INSTALLS = regex(
    r"\b(?:pipx?|npm|pnpm|yarn|go|cargo|gem|composer|uv) (?:install|add|get|require|i)"
    r"(?: -[\w-]+)* (?P<package>@?\w[\w./-]*\w)(?![\w./-])"
)
# `$ shop serve --help`, `Usage: shop [OPTIONS]`
_HELP = regex(r"\s*(?:\$ (?P<called>[\w./-]+) .*(?:-h|help)\s*$|(?i:usage): +(?P<named>[\w./-]+))")
_VARIABLE = regex(r"(?<![\w<\[-])[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+(?![\w*<{])")


def has_prompts(lines: list[Snippet]) -> bool:
    return any(line.text.lstrip().startswith("$ ") for line in lines)


def command_lines(lines: list[Snippet]) -> Iterator[Snippet]:
    """Without comments, and without output where prompts tell it from input."""
    is_session, continues = has_prompts(lines), False
    for line in lines:
        command = re.split(r"(?:^|\s)#", line.text[:500], maxsplit=1)[0]
        if continues or not is_session or command.lstrip().startswith("$ "):
            yield Snippet(command, line.start, line.start + len(command))
            continues = command.rstrip().endswith("\\")


def targets_and_paths(lines: list[Snippet]) -> Iterator[Claim]:
    moved = False  # after `cd`, paths start somewhere else
    for line in lines:
        moved = moved or bool(re.search(r"\bcd ", line.text))
        yield from _targets(line)
        if not moved:
            yield from _arguments(line)


def _targets(line: Snippet) -> Iterator[Claim]:
    for command in _COMMAND.finditer(line.text):
        runner = (command["runner"] or "script").partition(" ")[0]
        for word in re.compile(r"\S+").finditer(line.text, *command.span("words")):
            if word[0] in _ELSEWHERE:
                break
            if not word[0].startswith("-") and "=" not in word[0]:
                start, end = (line.start + at for at in word.span())
                yield Claim("command", f"{runner} {word[0]}", start, end)
                if runner != "make":  # only make takes several targets
                    break


def _arguments(line: Snippet) -> Iterator[Claim]:
    if re.search(r"\b(?:rm|mv|cp|mkdir|touch|git)\b|>", line.text):
        return
    for word in re.finditer(r"(?<!\S)(?:\./[\w.-]+|[\w.-]+/[\w.-]+)[\w./-]*(?!\S)", line.text):
        if FILE_NAME.search(word[0]):
            start, end = (line.start + at for at in word.span())
            yield Claim("argument", word[0].removeprefix("./"), start, end)


def options(lines: list[Snippet]) -> Iterator[Claim]:
    """Subcommands and flags, each with the program that it is given to; packages and variables."""
    program, continues = "", False
    for line in lines:
        for command in _commands_in(line):
            arguments = 0
            if not continues:
                called = _INVOCATION.match(command.text)
                program = called["program"] if called else ""
                if called:
                    arguments = called.end("program")
                    start, end = (command.start + at for at in called.span("program"))
                    yield Claim("program", program, start, end)
                    yield from _subcommands(called, command.start)
            # What follows ` -- ` is handed on to another program.
            own = command.text[arguments:].partition(" -- ")[0]
            for flag in FLAG.finditer(own):
                yield _at(command.start + arguments, flag, "flag", owner=program)
            continues = False
        continues = line.text.rstrip().endswith("\\")
        yield from (_at(line.start, found, "module") for found in _INSTALLS.finditer(line.text))
        yield from (_at(line.start, found, "name") for found in _VARIABLE.finditer(line.text))


def _commands_in(line: Snippet) -> Iterator[Snippet]:
    start = 0
    for separator in re.finditer(r" \| |&&|; |$", line.text):
        yield Snippet(
            line.text[start : separator.start()], line.start + start, line.start + separator.start()
        )
        start = separator.end()


def _at(offset: int, found: re.Match[str], kind: str, owner: str = "") -> Claim:
    """The claim is the match's last group, or all of it."""
    start, end = found.span(found.lastindex or 0)
    return Claim(kind, found.string[start:end], offset + start, offset + end, owner=owner)


def _subcommands(called: re.Match[str], offset: int) -> Iterator[Claim]:
    words = list(re.compile(r"\S+").finditer(called.string, *called.span("words")))
    return (_at(offset, word, "subcommand", owner=called["program"]) for word in words[:2])


def in_help(lines: list[Snippet]) -> Iterator[Claim]:
    """The flags that a program's help lists, as a page has pasted it."""
    program = ""
    for line in lines:
        if opening := _HELP.match(line.text):
            program = opening["called"] or opening["named"]
        elif program and (entry := re.match(r"\s+(?:-\w,? +)?(--[a-z][\w-]*)", line.text)):
            yield _at(line.start, entry, "flag", owner=program)
