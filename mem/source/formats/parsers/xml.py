"""XML, by the parser below xml.etree, which alone tells lines. Attributes are children too."""

from xml.parsers import expat

from mem.source.formats.tree import Node


def parse(text: str) -> Node:
    """The outermost element."""
    parser = expat.ParserCreate()
    document = Node()
    around: list[tuple[Node, list[str]]] = [(document, [])]  # open elements, with their text

    def start(tag: str, attributes: dict[str, str]) -> None:
        line = parser.CurrentLineNumber
        node = Node(tag.rpartition(":")[2], line)
        node.children = [Node(name, line, value) for name, value in attributes.items()]
        around[-1][0].children.append(node)
        around.append((node, []))

    def end(tag: str) -> None:
        node, parts = around.pop()
        node.text = "".join(parts).strip()

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda part: around[-1][1].append(part)
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse
    try:
        parser.Parse(text.rstrip(), True)
    except expat.ExpatError as error:
        raise ValueError("not XML") from error
    return document.children[0]


def _refuse(*declaration: object) -> None:
    raise ValueError("entities and default attributes can expand to any size")
