"""What all languages share: parsing a file, and telling its code from comments and strings."""

from collections.abc import Callable, Iterable

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from mem.source.facts import Fact, Facts, with_words
from mem.source.languages.nodes import text

Captures = dict[str, list[Node]]


class Reader:
    """One query finds, anywhere in a file, each `@comment` and the inside of each `@string`.

    It may capture more for `definitions`, which gets the root and all captures in file order.
    """

    def __init__(
        self, grammar: object, query: str, definitions: Callable[[Node, Captures], Iterable[Fact]]
    ) -> None:
        language = Language(grammar)
        self._parser = Parser(language)
        self._query = Query(language, query)
        self._definitions = definitions

    def read(self, source: str) -> Facts:
        data = source.encode(errors="replace")
        root = self._parser.parse(data).root_node
        captures = {
            name: sorted(set(nodes), key=lambda node: (node.start_byte, node.end_byte))
            for name, nodes in QueryCursor(self._query).captures(root).items()
        }
        comments, strings = captures.get("comment", []), captures.get("string", [])

        code = bytearray(data)
        for node in comments:
            _blank(code, node)
        # A docstring is a comment, so what it holds is blank by now.
        texts = [
            text(node).strip("'")
            for node in strings
            if code[node.start_byte : node.end_byte].strip()
        ]
        for node in strings:
            _blank(code, node)

        defined = [fact for fact in self._definitions(root, captures) if fact.name]
        facts = with_words(defined, code.decode(errors="replace"), texts)
        return facts._replace(is_parsed=True, has_errors=root.has_error)


def _blank(code: bytearray, node: Node) -> None:
    code[node.start_byte : node.end_byte] = b" " * (node.end_byte - node.start_byte)
