"""Each Markdown file's edits, from the commit that added it through all its moves."""

import posixpath
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby

from mem.base.git import UNCOMMITTED
from mem.source.history import History
from mem.source.versions import Edit, Version


@dataclass(eq=False)
class Life:
    """One that was deleted and comes back at the same path goes on with its old life."""

    path: str  # where it is now, or was last
    edits: list[Edit] = field(default_factory=list)  # oldest first

    @property
    def last(self) -> Version:
        """The last version that a commit holds."""
        edit = self.edits[-1]
        return edit.after if edit.after.blob else edit.before

    @property
    def paths(self) -> set[str]:
        return {self.path, *(side.path for edit in self.edits for side in edit[1:])}


def lives(history: History, prefix: str) -> list[Life]:
    """Of all files that ever lay in the folder, and of the Markdown elsewhere."""
    by_path: dict[str, Life] = {}
    found = []
    edits = _under_present_name(history.edits_of_pages(prefix), prefix)
    for _, of_commit in groupby(edits, lambda edit: edit.commit):
        together = _with_moves_joined(list(of_commit))
        # Looked up first, as one file may take the path that another leaves.
        known = [by_path.get(edit.before.path) for edit in together]
        for edit, life in zip(together, known, strict=True):
            if life and not edit.before.blob:
                has_moved_on = life.path != edit.after.path
                edit, life = (
                    (edit, None) if has_moved_on else (edit._replace(before=life.last), life)
                )
            if life is None:
                life = Life(edit.after.path)
                found.append(life)
            # Another branch may still edit it under its old name.
            if edit.before.path != edit.after.path:
                life.path = edit.after.path
            by_path[edit.after.path] = life
            life.edits.append(edit)
    for life in found:
        commit, new_path = history.departure(life.path) or (None, "")
        if commit == UNCOMMITTED and new_path:
            life.path = new_path
    return found


def _with_moves_joined(edits: list[Edit]) -> list[Edit]:
    """Git sees no move where most of the text changed too, but the file's name tells of it."""
    by_name = defaultdict(list)
    for edit in edits:
        by_name[posixpath.basename(edit.after.path)].append(edit)
    joined = []
    for namesakes in by_name.values():
        added = [edit for edit in namesakes if not edit.before.blob]
        deleted = [edit for edit in namesakes if not edit.after.blob]
        if len(namesakes) == 2 and len(added) == len(deleted) == 1:
            joined.append(added[0]._replace(before=deleted[0].before))
        else:
            joined += namesakes
    return joined


def _under_present_name(edits: list[Edit], prefix: str) -> list[Edit]:
    """If the folder came to be by a rename, its files are given as if it always had that name."""
    first = next((edit.commit for edit in edits if edit.after.path.startswith(prefix)), None)
    arrivals = [e for e in edits if e.commit == first and e.after.path.startswith(prefix)]
    origins = Counter(
        edit.before.path.removesuffix(relative)
        for edit in arrivals
        if edit.before.path.endswith(f"/{(relative := edit.after.path.removeprefix(prefix))}")
    )
    former, count = next(iter(origins.most_common(1)), (prefix, 0))
    if not first or former == prefix or count * 2 <= len(arrivals):
        return edits

    def renamed(version: Version) -> Version:
        if version.path.startswith(former) and not version.path.startswith(prefix):
            return version._replace(path=prefix + version.path.removeprefix(former))
        return version

    earlier = [edit for edit in edits if edit.commit.generation <= first.generation]
    later = edits[len(earlier) :]
    return [Edit(e.commit, renamed(e.before), renamed(e.after)) for e in earlier] + later
