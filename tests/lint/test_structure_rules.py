import json

import pytest
from jsonschema import Draft202012Validator
from samples import DECISION, RUNBOOK, kb

from mem.base.resources import SCHEMAS

AREA = "--ignore=missing-core-file"


def only(project, *options):
    [finding] = project.findings(AREA, *options)
    return "{line}:{column} {severity} {rule}: {message}".format(**finding)


@pytest.mark.parametrize("path", sorted(SCHEMAS.glob("*.json")), ids=lambda path: path.name)
def test_the_schemas_are_json_schema(path):
    Draft202012Validator.check_schema(json.loads(path.read_bytes()))


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("title: Outage: stalled", "2:14 error invalid-frontmatter: invalid frontmatter: a value that holds `: ` needs quotes"),
        ("a: 1\nassignee: @kim", "3:11 error invalid-frontmatter: invalid frontmatter: a value that starts with @ needs quotes"),
        ("title: Cache\ntags: [a, b", "3:7 error invalid-frontmatter: invalid frontmatter: this `[` is not closed properly"),
        ("a: é\nb: 2\na: 3", "4:1 error invalid-frontmatter: invalid frontmatter: the key `a` appears twice"),
        ("a: 1\nupdated: 2026-02-30", "3:10 error schema: `updated`: `2026-02-30` is not a day in the calendar"),
        ("Date: 01/02/2026", "2:7 error schema: `date`: `01/02/2026` is ambiguous: the day or the month may come first; write YYYY-MM-DD"),
        ("status: [a]", "2:9 error schema: `status` must be text, not a list"),
        ("files:\n  - a: b", "3:5 error schema: an entry of `files` must be text, not a mapping (text that holds `: ` needs quotes)"),
    ],
)  # fmt: skip
def test_frontmatter_faults_in_plain_words(repo, block, expected):
    repo.write(kb({"a.md": f"---\n{block}\n---\nText\n"}))
    assert only(repo) == expected


def test_the_rest_of_a_page_and_of_the_folder_is_still_checked(repo):
    repo.write(kb({"a.md": "---\nb: [\n---\n[x](gone.md)\n", "b.md": b"\x89PNG\0\0\x01"}))
    assert repo.lint() == [
        "MEM/a.md:2:4 invalid-frontmatter",
        "MEM/a.md:4:5 broken-link",
        "MEM/b.md:1:1 unreadable-page",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("decisions/2026-03-02-postgres.md", DECISION),
        ("decisions/ADR-007-postgres.md", DECISION.replace("Status: Accepted", "")),
        ("decisions/0007-x.md", DECISION.replace("# Context", "# 1. Context and Problem Statement")),
        ("decisions/0007-x.md", DECISION.replace("# Decision", "# Decision Outcome <!-- optional -->")),
        ("decisions/template.md", "# {title}\n\n[x](yyyy.md)\n"),
        ("troubleshooting/current/a.md", RUNBOOK),
        ("troubleshooting/current/a.md", "---\nsymptoms: [x]\n---\n" + RUNBOOK.replace("Symptom", "X")),
        ("troubleshooting/done/a.md", RUNBOOK.replace("Open", "Resolved") + "\n**Fix:** restart.\n"),
        ("logs/2026-03-02.md", "> MEM auto-update: up-to-date\n\n# Log\n"),
    ],
)  # fmt: skip
def test_sound_pages_pass(repo, name, text):
    assert repo.write(kb({name: text})).lint(AREA) == []


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("decisions/1-x.md", "# X\n\n## Decision Drivers\n", "1:1 error missing-section: Context and Decision are missing"),
        ("decisions/2026-03-02-x.md", "## Context\n## Decision\n## Why\n## Options\n", "1:1 warning missing-section: Consequences and Follow-up are"),
        ("decisions/postgres.md", DECISION, "1:1 warning bad-filename: the file name should be a date or a number"),
        ("decisions/2026-13-02-x.md", DECISION, "1:1 warning bad-filename: the file name: `2026-13-02-x.md` is not a day"),
        ("decisions/1-x.md", DECISION.replace("Status: Accepted", "Date: 2026-02-31"), "3:7 error schema: `date`"),
        ("logs/monday.md", "# Log\n", "1:1 warning bad-filename: the file name should be its day"),
        ("troubleshooting/current/a.md", RUNBOOK.replace("Symptom", "Notes"), "1:1 error missing-section: Symptom is"),
        ("troubleshooting/done/a.md", RUNBOOK.replace("Open", "Fixed"), "1:1 error missing-section: Solution is"),
        ("tasks/current/a.md", "# A\n", "1:1 warning missing-status"),
        ("tasks/current/a.md", "Status: Compelted\n", "1:9 warning unknown-status: `Compelted` is not a known status; did you mean `Completed`?"),
    ],
)  # fmt: skip
def test_structure_faults(repo, name, text, expected):
    assert only(repo.write(kb({name: text}))).startswith(expected)


