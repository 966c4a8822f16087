"""Finds the code that a page names: paths, symbols, commands, and settings' values."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mem.drift.claims import Claim
from mem.drift.narration import Narration
from mem.kb.page import Page
from mem.markdown.document import Block, Document, Snippet
from mem.markdown.vocabulary import field_name

_SHELLS = frozenset(
    {"sh", "bash", "zsh", "shell", "console", "shell-session", "fish", "powershell"}
)

_UNIT_SPELLINGS = (
    "ms millisecond milliseconds",
    "s sec secs second seconds",
    "min m mins minute minutes",
    "h hour hours",
    "d day days",
    "kb k kib",
    "mb mib",
    "gb gib",
    "% percent",
)
_UNITS = {word: words[0] for words in map(str.split, _UNIT_SPELLINGS) for word in words}

_NAME = r"[A-Za-z_$][\w$]*"
# `src/cart.py`, `src/cart.py:12-20`, `src/cart.py::Cart.total()`
_PATH = re.compile(
    rf"""(?:\./)?(?P<path>(?:\.\./)*[\w.@+-]+(?:[/\\][\w.@+\[\]()-]+)*/?)
         (?: (?::|\#L)\d+(?:[-:,–]L?\d+)*
           | (?:::|:|\#)(?:{_NAME}(?:::|\.))*(?P<symbol>{_NAME})(?:\(.*\))? )?""",
    re.VERBOSE,
)
_FILE_NAME = re.compile(
    r"""\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|kts?|cs|fs|rb|php|swift|scala|[ch](?:pp|xx)?|cc|mm?|exs?|
        erl|hs|lua|dart|zig|sh|bash|ps1|sql|proto|tf|vue|svelte|s?css|html|ya?ml|toml|jsonc?|xml|
        ini|cfg|conf|md|txt|lock|gradle|csproj|sln|a?xaml|properties|mk|env|example)$
      | ^(?:Makefile|Dockerfile|[Jj]ustfile|Gemfile|Procfile|Jenkinsfile)$""",
    re.VERBOSE,
)
# `total`, `class Cart`, `Cart.total(items)`, `Vec<Item>`, `${CART_TTL}`
_SYMBOL = re.compile(
    rf"""(?:(?:class|def|fn|func|function|struct|enum|trait|interface|type|new|await)\ )?[@&*]?
         (?:(?P<owner>{_NAME})(?:\(\))?(?:::|\.|\#|->))*(?P<name>{_NAME})
         !?(?:<.*>)?(?P<call>\(.*\).{{0,40}})?
       | \$\{{?(?P<variable>[A-Z][A-Z0-9_]+)\}}?""",
    re.VERBOSE,
)
# `export TTL=900`, `settings.level = "debug"`, `max_age: 5`
_ASSIGNMENT = re.compile(
    rf"(?:export |const )?(?:{_NAME}\.)*(?P<name>{_NAME})(?P<sign> ?= ?|: )"
    r"""["']?(?P<value>[^\s"']*)["']?;?"""
)
# `make test`, `$ CI=1 npm run build`
_COMMAND = re.compile(
    r"""(?:^|(?<=[;&|(])|(?<=\$\ ))[ \t]*(?:sudo\ |time\ |[A-Z_]+=\S*\ )*
        (?P<runner>make|just|(?:npm|bun)\ run(?:-script)?|(?:pnpm|yarn)(?:\ run)?)
        (?P<words>(?:[ \t]+[\w:.=/@-]+)+)""",
    re.MULTILINE | re.VERBOSE,
)
# What stands between the two in "`total` is defined in `cart.py`" or "`total` (`cart.py`)".
_IN_FILE = re.compile(
    r"`[*_]*\s+(?:\w+\s+)?(?:(?:is |are )?(?:defined |lives )?in|from)\s+`|`\s*\(`"
)
# `-3`, `1_000`, `1,000.5`
_NUMBER = r"-?\d(?:[\d_]|,(?=\d{3}\b))*(?:\.\d+)?"
_UNIT = r"(?:\ ?(?P<unit>%|[A-Za-z]+))?"
_VALUE = rf"""[*_]*(?:[`"']*(?P<number>{_NUMBER})(?![\d_]|[.:/-]\d)[`"'*]*{_UNIT}
                   |[`"]+["']?(?P<text>[^`"'\n]{{1,80}})["']?[`"]|(?P<flag>true|false)\b)"""
# "`TTL` is 900", "`TTL` (default: 900)", "| `TTL` | 900 |"
_STATED = re.compile(
    rf"""`[*_]*(?:\s+(?:constant|setting|option|variable))?\s*
         (?:\(\s*(?:defaults?(?:\ to|\ is)?|currently|now)?:?|[=:|—–]|is(?:\ set\ to)?|
            defaults\ to|equals|set\ to|of|at)\s*(?:(?:currently|now|default:?)\s+)?{_VALUE}""",
    re.VERBOSE,
)
# A number that is no part of a version, a date or a path.
_NEARBY = re.compile(rf"(?<![\w.:/#-]){_NUMBER}(?![\d_]|[.:/-]\d)")


def read_claims(document: Document, page: Page) -> list[Claim]:
    shells = [block for block in document.blocks if block.language in _SHELLS]
    listed = list(_listed_files(document))
    if not document.code and not shells:
        return listed
    # Each with the stretch whose sentence decides its tense.
    found = [
        (claim, (span.start, span.end))
        for span, following in _spans(document)
        for claim in _in_span(document, span, following)
    ]
    for block in shells:
        found += ((claim, claim.span) for claim in _in_shell(document.text, block))
    if page.tense != "present":  # no rule asks what a record says of today
        return listed + [claim for claim, _ in found if claim.kind not in ("value", "hint")]
    narration = Narration(document, tells_a_story=page.kind == "troubleshooting")
    stretches = {stretch for _, stretch in found}
    current = {stretch for stretch in stretches if narration.is_current(*stretch)}
    return listed + [claim._replace(is_current=stretch in current) for claim, stretch in found]


def _spans(document: Document) -> Iterator[tuple[Snippet, Snippet | None]]:
    for span, following in pairwise([*document.code, None]):
        # The text of a link is the link rules' business.
        is_link = span and re.match(r"`\]\((?!\w+://)", document.text[span.end : span.end + 12])
        if span and len(span.text) <= 300 and not is_link:
            yield span, following


def _listed_files(document: Document) -> Iterator[Claim]:
    for keys, (_, start, end) in document.frontmatter.places.items():
        if not keys or field_name(str(keys[0])) != "files":
            continue
        value = document.frontmatter.data[str(keys[0])]
        if len(keys) == 2 and isinstance(value, list):
            value = value[int(keys[1])]
        if isinstance(value, str):
            for entry in re.finditer(r"[^,\s](?:[^,\n]*[^,\s])?", value):
                at = max(document.text.find(entry[0], start, end), start)
                path, symbol = _split_path(entry[0]) or (entry[0].removeprefix("./"), "")
                yield Claim("file", path, at, at + len(entry[0]))
                if symbol:
                    yield Claim("symbol", symbol, at, at + len(entry[0]), detail=path)


def _split_path(text: str) -> tuple[str, str] | None:
    """The path that `text` is, and the symbol that follows it."""
    if " " in text and re.fullmatch(r"[\w.-]+/[^`*?<>|:=]*\.md", text):  # a page, with spaces
        return text.removeprefix("./"), ""
    found = _PATH.fullmatch(text)
    if not found or not ("/" in text or "\\" in text or _FILE_NAME.search(found["path"])):
        return None
    return found["path"].replace("\\", "/"), found["symbol"] or ""


def _in_span(document: Document, span: Snippet, following: Snippet | None) -> Iterator[Claim]:
    text, start, end = span
    if split := _split_path(text):
        yield Claim("path", split[0], start, end)
        if split[1]:
            yield Claim("symbol", split[1], start, end, detail=split[0])
    elif symbol := _SYMBOL.fullmatch(text):
        name, home = symbol["name"] or symbol["variable"], ""
        if following and _IN_FILE.fullmatch(document.text, span.end, following.start):
            home = (_split_path(following.text) or ("",))[0]
        is_plain = not (symbol["call"] or symbol["owner"] or home or _is_distinctive(name))
        yield Claim("word" if is_plain else "symbol", name, start, end, detail=home)
        if (owner := symbol["owner"]) and owner[0].isupper():
            yield Claim("owner", owner, start, end)
        if not symbol["call"] and _is_distinctive(name):
            yield from _values(document, span, name)
    elif (pair := _ASSIGNMENT.fullmatch(text)) and _is_distinctive(pair["name"]):
        yield Claim("symbol", pair["name"], start, end)
        if pair["value"]:
            # `LEVEL=debug` is how to set it; `LEVEL = debug` is what it is.
            kind = "value" if pair["sign"] == " = " else "hint"
            first, last = pair.span("value")
            yield Claim(kind, pair["name"], start + first, start + last, detail=pair["value"])
    elif " " in text:
        yield from _commands(text, start)


def _is_distinctive(name: str) -> bool:
    """Whether it could not be an ordinary word: `retry_limit`, `RetryLimit`, `RETRIES`."""
    return "_" in name.strip("_") or (len(name) > 3 and not name[1:].islower())


def _values(document: Document, span: Snippet, name: str) -> Iterator[Claim]:
    """The value stated for a setting; failing that, the numbers in its sentence or row."""
    block, text = document.block_at(span.start), document.text
    if block is None:
        return
    if stated := _STATED.match(text, span.end, block.end):
        group = next(group for group in ("number", "text", "flag") if stated[group])
        unit = _UNITS.get((stated["unit"] or "").lower(), "")
        yield Claim("value", name, *stated.span(group), detail=stated[group], unit=unit)
        if group == "number":
            return
    first, last = max(block.start, span.start - 150), min(block.end, span.end + 150)
    for number in _NEARBY.finditer(text, first, last):
        between = text[min(number.end(), span.end + 1) : max(number.start(), span.start - 1)]
        is_marker = not text[block.start : number.start()].strip()  # of a numbered list
        if not is_marker and not re.search(r"[.!?;]\s|`[A-Za-z_]", between.replace(span.text, "")):
            yield Claim("hint", name, *number.span(), detail=number[0])


def _in_shell(text: str, block: Block) -> Iterator[Claim]:
    lines = list(re.compile(r"[^\r\n]+").finditer(text, block.start, block.end))[1:]
    has_prompts = any(line[0].lstrip().startswith("$ ") for line in lines)
    moved = False  # after `cd`, paths start somewhere else
    for line in lines:
        command = re.split(r"(?:^|\s)#", line[0][:500], maxsplit=1)[0]
        if has_prompts and not command.lstrip().startswith("$ "):
            continue
        moved = moved or bool(re.search(r"\bcd ", command))
        yield from _commands(command, line.start(), with_paths=not moved)


def _commands(text: str, offset: int, with_paths: bool = True) -> Iterator[Claim]:
    for command in _COMMAND.finditer(text):
        runner = command["runner"] if command["runner"] in ("make", "just") else "script"
        for word in re.compile(r"\S+").finditer(text, *command.span("words")):
            if word[0] in ("-C", "-f", "--filter", "--prefix", "--cwd", "-w", "workspace"):
                break
            if not word[0].startswith("-") and "=" not in word[0]:
                name = f"{runner} {word[0]}"
                yield Claim("command", name, offset + word.start(), offset + word.end())
                if runner != "make":  # only make takes several targets
                    break
    if with_paths and not re.search(r"\b(?:rm|mv|cp|mkdir|touch|git)\b|>", text):
        for word in re.finditer(r"(?<!\S)(?:\./[\w.-]+|[\w.-]+/[\w.-]+)[\w./-]*(?!\S)", text):
            if _FILE_NAME.search(word[0]):
                path = word[0].removeprefix("./")
                yield Claim("argument", path, offset + word.start(), offset + word.end())
