"""`mem site build` and `mem site serve`."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mem.base.wording import counted
from mem.cli import terminal
from mem.cli.options import FOLDER, Command, dry_run_option, json_option, kb_option, open_kb

if TYPE_CHECKING:
    from mem.audience.view import View
    from mem.site.content import Site

_LONG_BUILD = 200  # pages


@click.group("site")
@kb_option
def site() -> None:
    """Publish the knowledge base as a searchable site."""


@site.command("build", cls=Command)
@click.option(
    "--out", metavar="DIR", type=FOLDER, help="Where to build. Default: a folder that git ignores."
)
@dry_run_option
@json_option
@kb_option
def build_site(out: str | None, dry_run: bool, as_json: bool) -> None:
    """Build the site as static files.

    \b
    Example:
      mem site build --out public
    """
    from mem.site import output
    from mem.site.content import assemble

    kb = _published(use_cache=not dry_run)
    folder = output.choose(kb, out)
    action = "revised" if output.is_site(folder) else "created"
    content = assemble(kb, _progress)
    if not dry_run:
        from mem.site.build import build

        build(content, folder, _progress)
    root = kb.tree.root
    if as_json:
        path = (folder.relative_to(root) if folder.is_relative_to(root) else folder).as_posix()
        unreadable = [page.path for page in content.left_out if page.unreadable]
        terminal.report(
            path=path,
            action=action,
            changed=[path],
            pages=content.published,
            withheld=len(content.left_out) - len(unreadable),
            unreadable=unreadable,
        )
        return
    _warn(root, content)
    place = terminal.shown(folder) if folder.is_relative_to(root) else os.fspath(folder)
    terminal.say(f"{'Would build' if dry_run else 'Built'} {_summary(content)} in {place}")


@site.command("serve", cls=Command)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="PORT",
    help="The port on 127.0.0.1; 0 takes a free one. Default: 8000.",
)
@json_option
@kb_option
def serve_site(port: int, as_json: bool) -> None:
    """Serve the site to this computer, and reload it after each edit.

    \b
    Example:
      mem site serve --port 8080
    """
    import signal

    from mem.site.build import serve

    kb = _published()

    def announce(url: str, content: "Site") -> None:
        _warn(kb.tree.root, content)
        if as_json:
            terminal.report(url=url)
        else:
            terminal.say(f"Serving {_summary(content)} at {url} (Ctrl+C stops)")
        sys.stdout.flush()

    # However it is stopped, the temporary copy of the pages goes too.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        serve(kb, port, announce, lambda error: terminal.fail(error, as_json=False), _progress)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _published(use_cache: bool = True) -> "View":
    from mem.audience.view import Audience, View

    return View(open_kb(use_cache=use_cache), Audience.PUBLIC)


def _progress(pages: Sequence[Any], label: str) -> Iterator[Any]:
    return terminal.progress(pages, label) if len(pages) >= _LONG_BUILD else iter(pages)


def _summary(content: "Site") -> str:
    withheld = sum(not page.unreadable for page in content.left_out)
    return counted(content.published, "page") + (f" ({withheld:,} withheld)" if withheld else "")


def _warn(root: Path, content: "Site") -> None:
    for page in content.left_out:
        if page.unreadable:
            path = terminal.shown(root, page.path)
            terminal.say(f"warning: {path} is left out: {page.unreadable}", err=True)
