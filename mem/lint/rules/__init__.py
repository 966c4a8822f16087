"""Every rule, by name, in the order that the reference lists them."""

from mem.base.errors import MemError
from mem.base.wording import did_you_mean
from mem.lint.rule import Rule, rules_in
from mem.lint.rules import (
    consistency,
    content,
    core,
    drift,
    indexes,
    instructions,
    learnings,
    lifecycle,
    links,
    merges,
    staleness,
    structure,
    tasks,
    visibility,
)

TOPICS: dict[str, list[Rule]] = {
    "Structure": rules_in(structure),
    "Core files": rules_in(core),
    "Links": rules_in(links),
    "Indexes": rules_in(indexes),
    "Lifecycle": rules_in(lifecycle),
    "Tasks": rules_in(tasks),
    "Learnings": rules_in(learnings),
    "Merges": rules_in(merges),
    "Staleness": rules_in(staleness),
    "Drift": rules_in(drift),
    "Instruction files": rules_in(instructions),
    "Consistency": rules_in(consistency),
    "Visibility": rules_in(visibility),
    "Content": rules_in(content),
}
RULES: dict[str, Rule] = {rule.name: rule for rules in TOPICS.values() for rule in rules}

# Each of these covers ground beside a rule that is older. Whoever silenced the older one meant that
# too, so it follows that rule down, but never up: an upgrade must not make a run fail.
FOLLOWS = {
    "changed-line": "missing-path",
    "missing-parameter": "missing-symbol",
    "changed-to-deprecated": "missing-symbol",
    "missing-key": "missing-symbol",
    "missing-package": "missing-symbol",
    "missing-option": "missing-command",
    "changed-version": "changed-value",
    "wrong-citation": "duplicate-learning",
}


def answers_to(name: str) -> tuple[str, ...]:
    """The names that silence a rule."""
    return (name, FOLLOWS[name]) if name in FOLLOWS else (name,)


def named_rule(name: str) -> Rule:
    if name not in RULES:
        hint = did_you_mean(name, RULES) or "`mem rules` lists them"
        raise MemError("unknown-rule", f"there is no rule `{name}`", hint)
    return RULES[name]
