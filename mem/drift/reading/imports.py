"""The modules that an example imports, and the names that it takes from them."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.drift.reading.shapes import NAME

_IMPORTS = (
    # `from shop.cart import Basket, Item`
    r"^[ \t>]*from (?P<module>[\w.]+) import (?P<names>\([^()]*\)|.+)",
    # `import { Basket } from "shop"`, `const { Basket } = require("shop")`
    r"""\b(?:import|const|let|var) (?:type )?"""
    r"""(?:(?:\w+, )?\{(?P<names>[^{}]*)\}|(?:\* as )?(?P<alias>\w+))"""
    r"""\s*(?:from |= require\()["'](?P<module>[^"'\s]+)["']""",
    # `use shop::cart::{Basket, Item};`, `import shop.cart.Basket`, `use Shop\Cart\Basket;`
    r"^[ \t]*(?:use|import(?: static)?) (?P<module>\w+(?:(?:::|[.\\])\w+)*)(?:::|[.\\])"
    r"(?P<names>\{[^{}]*\}|\w+)(?: as \w+)?;?[ \t]*$",
    # `import shop`
    r"^[ \t]*import (?P<module>(?P<alias>\w+))(?: as \w+)?[ \t]*$",
    # `"example.org/shop/cart"`, alone or among Go's imports
    r"""^[ \t]*(?:import )?(?:\w+ )?"(?P<module>\w+\.[\w.]+(?:/[\w.-]+)*?"""
    r"""/(?P<alias>[\w.-]+?)(?:/v\d+)?)"[ \t]*$""",
)
_PATTERNS = [regex(pattern, re.MULTILINE) for pattern in _IMPORTS]
_IMPORTED = regex(rf"(?<![\w$])(?<!as )(?!(?:as|type|self)\b){NAME}(?![\w$:])")


def imports(code: str, offset: int) -> Iterator[Claim]:
    """A module's `owner` is what the example calls it, if anything."""
    for pattern in _PATTERNS:
        for found in pattern.finditer(code):
            module, groups = found["module"], found.groupdict()
            start, end = (offset + at for at in found.span("module"))
            yield Claim("module", module, start, end, owner=groups.get("alias") or "")
            if groups.get("names"):
                last = found.start("names") + len(found["names"].partition("#")[0])
                for name in _IMPORTED.finditer(code, found.start("names"), last):
                    start, end = (offset + at for at in name.span())
                    yield Claim("import", name[0], start, end, owner=module)
