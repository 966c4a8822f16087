"""Which of a file's names it marks as deprecated, in the ways that languages and authors do."""

import re
from functools import lru_cache

from mem.base.patterns import regex
from mem.source.facts import Fact, Facts, Kind
from mem.source.sieve import may_define

# `@Deprecated`, `@deprecated`, `#[deprecated]`, `[Obsolete]`, `// Deprecated:`, `[[deprecated]]`
_ABOVE = regex(r"@(?:\w+\.)?[Dd]eprecated\b|\[+(?:deprecated|Obsolete)\b|// Deprecated[:.]")
_LEADS_UP = ("//", "/*", "*", "#", "@", "[", ")", '"')  # a comment or an annotation, or part of one
# At the top of its body.
_WITHIN = regex(r"""^\s*(?:\.\. deprecated::|"{3}\W*(?i:deprecated)\b)""")
# "The 'pages' option has been deprecated", `MarkDeprecated("pages", …)`
_SAID = regex(
    r"""(?<![\w.-])(?:[\w.:]+[.#:])?(?P<name>-{0,2}[A-Za-z_][\w-]+)(?:\(\))?\\?['"`]?
            (?:(?P<noun>\ (?:config\w*|option|setting|key))
              |\ (?:flag|param\w*|argument|variable)){0,2}
            \ (?:is|has\ been|was)\ (?:now\ )?deprecated
      | MarkDeprecated\("(?P<flag>[\w-]+)" """,
    re.VERBOSE,
)
_ONE_USE = regex(r"\b(?:in|with|for|to|of) \W*$")  # "Giving a list to 'pages' is deprecated"
_ANY_MARK = regex(r"eprecated|EPRECATED|Obsolete")
_MOST_ABOVE, _MOST_BELOW = 30, 3  # lines from a definition to its mark
_MARKABLE = (Kind.TYPE, Kind.FUNCTION, Kind.MEMBER, Kind.CONSTANT)


def with_deprecations(facts: Facts, text: str) -> Facts:
    """Each gives a further fact, of the kind `DEPRECATION`."""
    if "eprecated" not in text and "Obsolete" not in text:
        return facts
    lines = text.split("\n")
    marked = [
        Fact(Kind.DEPRECATION, fact.name, fact.line, fact.owner)
        for fact in facts.defined
        if fact.kind in _MARKABLE and _is_marked(lines, fact.line - 1)
    ]
    for number, line in enumerate(lines, 1):
        is_message = "eprecated" in line and not line.lstrip().startswith(_LEADS_UP[:4])
        string = re.search(r"""["'`]|MarkDeprecated""", line) if is_message else None
        said = _SAID.search(line[:400], string.start()) if string else None
        if said and not _ONE_USE.search(line, 0, said.start()):
            name = said["name"] or f"--{said['flag']}"
            if said["noun"] or not (name.isalpha() and name[1:].islower()):  # no ordinary word
                marked.append(Fact(Kind.DEPRECATION, name, number, value="said"))
    return facts._replace(defined=(*facts.defined, *marked))


def may_deprecate(path: str, text: str, name: str) -> bool:
    """Whether the name stands near enough to a mark. Looking costs a hundredth of parsing."""
    return may_define(path, _near_marks(text), name.lstrip("-"), [Kind.DEPRECATION])


@lru_cache(maxsize=256)
def _near_marks(text: str) -> str:
    lines = text.split("\n")
    marks = (at for at, line in enumerate(lines) if _ANY_MARK.search(line))
    near = {n for at in marks for n in range(max(at - _MOST_BELOW, 0), at + _MOST_ABOVE + 1)}
    return "\n".join(line for at, line in enumerate(lines) if at in near)


def _is_marked(lines: list[str], at: int) -> bool:
    if at >= len(lines) or _ABOVE.search(lines[at].partition("(")[0]):
        return at < len(lines)
    for line in reversed(lines[max(at - _MOST_ABOVE, 0) : at]):
        if _ABOVE.search(line) and line.lstrip().startswith(_LEADS_UP):
            return True
        if not (line.lstrip().startswith(_LEADS_UP) or re.match(r"\s*\w+ = .*[,)]$", line)):
            break
    return any(map(_WITHIN.match, lines[at + 1 : at + 1 + _MOST_BELOW]))
