"""Git knows a file by one spelling of its name, and macOS by many."""

import sys
import unicodedata

from mem.base.trees import Tree
from mem.kb.discovery import _as_on_disk


def test_a_scan_gives_the_names_that_git_lists(folder, monkeypatch):
    folder.write({unicodedata.normalize("NFD", "café.md"): "# A\n"})
    monkeypatch.setattr(sys, "platform", "darwin")
    assert list(Tree(folder.root, None).scan("")) == ["café.md"]


def test_a_folder_typed_in_another_case_gets_its_own_name(folder):
    folder.write({"Docs/MEM/a.md": "# A\n"})
    assert _as_on_disk(folder.root / "docs/mem").parts[-2:] == ("Docs", "MEM")
