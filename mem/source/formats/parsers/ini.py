"""INI files. A value of several lines also has each of them as a child."""

import configparser
import re

from mem.base.patterns import regex
from mem.source.formats.tree import Node, lines

_TOP = "\0"  # the section of the keys above any header
_HEADER = regex(r"\[(.+)\]")


def parse(text: str) -> Node:
    parser = _Parser(strict=False, interpolation=None, allow_no_value=True, default_section="")
    try:
        parser.read_file([f"[{_TOP}]", *(line for _, line in lines(text))])
    except (configparser.Error, AttributeError) as error:  # an indented line below a bare key
        raise ValueError("not INI") from error

    places = _places(text)
    root = Node(line=1)
    for name in parser.sections():
        section = Node(name, places.get((name, ""), 1))
        for key, value in parser.items(name):
            line = places.get((name, key), section.line)
            node = Node(key, line, text=(value or "").strip())
            if "\n" in (value or ""):
                items = filter(None, value.split("\n"))
                found = [Node(line=places.get((name, key, i), line), text=i) for i in items]
                node = Node(key, line, children=found)
            section.children.append(node)
        root.children += section.children if name == _TOP else [section]
    return root


class _Parser(configparser.RawConfigParser):
    def optionxform(self, optionstr: str) -> str:
        if not optionstr:  # configparser would read on, and take long to list each such line
            raise ValueError("a value without a key")
        return optionstr


def _places(text: str) -> dict[tuple[str, ...], int]:
    """The lines of sections, of their keys, and of the further lines of their values."""
    places: dict[tuple[str, ...], int] = {}
    section, key, key_indent = _TOP, "", 0
    for number, line in lines(text):
        stripped, indent = line.strip(), len(line) - len(line.lstrip())
        if not stripped or stripped[0] in "#;":
            continue
        if key and indent > key_indent:
            places.setdefault((section, key, stripped), number)
            continue
        if header := _HEADER.match(stripped):
            section, key = header[1], ""
        else:
            key, key_indent = re.split("[=:]", stripped, maxsplit=1)[0].rstrip(), indent
        places.setdefault((section, key), number)
    return places
