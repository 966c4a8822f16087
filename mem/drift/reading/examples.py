"""The names, members and parameters in a piece of code on a page."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.drift.reading.imports import imports
from mem.drift.reading.shapes import NAME, is_distinctive
from mem.source.facts import Kind
from mem.source.lexing import blanked
from mem.source.reading import read_facts
from mem.source.syntaxes import syntax_of

# What fences call a language, where that is not its file ending.
_ENDINGS = {
    "python": "py",
    "python3": "py",
    "pycon": "py",
    "javascript": "js",
    "typescript": "ts",
    "golang": "go",
    "rust": "rs",
    "kotlin": "kt",
    "csharp": "cs",
    "c#": "cs",
    "c++": "cpp",
    "ruby": "rb",
    "elixir": "ex",
}
ANY_LANGUAGE = "dart"  # which has the commonest comments and strings, and no parser to mislead
_ACCESS = r"(?:\??\.|::|->|\#)"
# `total`, `Basket.total`, `$basket->total`, `Basket(items).total`; `.total` has no known owner.
_USE = regex(
    rf"""(?=(?:(?<![\w$])\$?(?P<owner>[A-Za-z_]\w*)(?:\([^()\n]*\))?{_ACCESS})?
              (?<![\w$])(?P<name>[A-Za-z_]\w*)(?P<call>(?:<[^<>()\n]*>)?\()?)""",
    re.VERBOSE,
)
# `b = Basket(`, `b := &shop.Basket{`, `b = shop.NewBasket(`, `b: Basket`, `Basket b =`
_TYPED = regex(
    r"""\b(?P<variable>[a-z_]\w*)\ *:?=\ *(?:await\ |new\ |&)*(?:[a-z]\w*(?:\.|::))*
            (?:New(?=[A-Z]))?(?P<type>[A-Z]\w*)(?:\.new\b|::new\b|::default\b|\ ?[({<])
      | \b(?P<annotated>[a-z_]\w*):\ &?(?P<annotation>[A-Z]\w*)\ *[,)=]
      | \b(?P<declared_type>[A-Z]\w*)\ \$?(?P<declared>[a-z_]\w*)\ *[,)=]""",
    re.VERBOSE,
)
_LOCAL = regex(
    rf"\b(?:let|var|val|const|for|as|def|fn|fun|func|function|class|void) (?:mut )?({NAME})"
    rf"|^[ \t]*({NAME})(?:, {NAME})* *:?=(?!=).*[^,\n]$",
    re.MULTILINE,
)
# `fast=True` or `fast: true`; or only a name, as a signature has it: `fast`, `bool fast`
_ARGUMENT = regex(
    r"""\s*\{?\s*(?:(?P<keyword>[A-Za-z_]\w*)\??\ *(?:=(?![=>])|:(?!:))
                  | \$?(?P<positional>[a-z_]\w*)\??\s*\}?\s*$)""",
    re.VERBOSE,
)
# `"max_age": 5`, `'max_age' => 5`
_QUOTED_KEY = regex(r"""["']([A-Za-z][\w-]+)["'] *(?:=>|:)""")
# `bool fast`, `const Cart &cart`, `fast bool`, `bool $fast`
_TYPED_PARAMETER = regex(
    r"\s*(?:const |final )?(?P<before>\w++)[\w.:<>?\[\]]*"
    r"[ *&$\[\]]+(?P<after>\w+)[\w.]*(?: *=.*)?\s*"
)
_LONGEST_CALL = 600  # characters


def ending_of(language: str) -> str:
    """Empty unless the fence holds code in a language that is known."""
    ending = _ENDINGS.get(language, language)
    syntax = syntax_of(f"a.{ending}") if ending.isalnum() else None
    return ending if syntax and syntax.holds == "code" else ""


def in_example(text: str, offset: int, ending: str) -> Iterator[Claim]:
    path = f"example.{ending}"
    syntax = syntax_of(path)
    assert syntax
    imported = list(imports(text, offset))
    code = blanked(text, syntax)
    for claim in imported:  # whose lines say nothing more
        start = code.rfind("\n", 0, claim.start - offset) + 1
        code = code[:start].ljust(claim.end - offset) + code[claim.end - offset :]
    declared = list(_declared(path, text, offset))
    local = {name for names in _LOCAL.findall(code) for name in names}
    taken = {claim.start for claim in declared if claim.kind != "value"}
    yield from (*imported, *declared)
    for key in _QUOTED_KEY.finditer(text):
        yield Claim("key", key[1], offset + key.start(1), offset + key.end(1), detail="quoted")
    for claim in in_expression(code, offset):
        if claim.start not in taken:
            is_local = claim.kind == "name" and claim.name in local and not claim.owner
            yield claim._replace(kind="declared") if is_local else claim


def _declared(path: str, text: str, offset: int) -> Iterator[Claim]:
    """What the example defines, which may be a copy of the project's own definition."""
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    opening = "<?php " if path.endswith(".php") and "<?" not in text else ""

    def at(word: str, line: int) -> tuple[int, int] | None:
        start = text.find(word, starts[line - 1])  # a pattern for each word is slow to compile
        while start >= 0:
            end = start + len(word)
            if not re.search(r"\w", text[start - 1 : start] + text[end : end + 1]):
                return offset + start, offset + end
            start = text.find(word, start + 1)
        return None

    for fact in read_facts(path, opening + text).defined:
        is_code = fact.kind in (Kind.TYPE, Kind.FUNCTION, Kind.MEMBER, Kind.CONSTANT)
        if not is_code or fact.line > len(starts) or not (span := at(fact.name, fact.line)):
            continue
        yield Claim("declared", fact.name, *span, owner=fact.owner)
        if fact.value and (span := at(fact.value, fact.line)):
            yield Claim("value", fact.name, *span, detail=fact.value, owner=fact.owner)
        for name, default in fact.parameters if fact.kind is Kind.FUNCTION else ():
            if span := at(name, fact.line):
                yield Claim("parameter", name, *span, owner=f"{fact.owner}.{fact.name}")
            if default and (span := at(default, fact.line)):
                yield Claim("value", name, *span, detail=default, owner=fact.name)


def in_expression(code: str, offset: int) -> Iterator[Claim]:
    """`code` has no comments or strings."""
    types = _types(code)
    seen = set()
    for use in _USE.finditer(code):
        name, (start, end) = use["name"], use.span("name")
        if start in seen:
            continue
        seen.add(start)
        owner = types.get(use["owner"], use["owner"] or "")
        if not owner and code[start - 1 : start] in (".", ">"):
            owner = "?"
        if is_distinctive(name) or owner.strip("?") or (use["call"] and name[0].isupper()):
            yield Claim("name", name, offset + start, offset + end, owner=owner)
        if use["call"]:
            yield from _parameters(code, use.end("call"), offset, f"{owner}.{name}")


def _types(code: str) -> dict[str, str]:
    """The type of each variable, where the code shows it."""
    types = {}
    for found in _TYPED.finditer(code):
        variable = found["variable"] or found["annotated"] or found["declared"]
        types[variable] = found["type"] or found["annotation"] or found["declared_type"]
    return types


def _parameters(code: str, start: int, offset: int, function: str) -> Iterator[Claim]:
    for first, last in _arguments(code, start):
        if argument := _ARGUMENT.match(code, first, last):
            role = argument.lastgroup or ""
            span = offset + argument.start(role), offset + argument.end(role)
            detail = "" if role == "keyword" else role
            yield Claim("parameter", argument[role], *span, detail=detail, owner=function)
        elif typed := _TYPED_PARAMETER.fullmatch(code, first, last):
            for side in ("before", "after"):  # only the source knows which is the name
                span = offset + typed.start(side), offset + typed.end(side)
                yield Claim("parameter", typed[side], *span, detail="typed", owner=function)


def _arguments(code: str, start: int) -> Iterator[tuple[int, int]]:
    """From after an opening parenthesis. The keys of a first object are arguments too."""
    depth = -1 if code[start : start + 20].lstrip().startswith("{") else 0
    for mark in re.compile(r"[()\[\]{},]").finditer(code, start, start + _LONGEST_CALL):
        if mark[0] in "([{":
            depth += 1
        elif depth > 0:
            depth -= mark[0] != ","
        else:
            yield start, mark.start()
            if mark[0] != ",":
                return
            start = mark.end()
