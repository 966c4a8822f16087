"""Every rule, by name, in the order that the reference lists them."""

from mem.lint.finding import Rule, rules_in
from mem.lint.rules import (
    consistency,
    content,
    core,
    drift,
    indexes,
    learnings,
    lifecycle,
    links,
    staleness,
    structure,
    tasks,
)

TOPICS: dict[str, list[Rule]] = {
    "Structure": rules_in(vars(structure)),
    "Core files": rules_in(vars(core)),
    "Links": rules_in(vars(links)),
    "Indexes": rules_in(vars(indexes)),
    "Lifecycle": rules_in(vars(lifecycle)),
    "Tasks": rules_in(vars(tasks)),
    "Learnings": rules_in(vars(learnings)),
    "Staleness": rules_in(vars(staleness)),
    "Drift": rules_in(vars(drift)),
    "Consistency": rules_in(vars(consistency)),
    "Content": rules_in(vars(content)),
}
RULES: dict[str, Rule] = {rule.name: rule for rules in TOPICS.values() for rule in rules}
