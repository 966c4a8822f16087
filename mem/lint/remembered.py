"""Runs the rules that look at one page at a time, and keeps their findings while those hold."""

import json
from datetime import date
from typing import Any

from mem.base.digests import digest
from mem.base.git import Commit
from mem.kb.page import Page
from mem.lint.context import Context
from mem.lint.finding import Finding, Replace, Rule, Scope
from mem.lint.masking import masked
from mem.lint.rules import RULES
from mem.source.state import source_state

_SCHEMA = "CREATE TABLE findings (inputs, key, data, PRIMARY KEY (inputs, key)) WITHOUT ROWID"
_COMMIT, _FIX = Finding._fields.index("commit"), Finding._fields.index("fix")


def remembered(context: Context, rules: list[Rule], pages: list[Page]) -> list[Finding]:
    """`rules` share a scope, TEXT or SOURCE."""
    kb, scope = context.kb, rules[0].scope
    every = [rule for rule in RULES.values() if rule.scope is scope]
    if not kb.cache.folder or (
        scope is Scope.SOURCE and (rules != every or not _is_keyed(context))
    ):
        return [finding for page in pages for finding in _check(context, rules, page)]
    # The inputs are part of each key, so runs with different ones cannot mix up their rows.
    database, inputs = (
        kb.cache.open(f"findings-{scope}-{kb.id}", _SCHEMA),
        digest(_inputs(context, scope)),
    )
    stored = dict(database.execute("SELECT key, data FROM findings WHERE inputs = ?", [inputs]))
    edited = kb.tree.changed if scope is Scope.SOURCE else ()
    findings, fresh = [], []
    for page in pages:
        key = kb.pages.digest(page.path) + "+" * (page.path in edited)
        if key not in stored:
            found = _check(context, every, page)
            findings += found
            fresh.append((inputs, key, json.dumps(found) if found else ""))
        elif stored[key]:
            findings += map(_restored, json.loads(stored[key]))
    if fresh and not kb.tree.gaps:
        context.save()
        is_bloated = len(stored) > 2 * len(kb.pages) + 100  # with pages that have since changed
        with database:
            database.execute("DELETE FROM findings WHERE inputs != ? OR ?", [inputs, is_bloated])
            database.executemany("REPLACE INTO findings VALUES (?, ?, ?)", fresh)
    names = {rule.name for rule in rules}
    return [finding for finding in findings if finding.rule in names]


def _is_keyed(context: Context) -> bool:
    """Outside git, file times decide; and a planned change has no state in git to go by."""
    return context.kb.tree.repository is not None and context.kb.tree.is_real


def _inputs(context: Context, scope: Scope) -> str:
    kb = context.kb
    if scope is Scope.TEXT:
        return f"{kb.reading_key} {context.own_schemas}"
    days = context.today, date.today()
    return f"{kb.reading_key} {kb.config.stated} {days} {source_state(kb)}"


def _check(context: Context, rules: list[Rule], page: Page) -> list[Finding]:
    return [
        masked(finding)._replace(rule=rule.name, path=page.path)
        for rule in rules
        for finding in rule.check(page, context)
    ]


def _restored(values: list[Any]) -> Finding:
    values[_COMMIT] = values[_COMMIT] and Commit(*values[_COMMIT])
    values[_FIX] = values[_FIX] and Replace(*values[_FIX])
    return tuple.__new__(Finding, values)
