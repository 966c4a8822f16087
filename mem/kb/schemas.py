"""Validation against JSON Schemas, with every failure put in plain words."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError, ValidationError
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from mem.base.errors import MemError
from mem.base.resources import SCHEMAS
from mem.base.wording import did_you_mean
from mem.kb.violation import Violation
from mem.markdown.dates import parse_date
from mem.markdown.document import KeyPath

SUFFIX = ".schema.json"

_TYPES = {
    "string": "text",
    "array": "a list",
    "object": "a mapping",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "null": "empty",
}
_BOUNDS = {
    "minimum": "be at least {}",
    "maximum": "be at most {}",
    "exclusiveMinimum": "be more than {}",
    "exclusiveMaximum": "be less than {}",
    "minLength": "have at least {} characters",
    "maxLength": "have at most {} characters",
    "minItems": "have at least {} entries",
    "maxItems": "have at most {} entries",
    "uniqueItems": "not repeat an entry",
    "pattern": "match `{}`",
    "const": "be `{}`",
    "format": "be a valid {}",
}

_FORMATS = FormatChecker()


@_FORMATS.checks("date", raises=ValueError)
def _is_date(value: object) -> bool:
    return isinstance(value, bool | list | dict | None) or bool(parse_date(str(value)))


class Schemas:
    """The built-in schemas, overlaid by a knowledge base's own (`own`: path to text)."""

    def __init__(self, own: Mapping[str, str]) -> None:
        built_in = {path.name: json.loads(path.read_bytes()) for path in SCHEMAS.glob(f"*{SUFFIX}")}
        self._paths = {path.rpartition("/")[2]: path for path in own}
        self._schemas = built_in | {
            name: _checked(path, own[path]) for name, path in self._paths.items()
        }
        # No retrieval: a `$ref` reaches these schemas and nothing else.
        named = self._schemas | {f"mem:{name}": schema for name, schema in built_in.items()}
        self._registry: Registry[Any] = Registry().with_resources(
            (name, DRAFT202012.create_resource(schema)) for name, schema in named.items()
        )
        self._validators: dict[str, Draft202012Validator] = {}

    def __contains__(self, name: str) -> bool:
        return name + SUFFIX in self._schemas

    def violations(self, name: str, instance: object) -> list[Violation]:
        name += SUFFIX
        if name not in self._paths and isinstance(instance, dict) and self._passes(name, instance):
            return []
        if name not in self._validators:
            self._validators[name] = Draft202012Validator(
                self._schemas[name], registry=self._registry, format_checker=_FORMATS
            )
        try:
            errors = list(self._validators[name].iter_errors(instance))
        except (Unresolvable, RecursionError) as error:
            cause = f"`$ref` {error.ref}" if isinstance(error, Unresolvable) else "a `$ref` loop"
            raise MemError(
                "bad-schema",
                f"{self._paths.get(name, name)}: cannot resolve {cause}",
                f"a `$ref` may name a schema in the same folder, or a built-in as mem:{name}",
            ) from None
        found = (
            Violation(path, str(error.validator), message, *self._annotations(name, error))
            for error in errors
            for path, message in _in_words(error)
        )
        return list(dict.fromkeys(found))

    def _passes(self, name: str, instance: dict[str, Any]) -> bool:
        """For a schema that only lists properties, asking each one's own is five times as quick."""
        schema = self._schemas[name]
        if not schema.keys() <= {"$schema", "title", "description", "type", "properties"}:
            return False
        for key in instance.keys() & schema["properties"].keys():
            if (part := f"{name}#{key}") not in self._validators:
                self._validators[part] = Draft202012Validator(
                    schema["properties"][key], format_checker=_FORMATS
                )
            if not self._validators[part].is_valid(instance[key]):
                return False
        return True

    def _annotations(self, name: str, error: ValidationError) -> tuple[str, str]:
        rule = severity = ""
        for schema in self._chain(self._schemas[name], list(error.absolute_schema_path)) or []:
            rule = schema.get("x-mem-rule", rule)
            severity = schema.get("x-mem-severity", severity)
        return str(rule), str(severity)

    def _chain(self, schema: Any, steps: list[Any]) -> list[dict[str, Any]] | None:
        """The subschemas that lead to a keyword. An error's path leaves out each `$ref`."""
        if not steps:
            return []
        step, here = steps[0], [schema] if isinstance(schema, dict) else []
        below = None
        if step in (schema if here else range(len(schema)) if isinstance(schema, list) else ()):
            below = self._chain(schema[step], steps[1:])
        if below is None and here and schema.get("$ref") in self._registry:
            below = self._chain(self._registry.contents(schema["$ref"]), steps)
        return None if below is None else here + below


def _checked(path: str, text: str) -> Any:
    try:
        schema = json.loads(text)
        Draft202012Validator.check_schema(schema)
    except json.JSONDecodeError as error:
        raise MemError("bad-schema", f"{path}:{error.lineno}: not JSON: {error.msg}") from None
    except (SchemaError, RecursionError) as error:
        where = _label(error.absolute_path) if isinstance(error, SchemaError) else "its depth"
        raise MemError("bad-schema", f"{path}: {where} is not valid JSON Schema") from None
    return schema


def _label(path: Iterable[str | int]) -> str:
    steps = list(path)
    keys = [str(step) for step in steps if isinstance(step, str)]
    name = f"`{'.'.join(keys[1:] if keys[:1] == ['frontmatter'] and keys[1:] else keys)}`"
    return f"an entry of {name}" if steps and isinstance(steps[-1], int) else name


def _in_words(error: ValidationError) -> Iterator[tuple[KeyPath, str]]:
    path: KeyPath = tuple(error.absolute_path)
    keyword, label = str(error.validator), _label(path) if path else "the page"
    limit: Any = error.validator_value
    schema: Any = error.schema
    value: Any = error.instance
    if keyword == "required":
        for key in limit:
            if key not in value:
                yield (*path, key), f"{_label((*path, key))} is missing"
    elif keyword == "additionalProperties":
        known, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
        for key in value:
            if key not in known and not any(re.search(pattern, key) for pattern in patterns):
                parts = f"{_label((*path, key))} is not a known key", did_you_mean(key, known)
                yield (*path, key), "; ".join(filter(None, parts))
    elif keyword == "type":
        yield path, f"{label} must be {_expected(limit, schema)}, not {_found(value)}"
    elif keyword == "enum":
        choices = ", ".join(str(choice) for choice in limit if not isinstance(choice, bool))
        yield path, f"{label} must be one of {choices}, not {_found(value)}"
    elif keyword == "format" and limit == "date":
        yield path, f"{label}: `{str(value)[:60]}` {error.cause}"
    elif keyword == "pattern" and "description" in schema:
        yield path, f"{label} should be {schema['description']}"
    elif keyword in _BOUNDS:
        yield path, f"{label} must {_BOUNDS[keyword].format(limit)}"
    else:
        described = isinstance(schema, dict) and schema.get("description")
        yield path, f"{label} does not fit its schema" + (f": {described}" if described else "")


def _expected(types: str | list[str], schema: dict[str, Any]) -> str:
    if schema.get("format") == "date":
        return "a date"
    names = [types] if isinstance(types, str) else types
    # A number is accepted as text, so there is no need to mention both.
    return " or ".join(_TYPES[name] for name in names if name != "number" or "string" not in names)


def _found(value: object) -> str:
    if isinstance(value, list):
        return "a list"
    if isinstance(value, dict):
        return "a mapping (text that holds `: ` needs quotes)"
    if value is None:
        return "empty"
    return f"`{str(value).lower() if isinstance(value, bool) else str(value)[:60]}`"
