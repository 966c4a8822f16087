"""Python, with argparse, optparse, click and Typer."""

import re
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind, Parameter
from mem.source.languages.nodes import bare_name, children, line_of, name_of, part, text, value_of
from mem.source.languages.options import dashed, flags_in, variable
from mem.source.languages.reader import Captures, Reader

_QUERY = """
    (comment) @comment
    (expression_statement . (string) @comment .)
    (string_content) @string
    (call arguments: (argument_list (string))) @call
    (subscript value: (_) @_mapping subscript: (string) (#match? @_mapping "environ$")) @lookup
    (assignment left: (attribute object: (identifier) @_self (#eq? @_self "self"))) @attribute
    (pair key: (string)) @pair
"""
# Statements that hold more statements of the same scope.
_BLOCKS = regex(r"block|(?:if|try|with|expression)_statement|\w+_clause|decorated_definition")
_READS_ENVIRONMENT = regex(r"(?:getenv|environ\.(?:get|pop|setdefault)|\benv(?:\.\w+)?)$")
_COMMAND = regex(r"@[\w.]*\b(?P<kind>command|group|callback)\b")


def _definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    yield from _in_scope(root, owner="")
    for node in captures.get("attribute", ()):
        name = text(part(part(node, "left"), "attribute"))
        yield Fact(Kind.MEMBER, name, line_of(node), _class_around(node))
    for node in captures.get("call", ()):
        yield from _declared_by(node)
    for node in captures.get("lookup", ()):
        yield from variable(value_of(part(node, "subscript")), line_of(node))
    for node in captures.get("pair", ()):
        key, value = value_of(part(node, "key")), value_of(part(node, "value"))
        yield Fact(Kind.KEY, key, line_of(node), value=value)


def _statements(scope: Node | None) -> Iterator[Node]:
    for node in children(scope):
        if _BLOCKS.fullmatch(node.type):
            yield from _statements(node)
        else:
            yield node


def _in_scope(scope: Node | None, owner: str) -> Iterator[Fact]:
    for node in _statements(scope):
        if node.type == "class_definition":
            yield from _class(node, owner)
        elif node.type == "function_definition":
            yield _function(node, owner)
            yield from _command(node)
        elif node.type == "type_alias_statement":
            yield Fact(Kind.TYPE, bare_name(part(node, "left")), line_of(node), owner)
        elif node.type in ("import_statement", "import_from_statement") and not owner:
            yield from _imports(node)
        elif node.type == "assignment" and (name := text(part(node, "left"))).isidentifier():
            kind = Kind.MEMBER if owner else Kind.CONSTANT
            yield Fact(kind, name, line_of(node), owner, value=_default(part(node, "right")))


def _class(node: Node, owner: str) -> Iterator[Fact]:
    name = name_of(node)
    inside = list(_in_scope(part(node, "body"), name))
    own = {fact.name: fact for fact in inside if fact.owner == name}
    listed = children(part(node, "superclasses"), "identifier", "attribute", "subscript")
    if constructor := own.get("__init__"):
        parameters, takes_any = constructor.parameters, constructor.takes_any
    else:  # as a dataclass takes them
        fields = (fact for fact in own.values() if fact.kind is Kind.MEMBER)
        parameters, takes_any = tuple(Parameter(fact.name, fact.value) for fact in fields), False
    yield Fact(
        Kind.TYPE,
        name,
        line_of(node),
        owner,
        parameters=parameters,
        takes_any=takes_any or "__getattr__" in own,
        bases=tuple(map(bare_name, listed)),
    )
    yield from inside


def _function(node: Node, owner: str) -> Fact:
    parameters, takes_any = [], False
    for each in children(part(node, "parameters")):
        found = re.match(r"(?P<stars>\**)(?P<name>\w+)", text(each))
        if found and found["name"] not in ("self", "cls"):
            parameters.append(Parameter(found["name"], _default(part(each, "value"))))
            takes_any = takes_any or found["stars"] == "**"
    name, line = name_of(node), line_of(node)
    return Fact(Kind.FUNCTION, name, line, owner, parameters=tuple(parameters), takes_any=takes_any)


def _default(node: Node | None) -> str:
    """Also that of `Field(3)`, `field(default=3)` and `typer.Option(3, "--tries")`."""
    return value_of(node) or value_of(_keywords(node).get("default")) or _first_argument(node)


def _first_argument(node: Node | None) -> str:
    if bare_name(part(node, "function")) not in ("Field", "Option"):
        return ""
    value = next(map(value_of, children(part(node, "arguments"))), "")
    return "" if value.startswith("--") else value


def _keywords(call: Node | None) -> dict[str, Node | None]:
    given = children(part(call, "arguments"), "keyword_argument")
    return {name_of(each): part(each, "value") for each in given}


def _imports(node: Node) -> Iterator[Fact]:
    for each in (*node.children_by_field_name("name"), *children(node, "wildcard_import")):
        name = text(part(each, "alias") or each).partition(".")[0]
        yield Fact(Kind.IMPORT, name, each.start_point.row + 1)


def _class_around(node: Node | None) -> str:
    while node and node.type != "class_definition":
        node = node.parent
    return name_of(node)


def _command(function: Node) -> Iterator[Fact]:
    """Click and Typer name a command after its function, and Typer its flags after parameters."""
    for decorator in children(function.parent, "decorator"):
        if not (found := _COMMAND.match(text(decorator))):
            continue
        call = next(iter(children(decorator, "call")), None)
        stated = _keywords(call).get("name") or next(iter(_strings(call)), None)
        if found["kind"] != "callback":
            name = value_of(stated) or dashed(name_of(function))
            yield Fact(Kind.SUBCOMMAND, name, line_of(function))
        for each in children(part(function, "parameters"), "typed_default_parameter"):
            if not re.search(r"""["']--|\bArgument\(""", text(each)):
                default = _default(part(each, "value"))
                yield Fact(Kind.FLAG, f"--{dashed(name_of(each))}", line_of(each), value=default)


def _strings(call: Node | None) -> list[Node]:
    return children(part(call, "arguments"), "string")


def _declared_by(call: Node) -> Iterator[Fact]:
    callee, line = text(part(call, "function")), line_of(call)
    method = callee.rpartition(".")[2]
    if method in ("add_argument", "add_option", "addoption", "option", "Option"):
        keywords = _keywords(call)
        default = value_of(keywords.get("default"))
        yield from flags_in(map(value_of, _strings(call)), line, default)
        yield from variable(value_of(keywords.get("envvar")), line, default)
    elif method == "add_parser":
        yield Fact(Kind.SUBCOMMAND, value_of(_strings(call)[0]), line)
    elif _READS_ENVIRONMENT.search(callee):
        name, *rest = children(part(call, "arguments"))
        default = value_of(_keywords(call).get("default") or next(iter(rest), None))
        yield from variable(value_of(name), line, default)


READER = Reader(tree_sitter_python.language(), _QUERY, _definitions)
