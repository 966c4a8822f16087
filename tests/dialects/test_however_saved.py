"""Each tool's pages, config and menus give the same results, however they were saved."""

import json
import re

import pytest
from conftest import Project

START = (
    "## Café hours\n\nOpen always. See [keys](b.md#keys), [none](b.md#none), [gone](gone.md).\n\n"
)
KEYS = "---\ntitle: Key ring\ntags: [ops]\n---\n## Keys\n\nBack to [the start](a.md).\n"
FIRST = f"# Start\n\n{START}"
PRIVATE = "---\nvisibility: private\n---\n# Merger\n\nAlways secret.\n"
CONFIG = "# Settings\n\n```yaml\nlint:\n  rules:\n    broken-link: warning\n```\n"
TOOLS = {
    "github": {
        "kb/a.md": FIRST
        + "> [!NOTE]\n> Mind [the gap](gap.md).\n\n| A | B |\n|---|---|\n| 1 | 2 |\n",
        "kb/c.md": "Other\n=====\n\n**Status:** Done\n\n<!-- mem-ignore broken-link -->\n[x](x.md)\n",
    },
    "mkdocs": {
        "mkdocs.yml": "site_name: Café\ndocs_dir: kb\nnav:\n  - Ring: b.md\n  - More:\n    - a.md\n"
        "markdown_extensions:\n  - admonition\n  - pymdownx.snippets\nnot_in_nav: |\n  c.md\n",
        "kb/a.md": FIRST
        + '!!! note "Mind"\n\n    See [the gap](gap.md).\n\n=== "One"\n\n    Tab\n\n'
        '/// tip | Fenced\nInside\n///\n\n## Own { #own }\n\n[own](#own)\n\n--8<-- "kb/part.txt:in"\n\n'
        "Term\n:   Meaning\n\n*[PR]: Pull request\n",
        "kb/c.md": "# Other\n\n--8<--\nkb/part.txt\n--8<--\n",
        "kb/part.txt": "Out\n\n<!-- --8<-- [start:in] -->\nIncluded\n<!-- --8<-- [end:in] -->\n",
    },
    "awesome-pages": {
        "mkdocs.yml": "site_name: Café\ndocs_dir: kb\nplugins:\n  - awesome-pages\n",
        "kb/.pages": "nav:\n  - Ring: b.md\n  - a.md\n",
        "kb/a.md": FIRST,
    },
    "docusaurus": {
        "docusaurus.config.js": "// Café\nexport default {\n    presets: [['classic', {docs: {\n"
        "        path: 'kb', // here\n        sidebarPath: './sidebars.js',\n    }}]],\n};\n",
        "sidebars.js": "export default {\n    docs: [\n        'b', // first\n"
        "        {type: 'category', label: 'More', items: ['a']},\n    ],\n};\n",
        "kb/a.md": FIRST
        + ":::tip[Mind]\n\nSee [the gap](gap.md).\n\n:::\n\n## Own {#own}\n\n[own](#own)\n",
        "kb/c.mdx": "import Tabs from '@theme/Tabs';\n\n# Other\n\n{/* [x](x.md) */}\n\n<Tabs>\n"
        '    <TabItem value="one">\n\n    See [tab](tab.md), [a](/docs/a).\n\n    </TabItem>\n</Tabs>\n',
        "kb/sub/_category_.json": '{\n    "label": "Deeper",\n    "position": 1\n}\n',
        "kb/sub/d.md": "# Deep\n",
    },
    "vitepress": {
        "kb/.vitepress/config.ts": "// Café\nexport default {\n    themeConfig: {sidebar: [\n"
        "        {text: 'Ring', link: '/b'}, // first\n        {text: 'Go', link: '/a'},\n    ]},\n}\n",
        "kb/a.md": FIRST + "::: tip Mind\nSee [the gap](./gap), [b](/b).\n:::\n\n::: code-group\n\n"
        "```sh [one]\nls\n```\n\n:::\n\n<<< ./part.txt#in\n\n<!--@include: ./b.md-->\n\n## Own {#own}\n",
        "kb/part.txt": "Out\n# region in\nIncluded\n# endregion in\n",
    },
    "mdbook": {
        "book.toml": '[book]\ntitle = "Café"\nsrc = "kb"\n',
        "kb/SUMMARY.md": "# Summary\n\n- [Ring](b.md)\n    - [Go](a.md)\n\n# Part\n\n- [Other](c.md)\n",
        "kb/a.md": FIRST
        + "```text\n{{#include part.txt:in}}\n```\n\n## Own { #own }\n\n[b](b.html)\n",
        "kb/c.md": "# Other\n\n{{#include part.txt:3}}\n",
        "kb/part.txt": "Out\n// ANCHOR: in\nIncluded\n// ANCHOR_END: in\n",
    },
    "hugo": {
        "hugo.toml": 'baseURL = "https://shop.test/p/"\ncontentDir = "kb"\ntitle = "Café"\n',
        "kb/_index.md": "+++\ntitle = 'Home'\n+++\n[b](/p/b/) [c](/p/moved/) [no](/p/cc/)\n",
        "kb/a.md": FIRST + '[b]({{< ref "b.md" >}}) [no]({{< ref "no.md" >}})\n\n## Own {#own}\n',
        "kb/c.md": '+++\ntitle = "Other"\nslug = "moved"\nweight = 1\n+++\nText\n',
    },
    "jekyll": {
        "kb/_config.yml": "title: Café\nbaseurl: /p\ntheme: just-the-docs\n",
        "kb/a.md": FIRST + "[b]({% link b.md %}) [c](/p/moved/) [no]({% link no.md %})\n\n"
        "## Own\n{: #own }\n\n[own](#own)\n\n{% comment %}\n[x](x.md)\n{% endcomment %}\n",
        "kb/c.md": "---\ntitle: Other\npermalink: /moved/\nnav_order: 1\n---\nText\n",
    },
    "obsidian": {
        "kb/.obsidian/app.json": "{}\n",
        "kb/a.md": FIRST
        + "> [!tip]- Mind\n> See [[gap]], [[c#^one]].\n\n%%\nHidden [[x]]\n%%\n\n![[c#^one]]\n",
        "kb/c.md": "---\naliases:\n  - Another\n---\nA block ^one\n\n[[b#Keys|keys]]\n",
    },
    "docsify": {
        "kb/.nojekyll": "\n",
        "kb/_sidebar.md": "- [Ring](b.md)\n- More\n    - [Go](a.md)\n",
        "kb/a.md": FIRST,
    },
    "sphinx": {
        "kb/conf.py": "project = 'Café'\nextensions = ['myst_parser']\n",
        "kb/index.md": "# Home\n\n```{toctree}\n:maxdepth: 1\n\nb\na\n```\n",
        "kb/a.md": FIRST + "(own)=\n## Mine\n\n[own](#own)\n",
    },
    "instructions": {
        "AGENTS.md": "# Café\n\nRun `make tests`, and read [this](kb/none.md).\n",
        "CLAUDE.md": "@AGENTS.md\n@kb/missing.md\n",
        "Makefile": "test:\n\ttrue\n",
        ".cursor/rules/a.mdc": "---\ndescription: Rules\nglobs: lib/*.py\n---\nSee [x](x.md).\n",
        ".claude/rules/a.md": "---\npaths:\n  - lib/*.py\n---\n# Rule\n",
        ".claude/skills/pay/SKILL.md": "---\nname: pay\ndescription: Pays\n---\nSee [x](x.md).\n",
        ".github/instructions/a.instructions.md": "---\napplyTo: 'lib/**'\n---\n# Rule\n",
        "kb/a.md": FIRST,
    },
}


