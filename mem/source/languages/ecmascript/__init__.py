"""What JavaScript and TypeScript share. Their grammars give most nodes the same names."""

from collections.abc import Iterator

from tree_sitter import Node

from mem.source.facts import Fact, Kind
from mem.source.languages.ecmascript import declarations, inputs
from mem.source.languages.reader import Captures

# An escape is blanked like a comment, or the `n` of `\n` would be a word.
QUERY = f"""
    [(comment) (hash_bang_line) (escape_sequence) (regex_flags)] @comment
    [(string_fragment) (regex_pattern)] @string
    (assignment_expression left: (member_expression object: (this)) @attribute)
    {inputs.QUERY}
"""
JSX_QUERY = "[(jsx_text) (html_character_reference)] @string"


def definitions(root: Node, captures: Captures) -> Iterator[Fact]:
    declared = list(declarations.in_scope(root, owner=""))
    yield from declared
    for node in captures.get("attribute", ()):
        yield from declarations.set_on_this(node)
    constants = {fact.name: fact.value for fact in declared if fact.kind is Kind.CONSTANT}
    yield from inputs.declared(captures, constants)
