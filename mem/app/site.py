"""Publishing the knowledge base."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mem.app.caller import Caller
from mem.app.opening import open_kb
from mem.audience.view import Audience, View
from mem.base.errors import MemError
from mem.site import build as building
from mem.site import output, serving
from mem.site.content import Website, assemble


class Published(NamedTuple):
    root: Path
    pages: int
    withheld: int
    unreadable: dict[str, str]  # for each page, the cause


class Built(NamedTuple):
    folder: Path
    action: str
    content: Published


def build(caller: Caller, out: str | None) -> Built:
    kb = View(open_kb(caller, use_cache=not caller.dry_run), Audience.PUBLIC)
    folder = output.choose(kb, out)
    action = "revised" if output.is_site(folder) else "created"
    site = assemble(kb, caller.progress)
    if not caller.dry_run:
        building.build(site, folder, caller.progress)
    return Built(folder, action, _published(kb, site))


def serve(
    caller: Caller,
    port: int,
    announce: Callable[[str, Published], None],
    complain: Callable[[MemError], object],
) -> None:
    """`announce` is given the address; `complain` hears why a later build failed."""
    kb = View(open_kb(caller), Audience.PUBLIC)
    serving.serve(
        kb, port, lambda url, site: announce(url, _published(kb, site)), complain, caller.progress
    )


def _published(kb: View, site: Website) -> Published:
    unreadable = {page.path: page.unreadable for page in site.left_out if page.unreadable}
    withheld = len(site.left_out) - len(unreadable)
    return Published(kb.tree.root, site.published, withheld, unreadable)
