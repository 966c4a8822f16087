"""Moves pages and folders, with the links to them and from them."""

import os
import posixpath
import re
from pathlib import Path

from mem.base.errors import Refused
from mem.base.trees import is_hidden, is_markdown
from mem.edit.draft import Draft
from mem.edit.markup import DEVICE_NAME, UNSAFE_IN_NAMES
from mem.edit.relinking import relink
from mem.edit.withholding import keep_withheld
from mem.kb.kinds import FOLDER_STAGES, KINDS
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page


def move(draft: Draft, moves: dict[str, str]) -> None:
    """Each old path is a file or a folder."""
    before = draft.kb
    files, folders = dict[str, str](), dict[str, str]()
    for old, new in moves.items():
        if old in before.tree.folders:
            inside = (p for p in _files_in(draft, old) if draft.exists(p))
            files |= {path: new + path[len(old) :] for path in inside}
            below = (p for p in before.tree.folders if f"{p}/".startswith(f"{old}/"))
            folders |= {path: new + path[len(old) :] for path in below}
        else:
            files[old] = new
    for old in files:
        if (before.tree.root / old).is_symlink():
            raise Refused("symlink", f"{old} is a symlink, which would break", "move it by hand")
    draft.rename(files)
    relink(draft, before, files | folders)
    keep_withheld(draft, before, files)
    _note_menus(draft, before, files)


def _note_menus(draft: Draft, before: KnowledgeBase, files: dict[str, str]) -> None:
    """A site's config is its owner's to edit. mdBook's menu is a page, and has been mended."""
    for site in before.publications.all:
        if site.tool != "mdbook" and (moved := sorted(files.keys() & site.navigation)):
            pages = moved[0] if len(moved) == 1 else f"{len(moved)} of the pages that moved"
            draft.notes.append(f"the menu of {site.config} lists {pages}: update it by hand")


def _files_in(draft: Draft, folder: str) -> list[str]:
    """Those that git ignores belong to the folder too."""
    paths = {path for path in draft.kb.tree.files if path.startswith(f"{folder}/")}
    for top, _, names in os.walk(draft.tree.root / folder):
        paths.update(draft.path_of(Path(top, name)) for name in names)
    return sorted(paths)


def destination(kb: KnowledgeBase, old: str, new: str, into: bool) -> str:
    """Where `mv` puts `old` when told `new`, which may be a folder to move it into."""
    if into or (new in kb.tree.folders and new != old):
        new = posixpath.join(new, posixpath.basename(old))
    elif old in kb.pages and not is_markdown(new):
        new += ".md"
    relative = kb.relative(new)
    if f"{new}/".startswith(f"{old}/") and new != old:
        raise Refused("bad-name", f"cannot move {old} into itself")
    if not new.startswith(kb.prefix) or relative.startswith("../"):
        raise Refused("outside", f"{new} is outside the knowledge base")
    added = [part for part in relative.split("/") if part not in old.split("/")]
    for name in added:
        if fault := _fault_of(name):
            raise Refused("bad-name", f"cannot move to {new}: {fault}")
    if kb.tree.ignored([new]) and not kb.tree.ignored([old]):
        raise Refused("ignored", f"git ignores {new}, so the page would drop out of the repository")
    return new


def _fault_of(name: str) -> str:
    if unsafe := re.search(UNSAFE_IN_NAMES, name):
        return f"links cannot hold {unsafe[0]!r}"
    if is_hidden(name) or len(os.fsencode(name)) > 255:
        return "the name is hidden, or too long"
    if device := re.search(DEVICE_NAME, name):
        return f"Windows reserves the name `{device[0]}`"
    if name.endswith((".", " ")):
        return "on Windows, no name ends in a dot or a space"
    return ""


def stage_path(kb: KnowledgeBase, page: Page, stage: str) -> str:
    """Where an item belongs when it is `current` or `done`, in the folders that its area has."""
    if page.stage == stage or (stage == "current" and not page.stage):
        return page.path
    area = kb.prefix + page.area
    parts = page.path.removeprefix(area).split("/")
    if page.stage == "archive":
        area = "/".join(p for p in area.split("/") if FOLDER_STAGES.get(p.lower()) != "archive")
        area = area if page.area else kb.prefix
    parts = [*(part for part in parts[:-1] if part.lower() not in FOLDER_STAGES), parts[-1]]
    return area + _stage_folder(kb, area, stage) + "/".join(parts)


def _stage_folder(kb: KnowledgeBase, area: str, stage: str) -> str:
    for name, meaning in FOLDER_STAGES.items():
        if meaning == stage and area + name in kb.tree.folders:
            return f"{name}/"
    return f"{stage}/" if stage == "done" or kb.is_mem else ""


def home_folder(kb: KnowledgeBase, kind: str) -> str:
    """Where a new page of that kind goes: the standard folder, unless they live elsewhere."""
    area = f"{kb.prefix}{KINDS[kind].folder}/"
    if area.rstrip("/") not in kb.tree.folders and (kind != "doc" or not kb.is_mem):
        peers = (page for page in kb.pages.all() if page.kind == kind and page.role == "page")
        used = [page.area for page in peers if page.stage != "archive"]
        if used and (kind != "log" or max(used)):
            area = kb.prefix + max(sorted(set(used)), key=used.count)
    return area + (_stage_folder(kb, area, "current") if KINDS[kind].is_item else "")
