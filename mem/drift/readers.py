"""Whom a page is for, which says whose files and names it speaks of."""

import re
from enum import Enum, auto

from mem.drift.checks.scene import Scene
from mem.kb.instructions import is_instructions
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.markdown.vocabulary import words
from mem.source.syntaxes import is_code


class Purpose(Enum):
    RECORD = auto()  # it tells what was planned, found or done at one time
    DECISION = auto()  # a record that still binds
    CONTRIBUTING = auto()  # it is about this repository
    GUIDE = auto()  # it is for the project's users, and much of it is about their code


_FOR_CONTRIBUTORS = re.compile(
    r"\b(?:contribut\w+|architecture|develop(?:ment|ing)|hacking|internals?|maintain\w+"
    r"|releasing|codebase|memory bank|steering)\b"
)
_RECORD_TITLE = re.compile(
    r"""\b(?:plan|proposal|rfc|prd|report|audit|assessment|analysis|investigation|retrospective
           |post\ ?mortem|roadmap|handoff|summary|findings|progress|status|checklist|blueprint
           |complete|completed|completion|refactor|refactoring|review|results|design|spec|fix|fixes)$
      | \b(?:phase|sprint|wave|session|milestone|issue|pr)\ \d | \b20\d\d\ \d\d\ \d\d\b""",
    re.VERBOSE,
)
_CHECKBOX = re.compile(r"(?m)^\s*[-*] \[[xX]\]")
_RECORD_FIELD = re.compile(
    r"(?im)^\W{0,6}(?:date|branch|pr|issue|commit)\W{0,2}:"
    r"|^\W{0,6}status\W{0,2}:\W*"
    r"(?:complete|done|implemented|draft|propos|plan|in progress|resolved|fixed)"
)


def purpose(kb: KnowledgeBase, scene: Scene, text: str) -> Purpose:
    page = scene.page
    if not page.speaks_of_today:
        return Purpose.DECISION
    is_for_agents = (is_instructions(page.path) and page.path.startswith(".")) or stem(
        page.path
    ) in ("AGENTS", "CLAUDE", "GEMINI")
    if (kb.is_mem and kb.owns(page.path)) or (is_for_agents and "/specs/" not in page.path):
        return Purpose.CONTRIBUTING
    if _is_record(scene, text):
        return Purpose.RECORD
    if _FOR_CONTRIBUTORS.search(words(page.path.replace("/", " "))) or _cites_source(scene):
        return Purpose.CONTRIBUTING
    return Purpose.GUIDE


def _is_record(scene: Scene, text: str) -> bool:
    page = scene.page
    start = page.headings[0].start if page.headings else 0
    titles = (words(part) for part in (stem(page.path), *re.split(r"[:—–(]| - ", page.title)))
    return (
        any(map(_RECORD_TITLE.search, titles))
        or len(_CHECKBOX.findall(text)) >= 3
        or bool(_RECORD_FIELD.search(text, start, start + 600))
    )


def _cites_source(scene: Scene) -> bool:
    """Users are not told where the project keeps its code."""
    paths, page = scene.paths, scene.page.path
    named = {c.name for c in scene.claims if c.kind in ("path", "file", "place", "branch")}
    code = [name for name in named if "/" in name and is_code(name)]
    known = [name for name in code if paths.existing(name, page) or paths.gone(name, page)]
    return len(known) >= 2 and len(known) * 2 > len(code)
