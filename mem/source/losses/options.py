"""Flags and subcommands that the project's command line has lost."""

import re

from mem.base.patterns import regex
from mem.source.codebase import COMMAND_LINE, Codebase
from mem.source.facts import Facts, Kind, folded
from mem.source.losses.loss import Loss, edits_of_code, is_spelt, offered, quoting
from mem.source.syntaxes import is_code, is_internal

_BUILT_IN = frozenset({"--help", "--version", "help", "completion"})  # to command-line libraries
_COMMENT_LINE = regex(r"(?m)^[ \t]*(?://|#(?!\[)|\*).*")


def lost_subcommand(code: Codebase, name: str) -> Loss | None:
    if name in _BUILT_IN or not code.may_have_lost(name):
        return None
    if _is_a_module_of_commands(code, name):
        return None
    quoters = {}
    paths = (path for path in code.index.holders(name) if not is_internal(path))
    for path in sorted(paths, key=lambda path: not COMMAND_LINE.search(path)):
        if not code.index.may_define(path, name):
            continue
        facts = code.index.facts(path)
        if facts.named(name, Kind.SUBCOMMAND):
            return None
        if name in facts.literals and is_code(path):
            quoters[path] = facts
    # Beside other subcommands it may be an alias, or one that is declared in another way.
    if any(fact.kind is Kind.SUBCOMMAND for facts in quoters.values() for fact in facts.defined):
        return None
    ending = code.end_of(name, Kind.SUBCOMMAND)
    if not ending or ending.edit.after.path in quoters or is_internal(ending.path):
        return None
    return Loss(ending, lingers=bool(quoters))


def _is_a_module_of_commands(code: Codebase, name: str) -> bool:
    """Django, oclif and others name a subcommand after its file, which then declares none."""
    facts = map(code.index.facts, code.project.command_modules.get(folded(name), []))
    return any(all(fact.kind is not Kind.SUBCOMMAND for fact in each.defined) for each in facts)


def lost_flag(code: Codebase, flag: str) -> Loss | None:
    bare = flag.removeprefix("--")
    if flag in _BUILT_IN or not code.may_have_lost(flag) or _is_taken(code, flag):
        return None
    if bare.startswith("no-") and _is_taken(code, f"--{bare.removeprefix('no-')}"):
        return None
    is_quoted = any(bare in facts.literals for path, facts in offered(code, flag) if is_code(path))
    if not (ending := code.end_of(flag, Kind.FLAG)):
        edits = edits_of_code(code, flag)
        ending = code.ending(edits, quoting(flag, Kind.FLAG), flag)
        if not ending and "-" in bare and not is_quoted:  # by a function of the project's own
            ending = code.ending(edits, quoting(bare, Kind.FLAG), bare)
        return Loss(ending, "use", lingers=is_spelt(code, flag)) if ending else None
    before, after = (code.versions.facts(side) or Facts() for side in ending.edit[1:])
    if bare in after.literals or (is_quoted and "-" in bare):  # a helper may declare it
        return None
    if before.literals.isdisjoint({flag, bare}):  # it was derived from a name, and still may be
        return Loss(ending, lingers=is_spelt(code, flag))
    return Loss(ending, lingers=is_quoted)


def _is_taken(code: Codebase, flag: str) -> bool:
    """Also one that is read by hand, or by a library that no parser here knows."""
    index = code.index
    # `"--fast"`, `--fast)`, and in a text of help `--fast <N>` or `--fast=N`
    typed = re.compile(rf"""["'`|\s]{re.escape(flag)}(?:["'`|)]|[= ][<\[A-Z"'])""")
    paths = sorted(filter(is_code, index.holders(flag)), key=is_internal)
    texts = (index.text(path) for path in paths if not is_internal(path))
    if any(typed.search(_COMMENT_LINE.sub("", text)) for text in texts if flag in text):
        return True
    paths.sort(key=lambda path: (is_internal(path), not COMMAND_LINE.search(path)))
    return any(index.named(path, flag, Kind.FLAG) for path in paths)
