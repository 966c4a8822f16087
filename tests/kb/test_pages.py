"""How a file is read: encodings, frontmatter, statuses, dates and the kind of page."""

import pytest
from samples import kb

from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import locate
from mem.kb.page import Page
from mem.markdown.dates import parse_date
from mem.markdown.frontmatter import read_frontmatter, with_frontmatter
from mem.markdown.vocabulary import MARKERS


def read(folder, text, name="a.md"):
    folder.write({name: text if isinstance(text, bytes) else text.encode()})
    return KnowledgeBase.open(folder.root).pages[name]


@pytest.mark.parametrize(
    "data",
    [
        "\ufeff---\ntopic: café\n---\nText\n".encode(),
        "---\r\ntopic: café\r\n---\r\nText\r\n".encode(),
        "---\rtopic: café\r---\rText\r".encode(),
        "\n\n---\nTopic: café\n---\nText\n".encode(),
        "---\r\ntopic: café\r\n---\r\nText\r\n".encode("utf-16"),
        "---\ntopic: café\n---\nText\n".encode("utf-16-be"),
        "---\ntopic: café\n---\nText\n".encode("cp1252"),
    ],
)
def test_frontmatter_is_found_however_the_file_was_saved(folder, data):
    assert read(folder, data).field("topic") == "café"


@pytest.mark.parametrize(
    "text",
    [
        "Warning: drain the queue first\n\nThen restart.\n",
        "---\n\nJust a rule, some prose and another.\n\n---\nMore\n",
        "---\n- a\n- b\n---\nMore\n",
        '{\n"a": 1\n}\n',
    ],
)
def test_text_that_only_resembles_frontmatter_stays_in_the_body(text):
    assert read_frontmatter(text) == ({}, {}, None, 0, 0, None)


def test_values_keep_their_spelling():
    text = (
        "---\na: no\nb: 1.10\nc: 12:30\nd: 0123456\non: 7\ncontent: true\nself: 2026-02-30\n---\n"
    )
    expected = {"a": "no", "b": "1.10", "c": "12:30", "d": "0123456", "on": 7, "content": True}
    assert read_frontmatter(text).data == expected | {"self": "2026-02-30"}


def test_new_frontmatter_reads_back_the_same():
    fields = {"title": "Fix: no #1", "content": "no", "date": "2026-03-02", "tags": ["a, b", "é\n"]}
    text = with_frontmatter(fields, "Body\n")
    assert "\ndate: 2026-03-02\n" in text
    assert read_frontmatter(text).data == fields


def test_one_bad_line_hides_no_other_field(folder):
    page = read(
        folder, "---\ntitle: Outage: queue stalled\nvisibility: private\ntags: [a, b]\n---\n"
    )
    assert (page.title, page.privacy.value) == ("Outage: queue stalled", "private")
    assert page.fields["tags"] == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "typed", "name"),
    [
        ("---\nStatus: 'to do'\n---\n", "to do", "Open"),
        ("# T\n\n**Status:** ✅ **COMPLETE** (2026-03-02)\n", "COMPLETE", "Completed"),
        ("# T\n\n**Status**: in_progress\n", "in_progress", "In progress"),
        ("# T\n\n- Status: Won’t do. Too costly.\n", "Won’t do", "Won't fix"),
        ("# T\n\n> Status: blocked\n", "blocked", "Blocked"),
        ("# T\n\n## Status: Resolved\n", "Resolved", "Resolved"),
        ("# T\n\n## Статус\n\n**Принято** (2026-07-21)\n", "Принято", "Accepted"),
        ("# T\n\n| Key | Value |\n|---|---|\n| Status | Done |\n", "Done", "Completed"),
        ("# T\n\n## Status\n\nThe bar shows each worker's state.\n", "", ""),
        ("# T\n\n```\nstatus: done\n```\n", "", ""),
        ("# T\n\nStatus: Simmering\n", "Simmering", ""),
    ],
)
def test_status(folder, text, typed, name):
    status = read(folder, text).status
    assert (text[status.start : status.end], status.name) == (typed, name)


@pytest.mark.parametrize(
    "text",
    ["2026-03-14", "2026-03-14T09:00:00Z", "2026/3/14 (noon)", "20260314", "14 March 2026",
     "Mar 14th, 2026", "14.03.2026", "14/03/2026", "03/14/2026", "2026年3月14日"],
)  # fmt: skip
def test_date_spellings(text):
    assert parse_date(text).isoformat() == "2026-03-14"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("architecture/auth.md", ("architecture", "page", "", "present")),
        ("docs/adr/0001-x.md", ("decision", "page", "", "record")),
        ("docs/adr/adr-template.md", ("decision", "template", "", "record")),
        ("decisions/2026-01-02-use-an-email-template.md", ("decision", "page", "", "record")),
        ("tasks/docs/x.md", ("task", "page", "", "record")),
        ("backlog/completed/x.md", ("task", "page", "done", "record")),
        ("troubleshooting/current/x.md", ("troubleshooting", "page", "current", "present")),
        ("troubleshooting/done/x.md", ("troubleshooting", "page", "done", "record")),
        ("archive/docs/x.md", ("doc", "page", "archive", "record")),
        ("plans/a/README.md", ("record", "index", "", "record")),
        ("anything/else.md", ("doc", "page", "", "present")),
    ],
)
def test_a_folder_says_what_a_page_is(path, expected):
    assert locate(path, "MEM", {})[:4] == expected


def test_the_config_gives_a_folder_a_kind_or_a_tense(folder):
    config = "folders:\n  choices: adr\n  docs/old: record\n  plans: {tense: present}"
    folder.write(kb({"choices/a.md": "A", "docs/old/b.md": "B", "plans/c.md": "C"}, config))
    pages = KnowledgeBase.open(folder.root / "MEM").pages
    found = [
        (pages[p].kind, pages[p].tense) for p in ("choices/a.md", "docs/old/b.md", "plans/c.md")
    ]
    assert found == [("decision", "record"), ("doc", "record"), ("record", "present")]


def test_a_page_survives_the_cache(folder):
    page = read(folder, "---\ntags: a, b\nstatus: done\n---\n# T {#t}\n\n> TODO: [x](y.md)\n")
    assert page.markers and page.links and page.ids
    assert repr(Page.load(page.dump())) == repr(page)


@pytest.mark.parametrize("name", MARKERS)
@pytest.mark.parametrize("form", ["> {}", "> **{}:** it is shared.", "{}: it is.", "It is ({})."])
def test_doubt_markers(folder, name, form):
    page = read(folder, f"# T\n\n{form.format(name)}\n\n`{name}: no`, todo.\n")
    assert [marker.name for marker in page.markers] == [name]
