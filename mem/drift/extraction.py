"""Finds the code that a page names: paths, symbols, commands, and settings' values."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mem.drift.claims import Claim
from mem.drift.narration import Narration
from mem.kb.page import Page
from mem.markdown.document import Block, Document, Snippet
from mem.markdown.vocabulary import field_name

SHELLS = frozenset({"sh", "bash", "zsh", "shell", "console", "shell-session", "fish", "powershell"})

_NAME = r"[A-Za-z_$][\w$]*"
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
_SYMBOL = re.compile(
    rf"""(?:(?:class|def|fn|func|function|struct|enum|trait|interface|type|new|await)\ )?[@&*]?
         (?:(?P<owner>{_NAME})(?:\(\))?(?:::|\.|\#|->))*(?P<name>{_NAME})
         !?(?:<.*>)?(?P<call>\(.*\).{{0,40}})?
       | \$\{{?(?P<variable>[A-Z][A-Z0-9_]+)\}}?""",
    re.VERBOSE,
)
_ASSIGNMENT = re.compile(
    rf"""(?:export |const )?(?:{_NAME}\.)*({_NAME})( ?= ?|: )["']?([^\s"']*)["']?;?"""
)
_COMMAND = re.compile(
    r"""(?:^|(?<=[;&|(])|(?<=\$\ ))[ \t]*(?:sudo\ |time\ |[A-Z_]+=\S*\ )*
        (?P<runner>make|just|(?:npm|bun)\ run(?:-script)?|(?:pnpm|yarn)(?:\ run)?)
        (?P<words>(?:[ \t]+[\w:.=/@-]+)+)""",
    re.MULTILINE | re.VERBOSE,
)
_IN_FILE = re.compile(
    r"`[*_]*\s+(?:\w+\s+)?(?:(?:is |are )?(?:defined |lives )?in|from)\s+`|`\s*\(`"
)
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
_NEARBY = re.compile(rf"(?<![\w.:/#-]){_NUMBER}(?![\d_]|[.:/-]\d)")


def read_claims(document: Document, page: Page) -> list[Claim]:
    shells = [block for block in document.blocks if block.language in SHELLS]
    listed = list(_listed_files(document))
    if not document.code and not shells:
        return listed
    found = [claim for span, after in _spans(document) for claim in _in_span(document, span, after)]
    found += (claim for block in shells for claim in _in_shell(document.text, block))
    if page.tense != "present":  # no rule asks what a record says of today
        return listed + [claim for claim, _ in found if claim.kind not in ("value", "hint")]
    narration = Narration(document, tells_a_story=page.kind == "troubleshooting")
    verdicts: dict[tuple[int, int], bool] = {}
    for claim, stretch in found:
        if stretch not in verdicts:
            verdicts[stretch] = narration.is_current(*stretch)
        listed.append(claim if verdicts[stretch] else claim._replace(is_current=False))
    return listed


_Placed = tuple[Claim, tuple[int, int]]  # with the stretch whose sentence decides its tense


def _spans(document: Document) -> Iterator[tuple[Snippet, Snippet | None]]:
    for span, following in pairwise([*document.code, None]):
        # The text of a link is the link rules' business.
        is_link = span and re.match(r"`\]\((?!\w+://)", document.text[span.end : span.end + 12])
        if span and len(span.text) <= 300 and not is_link:
            yield span, following


def _listed_files(document: Document) -> Iterator[Claim]:
    for (key, *rest), (_, start, end) in filter(
        lambda p: p[0], document.frontmatter.places.items()
    ):
        if field_name(str(key)) != "files":
            continue
        value = document.frontmatter.data[str(key)]
        value = value[int(rest[0])] if len(rest) == 1 and isinstance(value, list) else value
        if isinstance(value, str):
            for entry in re.finditer(r"[^,\s](?:[^,\n]*[^,\s])?", value):
                at = max(document.text.find(entry[0], start, end), start)
                path, symbol = _split_path(entry[0]) or (entry[0].removeprefix("./"), "")
                yield Claim("file", path, at, at + len(entry[0]))
                if symbol:
                    yield Claim("symbol", symbol, at, at + len(entry[0]), path)


def _split_path(text: str) -> tuple[str, str] | None:
    """The path that `text` is, and the symbol that follows it."""
    if " " in text and re.fullmatch(r"[\w.-]+/[^`*?<>|:=]*\.md", text):  # a page, with spaces
        return text.removeprefix("./"), ""
    found = _PATH.fullmatch(text)
    if not found or not ("/" in text or "\\" in text or _FILE_NAME.search(found["path"])):
        return None
    return found["path"].replace("\\", "/"), found["symbol"] or ""


def _in_span(document: Document, span: Snippet, following: Snippet | None) -> Iterator[_Placed]:
    text, start, end = span
    stretch = start, end
    if split := _split_path(text):
        yield Claim("path", split[0], start, end), stretch
        if split[1]:
            yield Claim("symbol", split[1], start, end, split[0]), stretch
    elif symbol := _SYMBOL.fullmatch(text):
        name, home = symbol["name"] or symbol["variable"], ""
        if following and _IN_FILE.fullmatch(document.text, span.end, following.start):
            home = (_split_path(following.text) or ("",))[0]
        is_plain = not (symbol["call"] or symbol["owner"] or home or is_distinctive(name))
        yield Claim("word" if is_plain else "symbol", name, start, end, home), stretch
        if (owner := symbol["owner"]) and owner[0].isupper():
            yield Claim("owner", owner, start, end), stretch
        if not symbol["call"] and is_distinctive(name):
            yield from ((claim, stretch) for claim in _values(document, span, name))
    elif (pair := _ASSIGNMENT.fullmatch(text)) and is_distinctive(pair[1]):
        yield Claim("symbol", pair[1], start, end), stretch
        if pair[3]:
            # `LEVEL=debug` is how to set it; `LEVEL = debug` is what it is.
            kind = "value" if pair[2] == " = " else "hint"
            yield (
                Claim(kind, pair[1], start + pair.start(3), start + pair.end(3), pair[3]),
                stretch,
            )
    elif " " in text:
        yield from ((claim, stretch) for claim in _commands(text, start))


def is_distinctive(name: str) -> bool:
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
        yield Claim("value", name, *stated.span(group), stated[group], unit=unit)
        if group == "number":
            return
    first, last = max(block.start, span.start - 150), min(block.end, span.end + 150)
    for number in _NEARBY.finditer(text, first, last):
        between = text[min(number.end(), span.end + 1) : max(number.start(), span.start - 1)]
        is_marker = not text[block.start : number.start()].strip()  # of a numbered list
        if not is_marker and not re.search(r"[.!?;]\s|`[A-Za-z_]", between.replace(span.text, "")):
            yield Claim("hint", name, *number.span(), number[0])


_UNITS = {
    spelling: spellings[0]
    for spellings in map(
        str.split,
        (
            *("ms millisecond milliseconds", "s sec secs second seconds", "h hour hours"),
            *(
                "min m mins minute minutes",
                "d day days",
                "kb k kib",
                "mb mib",
                "gb gib",
                "% percent",
            ),
        ),
    )
    for spelling in spellings
}


def _in_shell(text: str, block: Block) -> Iterator[_Placed]:
    lines = list(re.compile(r"[^\r\n]+").finditer(text, block.start, block.end))[1:]
    has_prompts = any(line[0].lstrip().startswith("$ ") for line in lines)
    moved = False  # after `cd`, paths start somewhere else
    for line in lines:
        command = re.split(r"(?:^|\s)#", line[0][:500], maxsplit=1)[0]
        if has_prompts and not command.lstrip().startswith("$ "):
            continue
        moved = moved or bool(re.search(r"\bcd ", command))
        for claim in _commands(command, line.start(), with_paths=not moved):
            yield claim, (claim.start, claim.end)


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
