"""The settings in effect. `schemas/config.schema.json` defines every key and its default."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, NamedTuple

from mem.base.errors import MemError
from mem.base.resources import SCHEMAS
from mem.kb.layout import FolderSetting


class ConfigProblem(NamedTuple):
    message: str
    start: int
    key: str  # dotted; empty when a whole block could not be read
    may_withhold: bool = False  # what was lost may have named pages to withhold


class Config:
    """Valid settings by dotted key, such as `lint.stale_days.page`, and what was wrong."""

    def __init__(
        self,
        path: str,
        stated: dict[str, Any],
        starts: dict[str, int],
        problems: list[ConfigProblem],
    ) -> None:
        self.path = path
        self.stated = stated
        self.starts = starts  # where each key stands in the file
        self.problems = problems
        self._values: dict[str, Any] = {}

    def __getitem__(self, key: str) -> Any:
        if key not in self._values:
            value: Any = self.stated
            for step in key.split("."):
                value = value.get(step) if isinstance(value, dict) else None
            self._values[key] = settings()[key].get("default") if value is None else value
        return self._values[key]

    @property
    def key(self) -> str:
        return self.dump()

    def texts(self, key: str) -> list[str]:
        return as_list(self[key])

    @cached_property
    def statuses(self) -> dict[str, str]:
        """The project's own statuses, each with its state."""
        states = ("open", "closed")
        return {name: state for state in states for name in self.texts(f"memory.statuses.{state}")}

    @cached_property
    def folders(self) -> dict[str, FolderSetting]:
        """By path from the root, ending in `/`."""
        folders = {}
        for folder, value in (self["folders"] or {}).items():
            if isinstance(value, str):
                value = {"tense" if value in ("present", "record") else "kind": value}
            kind = "decision" if value.get("kind") == "adr" else value.get("kind", "")
            name = folder.replace("\\", "/").removeprefix("./").strip("/")
            folders[f"{name}/"] = FolderSetting(kind, value.get("tense", ""))
        return folders

    def dump(self) -> str:
        return json.dumps([self.path, self.stated, self.starts, self.problems])

    @classmethod
    def load(cls, data: str) -> "Config":
        path, stated, starts, problems = json.loads(data)
        return cls(path, stated, starts, [ConfigProblem(*problem) for problem in problems])


@cache
def settings() -> dict[str, dict[str, Any]]:
    """The schema of every setting, by dotted key."""

    def leaves(schema: dict[str, Any], prefix: str) -> Iterator[tuple[str, dict[str, Any]]]:
        for key, child in schema["properties"].items():
            if "properties" in child:
                yield from leaves(child, f"{prefix}{key}.")
            else:
                yield prefix + key, child

    return dict(leaves(json.loads((SCHEMAS / "config.schema.json").read_bytes()), ""))


def as_list(value: str | list[str] | None) -> list[str]:
    """A list, which may have been written as one comma-separated string."""
    items = value.split(",") if isinstance(value, str) else value or []
    return [item.strip() for item in items if item.strip()]


def matcher(patterns: list[str]) -> Callable[[str], bool]:
    """Tests a path against patterns written as in `.gitignore`."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except (ValueError, re.error) as error:
        raise MemError("bad-config", f"a path pattern in the config is invalid: {error}") from None


def listed_matcher(pattern: str) -> Callable[[str], bool]:
    """For a pattern on a page, where `app/[item-id]/*` may well name a folder with brackets."""
    literal = pattern.replace("[", r"\[")
    for readings in ([pattern, literal], [literal]):
        with suppress(MemError):
            return matcher(readings)
    return lambda path: False