def test_the_config_adds_statuses(repo):
    config = "memory:\n  statuses:\n    closed: [Parked]"
    repo.write(kb({"tasks/current/a.md": "Status: parked\n"}, config))
    assert repo.lint(AREA) == ["MEM/tasks/current/a.md:1:9 closed-in-current"]


def test_a_knowledge_base_overrides_and_adds_schemas(repo):
    repo.write(kb({"decisions/1-x.md": "# X\n", "docs/a.md": "---\nowner: nobody\n---\n"}))
    assert repo.lint() == ["MEM/decisions/1-x.md:1:1 missing-section"]
    owner = {"properties": {"frontmatter": {"properties": {"owner": {"enum": ["web", "ops"]}}}}}
    repo.write({"MEM/.mem/schemas/decision.schema.json": "{}"})
    repo.write({"MEM/.mem/schemas/docs.schema.json": json.dumps(owner)})
    assert only(repo) == "2:8 error schema: `owner` must be one of web, ops, not `nobody`"


def test_an_own_schema_can_extend_the_built_in_one(repo):
    schema = {"$ref": "mem:decision.schema.json", "required": ["status"]}
    repo.write(kb({"decisions/1-x.md": "# X\n"}))
    repo.write({"MEM/.mem/schemas/decision.schema.json": json.dumps(schema)})
    assert [f["rule"] for f in repo.findings()] == ["missing-section", "schema"]


@pytest.mark.parametrize("text", ["{", '{"type": 7}', '{"$ref": "https://example.com/s.json"}'])
def test_a_bad_schema_is_named(repo, text):
    repo.write(kb({"a.md": "A"}) | {"MEM/.mem/schemas/page.schema.json": text})
    result = repo.mem("lint")
    assert (result.code, "MEM/.mem/schemas/page.schema.json" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("link_stlye: wikilink", "4:1 warning bad-config: `link_stlye` is not a known key; did you mean `link_style`?"),
        ("lint:\n  index_tokens: many", "5:3 warning bad-config: `lint.index_tokens` must be a whole number, not `many`"),
        ("lint:\n  rules:\n    orphan: off", "6:5 warning bad-config: there is no rule `orphan`; did you mean `orphan-page`?"),
        ("a: b: c", "4:5 warning bad-config: invalid YAML: a value that holds `: ` needs quotes"),
    ],
)  # fmt: skip
def test_config_faults(repo, config, expected):
    assert only(repo.write(kb({}, config))) == expected


def test_the_specifications_own_keys_are_accepted(repo):
    config = 'kb_root: "MEM"\nmem_remote_url: null\nagent_credit: false\nextensions_x_y: 1\n'
    assert repo.write(kb({}, config + "update_daily_log: yes\nLink_Style: Wikilink")).lint() == []


def test_extensions_need_both_files_and_a_registration(repo):
    entry = "### {0}\n\n- path: `extensions/{0}/index.md`\n- status: {1}\n\n".format
    registry = entry("ship", "active") + entry("gone", "active") + entry("no", "declined")
    files = {"EXT.md": registry, "ship/index.md": "Ship", "stray/index.md": "Stray"}
    repo.write(kb({}) | {f"MEM/extensions/{name}": text for name, text in files.items()})
    assert repo.lint() == [
        "MEM/extensions/EXT.md:6:1 broken-extension",
        "MEM/extensions/stray/index.md:1:1 broken-extension",
    ]


def test_keys_of_earlier_specifications_count_as_their_successors(repo):
    config = "archive_completed_tasks: false\nauto_archive_completed_items: true"
    assert repo.write(kb({}, config)).lint() == []
    assert repo.mem("status", "--json").json["settings"]["move_completed_tasks_to_done"] is False
