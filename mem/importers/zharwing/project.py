"""What `project.json` decides: who may read a page, and the tags that its path earns."""

import json
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from mem.base.errors import MemError, Unreadable
from mem.edit.creating import slug
from mem.importers.reading import read_inside
from mem.importers.records import Bad

SERVED = ("ai-eligible", "ai-pinned")
UNREVIEWED = "review-required"
_LABELS = (*SERVED, UNREVIEWED, "human-only", "private", "never-send")
# What a project has when its policy leaves a list out, as far as it can match Markdown.
_PATTERNS = {
    "neverSendPatterns": ["private/**", "**/*.secret.*", "**/secrets/**", "**/credentials/**"],
    "ignorePatterns": [".env", ".env.*", "secrets.*", "node_modules/", "dist/", "build/"],
}


class Project(NamedTuple):
    folder: Path
    id: str
    default: object  # the visibility of a page that states none
    never_send: list[str]
    ignored: list[str]
    rules: list[dict[str, Any]]

    def visibility(self, stated: object, paths: Sequence[str]) -> str:
        label = str(stated) if stated in _LABELS else UNREVIEWED
        if self._matches(self.never_send, paths):
            return "never-send"
        is_ignored = self._matches(self.ignored, paths)
        return UNREVIEWED if is_ignored and label in SERVED else label

    def _matches(self, patterns: list[str], paths: Sequence[str]) -> bool:
        """Zharwing tests whole paths, so a pattern may name the folders above the project."""
        top = self.folder.resolve().as_posix().lower()
        return any(
            _covers(pattern, path)
            or _fits(f"{top}/{path.lower()}", pattern.lower().replace("\\", "/"))
            for pattern in patterns
            for path in paths
        )

    def tags(self, path: str) -> list[str]:
        parts = _segments(path)
        return [slug(name) for rule in self.rules for name in _names(rule, parts)]


def read_object(folder: Path, name: str) -> dict[str, Any] | Bad:
    try:
        data = json.loads(read_inside(folder, folder / name))
        json.dumps(data, ensure_ascii=False).encode()  # JSON can spell half a character
    except Unreadable as error:
        return Bad(name, error.message)
    except (ValueError, RuntimeError) as error:
        line = f":{error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        return Bad(name + line, f"not JSON: {getattr(error, 'msg', 'too deep, or not Unicode')}")
    return data if isinstance(data, dict) else Bad(name, "not a JSON object")


def read_project(folder: Path) -> Project | Bad:
    if not (folder / "project.json").is_file():
        hint = "give one project's folder: `projects/<slug>` in the Zharwing store"
        raise MemError("no-records", f"{folder} has no project.json", hint)
    data = read_object(folder, "project.json")
    if isinstance(data, Bad):
        return data
    policy = data.get("privacyPolicy", {})
    if not isinstance(policy, dict):
        return Bad("project.json", "`privacyPolicy` is not an object")
    lists = {key: policy.get(key, usual) for key, usual in _PATTERNS.items()}
    for key, patterns in lists.items():
        if not (isinstance(patterns, list) and all(isinstance(each, str) for each in patterns)):
            return Bad("project.json", f"`{key}` is not a list of strings")
    rules = data.get("graphRules") or data.get("graph_rules") or []
    if not isinstance(rules, list):
        return Bad("project.json", "`graphRules` is not a list")
    return Project(
        folder=folder,
        id=str(data.get("id") or folder.resolve().name),
        default=policy.get("defaultVisibility", SERVED[0]),
        never_send=lists["neverSendPatterns"],
        ignored=lists["ignorePatterns"],
        rules=[
            {key.replace("_", "").lower(): value for key, value in rule.items()}
            for rule in rules
            if isinstance(rule, dict)
        ],
    )


def _segments(path: str) -> list[str]:
    return [part for part in path.lower().replace("\\", "/").split("/") if part]


def _fits(text: str, pattern: str) -> bool:
    return fnmatchcase(text, pattern.replace("[", "[[]"))


def _covers(pattern: str, path: str) -> bool:
    """At any depth, and `*` crosses folders: where in doubt, a page is withheld."""
    glob = "/".join(_segments(pattern)).replace("**/", "*")
    whole = "/" + "/".join(_segments(path))
    return bool(glob) and (_fits(whole, f"*/{glob}") or _fits(whole, f"*/{glob}/*"))


def _names(rule: dict[str, Any], parts: list[str]) -> Iterator[str]:
    """The node that a graph rule makes of a path, and its parent topic."""
    globs = _segments(str(rule.get("match") or ""))
    fixed = globs[: globs.index("**")] if "**" in globs else globs
    if not (globs and rule.get("nodetype")) or len(parts) < len(fixed):
        return
    for part, glob in zip(parts, fixed, strict=False):
        is_same_name = "*" not in glob and slug(part.removesuffix(".md")) == slug(glob)
        if not (_fits(part, glob) or is_same_name):
            return
    stated = (rule.get(key) for key in ("slugfromsegment", "segment"))
    usual = fixed.index("*") if "*" in fixed else len(fixed) - 1
    at = next((each for each in stated if isinstance(each, int)), usual)
    segment = parts[at].removesuffix(".md") if 0 <= at < len(parts) else ""
    names = (rule.get("slug") or segment or rule.get("label"), rule.get("topic"))
    yield from (name for name in names if name and isinstance(name, str))
