"""Whom a page is for, which says whose files and names it speaks of."""

import re
from enum import Enum, auto

from mem.base.patterns import regex
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim
from mem.kb.instructions import is_instructions
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.markdown.vocabulary import words
from mem.source.syntaxes import is_code


class Purpose(Enum):
    RECORD = auto()  # it tells what was planned, found or done at one time
    DECISION = auto()  # a record that still binds
    CONTRIBUTING = auto()  # it is about this repository
    CITING = auto()  # it seems to be, by a word in its path or as it cites the source files
    GUIDE = auto()  # it is for the project's users, and much of it is about their code


# These are in the spelling of `words`: the name of a page or of a folder above it, and a heading.
_CONTRIBUTORS_NAME = regex(
    r"""\b(?:contribut\w+|architecture|develop(?:ment|ing)|hacking|internals?|maintainers?
            |releasing|codebase|memory\ bank)\b""",
    re.VERBOSE,
)
_CONTRIBUTORS_SECTION = regex(
    r"""^(?:local\ )?(?:contributing|development|developing|hacking|architecture|internals)\b
      | \b(?:(?:repo|repository|code|source)\ (?:structure|layout|organi[sz]ation)|from\ source
            |running\ (?:the\ )?tests|key\ files|source\ files)\b""",
    re.VERBOSE,
)
_RECORD_TITLE = regex(
    r"""\b(?:plan|proposal|rfc|prd|retrospective|post\ ?mortem|roadmap|handoff|blueprint|findings
           |investigation|evidence|old|complete|completed|completion)$
      | \b(?:phase|sprint|wave|session|milestone|issue|pr)\ \d
      | \b20\d\d\ ?[01]\d\ ?[0-3]\d(?:\b|t)""",
    re.VERBOSE,
)
# "Code review" and "Order status" may as well be chapters of a manual.
_PERHAPS_RECORD_TITLE = regex(
    r"""\b(?:report|audit|assessment|analysis|summary|progress|status|checklist|review|results|design
           |spec|specification|refactor|refactoring|fix|fixes|improvements|recommendations|notes)$""",
    re.VERBOSE,
)
# `**Date:** …`, `> Status: Implemented`, `Version: 2 | Status: ✅`
_RECORD_FIELD = regex(
    r"""(?:^|\ \|\ )\W{0,6}
        (?: (?:(?:(?:review|audit|analysis|report)\ )?date|data|fecha|datum|дата|日期)
                \W{0,2}[:：]\W*\w*\W*\d
          | (?:branch|pr|issue|commit)\W{0,2}:[ *]*[`#\[]
          | status\W{0,2}:\W*?(?:✅|complete|done|implemented|draft|propos|plan|in\ progress
                                |resolved|fixed))""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# "This feature has been removed", "This page describes the old API"
_SAYS_IT_IS_PAST = regex(
    r"""(?i)\bthis\ (?:[\w-]+\ ){1,2}
        (?:(?:is|was|has\ been)\ (?:now\ )?\W*(?:obsolete|deprecated|removed|outdated|archived)
          |describes\ (?:the|an)\ \W*(?:old|legacy)\b)""",
    re.VERBOSE,
)
_WORK_FOLDER = regex(
    r"(?i)(?:^|/)(?:work[-_]?items|initiatives|worklogs?|archived?[-_][^/]*|[a-z]+-\d{2,6})/"
)
# The sections of a plan, and of a report on one change. In the spelling of `words`.
_RECORD_SECTION = regex(
    r"""(?:\d+\ )*(problem\ statement|changes\ made|files\ (?:modified|changed|created)
        |modified\ files|(?:implementation|migration)\ (?:plan|status|phases|steps|timeline)
        |phase(?=\ \d)|success\ (?:criteria|metrics)|open\ questions|proposed
        |lessons\ learned)\b""",
    re.VERBOSE,
)
_TICKED = regex(r"(?m)^\s*[-*] \[[xX]\]")
_LONG = 500  # tokens
_OPENING = 600  # characters from the title on


def purpose(kb: KnowledgeBase, scene: Scene) -> Purpose:
    page = scene.page
    if not page.speaks_of_today:
        return Purpose.DECISION
    if _is_memory(kb, page) or _instructs_own_agents(page.path):
        return Purpose.CONTRIBUTING
    is_standing = page.path in ("README.md", "CONTRIBUTING.md") or _is_said_to_be_present(kb, page)
    if not is_standing and _is_record(scene):
        return Purpose.RECORD
    if page.kind == "convention" or _CONTRIBUTORS_NAME.fullmatch(words(stem(page.path))):
        return Purpose.CONTRIBUTING
    # One word of a path says less: write-ups are kept in `development/` too.
    if named := _CONTRIBUTORS_NAME.search(words(page.path)):
        return Purpose.CONTRIBUTING if is_standing or named[0] == "memory bank" else Purpose.CITING
    cites_source = page.path != "README.md" and _cites_source(scene)
    return Purpose.CITING if cites_source else Purpose.GUIDE


def in_section(page: Page, claim: Claim, of_page: Purpose) -> Purpose:
    """A guide, and most of all a README, often has a part for contributors."""
    if of_page is not Purpose.GUIDE:
        return of_page
    level = 7
    for heading in reversed(page.headings):
        if heading.start <= claim.start and 1 < heading.level < level:
            level = heading.level
            if _CONTRIBUTORS_SECTION.search(words(heading.text)):
                return Purpose.CONTRIBUTING
    return of_page


def of_sections(page: Page, of_page: Purpose) -> set[Purpose]:
    """All that `in_section` may give."""
    titles = (words(heading.text) for heading in page.headings if heading.level > 1)
    if of_page is Purpose.GUIDE and any(map(_CONTRIBUTORS_SECTION.search, titles)):
        return {of_page, Purpose.CONTRIBUTING}
    return {of_page}


def is_readers_file(claim: Claim) -> bool:
    """In a guide, `package.json` is its reader's, though the project has one too."""
    return claim.kind in ("path", "argument") and "/" not in claim.name and not is_code(claim.name)


def _instructs_own_agents(path: str) -> bool:
    """A skill outside a client's own folder is one that the project ships to its users."""
    is_loaded = path.startswith(".") or stem(path) != "SKILL"
    return is_instructions(path) and is_loaded and "/specs/" not in path


def _is_memory(kb: KnowledgeBase, page: Page) -> bool:
    """After `mem init docs`, the manual that a site publishes from there is still for users."""
    if not (kb.is_mem and kb.owns(page.path)):
        return False
    site = kb.publications.of(page.path)
    is_manual = site and site.root.startswith(kb.prefix) and not site.options.get("is_built_by_mem")
    return not is_manual or page.kind != "doc" or stem(page.path).startswith("MEM.")


def _is_said_to_be_present(kb: KnowledgeBase, page: Page) -> bool:
    path = kb.relative(page.path) if kb.owns(page.path) else page.path
    folders = kb.config.folders.items()
    return any(path.startswith(name) and stated.tense == "present" for name, stated in folders)


def _is_record(scene: Scene) -> bool:
    page, text = scene.page, scene.writing.text
    folder = page.path.rpartition("/")[0].rpartition("/")[2]
    if _WORK_FOLDER.search(page.path):
        return True
    titles = list(map(words, (folder, stem(page.path), *re.split(r"[:—–(]| - ", page.title))))
    start = page.headings[0].start if page.headings else 0
    opening = text[start : start + _OPENING]
    if any(map(_RECORD_TITLE.search, titles)) or _RECORD_FIELD.search(opening):
        return True
    if _SAYS_IT_IS_PAST.search(text[:_OPENING].partition("\n## ")[0]):
        return True
    matches = (_RECORD_SECTION.match(words(heading.text)) for heading in page.headings)
    sections = {match[1] for match in matches if match}
    if len(sections) >= 2:
        return True
    # A lesser sign counts on a long page that hardly anybody has gone back to.
    has_sign = (
        bool(sections)
        or any(map(_PERHAPS_RECORD_TITLE.search, titles))
        or len(_TICKED.findall(text)) >= 3
        or sum(claim.kind == "line" for claim in scene.claims) >= 3
    )
    return has_sign and page.tokens > _LONG and scene.writing.revisions() <= 2


def _cites_source(scene: Scene) -> bool:
    """Users are not told where the project keeps its code."""
    paths, page = scene.paths, scene.page.path
    named = {c.name for c in scene.claims if c.kind in ("path", "file", "place", "branch")}
    code = [name for name in named if "/" in name and is_code(name)]
    known = [name for name in code if paths.is_or_was(name, page)]
    return len(known) >= 2 and len(known) * 2 > len(code)
