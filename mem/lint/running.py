"""Calls rules with the inputs that they ask for, and keeps their findings while those hold."""

from collections.abc import Container, Iterable, Iterator
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from mem.base.secrets import mask
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.lint.finding import Finding, Tag
from mem.lint.inputs import DIFFERING, OF_A_RUN, CheckedPage, TouchedPage
from mem.lint.rule import Rule
from mem.lint.rules import RULES

if TYPE_CHECKING:
    from mem.lint.footprint import Footprint

_OF_DRIFT = [rule for rule in RULES.values() if rule.needs_history and Tag.DRIFT in rule.tags]


def run(
    kb: KnowledgeBase,
    today: date,
    pool: list[Rule],
    wanted: Container[str],
    pages: list[Page],
    footprint: "Footprint | None" = None,
) -> list[Finding]:
    """Those of the `pool` that are `wanted`, by name. History is asked only within a footprint."""
    rules = [rule for rule in pool if rule.name in wanted]
    readable = [CheckedPage(kb, page) for page in pages if not page.unreadable]
    findings: list[Finding] = []
    for rule in rules:
        if "page" not in rule.inputs:
            given = _inputs(kb, today, [rule])
            if DIFFERING in rule.inputs:
                given[DIFFERING] = footprint.files if footprint else None
            findings += _stamped(rule, rule.check(**given), "")
    across = [rule for rule in rules if "page" in rule.inputs and "kb" in rule.inputs]
    names, inputs = [rule.name for rule in across], _inputs(kb, today, across)
    findings += (finding for page in readable for finding in _check(page, names, inputs))
    # Parsing is what costs, so a page that is parsed for one text rule is checked by all of them.
    of_text = [r for r in pool if "page" in r.inputs and not {"kb", "evidence"} & set(r.inputs)]
    if any(rule.name in wanted for rule in of_text):
        findings += _kept(kb, today, of_text, readable)
    of_history = [rule for rule in rules if rule.needs_history]
    if footprint:
        findings += _within(footprint, kb, today, of_history, readable)
    else:
        findings += _kept_of_history(kb, today, of_history, readable)
    return [finding for finding in findings if finding.rule in wanted]


def _kept(
    kb: KnowledgeBase, today: date, rules: list[Rule], pages: list[CheckedPage]
) -> list[Finding]:
    if not rules:
        return []
    names, inputs = [rule.name for rule in rules], _inputs(kb, today, rules)
    found = kb.memo.each(_check, pages, names, inputs, shelf=str(names), restore=_restored)
    return [finding for on_page in found for finding in on_page]


def _kept_of_history(
    kb: KnowledgeBase, today: date, rules: list[Rule], pages: list[CheckedPage]
) -> list[Finding]:
    """In groups, so that a search or a look at a change's base finds what a lint has kept."""
    # One judgement of a page answers all drift rules, so any of them stands for all.
    drift = _OF_DRIFT if any(rule in _OF_DRIFT for rule in rules) else []
    doubts = [rule for rule in rules if Tag.DOUBT in rule.tags and rule not in drift]
    others = [rule for rule in rules if Tag.DOUBT not in rule.tags]
    return [f for group in (drift, doubts, others) for f in _kept(kb, today, group, pages)]


def _within(
    footprint: "Footprint",
    kb: KnowledgeBase,
    today: date,
    rules: list[Rule],
    pages: list[CheckedPage],
) -> Iterator[Finding]:
    """On a page that it only touches, a change causes no finding about age."""
    covered, touched = [], []
    for page in pages:
        if footprint.covers(page.page, page.text):
            covered.append(page)
        elif footprint.touches(page.text):
            touched.append(page.page)
    yield from _kept_of_history(kb, today, rules, covered)
    drift = [rule for rule in rules if Tag.DRIFT in rule.tags]
    upkeep = [rule for rule in rules if rule.tags.isdisjoint({Tag.DRIFT, Tag.AGE})]
    for group, is_affected in ((drift, footprint.may_break), (upkeep, footprint.may_outdate)):
        names, inputs = [rule.name for rule in group], _inputs(kb, today, group)
        for each in touched:
            yield from _check(TouchedPage(kb, each, is_affected), names, inputs)


def _inputs(kb: KnowledgeBase, today: date, rules: list[Rule]) -> dict[str, object]:
    asked = {name for rule in rules for name in rule.inputs}
    return {name: make(kb, today) for name, make in OF_A_RUN.items() if name in asked}


def _check(page: CheckedPage, names: list[str], inputs: dict[str, object]) -> list[Finding]:
    findings: list[Finding] = []
    for rule in map(RULES.__getitem__, names):
        given = [inputs[name] if name in inputs else getattr(page, name) for name in rule.inputs]
        if found := list(rule.check(*given)):
            findings += _stamped(rule, found, page.path)
    return findings


def _stamped(rule: Rule, findings: Iterable[Finding], path: str) -> list[Finding]:
    return [
        finding._replace(
            rule=rule.name,
            path=path or finding.path,
            message=_quotable(finding.message),
            hint=_quotable(finding.hint),
            evidence=_quotable(finding.evidence),
            subject=_quotable(finding.subject),
        )
        for finding in findings
    ]


@lru_cache(maxsize=4096)
def _quotable(text: str) -> str:
    """One short line without secrets, since findings end up in logs and in the baseline."""
    return mask(text[:2000])[:600].replace("\r", "").replace("\n", " ")


def _restored(rows: list[Any]) -> list[Finding]:
    return list(map(Finding.load, rows))
