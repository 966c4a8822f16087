"""Every dialect's marks, thrown together at random or piled up, still give a page."""

import random
import re

import pytest
from test_site import Built

CONFIGS = {
    "mkdocs.yml": "site_name: Shop\ndocs_dir: kb\nplugins: [autorefs]\nmarkdown_extensions: [callouts, pymdownx.arithmatex, pymdownx.caret, pymdownx.keys, pymdownx.mark, pymdownx.tilde]",
    "kb/.vitepress/config.js": "export default {}",
    "docusaurus.config.js": "export default {presets: [['classic', {docs: {path: 'kb'}}]]}",
    "kb/.obsidian/app.json": "{}",
}
# fmt: off
MARKS = [
    "!!! note", '??? tip "*é*"', '=== "A"', '===+ ""', ":   ", "/// tab | A", "///", "::: tip", ":::",
    ":::: details {open}", "::: code-group", ":::note[`a`]", "::: a.b", "NOTE: ", "> [!faq]- ",
    '--8<-- "part.txt"', "--8<--", "<<< ./part.txt", "<!--@include: ./part.txt-->", "![[0]]",
    "<Tabs>", "</Tabs>", '<TabItem value="a">', "</TabItem>", "<A/>", '<Badge text="b" />',
    "<div markdown>", "</div>", "<details>", "<!--", "-->", "{ #a }", "{: .b }", "{{ a }}", "[a][b.c]",
    "$", "$5", "$$", "\\(a\\)", "==a==", "++a++", "^a^", "[[1]](a.md)", "![a](a.png =1x)", "*[a]: b",
    "```", "`", "- ", "1. ", "> ", "# ", "|a|\n|-|\n", "[^a]", "[^a]: ", "word", "é", ":tada:", "%%",
]
# fmt: on
GAPS = ["", " ", "\n", "\n", "\n\n", "\n\n", "\n    ", "\n\n    ", "\r\n", "\n\t"]


@pytest.mark.parametrize("config", CONFIGS)
def test_any_mixture_gives_a_page(repo, config):
    chance = random.Random(1)
    pages = {
        f"{n}.md": "".join(chance.choice(MARKS) + chance.choice(GAPS) for _ in range(40)).encode()
        for n in range(30)
    }
    pages["deep.md"] = "::: tip\n" * 500 + "> " * 90 + "Bottom\n\n" + "> " * 90 + "![[deep#^a]] ^a"
    site = Built(repo.write({config: CONFIGS[config]}), pages | {"part.txt": "!!! note\n    A"})
    assert site.report["pages"] == len(pages)
    assert "Bottom" in site.body("deep.html")
    assert [
        name for name in site.files if re.search(r"[\u2e26\u2e27\u2e3f]", site.read(name))
    ] == []


def test_links_in_a_folds_title_stand_below_it(repo):
    page = (
        "> [!tip]- See [the *keys*](b.md)\n> Folded\n\n"
        '<details><summary>Or <a title="B" href="b.md">this</a></summary>Raw</details>\n'
    )
    body = Built(repo, {"index.md": page, "b.md": "# B"}).body()
    assert re.findall(r"<summary>(.*?)</summary><p>(<a .*?</a>)</p>", body) == [
        ("See the <em>keys</em>", '<a href="b.html">the <em>keys</em></a>'),
        ("Or this", '<a title="B" href="b.html">this</a>'),
    ]


def test_a_list_of_lines_to_mark_is_no_title(repo):
    body = Built(repo, {"index.md": '```text {hl_lines=[1,"3-4"]}\na\nb\nc\nd\n```\n'}).body()
    assert "filename" not in body
    assert re.findall(r'class="hll">(\w)', body) == ["a", "c", "d"]


def test_included_lines_are_counted_as_an_editor_does(repo):
    repo.write(
        {"mkdocs.yml": "site_name: A\ndocs_dir: kb\nmarkdown_extensions: [pymdownx.snippets]"}
    )
    files = {"index.md": '--8<-- "kb/a.txt:2:2"\n', "a.txt": "First\fpage\nSecond\nThird\n"}
    assert "<p>Second</p>" in Built(repo, files).body()
