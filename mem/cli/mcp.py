"""`mem mcp`."""

import click

from mem.base.errors import MemError
from mem.cli.options import given_kb, kb_option


@click.command("mcp")
@click.option("--read-only", is_flag=True, help="Offer only the tools that change nothing.")
@kb_option
def mcp(read_only: bool) -> None:
    """Serve the memory to an agent over MCP.

    It speaks on standard input and output, and needs the `mcp` extra. `mem install claude` and its
    like set a client up to run this.

    \b
    Example:
      mem mcp --read-only
    """
    try:  # late: the SDK is optional, and slow to load
        from mem.mcp.server import serve
    except ModuleNotFoundError as error:
        hint = 'in a clone of mem, run `pip install ".[mcp]"`'
        raise MemError(
            "missing-extra", f"the server needs the `mcp` extra: {error}", hint
        ) from None
    serve(given_kb(), read_only)
