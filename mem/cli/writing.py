"""How every writing command ends."""

from typing import TYPE_CHECKING

from mem.cli.terminal import report, say, shown, style

if TYPE_CHECKING:
    from mem.edit.draft import Draft


def finish(draft: "Draft", path: str, dry_run: bool, as_json: bool) -> None:
    from mem.files import write_atomically

    root, changes = draft.kb.tree.root, draft.changes()
    actions = {c.path: "created" if c.before is None else "revised" for c in changes}
    for change in [] if dry_run else changes:
        write_atomically(root / change.path, change.after or b"")
    if as_json:
        report(path=path, action=actions.get(path, "unchanged"), changed=list(actions))
        return
    for changed, action in (actions or {path: "unchanged"}).items():
        say(
            style(f"would have {action}" if dry_run else action, "green"), " ", shown(root, changed)
        )
