"""`mem update`."""

import click

from mem.cli.options import command, dry_run_option, json_option, kb_option, open_kb
from mem.cli.setup import carry_out
from mem.cli.terminal import note, say


@command("update")
@click.option("--force", is_flag=True, help="Replace a MEM.md that was edited, or is not ours.")
@dry_run_option
@json_option
@kb_option
def update(force: bool, dry_run: bool, as_json: bool) -> None:
    """Refresh MEM.md, the AGENTS.md block and installed hooks.

    They come from the installed package, unless the config names an address for MEM.md.

    \b
    Example:
      mem update --dry-run
    """
    from mem.base.errors import Refused
    from mem.setup.fetching import address
    from mem.setup.install import refresh_hooks
    from mem.setup.update import diff, plan_update, source_of

    kb = open_kb()
    if url := address(source_of(kb)):
        note(f"fetching {url}")
    plan = plan_update(kb, force)
    try:
        plan.writes.extend(refresh_hooks(kb.tree.root, kb.prefix.rstrip("/") or "."))
    except Refused as error:
        plan.notes.append(f"the hooks are as they were: {error.message}")
    changes = diff(plan)
    if changes and not as_json:
        say(changes, "\n")
    carry_out(plan, dry_run, as_json, source=url or "package", diff=changes, notes=plan.notes)
