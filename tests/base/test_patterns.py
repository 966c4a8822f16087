import gc
import importlib
import pkgutil
import re

import mem
from mem.base.patterns import regex


def test_a_pattern_answers_as_a_compiled_one_does():
    pattern = regex(r"(?P<word>ab+)", re.IGNORECASE)

    assert pattern.search("x ABB")["word"] == "ABB"
    assert pattern.sub("-", "ab c abb") == "- c -"
    assert pattern.pattern == "(?P<word>ab+)"


def test_every_pattern_compiles():
    """Importing its module does not show that."""
    for module in pkgutil.walk_packages(mem.__path__, "mem."):
        if module.name != "mem.__main__":
            importlib.import_module(module.name)
    patterns = [each for each in gc.get_objects() if type(each) is type(regex(""))]

    assert len(patterns) > 100
    for pattern in patterns:
        assert pattern.groups >= 0
