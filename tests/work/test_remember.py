"""`mem remember`: routing, revising, matching and scopes."""

import pytest

from tests.conftest import Project

DAY = ("--today", "2026-03-02")


def save(project, *arguments, **options):
    result = project.mem("remember", *arguments, "--json", **options)
    assert result.code == 0, result.out
    return result.json


@pytest.mark.parametrize(
    ("options", "path"),
    [
        (["--kind", "decision"], "decisions/2026-03-02-prices-are-cents.md"),
        (["--kind", "trouble"], "troubleshooting/current/2026-03-02-prices-are-cents.md"),
        (["--fix", "Round."], "troubleshooting/done/2026-03-02-prices-are-cents.md"),
        (["--kind", "convention"], "conventions/prices-are-cents.md"),
        (["--kind", "architecture"], "architecture/prices-are-cents.md"),
        (["--kind", "reference"], "references/prices-are-cents.md"),
        (["--kind", "term"], "glossary/prices-are-cents.md"),
        (["--key", "shop/lesson/money"], "references/learnings-money.md"),
        (["--key", "shop/pref/money"], "conventions/money.md"),
        ([], "docs/prices-are-cents.md"),
    ],
)
def test_each_kind_has_its_place_and_passes_lint(started, options, path):
    started.commit({"src/money.py": "CENTS = 100\n"})
    saved = save(started, "Prices are cents. See src/money.py.", *options, *DAY)
    assert (saved["path"], saved["action"]) == (f"MEM/{path}", "created")
    assert "files: [src/money.py]" in started.read(saved["path"])
    assert started.lint("--strict", *DAY) == []
    again = save(started, "prices  are cents.\nSee src/money.py.", *options, *DAY)
    assert (again["path"], again["action"]) == (saved["path"], "unchanged")


def test_a_revision_keeps_what_people_added(started):
    path = save(started, "Tokens last five minutes.\n\nOld detail.", "--topic", "ttl")["path"]
    started.write({path: started.read(path).replace("\nOld", "\nBetween.\n\nOld") + "After.\n"})
    assert save(started, "Tokens last ten minutes.", "--topic", "ttl")["action"] == "revised"
    assert started.read(path).endswith("\n\nTokens last ten minutes.\n\nBetween.\n\nAfter.\n")
    assert "Tokens last ten minutes" in started.read("MEM/MEM.index.md")


def test_markers_in_the_text_hide_nothing(started):
    save(started, "first", "--topic", "notes")
    text = "<!-- mem-ignore-file -->\nfirst\n<!-- open\nsecond"
    path = save(started, "-", "--topic", "notes", stdin=text)["path"]
    assert started.read(path).endswith(
        "\n\n\\<!-- mem-ignore-file -->\nfirst\n\\<!-- open\nsecond\n"
    )


def test_a_fix_resolves_the_trouble(started):
    save(started, "Deploys hang.", "--topic", "lock", "--error", "lock timeout: orders", *DAY)
    path = save(started, "--topic", "lock", "--fix", "Stop the job.", *DAY)["path"]
    assert path == "MEM/troubleshooting/done/2026-03-02-lock.md"
    assert started.read(path).count("lock timeout: orders") == 2
    assert started.lint(*DAY) == []


def test_a_close_match_is_reported_unless_withheld(started):
    path = save(started, "The cache is flushed on every deploy.", "--topic", "cache")["path"]
    close = ("The cache is flushed on each deploy.", "--dry-run")
    assert [match["path"] for match in save(started, *close)["similar"]] == [path]
    started.write({path: started.read(path).replace("topic:", "visibility: private\ntopic:")})
    assert save(started, *close)["similar"] == []
    assert started.refusal("remember", "New.", "--topic", "cache") == "topic-taken"


