"""One of the user's files, as a set-up command sees it in its draft."""

import os
from pathlib import Path

from mem.base.errors import Refused
from mem.edit.file_draft import FileDraft
from mem.edit.text import insertion
from mem.markdown.text import spliced


class UserFile:
    """It need not exist yet. It is refused if it is no text, or if it leads out of `folder`."""

    def __init__(self, draft: FileDraft, folder: Path, name: str) -> None:
        location = folder / name
        draft.check_place(draft.path_of(location), limit=folder)
        if location.is_symlink() and not location.exists():
            location = Path(os.path.realpath(location))
        self._draft = draft
        self.name = location.name
        self.path = draft.path_of(location)
        self.text = draft.text(self.path)

    def write(self, text: str) -> None:
        self._draft.write(self.path, text)
        self.text = text

    def append(self, block: str) -> None:
        self.write(spliced(self.text, [insertion(self.text, len(self.text), block)]))

    def refusal(self, cause: str, snippet: str) -> Refused:
        hint = f"add this by hand:\n\n{snippet.rstrip()}"
        return Refused("unsafe-edit", f"cannot add to {self.name}: {cause}", hint)
