"""The folder that a `book.toml` names is read as mdBook reads it."""

import pytest

RULES = ("--select", "broken-link,broken-anchor,orphan-page")
BOOK = {
    "guide/book.toml": """
        [book]
        src = "pages"
        [output.html.redirect]
        "/old.html" = "a.html"
        """,
    "guide/pages/SUMMARY.md": "- [A](./a.md)\n- [Use](use/README.md)\n  - [B](use/b.md)\n- [Later]()\n",
    "guide/pages/use/README.md": "# Use\n",
    "guide/pages/a.md": "# A\n",
    "guide/pages/use/b.md": "# B\n\n## a -- b\n\n## É² `--flag`\n\n## Own {.c #own}\n\n{{#include ../../part.md}}\n",
    "guide/part.md": "## Pasted\n",
}


@pytest.mark.parametrize("scope", [("--repo",), ("--kb", "guide/pages")])
def test_links(repo, scope):
    page = r"""
        [1](use/b.html#a--b) [2](use/b.md#é²---flag) [3](use/b.md#own) [4](use/b.md#pasted)
        [5](use/index.html) [6](use/index.md) [7](old.html) [8](print.html) [9](../api/x.html)
        \{{#include escaped.rs}}
        [10](use/c.html)
        [11](use/b.html#own-c-own)
        ```
        {{#rustdoc_include gone.rs:2:5}}
        ```
        """
    repo.commit(BOOK | {"guide/pages/a.md": page})
    assert repo.lint(*RULES, *scope) == [
        "guide/pages/a.md:4:6 broken-link",
        "guide/pages/a.md:5:6 broken-anchor",
        "guide/pages/a.md:7:20 broken-link",
    ]


def test_a_page_that_the_summary_leaves_out(repo):
    repo.commit(BOOK | {"guide/pages/use/c.md": "# C\n"})
    assert repo.lint(*RULES, "--repo") == ["guide/pages/use/c.md:1:1 orphan-page"]


@pytest.mark.parametrize("starts_edited", [False, True])
@pytest.mark.parametrize("options", [(), ("--staged",)])
def test_an_uncommitted_edit_to_the_summary_counts_while_it_lasts(repo, starts_edited, options):
    summary = "guide/pages/SUMMARY.md"
    repo.commit(BOOK | {"guide/pages/use/c.md": "# C\n"})
    for is_edited in (starts_edited, not starts_edited, starts_edited):
        repo.write({summary: BOOK[summary] + ("- [C](use/c.md)\n" if is_edited else "")})
        repo.git("add", "--update")
        found = repo.lint(*RULES, "--kb", "guide/pages", *options)
        assert len(found) == (0 if is_edited else 1)


@pytest.mark.parametrize(("preprocessor", "count"), [("mermaid", 2), ("our-own", 0)])
def test_a_preprocessor_may_make_pages_and_anchors(repo, preprocessor, count):
    config = f'[book]\nsrc = "pages"\n[preprocessor.{preprocessor}]\n'
    repo.commit(BOOK | {"guide/book.toml": config, "guide/pages/a.md": "[a](made.md) [b](#made)\n"})
    assert len(repo.lint(*RULES, "--repo")) == count


def test_a_move_keeps_the_style_of_links(repo):
    repo.commit(BOOK | {"guide/pages/a.md": "[1](use/b.html#own) [2](use/b.md)\n"})
    repo.mem("mv", "guide/pages/use/b.md", "guide/pages/c.md", "--kb", "guide/pages")
    assert repo.read("guide/pages/a.md") == "[1](c.html#own) [2](c.md)\n"
    assert "  - [B](c.md)\n" in repo.read("guide/pages/SUMMARY.md")
    assert "{{#include ../part.md}}" in repo.read("guide/pages/c.md")


def test_a_move_mends_a_summary_above_the_knowledge_base(repo):
    repo.commit(BOOK)
    repo.mem("mv", "guide/pages/use/b.md", "guide/pages/use/c.md", "--kb", "guide/pages/use")
    assert "  - [B](use/c.md)\n" in repo.read("guide/pages/SUMMARY.md")