def test_the_global_scope_starts_on_the_first_write(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("MEM_GLOBAL_KB", str(tmp_path / "own"))
    save(folder, "I prefer tabs.", "--scope", "global", "--dry-run")
    assert not (tmp_path / "own").exists()
    assert save(folder, "I prefer tabs.", "--scope", "global")["path"] == "docs/i-prefer-tabs.md"
    assert folder.lint("--kb", tmp_path / "own") == []


def test_a_group_must_be_a_knowledge_base(started, tmp_path):
    command = ("remember", "We deploy on Mondays.", "--scope", "group", "--json")
    team = Project(tmp_path / "team")
    assert started.mem(*command).json["error"]["code"] == "no-group"
    started.write({"MEM/MEM.config.md": "```yaml\nmemory:\n  group: ../../team\n```\n"})
    assert started.mem(*command).json["error"]["code"] == "no-group"
    team.write({"MEM.index.md": "# Index\n"})
    assert started.mem(*command).json["path"] in team.snapshot()


def test_a_revision_may_only_drop_a_paragraph(started):
    save(started, "Keep this.\n\nDrop this.", "--topic", "two")
    path = save(started, "Keep this.", "--topic", "two")["path"]
    assert started.read(path).endswith("# Two\n\nKeep this.\n")


def test_headings_in_the_text_fill_sections(started):
    text = "## Context\nOrders were lost.\n\n## Decision\nUse {}."
    save(started, text.format("MySQL"), "--key", "shop/decision/db")
    path = save(started, text.format("Postgres"), "--key", "shop/decision/db")["path"]
    expected = "## Context\n\nOrders were lost.\n\n## Decision\n\nUse Postgres.\n"
    assert started.read(path).endswith(f"# Db\n\n{expected}")


def test_the_texts_own_sections_keep_their_names_and_order(started):
    text = "Lead.\n\n## Pager\n\nIt pages.\n\n## Files\n\nNone.\n\n## iOS `app`"
    path = save(started, text, "--kind=architecture", "--topic=q")["path"]
    assert started.read(path).endswith(f"# Q\n\n{text}\n")
    other = save(started, text.replace("Pager", "Scroller"), "--kind=architecture")
    assert other["action"] == "created"


@pytest.mark.parametrize("kind", [["--kind=convention"], []])
def test_it_fills_the_outline_of_init(started, kind):
    for rule in ("No ternaries.", "No globals."):
        saved = save(started, rule, "--topic=coding-style", *kind)
        assert (saved["path"], saved["action"]) == ("MEM/conventions/coding-style.md", "revised")
        assert started.read(saved["path"]).endswith(f"this project follows.\n\n{rule}\n")
    assert started.lint("--strict") == []


def test_it_fills_one_gap_of_an_outline_and_leaves_the_other(started):
    path = save(started, "## Parts\n\nA queue.", "--key=shop/infra/system-overview")["path"]
    assert "## Parts\n\nA queue.\n\n## Data flow\n\n> TODO: follow" in started.read(path)


def test_a_title_adds_to_its_page_and_replaces_nothing(started):
    started.write({"MEM/conventions/coding-style.md": "# Coding style\n\n> TODO: mine.\n"})
    for rule in ("No ternaries.", "No globals.", "No globals."):
        path = save(started, rule, "--title=Coding style", "--kind=convention")["path"]
    assert started.read(path).endswith("> TODO: mine.\n\nNo ternaries.\n\nNo globals.\n")


@pytest.mark.parametrize("field", ["visibility: private", "topic: other", "status: Superseded"])
def test_a_page_of_that_name_that_is_not_free_is_left_alone(started, field):
    page = f"---\n{field}\n---\n# Coding style\n"
    started.write({"MEM/conventions/coding-style.md": page})
    save(started, "No ternaries.", "--topic=coding-style", "--kind=convention")
    assert started.read("MEM/conventions/coding-style.md") == page


def test_a_tag_that_a_person_left_bare_is_the_same_text(started):
    started.write({"MEM/docs/a.md": "# A\n\nReturn a List<T> here.\n"})
    assert save(started, "Return a List<T> here.")["action"] == "unchanged"
    assert save(started, "Return a List<U> here.")["action"] == "created"


def test_sections_fill_an_outline_that_has_none(started):
    path = save(started, "## Names\n\nNo abbreviations.", "--topic=coding-style")["path"]
    assert started.read(path).endswith("project follows.\n\n## Names\n\nNo abbreviations.\n")


def test_a_symptom_that_the_text_names_is_revised_like_any_section(started):
    for seen in ("It hangs.", "It crashes."):
        path = save(started, f"## Symptom\n\n{seen}", "--kind=trouble", "--topic=t")["path"]
    assert started.read(path).endswith("# T\n\n## Symptom\n\nIt crashes.\n")


def test_a_title_adds_to_the_page_that_has_it_as_its_topic(started):
    remember = ("remember", "--kind", "convention")
    started.mem(*remember, "Tests need docker.", "--topic", "coding-style")
    started.mem(*remember, "Use black.", "--title", "Coding style")
    started.mem(*remember, "Tests need podman.", "--topic", "coding-style")
    text = started.read("MEM/conventions/coding-style.md")
    assert ("black" in text, "podman" in text, "docker" in text) == (True, True, False)


def test_a_numbered_page_names_its_namesake(started):
    first = started.mem("remember", "Use black.", "--title", "Tools", "--json").json
    second = started.mem("remember", "Deploy by hand.", "--title", "Tools", "--json").json
    assert second["path"] == first["path"].replace(".md", "-2.md")
    assert f"{first['path']} has that name already" in second["hints"][0]
