"""The same content gives the same findings, hits and site, however it was saved or typed."""

import re
import unicodedata

import pytest
from conftest import Project

from mem.markdown.yaml_reader import read_yaml

PAGE = """\
---
title: Café rules
status: In progress
updated: 2026-03-14
tags: [ops, db]
---
# Café rules

## Goal

Keep the café open – always. See [gone](gone.md) and [the goal](#goal).

```sh
echo one
echo two
```
"""
CONFIG = "# Réglages\n\n```yaml\nlint:\n  rules:\n    broken-link: warning\n    legacy-encoding: off\n```\n"
NAME = "tasks/current/café.md"

SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
}
TYPED = {
    "blank lines first": ("---\ntitle", "\n\n---\ntitle"),
    "no-break space after a key": ("title: ", "title:\xa0"),
    "no-break space in a heading": ("## Goal", "##\xa0Goal"),
    "keys in another case": ("status: In progress\nupdated", "STATUS: In progress\nUpdated"),
    "status in another case": ("In progress", "IN_PROGRESS"),
    "tags in one string": ("[ops, db]", "ops, db"),
    "date with slashes": ("2026-03-14", "14/03/2026"),
    "date in words": ("2026-03-14", "March 14, 2026"),
}
NAMED = {
    "decomposed": unicodedata.normalize("NFD", NAME),
    "upper-case ending": NAME.replace(".md", ".MD"),
    "long ending": NAME.replace(".md", ".markdown"),
}


def results(root, page=PAGE, name=NAME, save=str.encode):
    link = unicodedata.normalize("NFC", name.removeprefix("tasks/"))
    files = {name: page, "MEM.config.md": CONFIG, "MEM.index.md": "- [Tasks](tasks/index.md)\n"}
    files["tasks/index.md"] = f"## Open\n\n- [It]({link})\n"
    project = Project(root / "shop").write({path: save(text) for path, text in files.items()})
    findings = project.findings("--today=2026-12-01")
    hits = project.mem("search", "cafe always", "--tag=db", "--status=open", "--json").json["hits"]
    assert project.mem("site", "build", "--out", root / "site").code == 0
    [built] = (root / "site/tasks/current").glob("caf*.html")
    article = re.search(r"(?s)<article.*</article>", built.read_text("utf-8"))[0]
    article = article.replace("IN_PROGRESS", "In progress")  # readers get the author's own word
    return (
        [(f["rule"], f["severity"], f["message"], f["column"]) for f in findings],
        [(hit["title"], hit["section"], hit["snippet"], hit["status"]) for hit in hits],
        " ".join(re.sub(r"<[^>]*>", " ", article).split()),
    )


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    findings, hits, article = found = results(tmp_path_factory.mktemp("plain"))
    assert [finding[:2] for finding in findings] == [
        ("stale-item", "warning"),
        ("broken-link", "warning"),
    ]
    assert hits[0][:2] == ("Café rules", "Goal") and "Keep the café open – always." in article
    return found


@pytest.mark.parametrize("form", SAVED)
def test_however_saved(tmp_path, expected, form):
    assert results(tmp_path, save=SAVED[form]) == expected


@pytest.mark.parametrize("form", TYPED)
def test_however_typed(tmp_path, expected, form):
    assert results(tmp_path, page=PAGE.replace(*TYPED[form])) == expected


@pytest.mark.parametrize("form", NAMED)
def test_however_named(tmp_path, expected, form):
    assert results(tmp_path, name=NAMED[form]) == expected


@pytest.mark.parametrize("form", SAVED)
def test_writes_keep_the_form(repo, form):
    def closed(save):
        repo.write({"MEM/MEM.index.md": "", f"MEM/{NAME}": save(PAGE)})
        path = repo.root / repo.write_with("close", "café", "--today=2026-04-01")
        data = path.read_bytes()
        path.unlink()
        return data

    assert closed(SAVED[form]) == SAVED[form](closed(str.encode).decode())


@pytest.mark.parametrize(
    "data", ["# A\n日本語、ページ".encode("shift_jis"), "# あ\n".encode() + b"\xe9 x"]
)
def test_bytes_that_fit_no_encoding_are_reported(folder, data):
    [finding] = folder.write({"MEM.index.md": "[[a]]", "a.md": data}).findings()
    assert finding["message"].startswith("cannot be read: line 2 is not valid UTF-8")


@pytest.mark.parametrize(
    "data", ["Żółć".encode("cp1250"), "Привет, мир".encode("cp1251"), "Café".encode("cp1252")]
)
def test_a_page_in_an_8_bit_encoding_gets_an_info(folder, data):
    folder.write({"MEM.index.md": "[[a]] Żółć", "a.md": data})
    assert [(f["path"], f["severity"], f["rule"]) for f in folder.findings()] == [
        ("a.md", "info", "legacy-encoding")
    ]


@pytest.mark.parametrize(
    "head", ["#\xa0Key ring", "---\ntitle:\xa0Key ring\n---", "---\ntitle\xa0: Key ring\n---"]
)
def test_a_title_after_a_no_break_space(folder, head):
    folder.write({"MEM.index.md": "[[a]]", "a.md": f"{head}\n\nBrass.\n"})
    assert folder.mem("search", "brass", "--json").json["hits"][0]["title"] == "Key ring"


def test_a_writers_heading_after_a_no_break_space_stays_text(started):
    path = started.write_with("log", "Done\n#\xa0Not a title")
    assert "\\#\xa0Not a title" in started.read(path)


def test_no_break_spaces_indent_yaml_but_stay_in_its_values():
    source = "a:\n\xa0 b:\n \xa0\xa0 -\xa05\xa0km\nc: |\n  \xa0d\n  e\n"
    assert read_yaml(source).data == {"a": {"b": ["5\xa0km"]}, "c": "\xa0d\ne\n"}
