"""Recognises what a line of source defines, in any language, by the shapes that languages share.

Working a line at a time means that a diff can be read as well as a file.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mem.base.patterns import regex
from mem.source.lexing import STRING_INDENT
from mem.source.syntaxes import DATA, Syntax, syntax_of
from mem.source.values import literal


class Definition(NamedTuple):
    name: str  # a command's is `make test`, `just test` or `script test`
    kind: str  # function, type, constant, member, variable, setting or command
    value: str  # when it is a plain literal
    line: int  # from 0, among the lines given


_NAME = r"[A-Za-z_$][\w$]*"
_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|"
    r"final|abstract|sealed|partial|readonly|virtual|override|async|unsafe|extern|inline|open|"
    r"data|suspend|synchronized|local)\ +)"
)
_TYPE = r"(?:\w+::)*[\w.?\[\]]+(?:<.*>)?[?*&\[\]]*"
_NOT_A_DECLARATION = (
    r"(?!(?:if|else|elif|for|foreach|while|switch|match|case|catch|return|throw|new|await|yield|"
    r"using|with|lock|assert|import|from|raise|go|defer|not|and|or|in|do|try|super|print)\b)"
)
# One line of code. Each branch, with an example:
#   function  `pub fn save(cart) {`      type      `export class Cart {`
#   declared  `const LIMIT = 3`          method    `void save(Cart cart) {`
#   assigned  `limit: int = 3`           member    `name: string;`
_CODE = regex(
    rf"""(?P<indent>[ \t]*)(?P<modifiers>{_MODIFIERS}*+)(?:
        (?:const\ )?(?:defp?|fn|fun|func|function\*?|sub|proc|macro_rules!|rpc)\ +
            (?:\([^)]*\)\ *|self\.|<[^>]*>\ *)?(?P<function>{_NAME}).*
      | (?:class|struct|enum(?:\ class)?|trait|@?interface|type|record(?:\ struct|\ class)?|union|
            protocol|object|mod|module|defmodule|message|service)\ +(?P<type>{_NAME})(?![\w,]).*
      | (?:const|let|var|val|\#define)\ +(?:mut\ +)?(?:{_TYPE}\ +(?={_NAME}\ *=))?
            (?P<declared>{_NAME})(?P<declared_rest>.*)
      | {_NOT_A_DECLARATION}(?:
            (?P<returns>{_TYPE}\ +[*&]?)?(?P<method>{_NAME})(?:<[^()]*>)?\ ?\((?P<method_rest>.*)
          | (?P<typed>{_TYPE}\ +)?(?P<assigned>{_NAME})
                (?P<assigned_rest>\ *(?::[^=]*|\ [\w.*\[\]]+\ *)?[:?]?=(?!=).*|\ *\{{\ *get\b.*|;)
          | (?P<member>{_NAME})(?P<member_rest>\??:\ .*|,?|\ *\{{.*|\ +[\w.*\[\]]+(?:\ +`.*)?)
        ))$""",
    re.VERBOSE,
)
# `os.getenv("PORT", "80")`, `process.env.PORT ?? 80` or `${PORT:-80}`: the name, and any default.
_ENVIRONMENT = regex(
    r"""(?i:env(?:iron(?:ment)?)?(?:_?var(?:iable)?)?\w{0,12})(?:\.get|\.fetch|::var(?:_os)?)?
        (?:[(\[]\ *["']|\.)([A-Z][A-Z0-9_]{2,})\b["']?\]?
        (?:(?:,|\)?\ *(?:\?\?|\|\||or))\ *(?:default=)?(["'][^"']*["']|[\d_.]+))?
      | \$\{([A-Z][A-Z0-9_]{2,}):-([^}]*)\}""",
    re.VERBOSE,
)
_SETTING = regex(r"""[ \t-]*(?:export |ENV |ARG )?["']?([A-Za-z_][\w.-]*)["']? *[:=] *(.*)""")
_COMMANDS = {
    "make": regex(r"([\w][\w ./-]*?) *::?(?![=:]).*"),
    "just": regex(r"@?(?:alias +([\w-]+) *:=|([\w-]+)(?: [^:]*)?:(?!=)).*"),
    "script": regex(r"""\s*"([^"]+)": *"(?![\^~>=<*\d]|latest|\w+:)(?:.*)"""),
}
_CONTAINER = regex(r"\b(?:enum|struct|interface|class|type|record)\b|^(?:const|var) \(")


def runner_of(path: str) -> str:
    """`make`, `just` or `script`, if the file defines that kind of command."""
    name = path.rpartition("/")[2].lower()
    if name in ("makefile", "gnumakefile") or name.endswith(".mk"):
        return "make"
    if name.endswith(("justfile", ".just")):
        return "just"
    return "script" if name == "package.json" else ""


def definitions(lines: Iterable[str], path: str, above: str = "") -> list[Definition]:
    """`above` is the last unindented line before these, which says what they are inside of."""
    runner, found = runner_of(path), []
    syntax = syntax_of(path) or DATA
    is_dotenv = path.rpartition("/")[2].startswith(".env")
    is_config = syntax.holds == "settings" or path.endswith((".json", "Dockerfile")) or is_dotenv
    for number, line in enumerate(lines):
        if not 3 < len(line) < 400 or line.startswith(STRING_INDENT):
            continue
        line = line.rstrip()
        if runner and (command := _COMMANDS[runner].fullmatch(line)):
            names = command[command.lastindex or 0].split()
            found += [Definition(f"{runner} {name}", "command", "", number) for name in names]
        elif is_config:
            if setting := _SETTING.fullmatch(line):
                kind = "variable" if setting[1].isupper() else "setting"
                found.append(Definition(setting[1], kind, literal(setting[2], bare=True), number))
        elif syntax.holds == "code" and (code := _CODE.match(line)):
            found += [Definition(*each, number) for each in _classified(code, above, syntax)]
        if "env" in line or "Env" in line or "ENV" in line or ":-" in line:
            for name, default, *shell in _ENVIRONMENT.findall(line):
                value = literal(default or shell[1], bare=not name)
                found.append(Definition(name or shell[0], "variable", value, number))
        if line[:1].isalpha():
            above = line
    return found


def _classified(code: re.Match[str], above: str, syntax: Syntax) -> Iterator[tuple[str, str, str]]:
    is_exposed = bool(code["modifiers"]) or not code["indent"]
    in_type = len(code["indent"].expandtabs(4)) <= 4 and bool(_CONTAINER.search(above))
    if name := code["function"] or code["type"]:
        yield name, "function" if code["function"] else "type", ""
    elif name := code["declared"] or code["assigned"]:
        rest = code["declared_rest"] or code["assigned_rest"] or ""
        value = rest.partition("=")[2] if "=" in rest else rest
        if re.match(r" *(?:async )?(?:function\b|\(.*\).*=>|\w+ =>|\($)", value) and "=" in rest:
            if is_exposed or code["declared"]:
                yield name, "function", ""
        elif (is_exposed and rest != ";") or code["modifiers"] or name.isupper():
            yield name, "constant", literal(value)
        elif in_type:
            yield name, "member", literal(value)
    elif name := code["method"]:
        rest = code["method_rest"]
        opens_body = re.search(r"\)(?: *:.*| throws .*| const)? *\{\}?$", rest)
        is_call = not opens_body or re.search(r"=>|->|\bfunc|[\"'`]", rest)
        if in_type and "enum" in above and name[0].isupper() and not code["returns"]:
            yield name, "member", ""
        elif syntax.has_bare_methods and (
            code["modifiers"] or not is_call or (code["returns"] and in_type)
        ):
            yield name, "function", ""
    elif in_type and code["indent"]:
        yield code["member"], "member", ""


def body_end(lines: list[str], first: int) -> int:
    """The line after the definition that starts at `first`, going by indentation."""
    indent = _indent(lines[first])
    end = first + 1
    for number in range(first + 1, len(lines)):
        stripped = lines[number].strip()
        if not stripped:
            continue
        belongs = stripped[0] in "{})]>" or stripped in ("end", "where")
        if _indent(lines[number]) < indent + (not belongs):
            break
        end = number + 1
    return end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
