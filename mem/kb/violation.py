"""One way in which an instance fails a schema: plain data, which needs no validator to read."""

from typing import NamedTuple

from mem.markdown.document import KeyPath


class Violation(NamedTuple):
    path: KeyPath  # of the value; for a missing key, where it would be
    keyword: str
    message: str
    rule: str  # the nearest `x-mem-rule` on the way to the keyword, if any
    severity: str  # likewise `x-mem-severity`
