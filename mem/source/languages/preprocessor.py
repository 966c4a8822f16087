"""Source without what only the preprocessor understands, and on which a grammar trips.

Each change keeps the lines where they are.
"""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind, Parameter
from mem.source.values import literal

_COMMENT_OR_STRING = regex(
    r"""
    //(?:\\\n|[^\n])* | /\*.*?(?:\*/|\Z)
    | R"(?P<fence>[^\s()\\]{0,16})\((?P<raw>.*?)\)(?P=fence)"
    | "(?P<plain>(?:[^"\\\n]|\\.)*)"
    | '(?P<character>[^'\\\n]|\\.\w*)'
    """,
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = regex(r"^[ \t]*#[ \t]*(?P<word>\w*)(?P<rest>(?:\\\n|.)*)", re.MULTILINE)
_DEFINE = regex(r"\s*(?P<name>\w+)(?:\((?P<parameters>[^)]*)\))?(?P<body>.*)", re.DOTALL)

_MACRO = r"(?:__(?:attribute__|declspec|\w+__)|_*[A-Z][A-Z0-9]*_[A-Z0-9_]*|_*[A-Z]{3,})\b"
_ARGUMENTS = r"(?:[ ]?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))"
# Macros that decorate a declaration. The group that matched is dropped.
_DECORATION = regex(
    rf"""
    # `class SHOP_API Cart {{`
    \b(?:class|struct)\s+((?:{_MACRO}{_ARGUMENTS}?\s+)+)(?=(?!final\b)\w+\s*(?:final\s*)?[:{{<])
    # `namespace shop SHOP_VISIBLE {{`
    | \bnamespace\s+\w+\s+({_MACRO}{_ARGUMENTS}?)
    # `SHOP_API(int) total(`, where the macro's name can stand for the type
    | ^(?:{_MACRO})({_ARGUMENTS})(?=\s+(?!{_MACRO})\w+[ ]?\()
    # `Q_OBJECT` or `GENERATED_BODY()` alone on a line, unless it is the type of `total(`
    | ^[ \t]*({_MACRO}{_ARGUMENTS}?)(?=[ \t]*\n\s*(?:(?![a-z_]\w*[ ]?\()[A-Za-z_~]|\Z))
    # `SHOP_API int total(`, where a type and a name still follow
    | (?<![\w:.>])({_MACRO}{_ARGUMENTS}?)
      (?=\s+(?:~|(?!const\s*[*&])[A-Za-z_][\w:]*(?:<|[\s*&]+(?!{_MACRO}\s*;)[A-Za-z_~])))
    # `int SHOP_CALL total(`
    | (?:\b(?:void|int|char|long|bool|double)[ ]+|\*[ ]*)({_MACRO})(?=\s+\w+[ ]?\()
    # `typedef void (SHOP_CALL *handler)(`
    | \(({_MACRO})(?=\s*\*\s*\w+\)\s*\()
    # `int total() const SHOP_NOEXCEPT;`
    | (?:\)|\bconst|\boverride)((?:\s+{_MACRO}{_ARGUMENTS}?)+)
      (?=\s*(?:[{{;]|:\s*\w+[({{]|=\s*(?:0|default|delete)))
    """,
    re.VERBOSE | re.MULTILINE,
)


def code_and_strings(source: str) -> tuple[str, list[str]]:
    """The code is as long as the source: comments and the insides of strings are blank."""
    strings = []

    def hide(found: re.Match[str]) -> str:
        if found[0].startswith("/"):
            return _blank(found[0])
        strings.append(re.sub(r"\\[nrt]", " ", found["plain"] or "") or found["raw"] or "")
        return f'"{_blank(found[0][2:])}"'

    return _COMMENT_OR_STRING.sub(hide, source), strings


def macros(source: str, code: str) -> Iterator[Fact]:
    line, counted = 1, 0
    for directive in _DIRECTIVE.finditer(code):
        found = _DEFINE.match(code, *directive.span("rest"))
        if directive["word"] != "define" or not found:
            continue
        line, counted = line + code.count("\n", counted, found.start()), found.start()
        if found["parameters"] is None:
            start = found.end() - len(found["body"].lstrip("\\\n\t ("))
            body = source[start : start + len(found["body"].strip("\\\n\t ()"))]
            yield Fact(Kind.CONSTANT, found["name"], line, value=literal(body))
        else:
            parameters = tuple(map(Parameter, re.findall(r"\w+", found["parameters"])))
            yield Fact(Kind.FUNCTION, found["name"], line, parameters=parameters)


def plain(source: str, code: str) -> str:
    """The source without directives and decorations."""
    spans = [*(found.span() for found in _DIRECTIVE.finditer(code)), *_conditions(code)]
    code = _without(code, spans)
    spans += [found.span(found.lastindex or 0) for found in _DECORATION.finditer(code)]
    return _without(source, spans)


def unconditional(source: str) -> str:
    """The source without `#if`, `#else` and `#endif`, which C# has too."""
    if not re.search(r"#[ \t]*if", source):
        return source
    return _without(source, list(_conditions(code_and_strings(source)[0])))


def _conditions(code: str) -> Iterator[tuple[int, int]]:
    """All branches of an `#if` stay, unless each opens or closes the same bracket."""
    # For each open `#if`: where its branch starts, and whether an earlier one was lopsided.
    branches: list[tuple[int, bool]] = []
    for found in _DIRECTIVE.finditer(code):
        if found["word"] in ("if", "ifdef", "ifndef"):
            yield found.span()
            branches.append((found.end(), False))
        elif branches and found["word"] in ("elif", "elifdef", "elifndef", "else", "endif"):
            yield found.span()
            start, follows_lopsided = branches.pop()
            branch = code[start : found.start()]
            is_lopsided = any(branch.count(a) != branch.count(b) for a, b in ("{}", "()"))
            if follows_lopsided and is_lopsided:
                yield start, found.start()
            if found["word"] != "endif":
                branches.append((found.end(), follows_lopsided or is_lopsided))


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], _blank(text[max(start, done) : end])]
            done = end
    return "".join(pieces) + text[done:]


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
