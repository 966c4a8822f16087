"""Ruby, with OptionParser and Thor."""

import re
from collections.abc import Iterator

import tree_sitter_ruby
from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind, Parameter
from mem.source.languages.nodes import bare_name, children, line_of, name_of, part, text, value_of
from mem.source.languages.options import dashed, flags_in, variable
from mem.source.languages.reader import Captures, Reader

# A plain symbol stays code, as it mostly names a method or a parameter.
_QUERY = """
    [(comment) (uninterpreted) (escape_sequence) (heredoc_beginning) (heredoc_end)] @comment
    [(string_content) (heredoc_content)] @string
    (call method: (identifier) @option
        (#match? @option "^(on|on_head|on_tail|(method_|class_)?option|desc|(sub)?command)$"))
    ((constant) @environment (#eq? @environment "ENV"))
"""
# What holds more statements of the same scope. `private def a` is a call with an argument.
_BLOCKS = regex(
    r"body_statement|singleton_class|(?:if|unless)(?:_modifier)?|then|else|elsif|begin|rescue"
    r"|argument_list|do_block|block|block_body|ERROR"
)
# Each symbol that these are given becomes a member.
_DECLARES_ALL = regex(
    r"(?:[cm]|thread_[cm])?attr(?:_\w+)?|\w+_accessor|class_attribute|delegate|def_delegators?"
)
_DECLARES_FIRST = regex(
    r"alias_method|alias_attribute|define_(?:singleton_)?method|attribute|scope|enum|field|setting"
    r"|property|belongs_to|has_(?:one|many|and_belongs_to_many)"
)
_MAKES_MEMBERS = regex(
    r"^[^#\n]*?\b(?:def (?:self\.)?(?:method|const)_missing|(?:class|module)_eval"
    r"|delegate_missing_to"
    r"|(?:define_(?:singleton_)?method|attr_(?:accessor|reader)|alias_method)[ (](?!:\w|\s))",
    re.MULTILINE,
)
_MAKES_TYPE = regex(r"(?:::)?(?:Struct\.new|Data\.define|Class\.new|Module\.new)\b")


def _definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    yield from _in_scope(list(_statements(root)), owner="")
    calls = [node.parent for node in captures.get("option", ()) if node.parent]
    # Other libraries have an `option` and a `desc` too, but only Thor's `desc` takes two texts.
    is_thor = any(_method(call) == "desc" and len(_values(call)) > 1 for call in calls)
    for call in calls:
        yield from _declared_by(call, is_thor)
    for node in captures.get("environment", ()):
        yield from _read_from(node)


def _statements(scope: Node | None) -> Iterator[Node]:
    for node in children(scope):
        if _BLOCKS.fullmatch(node.type):
            yield from _statements(node)
        else:
            yield node
            if node.type == "call" and not part(node, "receiver"):
                yield from _statements(node)


def _in_scope(statements: list[Node], owner: str) -> Iterator[Fact]:
    for node in statements:
        if node.type in ("class", "module"):
            name = part(node, "name")
            outer = bare_name(part(name, "scope")) or owner
            parent = next(iter(children(part(node, "superclass"))), None)
            yield from _type(node, bare_name(name), outer, parent, part(node, "body"))
        elif node.type in ("method", "singleton_method"):
            yield _function(node, owner)
        elif node.type == "alias":
            yield Fact(Kind.MEMBER, name_of(node).lstrip(":"), line_of(node), owner)
        elif node.type in ("assignment", "operator_assignment"):
            yield from _assigned(node, owner)
        elif node.type == "call" and owner:
            yield from _members(node, owner)


def _type(
    node: Node, name: str, owner: str, parent: Node | None, body: Node | None
) -> Iterator[Fact]:
    statements = list(_statements(body))
    fields, bases = [], []
    if _MAKES_TYPE.match(text(parent)):
        fields = _values(parent)
        bases = _constants(parent)
    elif parent:
        bases = [bare_name(parent)]
    for each in statements:
        if _method(each) in ("include", "extend", "prepend"):
            bases.extend(_constants(each))
        elif each.type == "module" and name_of(each) == "ClassMethods":
            bases.append("ClassMethods")  # by convention, whatever includes this extends that
    inside = [Fact(Kind.MEMBER, field, line_of(node), name) for field in fields]
    inside.extend(_in_scope(statements, name))
    own = {fact.name: fact for fact in inside if fact.owner == name}
    constructor = own.get("initialize")
    code = (text(each) for each in statements if each.type not in ("class", "module"))
    yield Fact(
        Kind.TYPE,
        name,
        line_of(node),
        owner,
        parameters=constructor.parameters if constructor else tuple(map(Parameter, fields)),
        takes_any=any(map(_MAKES_MEMBERS.search, code)),
        bases=tuple(dict.fromkeys(bases)),
    )
    yield from inside


