"""Keys that the code no longer reads, and what the manifests no longer state."""

import re

from mem.source.codebase import Codebase, Ending
from mem.source.facts import Fact, Facts, Kind, folded
from mem.source.losses.loss import Loss, edits_of_code, is_spelt, quoting
from mem.source.syntaxes import is_internal

# `config.example.yml`, `schema.json`
_SAMPLE = re.compile(r"(?i)(?:example|sample|default|schema|template)[^/]*$")


def lost_key(code: Codebase, key: str) -> Loss | None:
    """The code may spell it in another way than its users: `max-age` is the field `MaxAge`."""

    def declarations(facts: Facts) -> list[Fact]:
        fitting = (fact for fact in facts.defined if fact.kind in (Kind.KEY, Kind.MEMBER))
        return [fact for fact in fitting if folded(fact.name) == folded(key)]

    if not code.removing(key) or is_spelt(code, key):
        return None
    in_code = edits_of_code(code, key)
    samples = [edit for edit in code.removing(key) if _SAMPLE.search(edit.before.path)]
    if ending := code.ending(in_code, declarations):
        loss = Loss(ending)
    elif ending := code.ending(in_code, quoting(key, Kind.KEY)) or code.ending(
        samples, declarations
    ):
        loss = Loss(ending, "use")
    else:
        return None
    tests = map(code.index.facts, code.index.holders(key))
    return None if is_internal(ending.path) and any(facts.spells(key) for facts in tests) else loss


def lost_statement(code: Codebase, name: str, kind: Kind) -> Ending | None:
    """A command, a package or a dependency."""
    return None if code.index.sites(name, kind) else code.end_of(name, kind)
