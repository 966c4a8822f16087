from datetime import date

import pytest
from samples import kb

from mem.base.errors import Refused
from mem.edit.fields import set_field
from mem.edit.text import append, read_section, set_section
from mem.kb.kinds import KINDS

DAY = "--today=2026-03-02"


@pytest.mark.parametrize("style", ["markdown", "wikilink"])
def test_every_kind_passes_strict_lint_and_is_listed(started, style):
    started.write({"MEM/MEM.config.md": f"```yaml\nlink_style: {style}\n```\n"})
    paths = [
        started.write_with("new", kind, f"One {kind}", DAY)
        for kind in KINDS
        if KINDS[kind].can_be_new
    ]
    assert [path.removeprefix("MEM/") for path in paths] == [
        "decisions/2026-03-02-one-decision.md",
        "tasks/current/2026-03-02-one-task.md",
        "troubleshooting/current/2026-03-02-one-troubleshooting.md",
        "architecture/one-architecture.md",
        "docs/one-doc.md",
        "conventions/one-convention.md",
        "references/one-reference.md",
        "glossary/one-glossary.md",
        "changelog/2026-03-02-one-changelog.md",
        "drafts/2026-03-02-one-draft.md",
    ]
    assert started.lint() == []
    entry = "[[docs/one-doc|One doc]]" if style == "wikilink" else "[One doc](docs/one-doc.md)"
    assert f"\n\n## Docs\n\n- {entry}\n\n## " in started.read("MEM/MEM.index.md")


def test_sections_come_from_options_and_standard_input(started):
    body = "# use postgres\n\n## Background\n\nLost orders.\n\n### Load\n\nPeaks.\n\n## Cost\n\n```\nopen"
    arguments = "adr", "Use Postgres", DAY, "--body=-", "--section", "decision=## Yes\n\nNow."
    path = started.write_with("new", *arguments, "--tags=db, no", stdin=body)
    assert started.read(path) == (
        "---\nstatus: Accepted\ndate: 2026-03-02\ntags: [db, 'no']\n---\n\n# Use Postgres\n\n"
        "## Background\n\nLost orders.\n\n### Load\n\nPeaks.\n\n## Cost\n\n```\nopen\n```\n\n"
        "## Decision\n\n### Yes\n\nNow.\n"
    )


@pytest.mark.parametrize(
    ("body", "page"),
    [
        ("## Pager\n\nIt pages.\n\n## Files\n\nNone.", None),
        ("Lead.\n\n## iOS `app`\nA\n## Step\nB\n## Step\n\n## Overview\nC", None),
        ("Pager\n-----\n\n<!-- mem-ignore: host-path -->\nIt pages.", None),
        ("### Pager\n\nIt pages.", None),
        ("# Another title\n## Pager", "Another title\n\n## Pager"),
        ("# One\nA\n# Two\nB", "## One\nA\n## Two\nB"),
        ("It pages.", "## Overview\n\nIt pages.\n\n## Related files"),
    ],
)
def test_a_body_keeps_its_own_sections(started, body, page):
    path = started.write_with("new", "architecture", "Q", "--body", body)
    assert started.read(path) == f"# Q\n\n{page or body}\n"


def test_a_section_that_lint_requires_is_added_as_a_gap(started):
    result = started.mem("new", "adr", "Q", DAY, "--body=## Outcome\n\nYes.\n\n## Impact\n\nNone.")
    path = "MEM/decisions/2026-03-02-q.md"
    assert started.read(path).endswith("None.\n\n## Context\n\n> TODO: this was not recorded.\n")
    assert result.err == (
        f"note: {path} must have Context; fill in the TODO at its end\n"
        f"note: {path} has no Rationale, Alternatives considered or Follow-up; "
        "lint warns about that\n"
    )
    assert started.mem("lint").code == 0


def test_no_section_replaces_text_that_was_given(started):
    options = "--body=One.", "--section=Goal=Two.", "--section=Summary=Three.", "--section=iOS=4"
    assert started.read(started.write_with("new", "task", "Q", *options)).endswith(
        "## Goal\n\nOne.\n\nTwo.\n\n## Plan\n\n## Summary\n\nThree.\n\n## iOS\n\n4\n"
    )


def test_what_a_template_says_stays_beside_a_body(started):
    template = (
        "# {{ title }}\n\n## Owner\n\nOps.\n\n## Why\n\nSay why.\n\n## How\n\n## Checks\n\nCI.\n"
    )
    started.write({"MEM/.mem/templates/doc.md": template})
    path = started.write_with("new", "doc", "Q", "--body=Lead.\n\n## Why\n\nSpeed.")
    assert started.read(path) == (
        "# Q\n\nLead.\n\n## Owner\n\nOps.\n\n## Why\n\nSpeed.\n\n## Checks\n\nCI.\n"
    )


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("缓存 目录", "缓存-目录"),
        ("हिन्दी: Café", "हिन्दी-café"),
        ("../../etc/passwd", "etc-passwd"),
        ("List<T> [x](y) | *z* {#a} #", "list-t-x-y-z-a"),
        ("Index", "index-page"),
        ("Template sources", "template-sources-page"),
        ("Template", "about-template-page"),
        ("ADR template", "about-adr-template-page"),
        ("NUL", "nul-page"),
    ],
)
def test_any_title_stays_text(started, title, name):
    from mem.kb.knowledge_base import KnowledgeBase

    path = started.write_with("new", "doc", title)
    assert (path, started.lint()) == (f"MEM/docs/{name}.md", [])
    assert KnowledgeBase.open(started.root / "MEM").pages[path].title == title


