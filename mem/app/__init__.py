"""One function for each thing that a user can do. The front ends call these, and nothing below.

Each takes a `Caller` and plain arguments, and returns a typed result. A front end reaches it as
`app.searching.search`, which loads that module only then: a command pays for no other's imports.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mem.app import editing as editing
    from mem.app import fixing as fixing
    from mem.app import importing as importing
    from mem.app import inbox as inbox
    from mem.app import linting as linting
    from mem.app import listing as listing
    from mem.app import overview as overview
    from mem.app import pages as pages
    from mem.app import reading as reading
    from mem.app import remembering as remembering
    from mem.app import reviewing as reviewing
    from mem.app import searching as searching
    from mem.app import serving as serving
    from mem.app import sessions as sessions
    from mem.app import setup as setup
    from mem.app import site as site
    from mem.app import stopping as stopping
    from mem.app import visits as visits
    from mem.app import writing as writing
else:

    def __getattr__(name):
        if name.startswith("_"):
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{name}")
