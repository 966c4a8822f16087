"""What all commands have in common: help, option order, kinds and shell completion."""

import os
import re
import subprocess
import sys

import click
import pytest

from mem.cli.main import cli


def leaves(command=cli, words=()):
    if not isinstance(command, click.Group):
        return {" ".join(words): command}
    context = click.Context(command)
    return {
        name: leaf
        for word in command.list_commands(context)
        for name, leaf in leaves(command.get_command(context, word), (*words, word)).items()
    }


@pytest.mark.parametrize("name", leaves())
def test_help_ends_with_an_example_and_the_shared_options(repo, name):
    text = repo.mem(*name.split(), "--help").out
    assert re.search(rf"\n  Examples?:\n    (.* \| )?mem {name}\b", text)
    options = re.findall(r"(?m)^  (--[\w-]+)", text)
    assert options[-1] == "--kb"
    assert (options[-2:-1] == ["--json"]) == (name not in ("mcp", "hook"))


@pytest.mark.parametrize("group", ["", "task", "session", "inbox", "site"])
def test_no_summary_is_cut_off(repo, group):
    assert re.findall(r"(?m)^  .*\.\.\.$", repo.mem(*group.split(), "--help").out) == []


@pytest.mark.parametrize(
    ("names", "home"),
    [
        (("adr", "decision"), "decisions"),
        (("troubleshooting", "trouble"), "troubleshooting"),
        (("glossary", "term"), "glossary"),
        (("doc", "note"), "docs"),
    ],
)
def test_new_and_remember_take_the_same_words_for_a_kind(repo, names, home):
    repo.mem("init")
    for name in names:
        for words in (("new", name, "Cents"), ("remember", "Cents.", "--kind", name)):
            assert repo.mem(*words, "--dry-run", "--json").json["path"].split("/")[1] == home


@pytest.mark.parametrize(
    "words",
    [
        ("mv", "coding-style", ""),
        ("close", ""),
        ("show", " "),
        ("task", "claim", ""),
    ],
)
def test_an_empty_argument_is_an_error(repo, words):
    repo.mem("init")
    result = repo.mem(*words)
    assert result.code == 2
    assert result.err.splitlines()[0].endswith(" is empty")


def test_a_log_that_git_ignores_is_written_with_a_note(repo):
    repo.mem("init")
    repo.write({".gitignore": "logs\n"})
    result = repo.mem("log", "Retries back off.", "--today", "2026-01-05")
    assert (result.code, result.out) == (0, "created MEM/logs/2026-01-05.md\n")
    assert result.err.startswith("note: git ignores MEM/logs/2026-01-05.md, so nobody else")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("mem se", ["plain,search", "plain,session"]),
        ("mem task c", ["plain,claim", "plain,comment"]),
        ("mem lint --sta", ["plain,--staged"]),
        ("mem install gith", ["plain,github", "plain,github-pages"]),
        ("mem close ME", ["file,ME"]),
        ("mem lint --kb do", ["dir,do"]),
    ],
)
def test_bash_completion(typed, offered):
    asked = {
        "_MEM_COMPLETE": "bash_complete",
        "COMP_WORDS": typed,
        "COMP_CWORD": str(typed.count(" ")),
    }
    done = subprocess.run(
        [sys.executable, "-m", "mem"], env=os.environ | asked, capture_output=True, text=True
    )
    assert done.stdout.split() == offered
