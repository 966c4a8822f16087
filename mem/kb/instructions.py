"""The files that agents' clients load: what they import, and which files they apply to."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from mem.base.errors import Unreadable
from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.markdown.document import Document, Link, Snippet

START, END = "<!-- mem:start -->", "<!-- mem:end -->"  # around what `mem` writes in one
_INSTRUCTIONS = regex(
    r"""(?:^|/)(?:
        (?:AGENTS?|CLAUDE|GEMINI|SKILL)(?:\.local|\.override)?\.md$
      | \.(?:claude|agents|codex|cursor|gemini|kiro|opencode|roo|windsurf)/
      | \.(?:cursor|windsurf|cline|roo)rules(?:/|$)
      | \.github/(?:copilot-instructions\.md$|(?:instructions|prompts|agents|skills)/)
    )""",
    re.VERBOSE,
)
# `See @docs/style.md.`, `@../AGENTS.md#setup`, `@my\ notes.md`
_IMPORT = regex(
    r"""(?<![^\s*_(])@
        (?P<path> [\w.] (?:[\w./+-]|\\\ )*? )
        (?= (?:\#[\w-]*)? [.,;:!?)*_]* (?:\s|$) | [。、，] )""",
    re.VERBOSE,
)
# `README`, `Makefile`. Any other single word is a person or a decorator.
_BARE_FILE = regex(r"[A-Z]{4,}|[A-Z][a-z]+file")
# `[title](url)`, `path/to/x.md`, `docs/<name>.md`, `{baseDir}/x.md`, `$ROOT/x.md`
_PLACEHOLDER = regex(
    r"""^(?:\./)?(?:[\w-]*[-_])?(?:url|uri|href|link|path|target|file|filename|\.{3}|…)$
      | (?:^|/)path[-_/]to[-_/] | <[^<>]+> | \{[^{}]+\} | (?:^|/)\$\w | /(?:\.{3}|…)(?:/|$)""",
    re.IGNORECASE | re.VERBOSE,
)
# For each client's rule files, the key that says which files a rule is for.
_GLOB_KEYS = {
    regex(r"(?:^|/)\.(?:cursor|windsurf)/rules/"): "globs",
    regex(r"(?:^|/)(?:\.claude/rules/|\.clinerules/)"): "paths",
    regex(r"(?:^|/)\.github/instructions/"): "applyTo",
    regex(r"(?:^|/)\.kiro/steering/"): "fileMatchPattern",
}
# One of `src/**, "*.{ts,tsx}"`
_GLOB = regex(
    r"""(?<=\s)\#.*                      # a comment
      | (?<=\s)(?:-|[|>][-+]?)(?=\s|$)   # opens a list's item, or a text of several lines
      | (?P<glob>(?:
            \{(?:[^{}\n]|\{[^{}\n]*\})*\}  # a comma within braces does not end it
          | [^\s,"']
          | (?<=\w)\ (?=\w)              # nor does a space within a name
        )+)""",
    re.VERBOSE,
)
_BRACES = regex(r"\{([^{}]*)\}")
_MAX_EXPANSIONS = 200
_CODEX_NAMES = ("AGENTS.md", "AGENTS.override.md")  # in one folder, the second hides the first
_CODEX_BYTES = 32 * 1024


def is_instructions(path: str) -> bool:
    return bool(_INSTRUCTIONS.search(path))


def is_placeholder(target: str) -> bool:
    return bool(_PLACEHOLDER.search(target))


def is_given_as_example(text: str, link: Link) -> bool:
    """As in `Example: [schema](prisma/schema.md)`."""
    before = text[text.rfind("\n", 0, link.start) + 1 : link.start]
    return bool(re.search(r"(?i)\b(?:for example\b|example\W*:|e\.g\.)[^.]*\[", before))


def project_of(path: str) -> str:
    """The folder that instructions are for: `web` for `web/.cursor/rules/a.mdc`."""
    found = _INSTRUCTIONS.search(path)
    return path[: found.start()] if found else posixpath.dirname(path)


def starting_folders(path: str) -> list[str]:
    """Where a path in this file may start. An agent works at the root, and tries the others."""
    skill = re.match(r"(?:.*/)?skills/[^/]+(?=/)", path)
    skills = [skill[0]] if skill else []
    return list(dict.fromkeys([posixpath.dirname(path), *skills, project_of(path), ""]))


def imports(document: Document, path: str) -> Iterator[Link]:
    """Each `@name` that may be a file. Only the tree can tell it from `@scope/package`."""
    if "@" not in document.text or not is_instructions(path):
        return
    for found in _IMPORT.finditer(document.text, document.frontmatter.end):
        name, start = found["path"], found.start()
        is_path = "/" in name or "." in name.rstrip(".") or _BARE_FILE.fullmatch(name)
        others = (*document.whole_links, *document.comments)
        is_enclosed = any(other.start <= start < other.end for other in others)
        if is_path and document.in_prose(start) and not is_enclosed:
            yield Link("import", name.replace("\\ ", " "), *found.span("path"))


def glob_key(path: str) -> str:
    """Empty for a file that no client applies by pattern."""
    keys = (key for folder, key in _GLOB_KEYS.items() if folder.search(path))
    return next(keys, "")


def globs(document: Document, key: str) -> Iterator[Snippet]:
    """Read from the text, because Cursor's `globs: **/*.ts` is not YAML."""
    fields = document.frontmatter.data
    trigger = fields.get("trigger") or fields.get("inclusion") or "glob"
    if str(fields.get("alwaysApply")).lower() == "true" or trigger not in ("glob", "fileMatch"):
        return
    lines = re.compile(rf"(?m)^{key}:(.*(?:\n(?:[ \t#-].*|\r?$))*)")
    stated = lines.search(document.text, 0, document.frontmatter.closing)
    if not stated:
        return
    start, end = stated.span(1)
    if in_brackets := re.compile(r"(?s)\s*\[(.*)\]\s*(?:#.*)?").fullmatch(
        document.text, start, end
    ):
        start, end = in_brackets.span(1)
    for found in _GLOB.finditer(document.text, start, end):
        if found["glob"] and found["glob"] not in ("null", "~"):
            yield Snippet(found["glob"], *found.span("glob"))


def expanded(glob: str) -> list[str]:
    """`*.{ts,tsx}` is `*.ts` and `*.tsx`. Empty if there are too many to try."""
    done, waiting = [], [glob]
    while waiting:
        pattern = waiting.pop()
        if braces := _BRACES.search(pattern):
            before, after = pattern[: braces.start()], pattern[braces.end() :]
            waiting += (before + choice.strip() + after for choice in braces[1].split(","))
        else:
            done.append(pattern)
        if len(done) > _MAX_EXPANSIONS:
            return []
    return done


class Codex:
    """Which files Codex reads, in which order, and how much of them."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def limit(self) -> int:
        config = self.read(".codex/config.toml").decode(errors="replace")
        stated = re.search(r"(?m)^\s*project_doc_max_bytes\s*=\s*(\d[\d_]*)", config)
        return int(stated[1].replace("_", "")) if stated else _CODEX_BYTES

    @cached_property
    def chains(self) -> dict[str, list[list[str]]]:
        """For each file, those that are read before it. A symlink gives it a second such list."""
        by_folder = {}
        for name in _CODEX_NAMES:
            for path in (path for path in self._tree.files if f"/{path}".endswith(f"/{name}")):
                if self.read(real := self._followed(path)).strip():
                    by_folder[posixpath.dirname(path)] = real
        chains: dict[str, list[list[str]]] = {}
        for folder, path in sorted(by_folder.items()):
            parts = folder.split("/") if folder else []
            above = ("/".join(parts[:depth]) for depth in range(len(parts)))
            chains.setdefault(path, []).append([by_folder[f] for f in above if f in by_folder])
        return chains

    def read(self, path: str) -> bytes:
        try:
            return self._tree.read(path) if path in self._tree.files else b""
        except Unreadable:
            return b""

    def _followed(self, path: str) -> str:
        """AGENTS.md is often a symlink to CLAUDE.md."""
        location = self._tree.root / path
        if not location.is_symlink():
            return path
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), os.readlink(location)))
