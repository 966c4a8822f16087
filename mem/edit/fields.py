"""Sets and removes a page's fields, in the style that the page uses. No other byte changes."""

import re
from typing import Any

from mem.base.errors import Refused
from mem.edit.text import insertion, removal_start
from mem.kb.page import Page
from mem.markdown.document import Document
from mem.markdown.fields import Field, as_texts, read_fields
from mem.markdown.frontmatter import read_frontmatter, to_toml, to_yaml
from mem.markdown.parser import parse
from mem.markdown.quoting import plain
from mem.markdown.text import line_bounds, line_number, splice, spliced, unix_returns
from mem.markdown.toml_reader import top_level_end
from mem.markdown.vocabulary import field_name


def set_field(text: str, path: str, name: str, value: Any) -> str:
    """Change the field wherever the page states it; a new one goes in the frontmatter."""
    document = _editable(text, path)
    field = read_fields(document).get(name)
    if field and field.style != "frontmatter":
        return splice(text, field.start, field.end, ", ".join(as_texts(value)))
    toml = document.frontmatter.toml
    if field is None:
        edited = _with_new_key(document, name, value)
    elif toml and field.key >= toml.start:
        edited = _with_toml_value(text, field, value)
    else:
        edited = _with_value(text, field, value)
    return _checked(document, edited, path, name, value)


def _with_new_key(document: Document, name: str, value: Any) -> str:
    closing, toml = document.frontmatter.closing, document.frontmatter.toml
    if toml and toml.end == closing:  # further down, the key would belong to a table
        at = toml.start + top_level_end(unix_returns(document.text[toml.start : toml.end]))
        return splice(document.text, at, at, f"{name} = {to_toml(value)}\n")
    line = f"{name}: {to_yaml(value)}\n"
    return splice(document.text, closing, closing, line if closing else f"---\n{line}---\n")


def set_status(text: str, page: Page, status: str) -> str:
    """Only the status's own words change, and keep their letter case."""
    old = page.status
    if old.text.islower():
        status = status.lower()
    elif old.text.isupper() and len(old.text) > 3:
        status = status.upper()
    document = _editable(text, page.path)
    field = read_fields(document).get("status")
    if field is None or field.style == "frontmatter":
        return set_field(text, page.path, "status", status)
    if not old.text:  # its `## Status` is about something else
        return _with_new_key(document, "status", status)
    if old.name and (word := text.find(old.text, field.start, field.end)) >= 0:
        return splice(text, word, word + len(old.text), status)
    return splice(text, field.start, field.end, status)


def set_beside_status(
    text: str, path: str, name: str, value: str, is_markdown: bool = False
) -> str:
    """Set a field. A new one takes the style of the page's status, and stands after it."""
    fields = read_fields(_editable(text, path))
    model = fields.get(name) or fields.get("status")
    if model is None or model.style == "frontmatter":
        return set_field(text, path, name, value)
    value = value if is_markdown or name == "closed" else plain(value)
    if name in fields:
        return splice(text, model.start, model.end, value)
    label = name.replace("_", " ").capitalize()
    first, last = line_bounds(text, model.start, model.end)
    lead = re.sub(r"[^\W\d_]+(?:[ _-][^\W\d_]+)*", label, text[first : model.start], count=1)
    if model.style == "section" or lead.lstrip().startswith("#"):
        return spliced(text, [insertion(text, last, f"{label}: {value}")])
    line = f"{lead}{value}{' |' if '|' in lead else ''}"
    # Two plain lines in a row would run together as one.
    is_tight = bool(re.match(r"\s*(?:[-*+] |[>|])", lead)) or text[last : last + 1] not in "\r\n"
    return spliced(text, [insertion(text, last, line, tight=is_tight)])


def remove_field(text: str, path: str, name: str) -> str:
    document = _editable(text, path)
    field = read_fields(document).get(name)
    if field is None:
        return text
    start, end = line_bounds(text, field.key, field.end)
    if field.style != "frontmatter":
        return text[: removal_start(text, start, end)] + text[end:]
    block = text[:start] + text[end : document.frontmatter.end]
    if emptied := re.match(r"\s*---\s*---\s*(?=\+\+\+|\Z)", block):
        return block[emptied.end() :] + document.body
    return _checked(document, text[:start] + text[end:], path, name, None)


def _editable(text: str, path: str) -> Document:
    document = parse(text)
    if problem := document.frontmatter.problem:
        line = line_number(text, problem.start)
        message = f"{path}:{line}: invalid frontmatter: {problem.message}"
        raise Refused("invalid-frontmatter", message, "mend that line first; nothing was changed")
    return document


def _with_value(text: str, field: Field, value: Any) -> str:
    typed = text[field.start : field.end]
    if isinstance(value, list) and value and typed.startswith("-"):
        indent = text[line_bounds(text, field.start, field.start)[0] : field.start]
        items = f"\n{indent}".join(f"- {to_yaml(item)}" for item in value)
        return splice(text, field.start, field.end, items)
    new, quote = to_yaml(value), typed[:1]
    if quote in ("'", '"') and isinstance(value, str) and not re.search(rf"[{quote}\\\n]", value):
        new = f"{quote}{value}{quote}"
    start, end = field.start, field.start + len(typed.rstrip())
    if not typed or typed.startswith("-"):  # the value starts on the key's line again
        start, new = text.index(":", field.key) + 1, f" {new}"
    return splice(text, start, max(start, end), new)


def _with_toml_value(text: str, field: Field, value: Any) -> str:
    new, quote = to_toml(value), text[field.start]
    if quote in "'\"" and isinstance(value, str) and not re.search(rf"[{quote}\\\n]", value):
        new = f"{quote}{value}{quote}"
    return splice(text, field.start, field.end, new)


def _checked(before: Document, edited: str, path: str, name: str, value: Any) -> str:
    """Layouts are many. Refuse rather than guess, unless exactly that field has changed."""
    after = read_frontmatter(unix_returns(edited))

    def others(data: dict[str, Any]) -> dict[str, Any]:
        return {key: item for key, item in data.items() if field_name(key) != name}

    stated = [as_texts(item) for key, item in after.data.items() if field_name(key) == name]
    is_set = value is None or as_texts(value) in stated
    if after.problem or not is_set or others(after.data) != others(before.frontmatter.data):
        message = f"{path}: cannot change `{name}` without disturbing the rest of the frontmatter"
        hint = "write its keys one a line, or edit it by hand"
        raise Refused("invalid-frontmatter", message, hint)
    return edited
