"""`mem mv`, `mem index` and `mem lint --fix`."""

import pytest
from samples import kb

LINKS = """\
---
related: ["[[old]]"]
supersedes: docs/old.md
---
[a](docs/old.md#top "t") [b](./docs/old.md) [c][ref] <a href="docs/old.md">d</a>
[e](/MEM/docs/old.md) [f](<docs/old.md>) [docs/old.md](docs/old.md) `docs/old.md`

| [[old#Old\\|g]] | ![[docs/old.md]] |
|---|---|

`[x](docs/old.md)`

```
[x](docs/old.md) [[old]]
```

[ref]: docs/old.md
"""
MOVED = """\
---
related: ["[[new (é)]]"]
supersedes: deep/er/new (é).md
---
[a](deep/er/new%20%28é%29.md#top "t") [b](./deep/er/new%20%28é%29.md) [c][ref] <a href="deep/er/new%20%28é%29.md">d</a>
[e](/MEM/deep/er/new%20%28é%29.md) [f](<deep/er/new (é).md>) [deep/er/new%20%28é%29.md](deep/er/new%20%28é%29.md) `deep/er/new (é).md`

| [[new (é)#Old\\|g]] | ![[deep/er/new (é).md]] |
|---|---|

`[x](docs/old.md)`

```
[x](docs/old.md) [[old]]
```

[ref]: deep/er/new%20%28é%29.md
"""
OLD = "# Old\n\n[a](../a.md) [b](../docs/b.md) [me](#old) [src](../../src/x.py#L1) [[b]]\n"


@pytest.fixture
def linked(repo):
    pages = kb({"a.md": LINKS, "docs/old.md": OLD, "docs/b.md": "![i](img/i.png)\n"})
    repo.commit(
        pages | {"src/x.py": "", "MEM/docs/img/i.png": b"\0", "AGENTS.md": "[o](MEM/docs/old.md)\n"}
    )
    return repo


def test_every_form_of_link_follows_and_examples_stay(linked):
    linked.write_with("mv", "MEM/docs/old.md", "MEM/deep/er/new (é).md")
    assert linked.read("MEM/a.md") == MOVED
    assert linked.read("MEM/deep/er/new (é).md") == (
        "# Old\n\n[a](../../a.md) [b](../../docs/b.md) [me](#old) [src](../../../src/x.py#L1) [[b]]\n"
    )
    assert linked.lint("--ignore", "cites-superseded") == []


@pytest.mark.parametrize(("old", "new"), [("docs/old.md", "x/y/new.md"), ("docs", "guides/all")])
def test_there_and_back_changes_nothing(linked, old, new):
    linked.write_with("mv", old, new)
    assert linked.lint("--ignore", "cites-superseded") == []
    linked.write_with("mv", new, old)
    assert linked.git("status", "--porcelain") == ""


def test_there_and_back_keeps_odd_spellings(repo):
    index = "- [`a.md`](../a.md)\n- [a](MEM/docs/a.md)\n- [a](../docs/./a.md)\n"
    repo.commit(kb({"a.md": "A", "docs/a.md": "B", "docs/index.md": index}))
    repo.write_with("mv", "docs/a.md", "x/b.md")
    repo.write_with("mv", "x/b.md", "docs/a.md")
    assert repo.git("status", "--porcelain") == ""


def test_what_mv_refuses(linked):
    assert linked.refusal("mv", "old", "a.md") == "exists"
    assert linked.refusal("mv", "old", "A.md") == "exists"
    assert linked.refusal("mv", "old", "../../x.md") == "outside"
    assert linked.refusal("mv", "old", "c#.md") == "bad-name"
    assert linked.refusal("mv", "MEM.index.md", "x.md") == "core-file"


def test_a_large_move_needs_confirmation(repo):
    repo.write(kb({f"docs/{n}.md": "Text" for n in range(11)}))
    assert repo.refusal("mv", "docs", "guides") == "needs-confirmation"
    assert repo.write_with("mv", "docs", "guides", "--yes") == "MEM/guides"


def test_index_adds_drops_and_keeps_peoples_words(repo):
    index = """
        # Our notes

        Start with the guides.

        ## Guides

        * [Zebra](docs/z.md) (read first)
        * [Gone](docs/gone.md)
        * [Moved](docs/m.md), as I call it
        * [Zebra](docs/z.md) (read first)

        ## Terms

        | Page | About |
        |---|---|
        | [[cart]] | carts |
        """
    pages = {"docs/z.md": "Z", "docs/sub/m.md": "M", "glossary/cart.md": "C", "top.md": "# Top"}
    pages |= {
        "docs/a.md": "# A [1]\n\nHow we get paid. More.",
        "glossary/sku.md": "---\ndescription: a | b\n---",
    }
    repo.write(kb(pages) | {"MEM/MEM.index.md": index})
    repo.write_with("index")
    assert repo.read("MEM/MEM.index.md") == (
        "# Our notes\n\nStart with the guides.\n\n## Guides\n\n* [Zebra](docs/z.md) (read first)\n"
        "* [Moved](docs/sub/m.md), as I call it\n* [A \\[1\\]](docs/a.md): How we get paid.\n\n## Terms\n\n"
        "| Page | About |\n|---|---|\n| [[cart]] | carts |\n| [sku](glossary/sku.md) | a \\| b |\n\n"
        "## Pages\n\n- [Top](top.md)\n"
    )
    assert repo.mem("index", "--json").json["action"] == "unchanged"


