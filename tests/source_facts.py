"""Reads a sample of source, and lists its facts one a line."""

import textwrap

from mem.source.reading import read_facts


def facts(path, text):
    return read_facts(path, textwrap.dedent(text).removeprefix("\n"))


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
