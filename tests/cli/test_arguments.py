"""Arguments that are not UTF-8, and text that starts like an option."""

import os
import sys

import click
import pytest

from mem.cli.main import JOBS, commands_in

LATIN_1 = "caf\udce9 x"  # as Python hands over the byte E9


def command_lines():
    for command in commands_in(*(module for modules in JOBS.values() for module in modules)):
        names = command.commands if isinstance(command, click.Group) else [None]
        yield from ([command.name, *filter(None, [name])] for name in names)


def test_every_command_refuses_an_argument_that_is_not_utf8(started):
    before = started.snapshot()
    for words in command_lines():
        result = started.mem(*words, LATIN_1)
        assert result.code == (1 if words == ["hook"] else 2)
        assert f"argument {len(words) + 1} is not valid UTF-8, at character 4" in result.err
    assert started.snapshot() == before


@pytest.mark.parametrize("words", [["log", "-"], ["new", "doc", "A", "--section=B=-"]])
def test_standard_input_that_is_not_utf8_is_read_as_a_page_would_be(started, words):
    result = started.mem(*words, "--json", stdin=LATIN_1)
    assert "read as Windows-1252" in result.err
    assert "café" in started.read(result.json["path"])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such file names")
def test_a_file_may_have_such_a_name_and_a_text_may_not(started):
    name = os.fsdecode(b"MEM/caf\xe9.md")
    started.write({name: "# Apples\n"})
    assert "not valid UTF-8" in started.mem("log", name).err
    assert started.write_with("mv", name, "MEM/cafe.md") == "MEM/cafe.md"


@pytest.mark.parametrize("text", ["- one", "--force is unsafe", "-1 means never", "---\nthen"])
def test_text_may_start_with_a_dash(started, text):
    path = started.write_with("log", "--section", "--Odd name", text, "--type=fix")
    assert text.split()[-1] in started.read(path).partition("Odd name")[2]


def test_a_misspelt_option_is_still_an_error(started):
    assert "No such option" in started.mem("log", "Text", "--sektion=Pending").err
    assert "requires an argument" in started.mem("log", "Text", "--section").err
    assert "- --json\n" in started.read(started.mem("log", "--", "--json").out.split()[1])