def test_what_new_refuses(started, tmp_path):
    started.write_with("new", "doc", "Once", "--topic=t")
    assert started.refusal("new", "doc", "once") == "exists"
    assert started.refusal("new", "doc", "Twice", "--topic=t") == "fails-lint"
    assert started.refusal("new", "doc", "Link", "--body=[x](gone.md)") == "fails-lint"
    assert started.refusal("log", "DB_PASSWORD=hunter2!" + "Blue") == "secret"
    (tmp_path / "elsewhere").mkdir()
    (started.root / "MEM/glossary").symlink_to(tmp_path / "elsewhere")
    assert started.refusal("new", "glossary", "Cart") == "outside"
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_dry_run_writes_nothing_and_shows_the_diff(started):
    before = started.snapshot()
    result = started.mem("new", "doc", "Trial", "--dry-run")
    assert result.out.startswith("would create MEM/docs/trial.md\nwould revise MEM/MEM.index.md\n")
    assert "\n+# Trial\n" in result.out and started.snapshot() == before


def test_own_templates_run_in_a_sandbox(started):
    started.write(
        {"MEM/.mem/templates/task.md": "# {{ title }}\n\nStatus: {{ status }}\n\n## Why\n"}
    )
    path = started.write_with("new", "task", "Go", "--body=Because.", DAY)
    assert (
        started.read(path)
        == "---\ndate: 2026-03-02\n---\n# Go\n\nStatus: Open\n\n## Why\n\nBecause.\n"
    )
    started.write({"MEM/.mem/templates/doc.md": "{{ title.__class__.__mro__ }}"})
    assert started.mem("new", "doc", "X", "--json").json["error"]["code"] == "bad-template"


def test_a_new_page_does_not_capture_a_wikilink(repo):
    repo.write(kb({"a.md": "[[setup]]\n", "references/setup.md": "# Setup\n"}))
    repo.write_with("new", "doc", "Setup")
    assert repo.read("MEM/a.md") == "[[references/setup]]\n"


def test_log(started):
    started.write_with("log", "Ship it", "--section=Pending", DAY)
    started.write_with("log", "-", DAY, stdin="One\n# not a heading\n")
    refs = "--ref=coding-style", "--ref=src/a.py"
    assert started.read(started.write_with("log", "Two", "--type=fix", *refs, DAY)) == (
        "# 2026-03-02\n\n- One\n  \\# not a heading\n"
        "- **fix:** Two ([Coding style](../conventions/coding-style.md), `src/a.py`)\n\n"
        "## Pending\n\n- Ship it\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_write_keeps_encoding_and_line_ends(started, encoding):
    path = started.root / f"MEM/logs/{date.today()}.md"
    path.write_bytes("# Día\r\n\r\n- Café".encode(encoding))
    started.write_with("log", "Más")
    assert path.read_bytes() == "# Día\r\n\r\n- Café\r\n- Más\r\n".encode(encoding)


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("topic: cache\nauthor: kim", "done", "topic: cache\nauthor: kim\nstatus: done"),
        ("Status:   'open'  # why\nz: 1", "done", "Status:   'done'  # why\nz: 1"),
        ("status: 'open'", "Won't fix", "status: Won't fix"),
        ("status:\nz: 1", "a: b", "status: 'a: b'\nz: 1"),
        ("status: |\n  open\nz: 1", "done", "status: done\nz: 1"),
        ("status:\n  - a\nz: 1", ["a", "b"], "status:\n  - a\n  - b\nz: 1"),
    ],
)
def test_setting_a_field_changes_only_its_bytes(before, value, after):
    assert (
        set_field(f"---\n{before}\n---\nText\n", "a.md", "status", value)
        == f"---\n{after}\n---\nText\n"
    )


@pytest.mark.parametrize("block", ["title: Cache\ntags: [a, b", "{a: 1}"])
def test_frontmatter_that_cannot_be_edited_is_refused(block):
    with pytest.raises(Refused, match=r"a\.md"):
        set_field(f"---\n{block}\n---\nText\n", "a.md", "status", "done")


def test_a_section_includes_its_subsections_and_saves_back_unchanged():
    text = "## Context\n\nIntro.\n\n### Load\n\nPeaks at noon.\n\n## Decision\n\nShard.\n"
    context = read_section(text, "Context")
    assert context == "Intro.\n\n### Load\n\nPeaks at noon."
    assert set_section(text, "Context", context) == text


def test_text_that_holds_the_sections_own_heading_stays_in_it():
    text = set_section("# T\n\n## Notes\n\nfirst\n", "Notes", "## Notes\n\nfirst\n\nsecond")
    assert read_section(text, "Notes") == "### Notes\n\nfirst\n\nsecond"


def test_appending_after_long_prose_and_a_wikilink():
    text = f"- {'the worker retries slowly and ' * 8}see [[b]]\n"
    assert append(text, "Done.") == f"{text}\nDone.\n"
