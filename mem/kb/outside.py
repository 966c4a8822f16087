"""What its place says about a file that belongs to no knowledge base."""

import re
from collections.abc import Collection, Mapping

from mem.base.patterns import regex
from mem.kb.kinds import KINDS
from mem.kb.layout import FolderSetting, Place, locate, stem
from mem.markdown.vocabulary import words

_VERSION = regex(r"(?:v|version-?)(\d+(?:\.\d+)*)(?:\.x)?|(\d+(?:\.\d+)*)\.(?:x|\d+)")
# `UPGRADING.md`, `docs/migrate-to-v3.md`, `NEWS.md`, `whats-new-2.0.md`
_TELLS_OF_CHANGE = regex(
    r"""\b(?:upgrad(?:e|ing)|migrat(?:e|ing|ions?)|release\ notes?|breaking\ ?changes
           |what'?s\ new|deprecations?|announcements?)\b
      | ^change\ ?logs?\b | \bchange\ ?logs?(?:\ v?\d.*)?$
      | ^(?:news|releases|changes|history|todo|roadmap|plan|tasks|scratchpad)\b""",
    re.VERBOSE,
)
_RECORD_FOLDERS = frozenset(
    {"specs", "_posts", "posts", "news", "devlog", "versioned_docs", "legacy", "old", "outdated"}
)
# `migration-guide/`, `Release Notes/`, `old_docs/`
_FOLDER_OF_THE_PAST = regex(
    r"""(?:upgrad(?:e|es|ing)|migrat(?:ing|ions?))(?:\ guides?)?
      | release\ notes | breaking\ changes | announcements | change\ ?logs?
      | (?:legacy|old|archived?)\ ?docs? | docs?\ ?(?:legacy|old|archived?)""",
    re.VERBOSE,
)
_INSTRUCTIONS = frozenset({"agents", "claude", "gemini", "skill"})


def is_version(folder: str) -> bool:
    return bool(_VERSION.fullmatch(folder.rpartition("/")[2]))


def locate_outside(
    path: str, settings: Mapping[str, FolderSetting], folders: Collection[str]
) -> Place:
    """It has a tense and a role like any page, but is no item to open and close."""
    place = locate(path, "", settings, is_mem=False)
    kind = place.kind
    if KINDS[kind].is_item or kind == "extension":
        kind = "record" if place.tense == "record" else "doc"
    place = place._replace(kind=kind, area="")
    is_stated = any(path.startswith(folder) and settings[folder].tense for folder in settings)
    if is_stated:
        return place
    if stem(path).lower() in _INSTRUCTIONS and place.stage != "archive":  # wherever they lie
        return place._replace(kind="doc", tense="present")
    return place._replace(tense="record") if tells_of_the_past(path, folders) else place


def tells_of_the_past(path: str, folders: Collection[str]) -> bool:
    """A changelog, an upgrade guide, or the docs of an older version."""
    parts = path.split("/")[:-1]
    if _TELLS_OF_CHANGE.search(words(stem(path))) or _RECORD_FOLDERS.intersection(parts):
        return True
    if any(_FOLDER_OF_THE_PAST.fullmatch(words(part)) for part in parts):
        return True
    above = ("/".join(parts[: depth + 1]) for depth in range(len(parts)))
    return any(is_version(folder) and _is_superseded(folder, folders) for folder in above)


def _is_superseded(folder: str, folders: Collection[str]) -> bool:
    """Only the highest of several versions is current. One alone stands beside the current docs."""
    parent = folder.rpartition("/")[0]
    versions = [f for f in folders if f.rpartition("/")[0] == parent and is_version(f)]
    return len(versions) == 1 or folder != max(versions, key=_numbers, default=folder)


def _numbers(folder: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", folder.rpartition("/")[2])]
