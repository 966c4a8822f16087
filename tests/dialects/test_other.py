"""Folders that are published by a tool whose rules we do not know."""

import pytest

PAGE = "## v1.2 & more\n\n[a](/some/address) [b](../sibling/) [c](#v1-2-and-more) [d](gone.md)\n"


def faults(repo, files):
    repo.commit(files)
    found = repo.findings("--repo", "--select", "broken-link,broken-anchor,orphan-page")
    return [f"{finding['path']} {finding['subject']}" for finding in found]


@pytest.mark.parametrize(
    ("config", "text", "pages"),
    [
        ("docs/conf.py", "extensions = ['myst_parser']", "docs"),
        ("docs/_config.yml", "execute:\n  timeout: 10\n", "docs"),
        ("blog/_config.yml", "source_dir: source\n", "blog/source"),
        ("astro.config.mjs", "", "src/content/docs"),
        ("web/next.config.js", "", "web/pages"),
        ("docs/docs.json", '{"navigation": {}}', "docs"),
        ("mint.json", '{"navigation": ["manual/a"]}', "manual"),
        ("docs/docfx.json", "{}", "docs"),
        (".gitbook.yaml", "root: ./manual/\n", "manual"),
        ("docs/.vuepress/config.js", "", "docs"),
        ("rspress.config.ts", "  root: path.join(__dirname, 'manual'),\n", "manual"),
        ("zola.toml", "", "content"),
        (".eleventy.js", "return { dir: { input: 'src' } }", "src"),
        ("_quarto.yml", "", "docs"),
        ("docs/Doxyfile", "INPUT = README.md \\\n  book/chapters\n", "book/chapters"),
        ("doc/Doxyfile.in", 'INPUT += "@PROJECT_SOURCE_DIR@/manual/a.md"\n', "manual"),
        ("doc/Doxyfile", "INPUT = ../manual\n", "manual"),
        ("couscous.yml", "", "doc"),
        ("retype.yml", "input: manual\n", "manual"),
        ("docmd.config.js", 'module.exports = {\n  src: "manual",\n}', "manual"),
    ],
)
def test_only_links_to_files_are_checked_and_only_there(repo, config, text, pages):
    files = {config: text, f"{pages}/a.md": PAGE, "README.md": "[a](gone)\n"}
    assert faults(repo, files) == ["README.md gone", f"{pages}/a.md gone.md"]


@pytest.mark.parametrize("config", ["docs/conf.py", "docs/docs.json", "docs/.nojekyll"])
def test_a_file_that_only_has_the_name_is_no_config(repo, config):
    assert faults(repo, {config: "", "docs/a.md": "[a](gone)\n"}) == ["docs/a.md gone"]


def test_an_anchor_that_is_like_no_heading_is_broken(repo):
    page = "## A.b\n\n## Title [#own]\n\n[a](#a-b) [b](#own) [c](#gone)\n"
    assert faults(repo, {"docs/docfx.json": "", "docs/a.md": page}) == ["docs/a.md #gone"]


def test_docsify_follows_links_from_its_top(repo):
    files = {
        "docs/index.html": "window.$docsify = {}",
        "docs/_sidebar.md": "",
        "docs/g/a.md": "[a](g/a.md) [b](g/gone.md)\n",
    }
    assert faults(repo, files) == ["docs/g/a.md g/gone.md"]


def test_mdx_outside_any_site(repo):
    page = "{/* [a](hidden.md) */}\n<Note>\n    [b](gone.md) [c](/address)\n</Note>\n"
    assert faults(repo, {"notes/a.mdx": page}) == ["notes/a.mdx gone.md"]
