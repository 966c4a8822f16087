"""Our `MEM.md`, which carries a digest of itself so that an update can tell if it was edited."""

import re

from mem.base.digests import digest
from mem.base.errors import MemError
from mem.edit.draft import Draft
from mem.edit.templates import render
from mem.kb.layout import INSTRUCTIONS
from mem.markdown.text import splice

_STAMP = "<!-- Written by mem-kb ({}). Keep the project's own rules in conventions/, not here. -->"


def fingerprint(text: str) -> str:
    """The same whatever git or an editor does to the white space."""
    return digest(" ".join(text.split()))[:8]


def packaged() -> str:
    text = render(INSTRUCTIONS)
    return f"{_STAMP.format(fingerprint(text))}\n{text}"


def objection(text: str) -> str:
    """Why this `MEM.md` may not be replaced; empty if it may."""
    stamp = re.match(r"<!-- Written by mem-kb \((\w+)\).*?-->", text)
    if stamp is None:
        return "is not ours" if text.strip() else ""
    return "" if stamp[1] == fingerprint(text[stamp.end() :]) else "was edited"


def auto_update(draft: Draft) -> str:
    """Refresh from the installed package, and say how that went."""
    path, new = draft.kb.prefix + INSTRUCTIONS, packaged()
    try:
        old = draft.text(path)
        if fingerprint(old) == fingerprint(new):
            return "up-to-date with the installed package."
        if reason := objection(old) or ("" if old else "is missing"):
            return f"failed, because {INSTRUCTIONS} {reason}; see `mem update`."
        draft.write(path, splice(old, 0, len(old), new))
    except MemError as error:
        return f"failed: {error.message}."
    return "succeeded from the installed package."
