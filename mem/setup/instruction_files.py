"""Which of a project's instruction files each client loads when a session starts."""

import json
import os
import posixpath
import re
import tomllib
from pathlib import Path

from mem.base.errors import MemError
from mem.base.patterns import regex
from mem.edit.file_draft import FileDraft
from mem.kb.instructions import imports, is_instructions
from mem.markdown.parser import parse
from mem.setup.ignored import ignored
from mem.setup.user_file import UserFile

AGENTS, CLAUDE, GEMINI, OVERRIDE = "AGENTS.md", "CLAUDE.md", "GEMINI.md", "AGENTS.override.md"
CODEX_CONFIG, GEMINI_SETTINGS = ".codex/config.toml", ".gemini/settings.json"
_CLAUDES = (CLAUDE, ".claude/CLAUDE.md")
_MAX_IMPORT_DEPTH = 4
# In JSON with comments: a string, which stays, or a comment.
_STRING_OR_COMMENT = regex(r'(?s)("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/')


class InstructionFiles:
    """Names start at the project's folder."""

    def __init__(self, draft: FileDraft, home: Path) -> None:
        self._draft = draft
        self._home = home

    def loaded_by(self, client: str) -> list[str]:
        if client == "claude":
            return self._with_imports(self.existing(*_CLAUDES))
        if client == "gemini":
            return self._with_imports(self.existing(*self.gemini_names()))
        if client == "codex" and self.text(OVERRIDE).strip():
            return [OVERRIDE]
        if client == "codex":
            return self.existing(AGENTS, *self._codex_fallbacks())[:1]
        if client == "opencode":
            return self.existing(AGENTS, CLAUDE)[:1]
        if client == "vscode":
            return self.existing(AGENTS, *_CLAUDES, ".github/copilot-instructions.md")
        return self.existing(AGENTS, CLAUDE)

    def hidden_by_new_agents_file(self) -> list[str]:
        """OpenCode and Codex fall back on these only while there is no `AGENTS.md`."""
        if self.existing(AGENTS):
            return []
        return self.fallbacks()

    def fallbacks(self) -> list[str]:
        return [name for name in self.existing(CLAUDE, *self._codex_fallbacks()) if name != AGENTS]

    def is_ignored(self, name: str) -> bool:
        return bool(ignored(self._draft, [self._path(name)]))

    def has_nested_agents_files(self) -> bool:
        own = self._draft.path_of(self._home / AGENTS)
        return any(path.endswith(f"/{AGENTS}") and path != own for path in self._draft.tree.files)

    def gemini_names(self) -> list[str]:
        try:
            settings = json.loads(_STRING_OR_COMMENT.sub(r"\1", self.text(GEMINI_SETTINGS)))
            return _names(settings["context"]["fileName"]) or [GEMINI]
        except (ValueError, RecursionError, KeyError, TypeError):
            return [GEMINI]

    def imported_by(self, name: str) -> list[str]:
        """Directly or not."""
        return self._with_imports([name])[1:]

    def existing(self, *names: str) -> list[str]:
        """A file that goes by several names is given once."""
        found = dict.fromkeys(map(self._followed, names))
        return [
            name
            for name in found
            if os.path.isfile(self._home / name) or self._path(name) in self._draft.touched
        ]

    def open(self, name: str) -> UserFile:
        return UserFile(self._draft, self._home, self._followed(name))

    def text(self, name: str) -> str:
        """Empty for a file that cannot be read, or that lies outside the project."""
        try:
            return self.open(name).text
        except MemError:
            return ""

    def _path(self, name: str) -> str:
        return self._draft.path_of(self._home / name)

    def _followed(self, name: str) -> str:
        """The one name of files that are links to each other."""
        location = self._home / name
        # Where git may not make a symlink, it writes a file that holds only the target.
        if os.path.isfile(location) and location.stat().st_size < 100:
            target = location.read_bytes().decode(errors="replace")
            if re.fullmatch(r"[\w./-]+\.md", target) and os.path.isfile(location.parent / target):
                name = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
        real = os.path.realpath(self._home / name)
        known = (AGENTS, *_CLAUDES, GEMINI)
        return next((each for each in known if os.path.realpath(self._home / each) == real), name)

    def _with_imports(self, names: list[str]) -> list[str]:
        found, latest = list(names), names
        for _ in range(_MAX_IMPORT_DEPTH):
            imported = self.existing(*(each for name in latest for each in self._imports(name)))
            latest = [name for name in imported if name not in found]
            found += latest
        return found

    def _imports(self, name: str) -> list[str]:
        try:
            links = list(imports(parse(self.text(name)), CLAUDE))
        except MemError:
            return []
        folder = posixpath.dirname(name)
        return [posixpath.normpath(posixpath.join(folder, link.target)) for link in links]

    def _codex_fallbacks(self) -> list[str]:
        try:
            config = tomllib.loads(self.text(CODEX_CONFIG))
        except (ValueError, RecursionError):
            return []
        return _names(config.get("project_doc_fallback_filenames"))


def _names(setting: object) -> list[str]:
    """Those of a setting's file names that the block can be added to."""
    names = setting if isinstance(setting, list) else [setting]
    return [
        posixpath.normpath(name)
        for name in names
        if isinstance(name, str) and name.isprintable()
        if name.endswith(".md") or is_instructions(name)
    ]
