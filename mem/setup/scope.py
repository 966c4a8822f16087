"""Writes `scope: repo` into a config, and changes nothing else."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.edit.text import insertion
from mem.kb.config import Config
from mem.kb.config_file import read_config
from mem.markdown.parser import parse
from mem.markdown.text import Splice, line_bounds, spliced
from mem.setup.user_file import UserFile

_SETTING = "scope: repo"
_STATED = regex(r"""["']?scope["']?[ \t]*:[ \t]*["']?(?P<value>\w+)""", re.IGNORECASE)


def widen(file: UserFile) -> None:
    before = read_config(file.path, file.text)
    if before["scope"] == "repo":
        return
    wanted = before.stated | {"scope": "repo"}
    for edit in _edits(file.text, before):
        text = spliced(file.text, [edit])
        after = read_config(file.path, text)
        if after.stated == wanted and len(after.problems) <= len(before.problems):
            file.write(text)
            return
    raise file.refusal("its layout leaves no safe place for the setting", _SETTING)


def _edits(text: str, config: Config) -> Iterator[Splice]:
    """The smallest first: a new value, a line in the last block of settings, a new block."""
    if "scope" in config.starts and (stated := _STATED.match(text, config.starts["scope"])):
        yield *stated.span("value"), "repo"
    blocks = [block for block in parse(text).blocks if block.language in ("yaml", "yml")]
    if blocks:
        closing_fence, _ = line_bounds(text, blocks[-1].end - 1, blocks[-1].end - 1)
        yield insertion(text, closing_fence, _SETTING, tight=True)
    yield insertion(text, len(text), f"```yaml\n{_SETTING}\n```")
