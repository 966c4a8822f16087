"""Block quotes that are admonitions. The site draws them in every dialect."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.dialects.masking import outside_code
from mem.markdown.constructs import Construct, Placement

# `> [!faq]- Title`. GitHub's own five, alone on their line, are left to the parser.
CALLOUT = regex(
    r"""^(?P<quote>[ \t]*(?:(?:[-*+]|\d+\.)[ ]+)?>[ \t>]*)
        \[!(?!(?:note|tip|important|warning|caution)\][ \t\r]*$)
        (?P<kind>[\w-]+) (?:\|[^\]\n]*)? \](?![(\[]) (?P<fold>[+-]?) (?=(?P<title>.*))""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_FOLDED = {"": "", "+": "open", "-": "closed"}


def constructs(body: str) -> Iterator[Construct]:
    for found in outside_code(CALLOUT, body) if "[!" in body else ():
        yield Construct(
            "admonition",
            found.end("quote"),
            found.end("title"),
            Placement.QUOTED,
            name=found["kind"],
            title=found["title"].strip() or None,
            options={"folded": _FOLDED[found["fold"]]},
        )
