"""Reads `MEM.config.md`: frontmatter, then fenced `yaml` blocks, the later overriding."""

import re
from collections.abc import Iterator
from typing import Any

from mem.base.patterns import regex
from mem.kb.config import Config, ConfigProblem, as_list, settings
from mem.kb.schemas import Schemas
from mem.markdown.document import Document, KeyPath
from mem.markdown.fields import as_texts
from mem.markdown.frontmatter import Yaml, read_yaml
from mem.markdown.parser import parse
from mem.markdown.text import unix_returns

# The config is a page too, so its frontmatter may describe it.
_PAGE_KEYS = ("title", "description", "date", "updated", "tags", "visibility")
# The key, or a misspelling of it, outside a comment.
_WITHHOLD = regex(r"""(?im)^[^#\r\n]*?\b(?P<key>with?h?[eo]ld\w*)["']?[ \t]*[:=]""")
# Earlier versions of the MEM specification had these names.
_FORMER_KEYS = {
    "archive_completed_tasks": "move_completed_tasks_to_done",
    "archive_resolved_oneoff_troubleshooting": "move_completed_troubleshooting_to_done",
    "auto_archive_completed_items": "mem_auto_archive_completed_items",  # dropped since
    "enable_operational_extensions": "extensions_enabled",
    "allow_extension_external_side_effects": "extensions_allow_external_side_effects",
    "require_confirmation_for_extension_side_effects": "extensions_require_confirmation",
}
_YAML_11 = {"yes": True, "on": True, "no": False, "off": False}


def read_config(path: str, text: str) -> Config:
    stated: dict[str, Any] = {}
    starts: dict[str, int] = {}
    problems, understood = [], []
    schemas, document = Schemas({}), parse(text)
    for data, places, problem in _blocks(document):
        if problem:
            key = "duplicate" if data and "twice" in problem.message else ""
            problems.append(ConfigProblem(f"invalid YAML: {problem.message}", problem.start, key))
        if not isinstance(data, dict):
            if data is not None:
                problems.append(ConfigProblem("expected `key: value` lines", places[()].start, ""))
            continue
        block_starts = {_dotted(keys).lower(): place.key for keys, place in places.items()}
        is_empty = not any(keys[:2] == ("memory", "withhold") and keys[2:] for keys in places)
        data = _tidied(data, "")
        is_empty = is_empty and not _patterns(data)
        for violation in schemas.violations("config", data):
            key = _dotted(violation.path)
            problems.append(ConfigProblem(violation.message, block_starts.get(key.lower(), 0), key))
            _drop(data, violation.path)
        if "memory.withhold" in block_starts and (_patterns(data) or (is_empty and not problem)):
            understood.append(block_starts["memory.withhold"])
        # A later block overrides an earlier one, but cannot lift what that withholds.
        if (earlier := _patterns(stated)) and isinstance(data.get("memory"), dict):
            data["memory"]["withhold"] = [*earlier, *_patterns(data)]
        _merge(stated, data)
        starts |= block_starts
    return Config(path, stated, starts, _with_lost_patterns(document, problems, understood))


def _patterns(data: dict[str, Any]) -> list[str]:
    memory = data.get("memory")
    patterns = memory.get("withhold") if isinstance(memory, dict) else None
    return as_list(patterns if isinstance(patterns, str) else as_texts(patterns))


def _with_lost_patterns(
    document: Document, problems: list[ConfigProblem], understood: list[int]
) -> list[ConfigProblem]:
    """Whatever the slip, a `withhold:` that took no effect must not pass in silence."""
    for found in _WITHHOLD.finditer(document.text):
        start = found.start("key")
        is_prose = any(code.start <= start < code.end for code in document.code)
        if is_prose or start in understood or start - 1 in understood:  # the key may be quoted
            continue
        if problems:
            return [problem._replace(may_withhold=True) for problem in problems]
        message = "this `withhold` has no effect; it belongs under `memory:`, in a `yaml` block"
        return [ConfigProblem(message, start, "memory.withhold", may_withhold=True)]
    return problems


def _blocks(document: Document) -> Iterator[Yaml]:
    data, places, problem = document.frontmatter[:3]
    yield Yaml({key: data[key] for key in data if key.lower() not in _PAGE_KEYS}, places, problem)
    source = unix_returns(document.text)
    for block in document.blocks:
        if block.language in ("yaml", "yml") and not block.quoted:
            fenced = source[block.start : block.end]
            first = fenced.find("\n") + 1
            content = re.sub(r"(?m)^ *(?:```+|~~~+)\s*\Z", "", fenced[first:])
            yield read_yaml(content, block.start + first)


def _dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))


def _tidied(data: dict[str, Any], prefix: str) -> dict[str, Any]:
    """Keys and choices in lower case, `yes` and `no` as switches, and empty values left out."""
    tidy = {}
    for key, value in data.items():
        name = key.lower() if prefix else _FORMER_KEYS.get(key.lower(), key.lower())
        schema = settings().get(prefix + name)
        if isinstance(value, dict):
            value = (
                {inner: item for inner, item in value.items() if item is not None}
                if schema
                else _tidied(value, f"{prefix}{name}.")
            )
        elif schema and isinstance(value, str):
            if schema.get("type") == "boolean":
                value = (_YAML_11 | {"true": True, "false": False}).get(value.lower(), value)
            elif "enum" in schema:
                value = value.lower()
        if value is not None:
            tidy[name] = value
    return tidy


def _drop(data: Any, path: KeyPath) -> None:
    """Remove an invalid value, or the list that holds it, so that the default applies."""
    if len(path) > 1 and isinstance(data.get(path[0]), dict):
        _drop(data[path[0]], path[1:])
    else:
        data.pop(path[0], None)


def _merge(into: dict[str, Any], data: dict[str, Any]) -> None:
    for key, value in data.items():
        if isinstance(value, dict) and isinstance(into.get(key), dict):
            _merge(into[key], value)
        else:
            into[key] = value
