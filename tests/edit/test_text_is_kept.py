"""Whatever a writer is given, the page shows the same words in the same order, and lint passes."""

import itertools
import re

import pytest
from conftest import Project
from hypothesis import given, settings
from hypothesis import strategies as st

from mem.edit.contributions import contained
from mem.edit.markup import bullet
from mem.markdown.literal import Role, literal
from mem.markdown.parser import parse

# Each `@` becomes a word of its own.
AWKWARD = [
    *("@ @", "@ `@` *@*", "  @", "    @", "\t@", "@\\", "@ é 字 \u2028@", "@\x00@", "TODO @"),
    *("<script> @", "<script src=x></script> @", "</script>", "<style", "<pre>@", "<?php @"),
    *("<!DOCTYPE @>", "<![CDATA[ @", "<div>@", "</div>", "<kbd>@</kbd>", "List<@>", "<@>"),
    *("<!-- @", "@ <!-- @", "-->", "<br> @", "<details>\n<summary>@</summary>\n\n@\n</details>"),
    *("---", "===", "-----", "***", "+++", "--", "-", "---\nname: @\n---", "--force @"),
    *("# @", "## @", "### @", "###### @", "#", "#@", "> # @", "- ## @", "\t## @"),
    *("## Context", "## Files", "### Solution", "## Fix", "## Next"),
    *("```", "```\n@", "~~~\n@", "````\n```\n@", "- ```\n  @", "> ```", "`@", "$$ @"),
    *("| @ | @ |\n|---|---|\n| @ | @ |", "- @\n- @", "1. @", "7) @", "- [ ] @", "> @", "* @"),
    "| @ |\n|---|\n| @ | @ |",
    *("[@]: @", "[^@]: @", "@[0](@)", "@[[1]]", "@[i][j]", "[@](https://example.com)"),
    *("<<<<<<< @", "=======", ">>>>>>> @", "Date: 01/02/2026 @", "Completed: @", "Updated: @"),
]


def numbered(pieces):
    numbers = itertools.count(1)
    text = "".join(piece + gap for piece, gap in pieces) + "@"
    return re.sub("@", lambda _: f"w{next(numbers)}x", text)


GAPS = st.sampled_from(["\n", "\n\n", "\r\n", "\n"])
TEXTS = st.lists(st.tuples(st.sampled_from(AWKWARD), GAPS), min_size=1, max_size=5).map(numbered)


def marked(text):
    return re.findall(r"w\d+x", text)


def shown(page):
    """The marked words that a reader sees below the title."""
    blocks = parse(page).blocks[1:]
    hidden = r"(?s)<!--.*?(?:-->|\Z)|<(?:script|style|\?|!).*|<[^<>]*>"
    texts = (re.sub(hidden, "", b.text) if b.kind == "html" else b.text for b in blocks)
    return marked(" ".join(texts))


def sections(page):
    return [heading.text for heading in parse(page).headings if heading.level <= 2]


@settings(max_examples=400)
@given(TEXTS)
def test_text_stays_in_its_place(text):
    for part in (contained(text), bullet(text), bullet(text, "**fix:** ", " (`a.py`)")):
        page = f"# Title\n\n## Here\n\n{part}\n\n## After\n\nEnd.\n"
        assert (shown(page), sections(page)) == (marked(text), ["Title", "Here", "After"]), part
        assert parse(page).comments == []
    assert literal(literal(text)) == literal(text)


