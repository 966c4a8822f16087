"""Numbered learnings, and citations of them."""

from mem.kb.learnings import learning_at
from mem.markdown.parser import parse

PAGE = "MEM/references/learnings-helm.md"


def learn(project, text, *options):
    command = ("remember", text, "--kind", "learning", "--topic", "helm", "--json")
    return project.mem(*command, *options).json["number"]


def test_items_go_by_their_typed_numbers():
    text = "## A\n\n1. é\n   2. inner\n\n```\n3. code\n```\n\n## B\n\n7. seven\n   more\n"
    document = parse(text)
    assert text[slice(*learning_at(document, 7))] == "7. seven\n   more"
    assert [item.number for item in document.numbered] == [1, 7]


def test_a_number_is_never_used_again(started):
    assert [learn(started, "Pin charts."), learn(started, "Wait for hooks.")] == [1, 2]
    started.write({PAGE: started.read(PAGE).replace("\n2. Wait for hooks.\n", "")})
    assert learn(started, "Float versions.", "--conflicts-with", "1") == 3
    assert started.read(PAGE).endswith(
        "1. Pin charts.\n\n3. Float versions.\n\n"
        "   > Needs confirmation: this conflicts with [learnings-helm.md#1].\n"
    )
    assert started.lint() == []


def test_lint_checks_numbers_and_citations(started):
    learn(started, "Pin charts.")
    cited = (
        "[learnings-helm.md#1] [x](learnings-helm.md#1) [learnings-helm.md#9] [learnings-k.md#1]"
    )
    started.write({PAGE: f"{started.read(PAGE)}1. {cited}\n"})
    assert [(f["rule"], f["subject"]) for f in started.findings()] == [
        ("duplicate-learning", "1"),
        ("broken-anchor", "learnings-helm.md#9"),
        ("broken-link", "learnings-k.md#1"),
    ]


def test_citations_follow_a_move_and_reach_the_site(started, tmp_path):
    learn(started, "Pin charts.")
    path = started.write_with("remember", "See [learnings-helm.md#1].", "--topic", "why")
    started.write_with("mv", PAGE, "references/learnings-charts.md")
    assert "See [learnings-charts.md#1]." in started.read(path)
    assert started.mem("site", "build", "--out", tmp_path / "site").code == 0
    html = "".join(page.read_text("utf-8") for page in (tmp_path / "site").rglob("*.html"))
    assert '#1">learnings-charts.md#1</a>' in html
    assert '<li id="1">Pin charts.' in html
