"""What JavaScript and TypeScript share. Their grammars give most nodes the same names."""

from collections.abc import Iterator

from tree_sitter import Node

from mem.source.facts import Fact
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
    yield from declarations.in_scope(root, owner="")
    for node in captures.get("attribute", ()):
        yield from declarations.set_on_this(node)
    yield from inputs.declared(captures)