def test_past_the_budget_a_category_gets_its_own_index(repo):
    pages = {f"docs/page-{n:02}.md": f"# Page {n}\n" for n in range(30)} | {"notes/a.md": "# A"}
    repo.write(kb(pages, "lint:\n  index_tokens: 100"))
    repo.write_with("index")
    assert repo.read("MEM/MEM.index.md") == (
        "# Index\n\n- [Docs](docs/index.md): every page in docs/\n- [Page](<notes/a.md>)\n"
    )
    repo.write_with("new", "doc", "Later")
    assert repo.read("MEM/docs/index.md").endswith("- [Page](<page-29.md>)\n- [Later](later.md)\n")
    assert repo.lint() == []


def test_two_branches_merge_without_hand_work(started):
    started.write_with("new", "task", "Shared")
    started.commit()
    for branch in ("one", "two"):
        started.git("switch", "-qc", branch, "main")
        for kind in ("adr", "task", "doc"):
            started.write_with("new", kind, f"{branch} {kind}")
        started.write_with("log", f"From {branch}", "--today=2030-01-01")
        if branch == "one":
            started.write_with("close", "shared")
        started.commit()
    started.git("merge", "-q", "one")
    started.write_with("index")
    assert started.lint() == []
    assert started.read("MEM/logs/2030-01-01.md") == "# 2030-01-01\n\n- From two\n- From one\n"
    for name in ("MEM/MEM.index.md", "MEM/tasks/index.md"):
        lines = list(filter(None, started.read(name).splitlines()))
        assert len(lines) == len(set(lines))


def test_fix_mends_what_is_safe_and_converges(repo):
    code, text = "LIMIT_MAX = 9\n\n\ndef old_name():\n    pass\n", "some words of its own\n" * 9
    page = "[m](m.md#m) [[w]] [case](B.md) `src/a.py:3` `old_name()` `LIMIT_MAX` is 9.\n"
    tasks = {
        "tasks/index.md": "## Open\n\n- [t](current/t.md)\n",
        "tasks/current/t.md": "Status: Done\n",
    }
    moved = {"m.md": f"# M\n\n[a](a.md)\n{text}", "w.md": "W"}
    repo.commit(
        kb({"a.md": page, "b.md": "B", "gone.md": "G"} | moved | tasks) | {"src/a.py": code}
    )
    repo.commit(
        {"src/a.py": None, "lib/a.py": code, "MEM/gone.md": None, "MEM/docs/new.md": "# New"}
    )
    repo.commit(
        {
            "lib/a.py": code.replace("old_", "new_").replace("9", "7"),
            "MEM/m.md": None,
            "MEM/w.md": None,
        }
    )
    repo.write({"MEM/docs/m.md": moved["m.md"], "MEM/docs/renamed.md": "W"})
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "--no-edit")
    before = repo.snapshot()
    assert (
        "+[m](docs/m.md#m) [[renamed]] [case](b.md) `lib/a.py:3`" in repo.mem("lint", "--diff").out
    )
    assert repo.snapshot() == before
    assert [f["rule"] for f in repo.findings("--fix")] == ["missing-symbol", "changed-value"]
    assert repo.read("MEM/tasks/index.md") == "## Open\n\n## Completed\n\n- [t](done/t.md)\n"
    assert repo.mem("lint", "--fix", "--json").json["changed"] == []
    assert repo.findings("--fix", "--unsafe-fixes") == []
    assert repo.read("MEM/a.md").endswith("`new_name()` `LIMIT_MAX` is 7.\n")


def test_a_move_tells_of_a_line_that_stays_under_its_old_folders_heading(started):
    started.write_with("new", "doc", "Prices")
    assert started.mem("mv", "docs/prices.md", "docs/costs.md").err == ""
    assert "under its old heading, Docs" in started.mem("mv", "docs/costs.md", "money/").err


def test_many_indexes_are_mended_in_one_change(started):
    entries = "- [Kept](kept.md)\n- [Kept](kept.md)\n- [Gone](gone.md)\n"
    for name in "abc":
        pages = {"index.md": f"# {name}\n\n{entries}", "kept.md": "# Kept\n", "new.md": "# New\n"}
        started.write({f"MEM/docs/{name}/{file}": text for file, text in pages.items()})
    started.write_with("index")
    for name in "abc":
        expected = f"# {name}\n\n- [Kept](kept.md)\n- [New](new.md)\n"
        assert started.read(f"MEM/docs/{name}/index.md") == expected


def test_only_as_many_categories_leave_the_index_as_its_budget_needs(started):
    sizes = {"large": 400, "medium": 300, "small": 3}
    started.write(
        {f"MEM/{f}/p{n}.md": f"# Page {n} of this folder\n" for f in sizes for n in range(sizes[f])}
    )
    started.write({"MEM/MEM.config.md": "```yaml\nlint:\n  index_tokens: 1000\n```\n"})
    started.write_with("index")
    assert [f for f in sizes if f"MEM/{f}/index.md" in started.snapshot()] == ["large", "medium"]
    assert started.lint("--select", "orphan-page,oversized-index") == []


def test_a_move_tells_of_a_menu_that_has_the_old_path(repo):
    pages = {f"docs/{name}.md": f"# {name}\n" for name in ("index", "venv", "loose")}
    repo.commit(pages | {"mkdocs.yml": "site_name: Shop\nnav:\n  - index.md\n  - venv.md\n"})
    assert repo.mem("mv", "--kb=docs", "docs/loose.md", "docs/free.md").err == ""
    told = repo.mem("mv", "--kb=docs", "docs/venv.md", "docs/envs.md").err
    assert "the menu of mkdocs.yml lists docs/venv.md: update it by hand" in told
