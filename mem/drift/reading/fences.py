"""What a block of code claims, by what kind of block it is."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mem.base.patterns import regex
from mem.drift.claims import Claim, Setting
from mem.drift.reading import diagrams, examples, lines_of, plain, settings, shell
from mem.drift.reading.versions import versions
from mem.markdown.document import Block, Document, Snippet

# These show a change, a page or output.
_NO_CLAIMS = frozenset({"diff", "patch", "markdown", "md", "mdx", "log", "output", "csv", "math"})
# A line that assigns what a call gives, or that calls a method.
_LOOKS_LIKE_CODE = regex(
    r"(?:= ?(?:new |await )?[\w.:]+|^\s*[\w$]+(?:\.|::|->)[\w.]+)\(.{0,200}[);{,]\s*$"
)


def in_fence(document: Document, block: Block) -> Iterator[Claim]:
    for claim in _in_block_alone(document.text[block.start : block.end], block.language):
        is_bare_word = claim.setting == Setting.PROSE  # as in a box of a diagram
        yield claim._replace(
            start=block.start + claim.start,
            end=block.start + claim.end,
            detail=str(block.start + int(claim.detail)) if claim.kind == "branch" else claim.detail,
            setting=Setting.PROSE if is_bare_word else Setting.FENCE,
        )


@lru_cache(maxsize=4096)  # translations, versions and templates repeat their examples
def _in_block_alone(text: str, info: str) -> tuple[Claim, ...]:
    language, lines = re.split(r"[,{:]", info)[0], lines_of(text, 0, len(text))
    return tuple(_claims(text, lines, language)) if lines and language not in _NO_CLAIMS else ()


def _claims(text: str, lines: list[Snippet], language: str) -> Iterator[Claim]:
    start, end = lines[0].start, lines[-1].end
    is_shell, ending = language in shell.SHELLS, examples.ending_of(language)
    if (is_shell or not ending) and diagrams.is_diagram(lines):
        yield from diagrams.branches(lines)
        return
    if is_shell:
        yield from shell.options(list(shell.command_lines(lines)))
    elif ending:
        yield from examples.in_example(text[start:end], start, ending)
    elif language in settings.FORMATS:
        yield from settings.entries(lines)
    else:
        yield from _in_unnamed(text, lines)
    if not is_shell and not shell.has_prompts(lines):  # the rest of a session is output
        places = plain.places(text, start, end)
        yield from (claim for claim in places if not text.endswith("](", 0, claim.start))
    yield from shell.in_help(lines)
    yield from versions(text, start, end)
    # Elsewhere a line number is in a traceback or a log.
    comments = (line for line in lines if line.text.lstrip().startswith(("//", "#")))
    yield from (claim for line in comments for claim in plain.lines(text, line.start, line.end))


def _in_unnamed(text: str, lines: list[Snippet]) -> Iterator[Claim]:
    """Commands, a drawing, or code that does not say its language."""
    start, end = lines[0].start, lines[-1].end
    commands = list(shell.command_lines(lines))
    given = shell.targets_and_paths(commands)
    yield from (claim for claim in given if claim.kind == "command" or shell.has_prompts(lines))
    yield from shell.options(commands)
    if any(_LOOKS_LIKE_CODE.search(line.text[:300]) for line in lines):
        yield from examples.in_example(text[start:end], start, examples.ANY_LANGUAGE)
    else:
        yield from plain.names(text, start, end)
