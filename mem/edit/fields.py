"""Sets and removes a page's fields, in the style that the page uses. No other byte changes."""

import re
from typing import Any

from mem.errors import Refused
from mem.files import newline_of
from mem.kb.fields import Field, as_texts, read_fields
from mem.kb.frontmatter import read_frontmatter, to_yaml
from mem.kb.markdown import Document, parse, unix_returns
from mem.kb.vocabulary import field_name


def splice(text: str, start: int, end: int, new: str) -> str:
    """Replace a stretch with `new`, whose line ends become the text's own."""
    return text[:start] + new.replace("\n", newline_of(text)) + text[end:]


def line_bounds(text: str, start: int, end: int) -> tuple[int, int]:
    """The whole lines that hold a stretch, with the last one's line end."""
    first = max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1
    if end > start and text[end - 1] in "\r\n":
        return first, end
    rest = re.compile(r"[^\r\n]*(?:\r\n?|\n)?").match(text, end)
    return first, rest.end() if rest else end


def set_field(text: str, path: str, name: str, value: Any) -> str:
    """Change the field wherever the page states it; a new one goes in the frontmatter."""
    document = _editable(text, path)
    field = read_fields(document).get(name)
    if field and field.style != "frontmatter":
        return splice(text, field.start, field.end, ", ".join(as_texts(value)))
    if field:
        edited = _with_value(text, field, value)
    elif closing := document.frontmatter.closing:
        edited = splice(text, closing, closing, f"{name}: {to_yaml(value)}\n")
    else:
        edited = splice(text, 0, 0, f"---\n{name}: {to_yaml(value)}\n---\n")
    return _checked(document, edited, path, name, value)


def remove_field(text: str, path: str, name: str) -> str:
    document = _editable(text, path)
    field = read_fields(document).get(name)
    if field is None:
        return text
    start, end = line_bounds(text, field.key, field.end)
    if field.style != "frontmatter":
        # A line that was a paragraph of its own takes its blank line along.
        gap = re.search(r"(?:\r\n?|\n)(\r\n?|\n)\Z", text[max(start - 4, 0) : start])
        is_alone = gap and text[end : end + 1] in ("", "\r", "\n")
        return text[: start - len(gap[1]) if gap and is_alone else start] + text[end:]
    block = text[:start] + text[end : document.frontmatter.end]
    if re.fullmatch(r"\s*---\s*---\s*", block):
        return document.body
    return _checked(document, text[:start] + text[end:], path, name, None)


def _editable(text: str, path: str) -> Document:
    document = parse(text)
    if problem := document.frontmatter.problem:
        line = unix_returns(text).count("\n", 0, problem.start) + 1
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


def _checked(before: Document, edited: str, path: str, name: str, value: Any) -> str:
    """YAML has many layouts. Refuse rather than guess, unless exactly that field has changed."""
    after = read_frontmatter(unix_returns(edited))

    def others(data: dict[str, Any]) -> dict[str, Any]:
        return {key: item for key, item in data.items() if field_name(key) != name}

    stated = [as_texts(item) for key, item in after.data.items() if field_name(key) == name]
    is_set = value is None or as_texts(value) in stated
    if after.problem or not is_set or others(after.data) != others(before.frontmatter.data):
        message = f"{path}: cannot change `{name}` without disturbing the rest of the frontmatter"
        raise Refused(
            "invalid-frontmatter", message, "write its keys one a line, or edit it by hand"
        )
    return edited
