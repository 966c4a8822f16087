"""`mem site build` and `mem site serve`."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import click

from mem import app
from mem.app.caller import Caller
from mem.base.wording import counted
from mem.cli import terminal
from mem.cli.commands import command
from mem.cli.options import (
    FOLDER,
    kb_option,
)

_LONG_BUILD = 200  # pages


@click.group("site")
@kb_option
def site() -> None:
    """Publish the knowledge base as a searchable site."""


@command("build", site, dry_run=True)
@click.option(
    "--out", metavar="DIR", type=FOLDER, help="Where to build. Default: a folder that git ignores."
)
def build_site(caller: Caller, out: str | None, as_json: bool) -> None:
    """Build the site as static files.

    \b
    Example:
      mem site build --out public
    """
    folder, action, content = app.site.build(replace(caller, progress=_progress), out)
    is_inside = folder.is_relative_to(content.root)
    if as_json:
        path = (folder.relative_to(content.root) if is_inside else folder).as_posix()
        terminal.report(
            path=path,
            action=action,
            changed=[path],
            pages=content.pages,
            withheld=content.withheld,
            unreadable=list(content.unreadable),
        )
        return
    _warn(content)
    place = terminal.shown(folder) if is_inside else os.fspath(folder)
    terminal.say(f"{'Would build' if caller.dry_run else 'Built'} {_summary(content)} in {place}")


@command("serve", site)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="PORT",
    help="The port on 127.0.0.1; 0 takes a free one. Default: 8000.",
)
def serve_site(caller: Caller, port: int, as_json: bool) -> None:
    """Serve the site to this computer, and keep it current.

    \b
    Example:
      mem site serve --port 8080
    """

    def announce(url: str, content: app.site.Published) -> None:
        _warn(content)
        if as_json:
            terminal.report(url=url)
        else:
            terminal.say(f"Serving {_summary(content)} at {url} (Ctrl+C stops)")
        sys.stdout.flush()

    # However it is stopped, the temporary copy of the pages goes too.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app.site.serve(replace(caller, progress=_progress), port, announce, terminal.fail)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _progress(pages: Sequence[Any], label: str) -> Iterator[Any]:
    return terminal.progress(pages, label) if len(pages) >= _LONG_BUILD else iter(pages)


def _summary(content: app.site.Published) -> str:
    withheld = f" ({content.withheld:,} withheld)" if content.withheld else ""
    return counted(content.pages, "page") + withheld


def _warn(content: app.site.Published) -> None:
    for path, cause in content.unreadable.items():
        terminal.say(
            f"warning: {terminal.shown(content.root, path)} is left out: {cause}", err=True
        )
