"""Names that Windows cannot check out, and files that another program has open there."""

import os
import time
from pathlib import Path

import pytest

PAGES = {"MEM/MEM.index.md": "- [A](a.md)\n", "MEM/a.md": "# A\n"}


@pytest.mark.parametrize(
    "name", ["aux.md", "NUL", "com1.x.md", "con .md", "Lpt².md", "prn/a.md", "x./a.md", "x /a.md"]
)
def test_a_move_to_a_reserved_name_is_refused(folder, name):
    assert folder.write(PAGES).refusal("mv", "MEM/a.md", f"MEM/{name}") == "bad-name"


@pytest.mark.parametrize("name", ["auxiliary.md", "com10.md", "my.aux.md", "con-page.md"])
def test_a_name_that_only_resembles_one_is_taken(folder, name):
    assert folder.write(PAGES).write_with("mv", "MEM/a.md", f"MEM/{name}") == name


def test_new_and_imported_pages_avoid_reserved_names(folder):
    folder.write(PAGES | {"adr/aux.md": "# Aux\n\nStatus: Accepted\n", "adr/nul/1-a.md": "# B\n"})
    assert folder.write_with("new", "doc", "COM¹").endswith("/com¹-page.md")
    assert folder.mem("import", "adr", "adr").code == 0
    made = [Path(path) for path in folder.snapshot() if path.startswith("MEM/")]
    assert "aux-page.md" in {path.name for path in made}
    assert not {"aux.md", "nul"} & {part for path in made for part in path.parts}


def hold_open(monkeypatch, function, times, meanwhile=lambda: None):
    """Has `os.<function>` fail on pages, as it does on Windows while a scanner reads them."""
    real, left = getattr(os, function), [None] * times

    def refusing(source, target):
        if left and str(target).endswith(".md"):
            left.pop()
            meanwhile()
            raise PermissionError(13, "Access is denied", str(target))
        real(source, target)

    monkeypatch.setattr(os, function, refusing)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)


@pytest.mark.parametrize("function", ["replace", "rename"])
def test_a_file_that_is_open_for_a_moment_is_tried_again(folder, monkeypatch, function):
    hold_open(monkeypatch, function, times=3)
    folder.write(PAGES).write_with("mv", "MEM/a.md", "MEM/b.md")
    assert folder.snapshot() == {"MEM/MEM.index.md": b"- [A](b.md)\n", "MEM/b.md": b"# A\n"}


def test_a_file_that_stays_open_is_named_and_nothing_changes(folder, monkeypatch):
    before = folder.write(PAGES).snapshot()
    hold_open(monkeypatch, "replace", times=1000)
    result = folder.mem("mv", "MEM/a.md", "MEM/b.md")
    assert result.code != 0 and "MEM.index.md" in result.err and folder.snapshot() == before


def test_what_the_other_program_saves_meanwhile_is_kept(folder, monkeypatch):
    saved = {"MEM/MEM.index.md": "- [Mine](a.md)\n"}
    hold_open(monkeypatch, "replace", times=1, meanwhile=lambda: folder.write(saved))
    result = folder.write(PAGES).mem("mv", "MEM/a.md", "MEM/b.md", "--json")
    assert result.json["error"]["code"] == "changed"
    assert folder.read("MEM/MEM.index.md") == saved["MEM/MEM.index.md"]
