"""What one version of one file defines, as plain data."""

import re
from enum import StrEnum, auto
from typing import Any, NamedTuple


class Kind(StrEnum):
    TYPE = auto()  # a class, struct, enum, interface, alias, or a module that is declared in code
    FUNCTION = auto()  # or a method or macro. A constructor's parameters are its type's
    CONSTANT = auto()  # any named value outside a type and a function
    MEMBER = auto()  # a field, property or variant
    IMPORT = auto()  # a name that the file takes from elsewhere and offers too; `*` for all
    FLAG = auto()  # of this project's command line, with its dashes: `--dry-run`
    SUBCOMMAND = auto()  # likewise, as it is typed
    VARIABLE = auto()  # of the environment
    KEY = auto()  # in a settings file, or one that the code reads from such a file
    COMMAND = auto()  # with its runner: `make test`, `just test`, `script test`
    PACKAGE = auto()  # the name under which others import or install this project
    PROGRAM = auto()  # the name under which they run it
    DEPENDENCY = auto()
    DEPRECATION = auto()  # of a definition on the same line; with the value `said`, by a message
    RUNTIME = auto()  # `python`, `node`, `go`; its value is the version asked for


DEFINITIONS = (Kind.TYPE, Kind.FUNCTION, Kind.CONSTANT, Kind.MEMBER, Kind.VARIABLE)
# The kinds that only a manifest gives.
STATED = frozenset({Kind.COMMAND, Kind.PACKAGE, Kind.PROGRAM, Kind.DEPENDENCY, Kind.RUNTIME})


class Parameter(NamedTuple):
    name: str
    default: str = ""  # if it is a literal


class Fact(NamedTuple):
    kind: Kind
    name: str
    line: int  # from 1
    owner: str = ""  # the bare name of the type that it belongs to; for a key, its parent key
    value: str = ""  # its value or default, if that is a literal
    parameters: tuple[Parameter, ...] = ()  # without `self`
    takes_any: bool = False  # it takes more than those by name; a type makes members at run time
    bases: tuple[str, ...] = ()  # the bare names of all that a type gets members from

    def takes(self, parameter: str) -> bool:
        return any(each.name == parameter for each in self.parameters)


class Facts(NamedTuple):
    defined: tuple[Fact, ...] = ()
    identifiers: frozenset[str] = frozenset()  # the words outside comments and strings
    literals: frozenset[str] = frozenset()  # the strings that are one name each: `max-age`, `a.b`
    quoted: frozenset[str] = frozenset()  # the words inside any string, folded
    is_parsed: bool = False  # by a real parser; otherwise by the shapes of its lines
    has_errors: bool = False  # so `defined` may lack something

    def named(self, name: str, *kinds: Kind) -> list[Fact]:
        names = {name, f"{name}?", f"{name}!"}  # as Ruby's may end
        return [f for f in self.defined if f.name in names and (not kinds or f.kind in kinds)]

    def spells(self, name: str) -> bool:
        """Whether it has the name in any spelling, outside comments."""
        word = folded(name)
        return word in self.quoted or word in map(folded, self.identifiers)

    def values_of(self, name: str) -> list[Fact]:
        """Each literal that the file gives the name. A parameter's belongs to its function."""
        defaults = [
            Fact(Kind.MEMBER, name, fact.line, owner=fact.name, value=each.default)
            for fact in self.defined
            for each in fact.parameters
            if each.name == name
        ]
        kinds = Kind.CONSTANT, Kind.MEMBER, Kind.VARIABLE, Kind.KEY, Kind.FLAG
        return [fact for fact in (*self.named(name, *kinds), *defaults) if fact.value]

    def dump(self) -> list[Any]:
        sets = (sorted(words) for words in (self.identifiers, self.literals, self.quoted))
        return [self.defined, *sets, self.is_parsed, self.has_errors]

    @classmethod
    def load(cls, values: list[Any]) -> "Facts":
        defined, identifiers, literals, quoted, is_parsed, has_errors = values
        return cls(
            defined=tuple(map(_fact, defined)),
            identifiers=frozenset(identifiers),
            literals=frozenset(literals),
            quoted=frozenset(quoted),
            is_parsed=is_parsed,
            has_errors=has_errors,
        )


def _fact(values: list[Any]) -> Fact:
    kind, name, line, owner, value, parameters, takes_any, bases = values
    parameters = tuple(map(Parameter._make, parameters))
    return Fact(Kind(kind), name, line, owner, value, parameters, takes_any, tuple(bases))


def folded(text: str) -> str:
    """`--dry-run`, `dry_run` and `DryRun` are one word, as programs derive each from the others."""
    return text.lower().replace("_", "").replace("-", "")


def with_words(defined: list[Fact], code: str, strings: list[str]) -> Facts:
    """`code` is the file without its comments and strings; `strings` are without their quotes."""
    quoted = _without_repeats(" ".join(strings))
    return Facts(
        defined=tuple(dict.fromkeys(defined)),
        identifiers=frozenset(re.findall(r"[^\W\d]\w{0,99}", _without_repeats(code))),
        literals=frozenset(filter(re.compile(r"[\w.:/@-]{2,80}").fullmatch, set(strings))),
        quoted=frozenset(re.findall(r"[a-z][a-z0-9]{1,99}", folded(quoted))),
    )


def _without_repeats(text: str) -> str:
    """Splitting is so much quicker than a pattern that this halves the time to find the words."""
    return " ".join(set(text.split()))
