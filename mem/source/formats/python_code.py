"""Reads the literals in a Python manifest without running it."""

import ast
import warnings

from mem.source.formats.tree import Node

_MAX_VALUES = 20_000  # with names replaced by what they stand for


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # such as those about odd escapes
        try:
            return ast.parse(text)
        except (SyntaxError, MemoryError) as error:  # the latter is the parser's limit on nesting
            raise ValueError("not Python") from error


def called_name(expression: ast.expr) -> str:
    """`setup` for `setup`, `setuptools.setup` or a call of either."""
    if isinstance(expression, ast.Call):
        expression = expression.func
    if isinstance(expression, ast.Attribute):
        return expression.attr
    return expression.id if isinstance(expression, ast.Name) else ""


class Literals:
    """Follows the names that a module assigns at its top. What is computed is left empty."""

    def __init__(self, module: ast.Module) -> None:
        self._count = 0
        self._names: dict[str, ast.expr] = {}
        for statement in module.body:
            match statement:
                case (
                    ast.Assign(targets=[ast.Name(name)], value=value)
                    | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value)
                ):
                    self._names.setdefault(name, value)

    def arguments(self, call: ast.Call) -> Node:
        """Those that are given by name, as a mapping."""
        node = Node(line=call.lineno)
        for keyword in call.keywords:
            value = self._node(keyword.value, keyword.arg or "")
            node.children += [value] if keyword.arg else value.entries()
        return node

    def _node(self, expression: ast.expr, key: str = "") -> Node:
        self._count += 1
        if self._count > _MAX_VALUES:
            raise ValueError("too large")
        node = Node(key, expression.lineno)
        match expression:
            case ast.Constant(value=str(text)):
                node.text = text
            case ast.Name(name) if name in self._names:
                value = self._names.pop(name)  # so that one that refers to itself ends
                node = self._node(value, key)
                self._names[name] = value
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                node.children = [self._node(item) for item in items]
            case ast.BinOp(left, ast.Add(), right):
                node.children = self._node(left).children + self._node(right).children
            case ast.Dict(keys, values):
                for each, item in zip(keys, values, strict=True):
                    if each and (text := self._node(each).text):
                        node.children.append(self._node(item, text))
            case ast.Call() if called_name(expression) == "dict":
                node.children = self.arguments(expression).children
        return node
