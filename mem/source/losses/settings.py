"""Keys that the code no longer reads, and what the manifests no longer state."""

import re

from mem.base.patterns import regex
from mem.source.codebase import Codebase, Ending
from mem.source.facts import Fact, Facts, Kind, folded
from mem.source.formats import is_manifest
from mem.source.losses.loss import Loss, is_in_a_pattern, quoting
from mem.source.syntaxes import is_code, is_internal
from mem.source.versions import Edit

# `config.example.yml`, `schema.json`
_SAMPLE = regex(r"(?i)(?:example|sample|default|schema|template)[^/]*$")
_TAGGING = (".go", ".rs")


def lost_key(code: Codebase, key: str) -> Loss | None:
    """The code may spell it in another way than its users: `max-age` is the field `MaxAge`."""

    def declarations(facts: Facts) -> list[Fact]:
        fitting = (fact for fact in facts.defined if fact.kind in (Kind.KEY, Kind.MEMBER))
        named = (fact for fact in fitting if folded(fact.name) == folded(key))
        return [fact for fact in named if fact.kind is Kind.KEY or not fact.name.isupper()]

    if not code.may_have_lost(key):
        return None
    # A test that still gives the key shows that something reads it, if only a dependency.
    holders = code.index.holders(key)
    if any(code.index.facts(path).spells(key) for path in holders):
        return _retagged(code, key)
    if any(map(code.index.is_unread, holders)):
        return None
    edits = _outside_tests(code, key)
    in_code = [e for e in edits if is_code(e.before.path) and not _configures_a_tool(e.before.path)]
    if ending := code.ending(in_code, declarations, key):
        return Loss(ending)
    samples = [edit for edit in edits if _SAMPLE.search(edit.before.path)]
    ending = code.ending(in_code, quoting(key, Kind.KEY), key)
    ending = ending or code.ending(samples, declarations, key)
    return Loss(ending, "use") if ending and not is_in_a_pattern(code, key) else None


def _outside_tests(code: Codebase, key: str) -> list[Edit]:
    return [edit for edit in code.removing(key) if not is_internal(edit.before.path)]


def _configures_a_tool(path: str) -> bool:
    """`setup.py`, `eslint.config.js`, `.eslintrc.js`"""
    return is_manifest(path) or bool(re.search(r"(?:\.config|(?:^|/)\.\w+rc)\.\w+$", path))


def _retagged(code: Codebase, key: str) -> Loss | None:
    """The field has kept its name, but its tag or attribute now gives another key."""
    if code.project.endings.isdisjoint(_TAGGING):
        return None
    tagged = [e for e in _outside_tests(code, key) if e.before.path.endswith(_TAGGING)][:2]
    if not tagged or any(
        folded(key) in code.index.facts(p).quoted for p in code.index.holders(key)
    ):
        return None
    ending = code.end_among(tagged, key, Kind.KEY)
    is_renamed = ending and code.successor(ending) and not code.index.sites(key, Kind.KEY)
    return Loss(ending) if ending and is_renamed else None


def lost_statement(code: Codebase, name: str, kind: Kind) -> Ending | None:
    """A command, a package or a dependency."""
    is_number = not any(map(str.isalpha, name))  # such as the `1.` of a list in a fence
    return None if is_number or code.index.sites(name, kind) else code.end_of(name, kind)
