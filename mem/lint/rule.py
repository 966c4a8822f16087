"""How a rule is declared: a generator whose parameters say what it looks at."""

import inspect
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import NamedTuple

from mem.lint.finding import Finding, Severity, Tag
from mem.lint.inputs import DIFFERING, OF_A_PAGE, OF_A_RUN

Check = Callable[..., Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    tags: frozenset[Tag]
    inputs: tuple[str, ...]
    check: Check

    @property
    def needs_history(self) -> bool:
        return "evidence" in self.inputs and "kb" not in self.inputs

    @property
    def explanation(self) -> str:
        """Markdown: one line on what it finds, then why, with a bad and a good example."""
        return inspect.cleandoc(self.check.__doc__ or self.name)

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def rule(name: str, severity: Severity, *tags: Tag) -> Callable[[Check], Rule]:
    """Each parameter of the function names one of the inputs in `mem.lint.inputs`."""

    def declare(check: Check) -> Rule:
        inputs = tuple(inspect.signature(check).parameters)
        known = {*OF_A_RUN, *OF_A_PAGE} if "page" in inputs else {*OF_A_RUN, DIFFERING}
        if unknown := set(inputs) - known:
            raise TypeError(f"the rule {name} cannot be given {', '.join(sorted(unknown))}")
        return Rule(name, severity, frozenset(tags), inputs, check)

    return declare


def rules_in(module: ModuleType) -> list[Rule]:
    return [value for value in vars(module).values() if isinstance(value, Rule)]
