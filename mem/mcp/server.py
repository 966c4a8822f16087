"""The MCP server: offers the tools over standard input and output."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool, ToolAnnotations

from mem.base.cache import despite_damage
from mem.base.errors import MemError
from mem.base.resources import version
from mem.mcp.reading import Reading
from mem.mcp.workplace import Workplace
from mem.mcp.writing import Writing

MAX_CHARACTERS = 24_000

_INSTRUCTIONS = (
    "This project's long-term memory. Call mem_prime first, and mem_search before you work on "
    "something. Believe a page less when it comes with warnings. Save with mem_remember what the "
    "code cannot tell the next reader."
)


def serve(given: str | None, read_only: bool) -> None:
    server = _Server("mem", instructions=_INSTRUCTIONS, version=version(), log_level="WARNING")
    workplace = Workplace(given)
    server.offer(Reading(workplace))
    if not read_only:
        server.offer(Writing(workplace))
    server.run()


class _Server(MCPServer):
    def offer(self, tools: Reading | Writing) -> None:
        """Each public method becomes a tool, described by its docstring."""
        hints = ToolAnnotations(read_only_hint=isinstance(tools, Reading), open_world_hint=False)
        for name in vars(type(tools)):
            if name.startswith("_"):
                continue
            method = getattr(tools, name)
            self.add_tool(
                _guarded(method),
                name=f"mem_{name}",
                description=" ".join(str(inspect.getdoc(method)).split()),
                annotations=hints,
                structured_output=False,
            )

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            _drop_titles(tool.input_schema)
        return tools


def _guarded(tool: Callable[..., str]) -> Callable[..., str]:
    """Only the text of a ToolError reaches the client, so that must say what to do."""

    @functools.wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            text = despite_damage(lambda: tool(**arguments))
        except MemError as error:
            raise ToolError("; ".join(filter(None, (error.message, error.hint)))) from None
        except OSError as error:
            raise ToolError(f"{error}; nothing was lost, so try again once it is mended") from None
        text = text.encode("utf-8", "replace").decode()
        if len(text) <= MAX_CHARACTERS:
            return text
        left = len(text) - MAX_CHARACTERS
        return (
            f"{text[:MAX_CHARACTERS]}\n[mem] {left:,} more characters: ask for a section, or less"
        )

    return call


def _drop_titles(schema: dict[str, Any]) -> None:
    """Generated titles and empty defaults say nothing, and cost tokens in every session."""
    schema.pop("title", None)
    for parameter in schema["properties"].values():
        parameter.pop("title", None)
        if not parameter.get("default"):
            parameter.pop("default", None)