@pytest.mark.parametrize(
    "text",
    [
        "Press <kbd>q</kbd>, see <https://example.com> or [this](<a b.md>); 1 < 2 and `<T>`.",
        "| a | b<br>c |\n|---|---|\n| $x<y$ | **d** |\n\n---\n\n- [ ] one\n\n    two",
        "See [the notes][n].[^1]\n\n[n]: https://example.com\n[^1]: A footnote.",
        "```html\n<!-- a -->\n<script>\n# b\n---\n```",
        "    make clean\n\nUpdated: 2026-03-02",
    ],
)
def test_markdown_that_is_meant_does_not_change(text):
    assert literal(text) == literal(text, Role.PAGE) == text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("<script> tags need defer", "\\<script> tags need defer"),
        ("Run this\n---\nthen that", "Run this\n\\---\nthen that"),
        ("``` opens a block", "\\``` opens a block"),
        ("Run:\n```sh\nmake", "Run:\n```sh\nmake\n```"),
        ("# restart it", "\\# restart it"),
        ("- stop it\n- start it", "- stop it\n- start it"),
        ("Set token=<your-token>", "Set token=\\<your-token>"),
    ],
)
def test_any_fix_resolves_the_trouble(started, text, written):
    path = started.write_with("remember", "It hangs.", "--fix", text)
    assert "/done/" in path and f"## Solution\n\n{written}\n\n## Related" in started.read(path)


def test_a_fix_that_is_a_gap_is_saved_and_resolves_nothing(started):
    result = started.mem("remember", "It hangs.", "--fix", "TODO", "--json").json
    assert "/current/" in result["path"] and "it stays open" in result["hints"][0]


def accepted(project, *arguments):
    project.write_with(*arguments, "--propose")
    [proposal] = project.mem("inbox", "list", "--json").json["proposals"]
    return project.write_with("inbox", "accept", proposal["id"])


def twice(project, *arguments):
    path = project.write_with(*arguments)
    assert project.mem(*arguments, "--json").json["action"] == "unchanged"
    return path


def revised(project, text):
    project.write_with(
        "remember", re.sub("w(?=[0-9])", "v", text), "--topic=t", "--kind=architecture"
    )
    return project.write_with("remember", text, "--topic=t")


def commented(project, text):
    return project.write_with("task", "comment", project.write_with("new", "task", "T"), text)


def solved(project, text):
    return project.write_with(
        "close", project.write_with("new", "trouble", "T"), "--solution", text
    )


def checkpointed(project, text):
    project.write_with("session", "start", "T")
    project.write_with("session", "checkpoint", text)
    return project.write_with("session", "close", "Done")


WRITERS = {
    "body": lambda p, text: p.write_with("close", p.write_with("new", "task", "T", "--body", text)),
    "decision": lambda p, text: p.write_with("new", "adr", "T", f"--body={text}"),
    "section": lambda p, text: p.write_with("new", "adr", "T", "--section", f"Context={text}"),
    "remember": lambda p, text: twice(p, "remember", text, "--kind=decision"),
    "revision": revised,
    "outline": lambda p, text: twice(p, "remember", text, "--topic=coding-style"),
    "fix": lambda p, text: twice(p, "remember", "It hangs.", "--fix", text),
    "error": lambda p, text: twice(p, "remember", "It hangs.", "--error", text),
    "learning": lambda p, text: twice(p, "remember", text, "--kind=learning"),
    "inbox": lambda p, text: accepted(p, "remember", text),
    "log": lambda p, text: p.write_with("log", text, "--type=fix", "--ref=abc1234"),
    "comment": commented,
    "solution": solved,
    "session": checkpointed,
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("kept") / "shop").init()
    project.mem("init")
    project.commit()
    return project


@pytest.mark.parametrize("writer", WRITERS)
@settings(max_examples=6)
@given(TEXTS)
def test_every_writer_keeps_the_words(project, writer, text):
    project.git("reset", "-q", "--hard")
    project.git("clean", "-qfd")
    page = project.read(WRITERS[writer](project, text))
    # A body is a whole document, in which a comment is meant as one.
    comments = parse(page).comments if writer in ("body", "decision") else []
    hidden = marked(" ".join(comment.text for comment in comments))
    assert shown(page) == [word for word in marked(text) if word not in hidden], page
    assert project.mem("lint").code == 0, page
