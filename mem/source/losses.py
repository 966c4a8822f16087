"""What the source had and has nowhere now. The answers are the same for every page."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mem.source.codebase import Codebase, Ending
from mem.source.facts import Fact, Facts, Kind, folded
from mem.source.syntaxes import is_code, is_internal

DEFINITIONS = (Kind.TYPE, Kind.FUNCTION, Kind.CONSTANT, Kind.MEMBER, Kind.VARIABLE)
_MOST_HOLDERS = 200  # a word that more files hold is taken to be alive


class Loss(NamedTuple):
    ending: Ending
    role: str = "definition"  # or parameter; or use, if the source only used the name
    lingers: bool = False  # in a string or another spelling, which may be what a page means


class Losses:
    def __init__(self, code: Codebase) -> None:
        self.code = code
        self.of_name = cache(self._of_name)
        self.of_key = cache(self._of_key)
        self.of_flag = cache(self._of_flag)
        self.of_fact = cache(self._of_fact)

    def _offered(self, name: str) -> Iterator[tuple[str, Facts]]:
        """The files that hold some spelling of the name, tests aside."""
        index = self.code.index
        return ((path, index.facts(path)) for path in index.holders(name) if not is_internal(path))

    def _is_spelt(self, name: str) -> bool:
        """Whether the source has it in any spelling, outside comments and tests."""
        return any(_spells(facts, name) for _, facts in self._offered(name))

    def _of_fact(self, name: str, kind: Kind) -> Ending | None:
        """For what only its definition can bear out, such as a make target."""
        code = self.code
        if not code.removing(name.rpartition(" ")[2]) or code.index.sites(name, kind):
            return None
        return code.end_of(name, kind)

    def _of_name(self, name: str) -> Loss | None:
        code = self.code
        if not code.removing(name) or code.index.is_used(name):
            return None
        holders = list(code.index.holders_of_exactly(name))
        if any(code.index.facts(path).named(name) for path in holders):
            return None
        if not (loss := self._last_had(name)):
            return None
        kind = loss.ending.fact.kind
        if loss.role == "use" or kind is Kind.VARIABLE or (name.isupper() and "_" in name):
            in_text = any(
                folded(name) in code.index.facts(p).quoted for p in holders if not is_internal(p)
            )
            if self._is_built(name) or (in_text and (loss.role == "use" or kind is Kind.VARIABLE)):
                return None
        if kind is Kind.FUNCTION and self._is_accessor(name, loss.ending):
            return None
        if kind is Kind.TYPE and loss.role == "definition":
            return loss
        return loss._replace(lingers=self._lingers(name, loss))

    def _last_had(self, name: str) -> Loss | None:
        code = self.code
        if ending := code.end_of(name, *DEFINITIONS):
            return Loss(ending)

        def takers(facts: Facts) -> list[Fact]:
            return [f for f in facts.defined if any(each.name == name for each in f.parameters)]

        def uses(facts: Facts) -> list[Fact]:
            is_used = name in facts.identifiers or name in facts.literals
            return [Fact(Kind.IMPORT, name, 0)] if is_used else []

        in_code = [edit for edit in code.removing(name) if is_code(edit.before.path)]
        for role, find in (("parameter", takers), ("use", uses)):
            if ending := code.ending(code.that_had(in_code, name), find):
                return Loss(ending, role)
        return None

    def _lingers(self, name: str, loss: Loss) -> bool:
        """A string that came with the removal only says that the name is gone."""
        edit, kind = loss.ending.edit, loss.ending.fact.kind
        before = self.code.versions.facts(edit.before) or Facts()
        for path, facts in self._offered(name):
            if name in facts.literals and (path != edit.after.path or name in before.literals):
                return True
            may_be_derived = kind in (Kind.MEMBER, Kind.VARIABLE) or loss.role != "definition"
            if may_be_derived and folded(name) in map(folded, facts.identifiers):
                return True
        return False

    def _is_built(self, name: str) -> bool:
        """Whether the code may put a variable together, as `"SHOP_" + "PORT"`."""
        parts = name.split("_")
        for count in range(1, len(parts)):
            head, tail = "_".join(parts[:count]), "_".join(parts[count:])
            if self._is_prefix(head) and self._is_spelt(tail):
                return True
        return False

    def _is_prefix(self, head: str) -> bool:
        # `"SHOP_"`, `"SHOP_%s"`, `f"SHOP_{name}"`, `SetEnvPrefix("shop")`
        pattern = re.compile(
            rf"""["'`]{re.escape(head)}_+(?:["'`]|%s|\$?\{{)|(?i:prefix\W{{1,8}}{re.escape(head)}["'])"""
        )
        index = self.code.index
        paths = [path for path in index.holders(head) if not is_internal(path) and is_code(path)]
        return any(pattern.search(index.text(path)) for path in paths[: _MOST_HOLDERS * 5])

    def _is_accessor(self, name: str, ending: Ending) -> bool:
        """Kotlin, Lombok and their like make `getTotal` of a field `total`."""
        field = re.fullmatch(r"(?:get|set|is)([A-Z]\w*)", name)
        if not field or not ending.path.endswith((".java", ".kt")):
            return False
        sites = self.code.index.sites(field[1][0].lower() + field[1][1:], Kind.MEMBER)
        return any(site.fact.owner == ending.fact.owner for site in sites)

    def _of_key(self, key: str) -> Loss | None:
        """A setting, which the code may spell in another way than its users."""
        code, word = self.code, folded(key)
        if not code.removing(key) or len(code.index.holders(key)) > _MOST_HOLDERS:
            return None
        if self._is_spelt(key):
            return None

        def declarations(facts: Facts) -> list[Fact]:
            fitting = (fact for fact in facts.defined if fact.kind in (Kind.KEY, Kind.MEMBER))
            return [fact for fact in fitting if folded(fact.name) == word]

        def uses(facts: Facts) -> list[Fact]:
            return [Fact(Kind.KEY, key, 0)] if key in facts.literals else []

        in_code = [edit for edit in code.removing(key) if is_code(edit.before.path)]
        if ending := code.ending(in_code, declarations):
            return Loss(ending)
        if ending := code.ending(in_code, uses) or code.ending(code.removing(key), declarations):
            return Loss(ending, "use")
        return None

    def _of_flag(self, flag: str) -> Loss | None:
        code, bare = self.code, flag.removeprefix("--")
        if not code.removing(flag) or self._is_flag(flag):
            return None
        if bare.startswith("no-") and self._is_flag(f"--{bare[3:]}"):
            return None

        def uses(facts: Facts) -> list[Fact]:
            return [Fact(Kind.FLAG, flag, 0)] if flag in facts.literals else []

        lingers = self._is_spelt(flag)
        if ending := code.end_of(flag, Kind.FLAG):
            after = code.versions.facts(ending.edit.after) or Facts()
            return None if bare in after.literals else Loss(ending, lingers=lingers)
        ending = code.ending((e for e in code.removing(flag) if is_code(e.before.path)), uses)
        return Loss(ending, "use", lingers) if ending else None

    def _is_flag(self, flag: str) -> bool:
        """Also one that is read by hand, or by a library that no parser here knows."""
        index = self.code.index
        typed = re.compile(rf"""["'`|\s]{re.escape(flag)}(?:["'`|)]|[= ][<\[A-Z"'])""")
        paths = [path for path in index.holders(flag) if is_code(path)]
        return any(
            index.facts(path).named(flag, Kind.FLAG)
            or (not is_internal(path) and typed.search(_without_comment_lines(index.text(path))))
            for path in paths[: _MOST_HOLDERS * 5]
        )


def _spells(facts: Facts, name: str) -> bool:
    word = folded(name)
    return word in facts.quoted or any(folded(each) == word for each in facts.identifiers)


def _without_comment_lines(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*(?://|#(?!\[)|\*).*", "", text)
