"""A real MCP client, connected to `mem mcp` over standard input and output."""

import contextlib
import os
import sys

from mcp import Client, StdioServerParameters


class Agent:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, fails=False, **arguments):
        result = await self.client.call_tool(f"mem_{tool}", arguments)
        assert result.is_error == fails, result.content
        return result.content[0].text


@contextlib.asynccontextmanager
async def connected(project, *options, cwd=None, **environment):
    arguments = ["-m", "mem", "mcp", *options]
    server = StdioServerParameters(
        command=sys.executable,
        args=arguments,
        cwd=cwd or project.root,
        env=os.environ | environment,
    )
    async with Client(server) as client:
        yield Agent(client)
