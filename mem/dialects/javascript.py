"""The plain data in a JavaScript or TypeScript config, read without running it."""

import posixpath
import re
from collections.abc import Iterator, Sized
from contextlib import suppress
from typing import Any

from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.dialects.publication import text_of

COMPUTED = ...  # stands for a value that only running the file would tell
SPREAD = "..."  # the key of an object that has further, computed keys

_TOKEN = regex(
    r"""(?P<comment> //[^\n]* | /\*.*?(?:\*/|\Z) )
      | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
      | `(?:[^`\\$]|\\.|\$\{(?:[^{}]|\{[^{}]*\})*+\}|\$)*+`
      | (?:(?<=[(,=:\[!&|?])|(?<=[(,=:\[!&|?][ ]))  # where a slash starts a pattern
            /(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/
      | [\w$]+(?:\.[\w$]+)* | \.\.\. | => | \S""",
    re.DOTALL | re.VERBOSE,
)
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_STATEMENTS = ("const", "let", "var", "function", "export", "import", "module.exports", "return")
_ENDS = (",", ";", "", *_CLOSERS, *_STATEMENTS)
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None, "__dirname": "."}
# These give back their first argument, as far as we read it.
_WRAPPER = regex(r"define\w*|with[A-Z]\w*|require\.resolve")
_ENDINGS = ("", ".ts", ".js", ".mts", ".mjs", ".cjs", "/index.ts", "/index.js")
_MOST_STEPS = 100_000


def exported(tree: Tree, path: str) -> Any:
    """The file's default export, with what it takes from its own names and from its neighbours."""
    with suppress(RecursionError):
        return _Module(tree, path, {}).named("default")
    return COMPUTED


def within(data: Any) -> Iterator[Any]:
    """The value and, up to a limit, all that it holds. What is left out counts as computed."""
    queue = [data]
    for value in queue:
        if len(queue) > _MOST_STEPS:
            yield COMPUTED
            return
        yield value
        if isinstance(value, dict | list):
            queue += value.values() if isinstance(value, dict) else value


def is_within_limit(data: Any) -> bool:
    """A few names that each hold the one before twice make more values than can be walked."""
    queue = [data]
    for value in queue:
        if isinstance(value, dict | list):
            queue += value.values() if isinstance(value, dict) else value
        if len(queue) > _MOST_STEPS:
            return False
    return True


def is_plain(data: Any) -> bool:
    return all(value is not COMPUTED for value in within(data))


