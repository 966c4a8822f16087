"""Values, objects and parameters."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind, Parameter
from mem.source.languages.nodes import children, line_of, part, text, value_of

FUNCTIONS = ("arrow_function", "function_expression", "generator_function", "method_definition")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_OPTIONS = regex(r"(?i)(?:opts?|options?|config|cfg|settings|props|params|args)$")
_NAMED_TYPES = ("type_identifier", "nested_type_identifier", "generic_type", "intersection_type")


def parts(node: Node | None) -> list[Node]:
    return [child for child in children(node) if child.type != "comment"]


def unwrapped(node: Node | None) -> Node | None:
    """`x` for `(x)`, `x as T` and `Object.freeze(x)`."""
    if node and node.type in _WRAPPERS:
        return unwrapped(next(iter(parts(node)), None))
    if text(part(node, "function")) == "Object.freeze":
        return unwrapped(next(iter(parts(part(node, "arguments"))), None))
    return node


def constant(node: Node | None) -> str:
    node = unwrapped(node)
    if node and node.type == "template_string" and not children(node, "template_substitution"):
        return text(node)[1:-1] if re.fullmatch(r"`.{0,200}`", text(node)) else ""
    return value_of(node)


def key_of(node: Node | None) -> str:
    """The name of a member, or of an object's entry. Empty if it is computed."""
    if node and node.type.startswith("shorthand_property_identifier"):
        return text(node)
    key = part(node, "key") or part(node, "name") or part(node, "property")
    if key is None or key.type == "computed_property_name":
        return ""
    return text(key).strip("'\"#")


def entries(node: Node | None) -> dict[str, Node | None]:
    """Empty unless it is an object."""
    return {key_of(pair): part(pair, "value") for pair in children(unwrapped(node), "pair")}


def keys(node: Node | None, parent: str = "") -> Iterator[Fact]:
    """Also those in `defineConfig({...})` and `z.object({...}).strict()`, but in no function."""
    node = unwrapped(node)
    if node is None:
        return
    if node.type == "object":
        for entry in children(node, "pair", "shorthand_property_identifier", "method_definition"):
            name, value = key_of(entry), part(entry, "value")
            yield Fact(Kind.KEY, name, line_of(entry), parent, value=constant(value))
            yield from keys(value, name)
    elif node.type in ("array", "arguments", "call_expression", "member_expression"):
        for child in children(node):
            yield from keys(child, parent)


def function(node: Node, name: str, line: int, owner: str) -> Fact:
    listed = parts(part(node, "parameters")) or node.children_by_field_name("parameter")
    found = [parameter for each in listed for parameter in bound_by(each)]
    return Fact(
        Kind.FUNCTION,
        name,
        line,
        owner,
        parameters=tuple(each for each in found if each.name not in ("this", "...")),
        takes_any=Parameter("...") in found or any(map(_hides_options, listed[-1:])),
    )


def bound_by(node: Node | None, default: str = "") -> Iterator[Parameter]:
    """The names that a caller gives to a pattern, and `...` where it takes the rest."""
    if node is None:
        return
    if node.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield Parameter(text(node), default)
    elif node.type in ("assignment_pattern", "object_assignment_pattern"):
        yield from bound_by(part(node, "left"), constant(part(node, "right")))
    elif node.type in ("required_parameter", "optional_parameter"):
        pattern = list(bound_by(part(node, "pattern"), constant(part(node, "value"))))
        yield from pattern
        for shape in children(part(node, "type"), "object_type"):
            typed = map(key_of, children(shape, "property_signature", "method_signature"))
            yield from (Parameter(name) for name in typed if name not in dict(pattern))
    elif node.type == "pair_pattern":
        value = part(node, "value")
        yield Parameter(key_of(node), constant(part(value, "right")))
        if value and value.type == "object_pattern":
            yield from bound_by(value)
    elif node.type in ("object_pattern", "array_pattern", "rest_pattern"):
        for child in children(node):
            yield from bound_by(child)
        if node.type == "rest_pattern":
            yield Parameter("...")


def _hides_options(parameter: Node) -> bool:
    """`options`, `given = {}` and `given: Delivery` take names that the signature does not show."""
    name = part(parameter, "pattern") or part(parameter, "left") or parameter
    types = part(parameter, "type")
    if name.type != "identifier" or children(types, "object_type", "predefined_type"):
        return False
    default = part(parameter, "value") or part(parameter, "right")
    if default and default.type == "object":
        return True
    return bool(_OPTIONS.search(text(name)) or children(types, *_NAMED_TYPES))
