"""What the source had and has nowhere now. The answers are the same for every page."""

from functools import cache, partial

from mem.source.codebase import Codebase
from mem.source.losses import names, options, settings


class Losses:
    def __init__(self, code: Codebase) -> None:
        self.code = code
        self.of_name = cache(partial(names.lost_name, code))
        self.of_key = cache(partial(settings.lost_key, code))
        self.of_stated = cache(partial(settings.lost_statement, code))
        self.of_flag = cache(partial(options.lost_flag, code))
        self.of_subcommand = cache(partial(options.lost_subcommand, code))
