"""A folder with `.obsidian` in it is read as Obsidian reads it."""

import pytest

from mem.dialects import obsidian
from mem.markdown.dialect import GITHUB
from mem.markdown.parser import parse
from mem.markdown.text import spliced

VAULT = {"docs/.obsidian/app.json": "{}"}
LINK_RULES = ("--select", "broken-link,broken-anchor,undefined-reference,ambiguous-link")


def faults(project, *arguments):
    return [
        (f["line"], f["severity"], f["rule"]) for f in project.findings(*LINK_RULES, *arguments)
    ]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a %%x%% b %%x%%\n", "a  b \n"),
        ("a %%x\n\n# x\n\n- x%% b\n", "a  b\n"),
        ("a\n\n%%\nx\n\nx\n", "a\n\n"),
        ("- a\r\n%% é %%\r\n- b\r\n", "- a\r\n- b\r\n"),
        ("`%%a%%` \\%% b\n\n    %%c\n\n```\n%% d\n```\n", None),
        ("%%x `%% a %%x%% `b`\n", " a  `b`\n"),
        ("%%\n```\n%%\na %%x%%\n", "a \n"),
        ("%%\n```mermaid\n%% x\n```\nx `%%` x\n%%\na\n", "a\n"),
        ("- ```\n  a\n\nb %%x%%\n", "- ```\n  a\n\nb \n"),
        ("---\nk: 5%%\n---\n<p>%%x%%</p>\n", "---\nk: 5%%\n---\n<p></p>\n"),
    ],
)
def test_what_a_comment_covers(text, left):
    cuts = [(*span, "") for span in parse(text, obsidian.over(GITHUB)).unpublished]
    assert spliced(text, cuts) == (left or text)


def test_text_after_a_comment_is_still_prose():
    document = parse("%%a long comment%% See [[a]].\n", obsidian.over(GITHUB))
    assert [link.target for link in document.links] == ["a"]


COMMENTED = """\
---
visibility: ai-pinned
---
# Prices %%zebra%%

Prices %%zebra%% rise in May, see `src/app.py`. TODO: ask %%zebra%% first.

**Status:** Odd %%zebra%%

%%
## Zebra

[zebra](zebra.md) and `src/zebra.py`
%%

## Costs %%zebra%%

[Gone %%zebra%%](gone.md), [typo](#cost), [a %%zebra%%][nowhere] and `src/gone.py` %%zebra%%.

%% zebra, never closed

zebra
"""


@pytest.mark.parametrize("other", [{}, {"mkdocs.yml": "site_name: Shop\ndocs_dir: MEM\n"}])
def test_no_comment_is_served_or_published(started, other, tmp_path):
    started.commit(
        {
            "MEM/.obsidian/app.json": "{}",
            "MEM/architecture/prices.md": COMMENTED,
            "MEM/tasks/current/raise.md": "# Raise %%zebra%%\n\nStatus: Open %%zebra%%\n",
            "MEM/tasks/current/odd.md": "# Odd\n\nStatus: Hmm %%zebra%%\n\nDate: 2026-13-45 %%zebra%%\n",
            "src/app.py": "",
            **other,
        }
    )
    started.mem("lint", "--fix")
    indexes = "".join(path.read_text() for path in started.root.glob("MEM/**/*index.md"))
    assert "Prices rise in May" in indexes
    assert started.mem("site", "build", "--out", tmp_path / "site").code == 0
    built = [path for path in (tmp_path / "site").rglob("*") if path.suffix in (".html", ".json")]
    told = {"indexes": indexes} | {path: path.read_text() for path in built}
    for command in (
        ("search", "prices"),
        ("show", "prices"),
        ("context", "prices"),
        ("context", "src/app.py"),
        ("prime",),
        ("lint",),
        ("review",),
    ):
        for form in ((), ("--json",)):
            result = started.mem(*command, *form)
            assert result.code in (0, 1), result.err
            told[command, form] = result.out + result.err
    assert "rise in May" in told[("show", "prices"), ()]
    assert "prices.md" not in started.mem("search", "zebra").out
    lines = ((where, line) for where, text in told.items() for line in text.splitlines())
    assert [(where, line[:300]) for where, line in lines if "zebra" in line.lower()] == []


@pytest.mark.parametrize(
    ("files", "is_cut"),
    [
        ({}, False),
        ({"other/.obsidian/app.json": "{}"}, False),
        ({".obsidian/app.json": "{}"}, True),
        (VAULT | {".git/info/exclude": ".obsidian/\n"}, True),
        (VAULT | {".git/info/exclude": "docs/\n"}, True),
        ({".gitignore": ".obsidian/\n"}, True),
        ({".gitignore": "/docs/.obsidian/workspace.json\n"}, True),
        ({".gitignore": "other/.obsidian\n"}, False),
        ({"docs/MEM.config.md": "---\ndialects: {.: obsidian}\n---\n"}, True),
    ],
)
def test_what_marks_a_vault(repo, files, is_cut):
    repo.commit({"docs/a.md": "# A\n\nText %%zebra%%\n", **files})
    shown = repo.mem("show", "a.md", "--kb", "docs").out
    assert ("Text" in shown, "zebra" in shown) == (True, not is_cut)


def test_outside_git_the_vault_may_lie_above(folder):
    page = "# A %%zebra%%\n\n[[Far]] ![[far.png]]\n[[Nowhere]]\n"
    folder.write({".obsidian/app.json": "{}", "x/Far.md": "", "x/far.png": "", "docs/a.md": page})
    assert "zebra" not in folder.mem("show", "a.md", "--kb", "docs").out
    assert faults(folder, "--kb", "docs") == [(4, "warning", "broken-link")]


@pytest.mark.parametrize("scope", [("--repo",), ("--kb", "docs/notes")])
def test_links(repo, scope):
    repo.commit(
        VAULT
        | {
            "docs/files/My chart.png": "",
            "docs/people/Ana Li.md": "# Ana\n\n## Q: what now?\n\nA fact. ^fact-1\n\n`a ^code`\n",
            "docs/notes/a.md": """
                [[Ana Li]] [[people/Ana Li#Q what now]] ![[Ana Li#^fact-1]] ![[My chart.png|200]]
                [a](Ana%20Li.md#Q:%20what%20now?) [b](people/Ana%20Li.md#^fact-1) ![](My%20chart.png)
                > [!faq]- Why [[Ana Li]]? %%[[Unseen]]%%

                [[Ana Li#^code]]
                [[Ana Li#Later]]
                [[Not yet written]]
                ![[gone.png]]
                [c](Ana.md)
                """,
        }
    )
    assert faults(repo, *scope) == [
        (5, "error", "broken-anchor"),
        (6, "error", "broken-anchor"),
        (7, "warning", "broken-link"),
        (8, "error", "broken-link"),
        (9, "error", "broken-link"),
    ]


def test_a_move_keeps_bare_names(repo):
    page = "[[old#^id|x]] [a](old.md) [b](x/old.md)\n"
    repo.commit(VAULT | {"docs/x/old.md": "Text. ^id\n", "docs/y/a.md": page})
    repo.mem("mv", "docs/x/old.md", "docs/z/new.md", "--kb", "docs")
    assert repo.read("docs/y/a.md") == "[[new#^id|x]] [a](new.md) [b](z/new.md)\n"