def as_on_windows(name, text):
    """With a byte order mark, CRLF, a space at each line's end and no final newline."""
    return text.rstrip("\n").replace("\n", " \r\n").encode("utf-8-sig")


def as_pasted(name, text):
    """In UTF-16, with tabs and no-break spaces wherever the format has room for them."""
    is_yaml = name.endswith((".yml", ".pages", "MEM.config.md"))
    if not is_yaml:
        text = re.sub(r"(?m)^(?:    )+", lambda spaces: spaces[0].replace("    ", "\t"), text)
    if is_yaml or ".md" in name:
        text = re.sub(r"(?m)^(#+|\w+:) ", "\\1\xa0", text)
    return text.encode("utf-16")


def results(root, tool, save):
    files = {"kb/b.md": KEYS, "kb/p.md": PRIVATE, "kb/MEM.config.md": CONFIG} | TOOLS[tool]
    project = Project(root / "shop").init()
    project.commit({name: save(name, text) for name, text in files.items()})
    scope = ("--repo",) if tool == "instructions" else ("--kb", "kb")
    found = {"lint": [(f["path"], f["line"], f["message"]) for f in project.findings(*scope)]}
    hits = project.mem("search", "cafe always", "--kb", "kb", "--json").json["hits"]
    found["search"] = [(hit["title"], hit["section"], hit["snippet"].split()) for hit in hits]
    assert project.mem("site", "build", "--kb", "kb", "--out", root / "site").code == 0
    for page in (root / "site").glob("*.html"):
        shown = re.findall(r"(?s)<nav.*</article>", page.read_text("utf-8"))
        shown = re.sub(
            r"(?s)<footer.*?</footer>|</?span[^>]*>|\b[0-9a-f]{7,40}\b", "", "".join(shown)
        )
        found[page.name] = re.findall(r"<[^>]*>|[^<\s]+", shown)
    project.write_with("mv", "kb/b.md", "kb/ring.md", "--kb", "kb")
    found["mv"] = [(f["path"], f["line"], f["message"]) for f in project.findings(*scope)]
    return found


@pytest.fixture(scope="module", params=TOOLS)
def clean(request, tmp_path_factory):
    found = results(tmp_path_factory.mktemp("clean"), request.param, lambda _, text: text.encode())
    assert "gone.md" in json.dumps(found["lint"]) and found["search"][0][0] == "Start"
    assert "Café" in found["a.html"] and "p.html" not in found
    return request.param, found


@pytest.mark.parametrize("save", [as_on_windows, as_pasted])
def test_the_results_are_the_same(tmp_path, clean, save):
    tool, expected = clean
    assert results(tmp_path, tool, save) == expected
