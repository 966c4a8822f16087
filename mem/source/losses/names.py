"""Types, functions, constants, members, variables and parameters that the code has lost."""

import re

from mem.source.codebase import Codebase, Ending
from mem.source.facts import DEFINITIONS, Fact, Facts, Kind, folded
from mem.source.losses.loss import Loss, edits_of_code, is_in_a_pattern, is_spelt, offered, quoting
from mem.source.syntaxes import is_code, is_internal
from mem.source.versions import Edit


def lost_name(code: Codebase, name: str) -> Loss | None:
    def is_aside(path: str) -> bool:
        """A script or a settings file may set a variable that nothing reads any more."""
        is_setter = name.isupper() and (path.endswith(".sh") or not is_code(path))
        return is_internal(path) or is_setter

    if not code.may_have_lost(name):
        return None
    holders = sorted(code.index.holders(name), key=is_aside)
    if user := next((path for path in holders if _has(code, path, name)), ""):
        if not is_aside(user):
            return None
        own = [edit for edit in code.removing(name) if not is_aside(edit.before.path)]
        if not code.that_had(own, name):
            return None
        ending = _left_aside(code, name, holders)
        return Loss(ending, is_in_tests=True) if ending and not is_aside(ending.path) else None
    loss = _last_had(code, name)
    if loss is None or _is_still_made(code, name, loss):
        return None
    return loss._replace(lingers=_lingers(code, name, loss))


def _has(code: Codebase, path: str, name: str) -> bool:
    if name not in code.index.text(path):  # which costs a tenth of parsing
        return code.index.is_unread(path)
    if not code.index.may_define(path, name):
        return False
    kinds = {fact.kind for fact in code.index.facts(path).named(name)}
    return code.index.uses(path, name) or bool(kinds - {Kind.DEPRECATION})


def _left_aside(code: Codebase, name: str, holders: list[str]) -> Ending | None:
    if name.isupper() and (ending := code.end_of(name, Kind.VARIABLE)):
        is_read = any(is_code(path) and name in f.literals for path, f in offered(code, name))
        return None if is_read or _is_put_together(code, name) else ending
    if any(code.index.named(path, name) for path in holders if name in code.index.text(path)):
        return None
    return code.end_of(name, *DEFINITIONS)


def _last_had(code: Codebase, name: str) -> Loss | None:
    def takers(facts: Facts) -> list[Fact]:
        return [fact for fact in facts.defined if fact.takes(name)]

    def users(facts: Facts) -> list[Fact]:
        return [Fact(Kind.IMPORT, name, line=0)] if name in facts.identifiers else []

    if ending := code.end_of(name, *DEFINITIONS):
        return Loss(ending)
    edits = code.that_had(edits_of_code(code, name), name)
    if ending := code.ending(edits, takers, name):
        return Loss(ending, "parameter")
    ending = code.ending(edits, quoting(name, Kind.KEY), name) or code.ending(edits, users, name)
    if not ending:
        return None
    is_module = f"/{name}." in f"/{ending.path}" and not ending.edit.after.blob
    return Loss(ending, "definition" if is_module else "use")


def _is_still_made(code: Codebase, name: str, loss: Loss) -> bool:
    """Whether the program still has the name, though no code spells it out."""
    edit, fact = loss.ending
    if name.isupper() and _is_put_together(code, name):
        return True
    if loss.role == "use" and is_in_a_pattern(code, name):
        return True
    if loss.role == "use" or fact.kind is Kind.VARIABLE:  # in a command, a template or a query
        return any(_is_in_a_string(code, path, name) for path, _ in offered(code, name))
    if _is_offered_by_name(code, name, edit):
        return True
    after = code.index.facts(edit.after.path)
    if name in after.literals and after.named("__getattr__"):
        return True
    return fact.kind is Kind.FUNCTION and _is_accessor(code, name, loss.ending)


def _is_offered_by_name(code: Codebase, name: str, removal: Edit) -> bool:
    """A tool, a route or a hook goes by a string, whatever its function is called."""
    spellings = {name, f"/{name}"}
    others = ((path, f) for path, f in offered(code, name) if path != removal.after.path)
    is_snake = name.islower() and "_" in name
    return is_snake and any(is_code(path) and spellings & facts.literals for path, facts in others)


def _is_in_a_string(code: Codebase, path: str, name: str) -> bool:
    return folded(name) in code.index.facts(path).quoted and name in code.index.text(path)


def _is_put_together(code: Codebase, variable: str) -> bool:
    """As in `"SHOP_" + "PORT"`, or `program + "_MAX_AGE"`."""
    parts = variable.split("_")
    for count in range(1, len(parts)):
        head, tail = "_".join(parts[:count]), "_".join(parts[count:])
        if _is_prefix(code, head) and is_spelt(code, tail):
            return True
        if "_" in tail and any({tail, f"_{tail}"} & f.literals for _, f in offered(code, tail)):
            return True
    return False


def _is_prefix(code: Codebase, head: str) -> bool:
    # `"SHOP_"`, `"SHOP_%s"`, `f"SHOP_{name}"`; or `SetEnvPrefix("shop")`
    word = re.escape(head)
    pattern = re.compile(rf"""["'`]{word}_+(?:["'`]|%s|\$?\{{)|(?i:prefix\W{{1,8}}{word}["'])""")
    paths = (path for path in code.index.holders(head) if is_code(path) and not is_internal(path))
    return any(pattern.search(code.index.text(path)) for path in paths)


def _is_accessor(code: Codebase, name: str, ending: Ending) -> bool:
    """Kotlin and Lombok make `getTotal` of a field `total`."""
    field = re.fullmatch(r"(?:get|set|is)([A-Z])(\w*)", name)
    if not field or not ending.path.endswith((".java", ".kt")):
        return False
    sites = code.index.sites(field[1].lower() + field[2], Kind.MEMBER)
    return any(site.fact.owner == ending.fact.owner for site in sites)


def _lingers(code: Codebase, name: str, loss: Loss) -> bool:
    """A string that came with the removal does not count: it only says that the name is gone."""
    edit, fact = loss.ending
    if fact.kind is Kind.TYPE and loss.role == "definition":
        return False
    was_quoted = name in (code.versions.facts(edit.before) or Facts()).literals
    may_be_respelt = fact.kind in (Kind.MEMBER, Kind.VARIABLE) or loss.role != "definition"
    for path, facts in offered(code, name):
        if path == edit.after.path:
            is_quoted = was_quoted and name in facts.literals
        else:
            is_quoted = name in facts.literals or (
                name.islower() and _is_in_a_string(code, path, name)
            )
        if is_quoted or (may_be_respelt and folded(name) in map(folded, facts.identifiers)):
            return True
    return False
