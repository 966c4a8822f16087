"""What is done to a command line before click reads it."""

import os
import re

import click

from mem.base.errors import MemError
from mem.base.patterns import regex

# `-h`, `--json` and `--limit=3`, but not `- a list`, `---`, `-1` or `--force is unsafe`
_LIKE_AN_OPTION = regex(r"--?[A-Za-z][\w-]*(?:=\S*)?")


def require_utf8(arguments: list[str]) -> None:
    """Python hands other bytes over as surrogates. They may name a file, and nothing else."""
    for number, argument in enumerate(arguments, 1):
        bad = re.search(r"[\ud800-\udfff]", argument)
        if bad and not any(map(os.path.lexists, (argument, argument.partition("=")[2]))):
            message = f"argument {number} is not valid UTF-8, at character {bad.start() + 1}"
            raise not_utf8(message)


def not_utf8(message: str) -> MemError:
    return MemError("usage", message, "convert it first, as with `iconv -f latin1 -t utf-8`")


class TextCommand(click.Command):
    """Takes text that starts with a dash as text, where click would look for an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = (each for each in self.params if isinstance(each, click.Option))
        with_value = {name for each in options if not each.is_flag for name in each.opts}
        named, plain, words = list[str](), list[str](), iter(args)
        for word in words:
            if word == "--":
                plain += words
            elif word in with_value:
                value = next(words, None)
                if value is None:  # click says so
                    return super().parse_args(ctx, [*named, word])
                named += word, value
            elif word.partition("=")[0] in with_value or _LIKE_AN_OPTION.fullmatch(word):
                named.append(word)
            else:
                plain.append(word)
        return super().parse_args(ctx, [*named, "--", *plain])
