"""Reads a sample of source, and lists its facts one a line."""

import textwrap

from mem.source.deprecations import may_deprecate
from mem.source.facts import Kind
from mem.source.reading import read_facts
from mem.source.sieve import may_define


def facts(path, text):
    """Each has to pass the sieve, or no run would ever parse the file for it."""
    text = textwrap.dedent(text).removeprefix("\n")
    found = read_facts(path, text)
    for fact in found.defined:
        if fact.kind is Kind.DEPRECATION:
            assert may_deprecate(path, text, fact.name), fact
        assert may_define(path, text, fact.name, [fact.kind]), fact
        assert all(may_define(path, text, each.name, []) for each in fact.parameters), fact
    assert all(may_define(path, text, name, []) for name in found.identifiers | found.literals)
    return found


def listed(found, *kinds):
    return [_line(fact) for fact in found.defined if not kinds or fact.kind in kinds]


def _line(fact):
    line = f"{fact.kind} {fact.owner}.{fact.name}" if fact.owner else f"{fact.kind} {fact.name}"
    parameters = [f"{name}={default}" if default else name for name, default in fact.parameters]
    if fact.takes_any:
        parameters.append("...")
    if parameters:
        line += f"({', '.join(parameters)})"
    if fact.bases:
        line += f" < {', '.join(fact.bases)}"
    return f"{line} = {fact.value}" if fact.value else line