class _Module:
    """Each method that reads takes a token's position, and gives the value and the next one."""

    def __init__(self, tree: Tree, path: str, opened: dict[str, "_Module"]) -> None:
        self._tree, self._path, self._opened = tree, path, opened
        opened[path] = self
        found = _TOKEN.finditer(text_of(tree, path))
        self._tokens = [token[0] for token in found if not token["comment"]]
        self._values: dict[str, Any] = dict(_CONSTANTS)
        self._closers: dict[int, int] = {}
        waiting = []
        for at, token in enumerate(self._tokens):
            if token in _OPENERS:
                waiting.append(at)
            elif token in _CLOSERS and waiting:
                self._closers[waiting.pop()] = at
        self._declarations: dict[str, int] = {}
        for name, at in self._declared_names():
            self._declarations.setdefault(name, at)
        self._spread = 0  # how many values `...` has copied

    def named(self, name: str) -> Any:
        first, *keys = name.split(".")
        if first not in self._values:
            self._values[first] = COMPUTED  # in case it names itself
            self._values[first] = self._declared(first)
        value = self._values[first]
        for key in keys:
            value = value.get(key, COMPUTED) if isinstance(value, dict) else COMPUTED
        return value

    def _token(self, at: int) -> str:
        return self._tokens[at] if at < len(self._tokens) else ""

    def _after(self, at: int) -> int:
        """Past the token, and all that it encloses."""
        return self._closers.get(at, at) + 1

    def _next(self, at: int, *wanted: str) -> int:
        while self._token(at) not in (*wanted, ""):
            at = self._after(at)
        return at

    def _declared_names(self) -> Iterator[tuple[str, int]]:
        """Each with the position of the statement that declares it."""
        for at, token in enumerate(self._tokens):
            following = self._token(at + 1)
            if (token, following) in (("export", "default"), ("module.exports", "=")):
                yield "default", at
            elif token in ("const", "function"):
                yield following, at
            elif token == "import" and following != "(":
                end = self._next(at + 1, "from", ";", "import")
                if self._token(end) == "from":
                    yield from ((name, at) for name in self._tokens[at:end] if name != "default")

    def _declared(self, name: str) -> Any:
        if name == "default" and self._path.endswith(".json"):
            return self._value(0)[0]
        if name not in self._declarations:
            return COMPUTED
        at = self._declarations[name]
        if name == "default":
            return self._value(at + 2)[0]
        if self._token(at) == "const":
            return self._value(self._next(at, "=") + 1)[0]
        if self._token(at) == "function":
            return self._value(at)[0]
        end = self._next(at, "from")
        names = self._tokens[at:end]
        place = names.index(name)
        original = names[place - 2] if names[place - 1] == "as" else name
        return self._imported(self._token(end + 1)[1:-1], "default" if place == 1 else original)

    def _imported(self, source: str, name: str) -> Any:
        base = posixpath.normpath(posixpath.join(posixpath.dirname(self._path), source))
        paths = (base.removesuffix(".js") + ending for ending in _ENDINGS)
        path = next((path for path in paths if path in self._tree.files), None)
        if path is None or not source.startswith("."):
            return COMPUTED
        return (self._opened.get(path) or _Module(self._tree, path, self._opened)).named(name)

    def _value(self, at: int) -> tuple[Any, int]:
        value, at = self._operand(at)
        if self._token(at) not in (*_ENDS, "as", "satisfies"):
            value = COMPUTED
        return value, self._next(at, *_ENDS)

    def _operand(self, at: int) -> tuple[Any, int]:
        token, after = self._token(at), self._after(at)
        if token in ("async", "await"):
            return self._operand(after)
        if token == "function":
            return self._returned(self._next(at, "{"))
        if token == "(" and self._token(after) == "=>":
            is_block = self._token(after + 1) == "{"
            return self._returned(after + 1) if is_block else self._value(after + 1)
        if token == "(":
            return self._value(at + 1)[0], after
        if token == "[":
            return self._list(at), after
        if token == "{":
            return self._object(at), after
        if token.startswith(("'", '"', "`")):
            is_filled_in = token[0] == "`" and "${" in token
            return COMPUTED if is_filled_in else re.sub(r"\\(.)", r"\1", token[1:-1]), after
        if self._token(after) == "(":
            return self._called(token, self._list(after)), self._after(after)
        return self.named(token), after

    def _returned(self, body: int) -> tuple[Any, int]:
        """A function stands for its result, if it has only one."""
        end = self._after(body)
        at = self._next(body + 1, "return", "}")
        if self._token(at) != "return" or self._tokens[body:at].count("return"):
            return COMPUTED, end
        return self._value(at + 1)[0], end

    def _called(self, name: str, arguments: list[Any]) -> Any:
        if not arguments:
            return self.named(name)
        if _WRAPPER.fullmatch(name):
            return arguments[0]
        if not all(isinstance(argument, str) for argument in arguments):
            return COMPUTED
        if name == "require":
            return self._imported(arguments[0], "default")
        is_path = name.removeprefix("path.") in ("join", "resolve")
        return posixpath.join(*arguments) if is_path else COMPUTED

    def _entries(self, opener: int) -> Iterator[int]:
        at = opener + 1
        while at < self._closers.get(opener, 0):
            yield at
            at = self._next(at, ",", *_CLOSERS) + 1

    def _may_spread(self, values: Sized) -> bool:
        self._spread += len(values)
        return self._spread < _MOST_STEPS

    def _list(self, opener: int) -> list[Any]:
        items: list[Any] = []
        for at in self._entries(opener):
            if self._token(at) == SPREAD:
                more = self._value(at + 1)[0]
                items += more if isinstance(more, list) and self._may_spread(more) else [COMPUTED]
            else:
                items.append(self._value(at)[0])
        return items

    def _object(self, opener: int) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for at in self._entries(opener):
            token, after = self._token(at), self._after(at)
            if token == SPREAD:
                more = self._value(after)[0]
                is_known = isinstance(more, dict) and self._may_spread(more)
                data |= more if is_known else {SPREAD: COMPUTED}
            elif self._token(after) == ":":
                data[self._key(at)] = self._value(after + 1)[0]
            elif self._token(after) in (",", "}"):
                data[token] = self.named(token)
            else:  # a method
                data[self._token(after) if token == "async" else token] = COMPUTED
        return data

    def _key(self, at: int) -> str:
        """A template stays as it is typed, and any other computed key is `${}`."""
        if self._token(at) != "[":
            return self._token(at).strip("'\"")
        if self._token(at + 1).startswith("`"):
            return self._token(at + 1)[1:-1]
        key = self._value(at + 1)[0]
        return key if isinstance(key, str) else "${}"
