"""`mem import`."""

import os
from pathlib import Path

import click

from mem.base.wording import counted
from mem.cli.options import PATH, command, dry_run_option, json_option, kb_option, open_kb
from mem.cli.terminal import note, report, say, shown

FORMATS = ("beads", "learnings", "kep", "devctx", "zharwing", "adr")
_MAX_LISTED = 50


@command("import")
@click.argument("name", metavar="FORMAT", type=click.Choice(FORMATS, case_sensitive=False))
@click.argument("path", metavar="PATH", required=False, type=PATH)
@dry_run_option
@json_option
@kb_option
def import_notes(name: str, path: str | None, dry_run: bool, as_json: bool) -> int:
    """Bring in notes from another system.

    FORMAT is beads, learnings, kep, devctx, zharwing or adr. For kep, PATH defaults to
    KEP_BRAIN_DIR. The source is never changed, and a page edited since an earlier import is kept.
    Exits with 1 if a record had to be left out.

    \b
    Example:
      mem import beads export.jsonl
    """
    from mem.importers.formats import run_import

    path = path or (os.environ.get("KEP_BRAIN_DIR") if name == "kep" else None)
    if not path:
        otherwise = ", or set KEP_BRAIN_DIR" if name == "kep" else ""
        raise click.UsageError(f"give the PATH to import from{otherwise}")
    kb = open_kb()
    done = run_import(kb, name, Path(path).expanduser(), dry_run)
    tally = done.tally
    counts = {name: len(found) for name, found in vars(tally).items()} | {
        "skipped": len(done.skipped)
    }
    for text in done.notes:
        note(text)
    if as_json:
        changed = [
            p
            for each in done.outcomes
            if each.draft.original.root == kb.root
            for p in each.draft.actions()
        ]
        report(
            path=kb.prefix.rstrip("/") or ".",
            action="created" if tally.created else "revised" if tally.revised else "unchanged",
            changed=sorted(changed),
            counts={"records": done.records, **counts},
            kept=tally.kept,
            failed=[vars(bad) for bad in tally.failed],
            skipped=[vars(each) for each in done.skipped],
            notes=done.notes,
        )
        return int(bool(tally.failed))
    lines = [f"failed {bad.origin}: {bad.reason}" for bad in tally.failed]
    lines += [
        f"kept {shown(kb.tree.root, page)}: edited since it was imported" for page in tally.kept
    ]
    lines += [f"skipped {each.origin}: {each.reason}" for each in done.skipped]
    for line in lines[:_MAX_LISTED]:
        say(line)
    if len(lines) > _MAX_LISTED:
        say(f"… and {len(lines) - _MAX_LISTED:,} more; --json lists them all")
    outcome = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    say(f"{counted(done.records, 'record')}: {outcome}.", " Nothing was written." * dry_run)
    return int(bool(tally.failed))
