"""A code block, with its colours, title, line numbers and marked lines."""

import re
from functools import cache
from html import escape
from typing import NamedTuple

import pygments
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from mem.base.patterns import regex
from mem.site.text import DIAGRAM

_FORMATTER = HtmlFormatter(nowrap=True)
# Some lexers take quadratic time, and nobody reads a dump for its colours.
_MAX_HIGHLIGHTED = 20_000
_LANGUAGE = regex(r"(?:\{ *\.)?(?P<name>[^\s,{}:\[=]*+)(?!=)")  # `py`, `{ .py }`
_TITLE = regex(r"""\b(?:title|filename)=(?:"([^"]*)"|'([^']*)'|([^\s}]+))|(?<!=)\[(.+)\]""")
# `hl_lines="1 4-6"`, Hugo's `hl_lines=[1,"4-6"]`, `{1,4-6}`
_MARKED = regex(r"""hl_lines=(?:\[([\d"', -]+)\]|["']?([\d -]+))|\{([\d, -]+)\}""")
_NUMBERED = regex(r"""(?:linenums|:line-numbers|showLineNumbers)(?:=["']?(\d{1,9}))?""")
# `x = 1 // [!code ++]`, `# [!code focus:3]`
_NOTATION = regex(
    r"(?://|#|--|<!--|/\*)? ?\[!code (?P<name>[\w+-]+)(?::(?P<count>\d{1,4}))?\](?: ?(?:-->|\*/))?"
)
# `// highlight-next-line`, alone on its line
_DIRECTIVE = regex(
    r"\s*(?://|#|--|<!--|\{?/\*) *highlight-(?P<name>next-line|start|end) *(?:-->|\*/\}?)?\s*"
)
_NOTATIONS = {"++": "hll mem-added", "--": "hll mem-removed", "error": "hll mem-removed"}
_OTHER_NAMES = {"yml": "yaml", "jsonc": "js", "json5": "js", "mjs": "js", "mts": "ts"}


class Fence(NamedTuple):
    """What the text after a fence's marks says."""

    language: str
    title: str = ""
    marked: str = ""
    first_number: int | None = None


def read_fence(info: str) -> Fence:
    language = _LANGUAGE.match(info.strip())
    title, marked, numbered = _TITLE.search(info), _MARKED.search(info), _NUMBERED.search(info)
    return Fence(
        language=language["name"].lower() if language else "",
        title="".join(title.groups("")) if title else "",
        marked="".join(marked.groups("")) if marked else "",
        first_number=int(numbered[1] or 1) if numbered else None,
    )


def code_block(code: str, fence: Fence) -> str:
    if fence.language == "mermaid":
        return f"{DIAGRAM}<pre><code>{escape(code)}</code></pre></div>\n"
    looks: dict[int, str] = {}
    # A block of Markdown shows such comments as its subject.
    is_markdown = fence.language in ("md", "markdown", "mdx")
    if ("[!code " in code or "highlight-" in code) and not is_markdown:
        code, looks = _without_comments(code)
    line_count = code.count("\n") + 1
    for first, last in re.findall(r"(\d{1,6})(?:-(\d{1,6}))?", fence.marked):
        looks |= dict.fromkeys(range(int(first) - 1, min(int(last or first), line_count)), "hll")
    lexer = _lexer(fence.language) if fence.language and len(code) <= _MAX_HIGHLIGHTED else None
    body = pygments.highlight(code, lexer, _FORMATTER) if lexer else escape(code)
    if looks or fence.first_number is not None:
        body = _by_line(body, looks, fence.first_number)
    title = f'<span class="filename">{escape(fence.title)}</span> ' if fence.title else ""
    return f'<div class="highlight">{title}<pre><code>{body}</code></pre></div>\n'


def _without_comments(code: str) -> tuple[str, dict[int, str]]:
    """Less the comments that mark lines; and the classes of those lines, counted from 0."""
    lines: list[str] = []
    looks: dict[int, str] = {}
    is_marking = False
    for line in code.split("\n"):
        if directive := _DIRECTIVE.fullmatch(line):
            is_marking = directive["name"] == "start"
            if directive["name"] == "next-line":
                looks[len(lines)] = "hll"
            continue
        if notation := _NOTATION.search(line):
            marked = range(len(lines), len(lines) + int(notation["count"] or 1))
            looks |= dict.fromkeys(marked, _NOTATIONS.get(notation["name"], "hll"))
            line = _NOTATION.sub("", line).rstrip()
            if not line:
                continue
        if is_marking:
            looks[len(lines)] = "hll"
        lines.append(line)
    return "\n".join(lines), looks


def _by_line(html: str, looks: dict[int, str], first_number: int | None) -> str:
    """Pygments closes its tags at the end of each line."""
    lines = html.removesuffix("\n").split("\n")
    written = []
    for place, line in enumerate(lines):
        line += "\n"
        if first_number is not None:
            number = str(first_number + place).rjust(len(str(first_number + len(lines) - 1)))
            line = f'<span class="linenos" data-linenos="{number} "></span>{line}'
        written.append(f'<span class="{looks[place]}">{line}</span>' if place in looks else line)
    return "".join(written)


def inline_code(code: str) -> str:
    """`#!python x = 1` names its language."""
    found = re.match(r"#!(\w+) +(?=\S)", code) if code.startswith("#!") else None
    if found and len(code) <= _MAX_HIGHLIGHTED and (lexer := _lexer(found[1])):
        body = pygments.highlight(code[found.end() :], lexer, _FORMATTER).rstrip("\n")
        return f'<code class="highlight">{body}</code>'
    return f"<code>{escape(code)}</code>"


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(_OTHER_NAMES.get(language, language), stripnl=False)
    except ClassNotFound:
        return None
