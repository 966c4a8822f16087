"""The MCP server: offers the tools over standard input and output."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations

from mem import app
from mem.app.caller import Caller
from mem.base.errors import MemError
from mem.base.resources import version
from mem.base.wording import listed
from mem.mcp import reading, writing

MAX_CHARACTERS = 24_000

_INSTRUCTIONS = (
    "This project's long-term memory. Call mem_prime first, and mem_search before you work on "
    "something. Believe a page less when it comes with warnings. Save with mem_remember what the "
    "code cannot tell the next reader."
)


def serve(given_kb: str | None, read_only: bool) -> None:
    os.chdir(app.serving.working_folder(given_kb))
    server = _Server("mem", instructions=_INSTRUCTIONS, version=version(), log_level="WARNING")
    for tool in reading.TOOLS if read_only else (*reading.TOOLS, *writing.TOOLS):
        reads = tool in reading.TOOLS
        server.add_tool(
            _guarded(tool, given_kb),
            name=f"mem_{tool.__name__}",
            description=" ".join(str(tool.__doc__).split()),
            annotations=ToolAnnotations(
                read_only_hint=reads,
                destructive_hint=tool in writing.DESTRUCTIVE,
                idempotent_hint=reads or tool in writing.IDEMPOTENT,
                open_world_hint=False,
            ),
            structured_output=False,
        )
    server.run()


class _Server(MCPServer):
    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            _drop_titles(tool.input_schema)
            tool.input_schema["additionalProperties"] = False
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK would drop an unknown argument, and the tool would answer another question."""
        for tool in await self.list_tools():
            if tool.name == name:
                _refuse_unknown(name, arguments, list(tool.input_schema["properties"]))
        return await super().call_tool(name, arguments, context)


def _refuse_unknown(tool: str, given: Iterable[str], known: list[str]) -> None:
    if unknown := [f"`{name[:40]}`" for name in given if name not in known]:
        right = ", ".join(f"`{name}`" for name in known)
        raise ToolError(f"{tool} has no argument {listed(unknown)}; it takes {right}")


def _guarded(tool: Callable[..., str], given_kb: str | None) -> Callable[..., str]:
    """The tool as a client calls it: with a `worktree` in place of its `caller`."""

    @functools.wraps(tool)
    def call(worktree: str = "", **arguments: Any) -> str:
        notes: list[str] = []
        caller = Caller(given_kb, worktree, is_agent=True, note=notes.append)
        try:
            text = caller.answer(lambda: "\n".join([tool(caller, **arguments), *notes]))
        except MemError as error:
            # Only the text of a ToolError reaches the client, so that must say what to do.
            raise ToolError("; ".join(filter(None, (error.message, error.hint)))) from None
        text = text.encode("utf-8", "replace").decode()
        if (left := len(text) - MAX_CHARACTERS) <= 0:
            return text
        more = f"[mem] {left:,} more characters: ask for a section, or less"
        return f"{text[:MAX_CHARACTERS]}\n{more}"

    _, *own = inspect.signature(tool).parameters.values()
    worktree = inspect.Parameter(
        "worktree", inspect.Parameter.KEYWORD_ONLY, default="", annotation=str
    )
    call.__signature__ = inspect.Signature([*own, worktree])  # type: ignore[attr-defined]
    return call


def _drop_titles(schema: dict[str, Any]) -> None:
    """Generated titles and empty defaults say nothing, and cost tokens in every session."""
    schema.pop("title", None)
    for parameter in schema["properties"].values():
        parameter.pop("title", None)
        if not parameter.get("default"):
            parameter.pop("default", None)
