"""Text between a pair of marks that CommonMark does not have."""

import re
from collections.abc import Iterator

from mem.dialects.masking import outside_code
from mem.markdown.constructs import Construct, Placement

_SPANS = {
    "mark": r"(?<![\w=\\])(?P<fence>==)(?![\s=])(?:(?! ==\w).){1,500}?(?<![\s=])==(?![\w=])",
    "ins": r"(?<![\w^\\])(?P<fence>\^\^)(?![\s^])(?:(?! \^\^\w).){1,500}?(?<![\s^])\^\^(?![\w^])",
    "sup": r"(?<![\[^\\])(?P<fence>\^)\w{1,40}\^(?!\^)",
    "sub": r"(?<![~\\])(?P<fence>~)\w{1,40}~(?!~)",
    "keys": r"""(?<![\w+\\])(?P<fence>\+\+)(?:(?:[\w-]+|"[^"\n]+")\+){1,8}\+(?![\w+])""",
}


def spans(name: str, body: str) -> Iterator[Construct]:
    for found in outside_code(re.compile(_SPANS[name]), body):
        yield Construct("span", *found.span(), Placement.AROUND, name, fence=found["fence"])
