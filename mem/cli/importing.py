"""`mem import`."""

import os
from pathlib import Path

import click

from mem import app
from mem.app.caller import Caller
from mem.base.wording import counted
from mem.cli.commands import command
from mem.cli.options import PATH
from mem.cli.terminal import report, say, shown

FORMATS = ("beads", "learnings", "kep", "devctx", "zharwing", "adr")
_MAX_LISTED = 50


@command("import", dry_run=True)
@click.argument("name", metavar="FORMAT", type=click.Choice(FORMATS, case_sensitive=False))
@click.argument("path", metavar="PATH", required=False, type=PATH)
def import_notes(caller: Caller, name: str, path: str | None, as_json: bool) -> int:
    """Bring in notes from another system.

    FORMAT is beads, learnings, kep, devctx, zharwing or adr. For kep, PATH defaults to
    KEP_BRAIN_DIR. The source is never changed, and a page edited since an earlier import is kept.
    Exits with 1 if a record had to be left out.

    \b
    Example:
      mem import beads export.jsonl
    """
    if name == "kep":
        path = path or os.environ.get("KEP_BRAIN_DIR")
    if not path:
        otherwise = ", or set KEP_BRAIN_DIR" if name == "kep" else ""
        raise click.UsageError(f"give the PATH to import from{otherwise}")
    root, done = app.importing.import_notes(caller, name, Path(path).expanduser())
    code = 1 if done.tally.failed else 0
    if as_json:
        report(**done.as_json())
        return code
    lines = [f"failed {bad.origin}: {bad.reason}" for bad in done.tally.failed]
    lines += [f"kept {shown(root, page)}: edited since it was imported" for page in done.tally.kept]
    lines += [f"skipped {each.origin}: {each.reason}" for each in done.skipped]
    for line in lines[:_MAX_LISTED]:
        say(line)
    if len(lines) > _MAX_LISTED:
        say(f"… and {len(lines) - _MAX_LISTED:,} more; --json lists them all")
    outcome = ", ".join(f"{count:,} {name}" for name, count in done.counts.items() if count)
    unwritten = " Nothing was written." if caller.dry_run else ""
    say(f"{counted(done.records, 'record')}: {outcome}.{unwritten}")
    return code
