"""`+++` blocks are read, and edited in place."""

from datetime import date

import pytest

from mem.base.errors import Refused
from mem.edit.fields import remove_field, set_field
from mem.markdown.frontmatter import read_frontmatter

PAGE = """\
+++
title = "Refund # rules"  # shown in the menu
date = 2026-03-01 10:00:00
tags = [
  'a]', # first
  "b",
]
menu.main = { weight = 3 }
text = '''
[not.a.table]
'''

# The theme's own.
[params]
status = "theirs"
[[links]]
to = "a"
+++
Body.
"""


def test_values_and_their_places():
    read = read_frontmatter(PAGE)
    assert (read.problem, PAGE[read.end :]) == (None, "Body.\n")
    assert read.data["date"] == "2026-03-01 10:00:00"
    typed = {path: PAGE[at.start : at.end] for path, at in read.places.items()}
    assert typed["title",] == '"Refund # rules"'
    assert typed["tags", 0] == "'a]'"
    assert typed["menu", "main", "weight"] == "3"
    assert typed["links", 0, "to"] == '"a"'
    assert {path[0] for path in typed} == set(read.data)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_edits_change_only_their_field(newline):
    page = PAGE.replace("\n", newline)
    added = set_field(page, "a.md", "status", "Done")
    line = f'status = "Done"{newline}'
    assert added == page.replace(f"{newline}# The", f"{line}{newline}# The")
    assert set_field(added, "a.md", "status", "Open") == added.replace("Done", "Open")
    assert remove_field(added, "a.md", "status") == page


@pytest.mark.parametrize(
    "page",
    ["+++\ntitle = Refunds\n+++\n", '+++\ntitle = "a"\n\nBody.\n', "+++\n[status]\na = 1\n+++\n"],
)
def test_what_cannot_be_edited_is_refused(page):
    with pytest.raises(Refused) as refusal:
        set_field(page, "a.md", "status", "Done")
    assert refusal.value.code == "invalid-frontmatter"


def test_commands_read_and_write_it(repo):
    repo.commit(
        {
            "MEM/MEM.md": "# Memory\n",
            "MEM/MEM.config.md": "---\nmemory:\n  withhold: [drafts/]\n---\n",
            "MEM/a.md": '+++\ntitle = "Refund rules"\n+++\nText.\n',
            "MEM/drafts/b.md": "+++\n[params]\nx = 1\n+++\nText.\n",
            "MEM/tasks/c.md": "+++\nstatus = 'Open'\n+++\n# C\n",
            "MEM/d.md": '+++\ntitle = "D"\nweight = heavy\n+++\n',
        }
    )
    assert repo.mem("show", "a.md", "--json").json["title"] == "Refund rules"
    assert repo.lint("--select", "invalid-frontmatter") == ["MEM/d.md:3:1 invalid-frontmatter"]
    repo.mem("verify", "MEM/a.md")
    repo.mem("mv", "MEM/drafts/b.md", "MEM/b.md")
    closed = repo.write_with("close", "MEM/tasks/c.md")
    today = date.today()
    assert repo.read("MEM/a.md") == f'+++\ntitle = "Refund rules"\nverified = {today}\n+++\nText.\n'
    assert repo.read("MEM/b.md") == '+++\nvisibility = "private"\n[params]\nx = 1\n+++\nText.\n'
    assert repo.read(closed) == f"+++\nstatus = 'Completed'\nclosed = {today}\n+++\n# C\n"


@pytest.mark.parametrize(
    "above", ["", "---\nverified: 2026-01-01\n---\n", "---\nvisibility: ai-eligible\n---\n"]
)
def test_private_withholds_with_or_without_a_yaml_block_above(repo, above):
    repo.commit(
        {
            "MEM/MEM.md": "# Memory\n",
            "MEM/a.md": f'{above}+++\nvisibility = "private"\n+++\n# A\n\nOtters.\n',
            "MEM/b.md": f'{above}+++\ntitle = "Bee"\n+++\nOtters.\n',
        }
    )
    hits = repo.mem("search", "otters", "--json").json["hits"]
    assert [(hit["path"], hit["title"]) for hit in hits] == [("MEM/b.md", "Bee")]


def test_each_of_two_blocks_is_edited_in_its_own_syntax():
    toml = '+++\nstatus = "Open"\n+++\nText.\n'
    page = f"---\nverified: 2026-01-01\n---\n{toml}"
    assert set_field(page, "a.md", "status", "Done") == page.replace("Open", "Done")
    assert set_field(page, "a.md", "verified", "2026-02-02") == page.replace("01-01", "02-02")
    assert remove_field(page, "a.md", "verified") == toml
