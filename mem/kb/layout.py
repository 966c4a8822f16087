"""What a page's place in the folders says about it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from mem.base.patterns import regex
from mem.kb.kinds import FILE_KINDS, FOLDER_KINDS, FOLDER_STAGES, KINDS
from mem.markdown.vocabulary import words

DEFAULT_FOLDER = "MEM"
INSTRUCTIONS = "MEM.md"
CONFIG = "MEM.config.md"
INDEX = "MEM.index.md"
PROJECT = "MEM.project.md"
# A knowledge base's own schemas and templates. Dot folders hold no pages and are never published.
OWN_FOLDER = ".mem"
INBOX = "drafts/inbox/"
SESSIONS = "sessions/"  # in the folder of the logs

INDEX_NAMES = ("MEM.index", "index", "_index", "README")
TECHNICAL_FILES = frozenset({"MEM.remote-cache.md", "MEM.upgrades.md", "MEM.upgrade.md"})

_INDEX_STEMS = {name.lower() for name in INDEX_NAMES}
_RECORD_WORDS = (
    "plan|proposal|rfc|prd|report|audit|assessment|analysis|investigation|retrospective|postmortem|"
    "roadmap|backlog|todos?|handoff|preflight|baseline|migration|refactor|refactoring|progress|"
    "milestone|summary|changelog|release notes"
)
_RECORD_NAME = (
    rf"\b(?:{_RECORD_WORDS})(?: v?\d+| q\d)*$|^(?:{_RECORD_WORDS}) \d|\b20\d\d ?\d\d ?\d\d\b"
)
_TEMPLATE = regex(r"(?:^|[-_. ])template$|^_?template(?:[-_.]\w+)?$", re.IGNORECASE)


class FolderSetting(NamedTuple):
    kind: str = ""
    tense: str = ""


class Place(NamedTuple):
    kind: str  # decision, task, doc, ...
    role: str  # page; or index, template or core, which need none of their kind's structure
    stage: str  # current, done, archive, or empty
    tense: str  # present or record
    area: str  # the folder that gave the kind, from the root, ending in `/`; empty for the root


def stem(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def locate(
    relative: str, root_name: str, settings: Mapping[str, FolderSetting], is_mem: bool = True
) -> Place:
    """Classify a path from the knowledge base's root. `root_name` lets `--kb docs/adr` count."""
    *folders, name = relative.split("/")
    kind = "doc" if relative.startswith("MEM.") else FOLDER_KINDS.get(_plain(root_name), "doc")
    stage = tense = area = walked = ""
    settled = False  # the config has spoken, or the folders below belong to an extension
    for folder in folders:
        walked += f"{folder}/"
        set_kind, set_tense = settings.get(walked) or ("", "")
        named = FOLDER_KINDS.get(_plain(folder))
        tense = set_tense or tense
        if set_kind:
            kind, area, settled = set_kind, walked, True
        elif named and not settled and _overrides(named, kind, top=walked == f"{folder}/"):
            kind, area, settled = named, walked, named == "extension"
        if stage != "archive":
            stage = FOLDER_STAGES.get(_plain(folder), stage)
    if kind == "doc" and not settled:
        kind = FILE_KINDS.get(stem(name).lower(), kind)
    if not tense and not is_mem and kind in ("doc", "architecture") and _is_record_name(name):
        tense = "record"
    if not tense:
        tense = "record" if KINDS[kind].is_record or stage in ("done", "archive") else "present"
    return Place(kind, _role(folders, name), stage, tense, area)


@lru_cache(maxsize=256)
def _plain(folder: str) -> str:
    """`03-Decision_Records` and `.tickets` are the usual names too."""
    return folder.lower().replace("_", "-").lstrip("0123456789.- ")


def _overrides(inner: str, outer: str, top: bool) -> bool:
    """Whether a folder's name says more than its parent's: `docs/adr` does, `tasks/docs` not."""
    if top:
        return True
    if inner == "extension" or outer in ("log", "draft"):
        return False
    if KINDS[outer].is_record or outer == "troubleshooting":
        return outer == "record" and inner in ("task", "decision")
    return inner != "doc"


def _is_record_name(name: str) -> bool:
    """Outside the MEM layout, plans and reports often lie loose among the documentation."""
    return bool(re.search(_RECORD_NAME, words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", stem(name)))))


def _role(folders: list[str], name: str) -> str:
    subject, _, last = _plain(stem(name)).rpartition("-")
    if stem(name).lower() in _INDEX_STEMS or (last == "index" and subject in FOLDER_KINDS):
        return "index"
    if not folders and name.startswith("MEM.") and name != PROJECT:
        return "core"
    in_templates = any(_plain(folder) == "templates" for folder in folders)
    return "template" if in_templates or _is_template(stem(name)) else "page"


def _is_template(name: str) -> bool:
    if re.match(
        r"(?i)(?:m?adr|decision)[-_]template(?:[-_.]|$)", name
    ):  # `adr-template-bare-minimal`
        return True
    # `adr-template` is one; `2026-03-02-use-an-email-template` is about one.
    is_named_so = "template" in name.lower() and bool(_TEMPLATE.search(name))
    return is_named_so and len(re.findall(r"[^\W\d_]+", name)) <= 3
