"""Options that mean the same in every command, and the knowledge base that they select."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from mem.kb.base import KnowledgeBase


def _remember(ctx: click.Context, param: click.Parameter, value: object) -> None:
    if value:
        ctx.meta[f"mem.{param.name}"] = value


kb_option = click.option(
    "--kb",
    metavar="DIR",
    expose_value=False,
    callback=_remember,
    help="The knowledge base: any folder of Markdown. Default: MEM_KB, else the nearest.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the change; write nothing.")
today_option = click.option(
    "--today",
    metavar="YYYY-MM-DD",
    type=click.DateTime(["%Y-%m-%d"]),
    callback=lambda ctx, param, value: value and value.date(),
    help="Take this as today's date.",
)


class Command(click.Command):
    """A command that starts over once if a cache turns out to be damaged."""

    def invoke(self, ctx: click.Context) -> Any:
        from mem.kb.cache import despite_damage

        return despite_damage(lambda: click.Command.invoke(self, ctx))


def command(name: str) -> Callable[[Callable[..., Any]], click.Command]:
    """Declare a command. Its function may return an exit code."""
    return click.command(name, cls=Command)


def given_kb() -> str | None:
    given: str | None = click.get_current_context().meta.get("mem.kb")
    return given


def open_kb(*, staged: bool = False, use_cache: bool = True) -> "KnowledgeBase":
    from mem.kb.base import KnowledgeBase

    return KnowledgeBase.open(given_kb(), staged=staged, use_cache=use_cache)
