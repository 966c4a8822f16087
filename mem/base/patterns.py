"""Regular expressions for the top of a module.

There are hundreds, and a run uses few. Compiling them all took a quarter of a warm lint.
"""

import re
from typing import Any, AnyStr, cast


class _Uncompiled:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        """Called once for each name. After that, the compiled pattern's own method is found."""
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, getattr(re.compile(self.pattern, self._flags), name))
        return getattr(self, name)


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`, but on first use. Call its methods: the functions of `re` refuse it."""
    return cast("re.Pattern[AnyStr]", _Uncompiled(pattern, flags))
