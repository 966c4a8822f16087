"""Kotlin's declarations alone, for files that the grammar misreads.

It takes some annotated classes for expressions, and a local named `set` can cost it a whole class.
"""

import re
from collections.abc import Iterator

import tree_sitter_kotlin
from tree_sitter import Language, Node, Parser

from mem.base.patterns import regex

_PARSER = Parser(Language(tree_sitter_kotlin.language()))
# A broken tree lacks some of these.
_COMMENT_OR_STRING = regex(
    rb"""
    //[^\n]* | /\*.*?\*/
    | "{3}.*?"{3,} | "(?:\$\{[^}\n]*\}|[^"\\\n]|\\.)*+" | '\\?.' | `[^`\n]*`
    """,
    re.VERBOSE | re.DOTALL,
)
_ANNOTATION = regex(rb"(?<!\w)@[\w.:]+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?")
_TOKEN = regex(
    rb"(?P<type>(?<!::)\b(?:class|interface|companion|object(?=\s+\w))\b)"
    rb"|(?P<other>\b(?:fun|val|var|init)\b)|[(){}]"
)


def is_misread(root: Node) -> bool:
    return root.has_error or any(node.type.endswith("expression") for node in root.children)


def outline(root: Node) -> Node:
    """The same file without annotations and blocks of code. Lines keep their numbers."""
    source = bytearray((b"\n" * root.start_point.row).rjust(root.start_byte) + (root.text or b""))
    code = source.copy()
    for found in _COMMENT_OR_STRING.finditer(source):
        _blank(code, *found.span())
    annotations = [found.span() for found in _ANNOTATION.finditer(code)]
    for start, end in (*annotations, *_blocks(bytes(code))):
        _blank(source, start, end)
    return _PARSER.parse(bytes(source)).root_node


def _blocks(code: bytes) -> Iterator[tuple[int, int]]:
    """The inside of each pair of braces that is no type's body."""
    parentheses, braces, start, declares_type = 0, 0, 0, False
    for token in _TOKEN.finditer(code):
        if braces:
            braces += {b"{": 1, b"}": -1}.get(token[0], 0)
            if not braces:
                yield start, token.start()
        elif token[0] in (b"(", b")"):
            parentheses += 1 if token[0] == b"(" else -1
        elif token[0] == b"{" and (parentheses or not declares_type):
            braces, start = 1, token.end()
        elif not parentheses:
            declares_type = bool(token["type"])


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = re.sub(rb"[^\n]", b" ", text[start:end])