def _function(node: Node, owner: str) -> Fact:
    name, receiver = name_of(node), part(node, "object")
    if receiver and receiver.type == "constant":
        owner = text(receiver)
    if re.fullmatch(r"\w+=", name):
        return Fact(Kind.MEMBER, name.removesuffix("="), line_of(node), owner)
    parameters, takes_any = [], False
    for each in children(part(node, "parameters")):
        if found := re.match(r"\**(\w+)", text(each)):
            parameters.append(Parameter(found[1], _constant(part(each, "value"))))
        # Keywords also end up in `*rest`, and in `options = {}`.
        if re.match(r"\*|\.\.\.|\w+ *= *\{|(?:options|opts)\b(?!:)", text(each)):
            takes_any = True
    line = line_of(node)
    return Fact(Kind.FUNCTION, name, line, owner, parameters=tuple(parameters), takes_any=takes_any)


def _assigned(node: Node, owner: str) -> Iterator[Fact]:
    target, value = part(node, "left"), part(node, "right")
    kind = Kind.MEMBER if owner else Kind.CONSTANT
    if target and target.type == "left_assignment_list":
        for each in children(target, "constant"):
            yield Fact(kind, text(each), line_of(node), owner)
    elif target and target.type in ("constant", "scope_resolution"):
        name, owner = bare_name(target), bare_name(part(target, "scope")) or owner
        if _MAKES_TYPE.match(text(value)):
            yield from _type(node, name, owner, value, part(value, "block"))
        else:
            yield Fact(kind, name, line_of(node), owner, value=_constant(value))
    yield from _keys(value, parent="")


def _keys(node: Node | None, parent: str) -> Iterator[Fact]:
    if node and node.type == "hash":
        for pair in children(node, "pair"):
            name, value = _constant(part(pair, "key")), part(pair, "value")
            yield Fact(Kind.KEY, name, line_of(pair), parent, value=_constant(value))
            yield from _keys(value, name)
    elif node and node.type in ("array", "call", "argument_list"):  # `{...}.freeze`
        for child in children(node):
            yield from _keys(child, parent)


def _members(call: Node, owner: str) -> Iterator[Fact]:
    names = []
    if _DECLARES_ALL.fullmatch(_method(call)):
        names = _values(call)
    elif _DECLARES_FIRST.fullmatch(_method(call)):
        names = _values(call)[:1]
    for name in names:
        if not name.startswith("@"):
            yield Fact(Kind.MEMBER, name, line_of(call), owner, value=_keyword(call, "default"))


def _constant(node: Node | None) -> str:
    if node and node.type in ("simple_symbol", "hash_key_symbol"):
        return text(node).lstrip(":")
    if children(node, "interpolation"):
        return ""
    return _constant(part(node, "receiver")) if _method(node) == "freeze" else value_of(node)


def _method(call: Node | None) -> str:
    return text(part(call, "method"))


def _values(call: Node | None) -> list[str]:
    given = children(part(call, "arguments"), "simple_symbol", "string", "heredoc_beginning")
    return [_constant(each) for each in given]


def _constants(call: Node | None) -> list[str]:
    return list(map(bare_name, children(part(call, "arguments"), "constant", "scope_resolution")))


def _keyword(call: Node, name: str) -> str:
    for pair in children(part(call, "arguments"), "pair"):
        if _constant(part(pair, "key")) == name:
            return _constant(part(pair, "value"))
    return ""


def _declared_by(call: Node, is_thor: bool) -> Iterator[Fact]:
    method, values, line = _method(call), _values(call), line_of(call)
    first, default = next(iter(values), ""), _keyword(call, "default")
    if method.endswith("command") or (method == "desc" and is_thor):
        if found := re.match(r"[a-z][\w:-]*", first):
            yield Fact(Kind.SUBCOMMAND, found[0], line)
    elif any(value.startswith("-") for value in values):
        yield from flags_in(values, line, default)
    elif method.endswith("_option") or (method == "option" and is_thor):
        negatable = "[no-]" if _keyword(call, "type") == "boolean" else ""
        yield from flags_in([f"--{negatable}{dashed(first)}"], line, default)


def _read_from(environment: Node) -> Iterator[Fact]:
    """`ENV["PORT"] || 80`, `ENV.fetch("PORT", 80)` and `ENV.fetch("PORT") { 80 }`."""
    read = environment.parent
    if read is None or read.type not in ("call", "element_reference"):
        return
    given = children(part(read, "arguments")) or children(read)[1:]
    default = given[1] if len(given) > 1 else part(part(read, "block"), "body")
    if text(part(read.parent, "operator")) == "||":
        default = part(read.parent, "right")
    yield from variable(_constant(next(iter(given), None)), line_of(read), _constant(default))


READER = Reader(tree_sitter_ruby.language(), _QUERY, _definitions)
