"""Calls rules with the inputs that they ask for, and keeps their findings while those hold."""

from collections.abc import Container, Iterable
from datetime import date
from functools import lru_cache
from typing import Any

from mem.base.secrets import mask
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.lint.finding import Finding
from mem.lint.inputs import OF_A_RUN, CheckedPage
from mem.lint.rule import Rule
from mem.lint.rules import RULES


def run(
    kb: KnowledgeBase, today: date, pool: list[Rule], wanted: Container[str], pages: list[Page]
) -> list[Finding]:
    """Those of the `pool` that are `wanted`, by name."""
    rules = [rule for rule in pool if rule.name in wanted]
    readable = [CheckedPage(kb, page) for page in pages if not page.unreadable]
    findings: list[Finding] = []
    for rule in rules:
        if "page" not in rule.inputs:
            findings += _stamped(rule, rule.check(**_inputs(kb, today, [rule])), "")
    across = [rule for rule in rules if "page" in rule.inputs and "kb" in rule.inputs]
    names, inputs = [rule.name for rule in across], _inputs(kb, today, across)
    findings += (finding for page in readable for finding in _check(page, names, inputs))
    # Parsing is what costs, so a page that is parsed for one text rule is checked by all of them.
    of_text = [r for r in pool if "page" in r.inputs and not {"kb", "evidence"} & set(r.inputs)]
    kept = [of_text] if any(rule.name in wanted for rule in of_text) else []
    kept.append([rule for rule in rules if rule.needs_history])
    for group in filter(None, kept):
        names, inputs = [rule.name for rule in group], _inputs(kb, today, group)
        found = kb.memo.each(_check, readable, names, inputs, shelf=str(names), restore=_restored)
        findings += (finding for on_page in found for finding in on_page)
    return [finding for finding in findings if finding.rule in wanted]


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
