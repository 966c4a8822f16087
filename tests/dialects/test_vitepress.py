"""A folder with a `.vitepress/` is read as VitePress reads it."""

import pytest

RULES = "broken-link,broken-anchor,orphan-page"


def faults(repo, files, config="{}"):
    config = f"import {{ defineConfig }} from 'vitepress'\nexport default defineConfig({config})\n"
    repo.commit({"docs/.vitepress/config.ts": config, **files})
    found = repo.findings("--repo", "--select", RULES)
    return [finding["subject"] or finding["path"] for finding in found]


@pytest.mark.parametrize(
    ("heading", "anchor"),
    [
        ("`TASK_COLOR`", "task-color"),
        ("`-v, --verbose`", "v-verbose"),
        ("v3.51.1 - 2026", "v3-51-1-2026"),
        ("1. Descrição & más", "_1-descricao-mas"),
        ("`<Content />` <Badge text='new' />", "content"),
        ("Done :tada:", "done"),
        ("Wide {.wide}", "wide"),
        ("Bare {attribute}", "bare"),
        ("Title {#自分}", "自分"),
        ("Title {.wide #own}", "own"),
    ],
)
def test_slugs(repo, heading, anchor):
    page = f"## {heading}\n\n[a](#{anchor}) [b](#-{anchor})\n"
    assert faults(repo, {"docs/a.md": page}) == [f"#-{anchor}"]


def test_addresses(repo):
    page = """
        [a](./b) [b](/guide/b.html#b) [c](/guide/) ![d](/logo.png) [e](/pkg/one) [f](/api/made)
        [g](../../team.md) [h](../team.md) [i](/guide/gone) ![j](/gone.png) [k](./b#gone)
        """
    files = {
        ".gitignore": "docs/src/api/\n",
        "docs/src/en/guide/index.md": page,
        "docs/src/en/guide/b.md": "# B\n",
        "docs/src/team.md": "# Team\n",
        "docs/src/pkg/[name].md": "# Package\n",
        "docs/src/public/logo.png": b"",
    }
    config = "{ srcDir: 'src', rewrites: { 'en/:rest*': ':rest*' } }"
    assert faults(repo, files, config) == ["/guide/gone", "/gone.png", "./b#gone"]


def test_editions_at_one_address_each_link_to_their_own(repo):
    files = {
        f"docs/{name}/a.md": f"# {name}\n\n[a](/a#old) [b](/a#new)\n" for name in ("old", "new")
    }
    config = "{ rewrites: { [`${edition}/:path*`]: ':path*' } }"
    assert faults(repo, files, config) == ["/a#old", "/a#new"]


def test_a_function_that_rewrites_leaves_addresses_unknown(repo):
    files = {"docs/a.md": "[a](/anywhere) [b](#gone)\n"}
    assert faults(repo, files, "{ rewrites: (id) => id.slice(3) }") == ["#gone"]


def test_includes_and_containers(repo):
    page = """
        <!--@include: ./parts/one.md{2,}-->

        <<< @/code/a.js#part{2} [title]

        ::: tip
        [label]: ./gone.md
        :::

        [a](#included) [b](#gone) [c][label] `<!--@include: ./example.md-->`
        """
    files = {"docs/a.md": page, "docs/parts/one.md": "## Included\n", "docs/code/a.js": ""}
    files["docs/b.md"] = "<<< @/code/gone.js\n\n<<< @../../help.txt\n\n<<< @../help.txt\n"
    files["help.txt"] = ""
    assert faults(repo, files) == ["./gone.md", "#gone", "@/code/gone.js"]


def test_own_slugs_and_delimiters_in_an_imported_file(repo):
    shared = """
        export const markdown: Options = {
          attrs: { leftDelimiter: '%{', rightDelimiter: '}%' },
          anchor: { slugify: (text) => text.replace(/['{]/g, '') },
        }
        """
    files = {
        "docs/.vitepress/config.ts": "import { markdown } from './a'\nexport default { markdown }",
        "docs/.vitepress/a.ts": shared,
        "docs/a.md": "## One %{#own}%\n\n## Two.b\n\n## 类型\n\n[a](#own) [b](#twob) [c](#one)\n",
    }
    assert faults(repo, files) == ["#one"]


@pytest.mark.parametrize(("more", "orphans"), [("", ["docs/g/c.md"]), ("...scan('g')", [])])
def test_only_a_plain_sidebar_is_complete(repo, more, orphans):
    files = {f"docs/g/{name}.md": "# Page\n" for name in "abc"}
    items = f"[{{ link: 'a' }}, {{ link: 'b.md' }}, {more}]"
    config = f"{{ themeConfig: {{ sidebar: {{ '/g/': {{ base: '/g/', items: {items} }} }} }} }}"
    assert faults(repo, files, config) == orphans


def test_an_excluded_readme_is_read_as_on_github(repo):
    files = {"docs/README.md": "## a.b\n\n[a](#ab) [b](#a-b)\n"}
    assert faults(repo, files, "{ srcExclude: ['**/README.md'] }") == ["#a-b"]


def test_a_move_keeps_each_style(repo):
    page = "[a](./b) [b](/b#b) [c](/b.html) [d](/b.md)\n\n<!--@include: @/b.md-->\n"
    faults(repo, {"docs/a.md": page, "docs/b.md": "# B\n"})
    repo.mem("--kb", "docs", "mv", "b.md", "g/c.md")
    assert repo.read("docs/a.md") == page.replace("/b", "/g/c")
    repo.mem("--kb", "docs", "mv", "g/c.md", "g/index.md")
    assert repo.read("docs/a.md") == (
        "[a](./g/) [b](/g/#b) [c](/g/index.html) [d](/g/index.md)\n\n"
        "<!--@include: @/g/index.md-->\n"
    )
