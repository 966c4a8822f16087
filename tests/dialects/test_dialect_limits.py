"""Pages and configs that could keep a dialect busy for hours are read in one pass."""

import pytest

from mem.base.git import Repository
from mem.base.trees import Tree
from mem.dialects import obsidian, tool
from mem.dialects.javascript import COMPUTED, exported
from mem.dialects.menus import MAX_MENU_DEPTH, contents_file, menus, paths_in
from mem.dialects.publication import Publication
from mem.markdown.dialect import GITHUB
from mem.markdown.parser import parse

MANY = 50_000
SPACES = " " * 5 * MANY
DOUBLING = "".join(f"const a{n + 1} = [a{n}, a{n}]\n" for n in range(50))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mkdocs", f"# a{SPACES}b"),
        ("mkdocs", "a " + "[^a" * MANY),
        ("mkdocs", "<a " + "markdown " * MANY),
        ("mkdocs", "\\[\n" * MANY),
        ("docusaurus", "import a\n" * MANY),
        ("docusaurus", "{ /* a " * MANY),
        ("vitepress", f"<<< a{SPACES}b"),
        ("mdbook", f"# a{SPACES}b"),
        ("mdbook", "{{#include " + "a" * 5 * MANY),
        ("hugo", f"# a{SPACES}b"),
        ("hugo", "{{< " + SPACES + "a"),
        ("hugo", '{{< ref "' + "a" * 5 * MANY),
        ("jekyll", "{% link" + SPACES + "a"),
    ],
    ids=lambda value: value[:12],
)
def test_what_follows_unclosed_marks_is_still_read(name, text):
    options = {"extensions": ["pymdownx.arithmatex"]}
    dialect = tool(name).dialect(Publication(name, "", options=options))
    page = f"{text}\n\n[b](b.md)\n"
    assert parse(page, dialect).links[-1].target == "b.md"
    assert all(each.end <= len(text) for each in dialect.constructs(page))


def test_a_comment_ends_after_fences_that_nothing_closes():
    comment = "%%\n" + "```a\n" * MANY + "%%\n"
    document = parse(f"{comment}Text\n", obsidian.over(GITHUB))
    assert document.unpublished == [(0, len(comment))]


def test_a_contents_file_keeps_entries_that_lie_too_deep(folder):
    folder.write({"SUMMARY.md": "".join(f"{' ' * n}- [A]({n}.md)\n" for n in range(1500))})
    entries = contents_file(Tree(folder.root, None), "")
    assert list(paths_in(entries)) == [f"{n}.md" for n in range(1500)]
    for _ in range(MAX_MENU_DEPTH - 1):
        [entry] = entries
        entries = entry.children
    assert not any(entry.children for entry in entries)


@pytest.mark.parametrize(("name", "titles"), [("a1", ["A", "A"]), ("a50", [])])
def test_a_sidebar_of_too_many_values_is_left_out(repo, name, titles):
    config = "{ presets: [['classic', { docs: { sidebarPath: './sidebars.js' } }]] }"
    files = {
        "docusaurus.config.js": f"export default {config}",
        "sidebars.js": f"const a0 = {{ A: [] }}\n{DOUBLING}export default {{ main: {name} }}",
        "docs/a.md": "# A\n",
    }
    tree = Tree(repo.write(files).root, Repository.containing(repo.root))
    publication = Publication("docusaurus", "docs/", "docusaurus.config.js")
    assert [entry.title for entry in menus(tree, publication, {})["docs"]] == titles


@pytest.mark.parametrize(("name", "count"), [("a0", 1), ("a50", 0)])
def test_so_is_one_of_vitepress(folder, name, count):
    doubling = "".join(f"const a{n + 1} = {{ items: [a{n}, a{n}] }}\n" for n in range(50))
    config = f"const a0 = {{}}\n{doubling}export default {{ themeConfig: {{ sidebar: [{name}] }} }}"
    tree = Tree(folder.write({".vitepress/config.js": config}).root, None)
    assert len(menus(tree, Publication("vitepress", "", ".vitepress/config.js"), {})) == count


def test_spreading_stops_at_a_limit(folder):
    config = f"const a = [{'null, ' * 1000}]\nexport default [{'...a, ' * 1000}]"
    values = exported(Tree(folder.write({"a.js": config}).root, None), "a.js")
    assert (values.count(None), values[-1]) == (99_000, COMPUTED)


def test_a_config_may_have_many_names(folder):
    names = [f"a{n}" for n in range(10_000)]
    config = "".join(f"const {name} = '{name}'\n" for name in names)
    folder.write({"a.js": f"{config}export default [{', '.join(names)}]"})
    assert exported(Tree(folder.root, None), "a.js") == names
