"""Options that mean the same in every command, and the knowledge base that they select."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import click
from click.shell_completion import CompletionItem

from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.base.files import MAX_BYTES, check_size
from mem.cli.terminal import note


class _Place(click.ParamType[str]):
    """A name that a shell completes as a `file` or a `dir`. Commands say if it does not exist."""

    def __init__(self, name: str) -> None:
        self.name = name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        # An unset shell variable must not come to mean the current folder.
        if self.name == "file" and not value.strip():
            self.fail("it is empty", param, ctx)
        return str(value)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type=self.name)]


PATH, FOLDER = _Place("file"), _Place("dir")


def _remember(ctx: click.Context, param: click.Parameter, value: object) -> None:
    if value:
        ctx.meta[f"mem.{param.name}"] = value


kb_option = click.option(
    "--kb",
    metavar="DIR",
    type=FOLDER,
    expose_value=False,
    callback=_remember,
    help="The knowledge base: any folder of Markdown. Default: MEM_KB, else the nearest.",
)
all_option = click.option("--all", "withheld_too", is_flag=True, help="Include withheld pages.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the change; write nothing.")
yes_option = click.option("--yes", is_flag=True, help="Move more than ten pages without asking.")
today_option = click.option(
    "--today",
    metavar="YYYY-MM-DD",
    type=click.DateTime(["%Y-%m-%d"]),
    callback=lambda ctx, param, value: value and value.date(),
    help="Take this as today's date.",
)


def limit_option(default: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    kind = click.IntRange(1, 100_000)
    return click.option(
        "--limit",
        metavar="N",
        type=kind,
        default=default,
        help=f"Show at most N. Default: {default}.",
    )


def comma_list(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[str]:
    """For an option that may be repeated, or given values with commas between them."""
    return [item.strip() for value in values for item in value.split(",") if item.strip()]


list_option = partial(click.option, multiple=True, callback=comma_list)
files_option = list_option("--files", metavar="PATH,…", help="The source it is about.")
tags_option = list_option("--tags", metavar="TAG,…", help="Labels.")


class _Text(click.ParamType[str]):
    """Text, or standard input if it is `-`."""

    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if value != "-":
            return str(value)
        try:
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
            check_size(len(data))
            text, encoding = decode(data)
        except Unreadable as error:
            self.fail(f"standard input cannot be read: {error.message}", param, ctx)
        if encoding.is_legacy:
            note("standard input is not UTF-8, so it was read as Windows-1252; check its letters")
        return text.replace("\r\n", "\n")


TEXT = _Text()


def given_kb() -> str | None:
    given: str | None = click.get_current_context().meta.get("mem.kb")
    return given
