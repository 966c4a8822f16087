import pytest
from samples import kb

TEXT = " ".join(f"Step {n} of the setup needs care number {n * 7}." for n in range(12))


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("`MAX_RETRIES` is 3.", "| Name | Value |\n|---|---|\n| `MAX_RETRIES` | 5 |", 1),
        ("`MAX_RETRIES` is 1,000.", "`MAX_RETRIES = 1000`", 0),
        ("`TOKEN_TTL` is 900 seconds.", "`TOKEN_TTL` is 15 minutes.", 0),
        ("`MAX_RETRIES` is 3.", "Try `MAX_RETRIES=5`.", 0),
        ("`MAX_RETRIES` is 3.", "## History\n\n`MAX_RETRIES` is 5.", 0),
    ],
)
def test_conflicting_values(repo, first, second, count):
    repo.write(kb({"a.md": first, "b.md": second}))
    assert [f["rule"] for f in repo.findings()] == ["conflicting-value"] * count


def test_the_code_settles_a_conflict(repo):
    pages = kb({"a.md": "`MAX_RETRIES` is 3.", "b.md": "`MAX_RETRIES` is 5."})
    repo.commit(pages | {"a.py": "MAX_RETRIES = 5\n"})
    [finding] = repo.findings()
    assert finding["message"] == "MAX_RETRIES is 3 here, but 5 in MEM/b.md; the code says 5"


def test_near_copies(repo):
    pages = {"a.md": f"# Setup\n\n{TEXT}", "b.md": f"# Install\n\n{TEXT} Then rest."}
    others = {
        "c.md": TEXT.replace("care", "thought").replace("setup", "teardown"),
        "drafts/d.md": TEXT,
    }
    assert repo.write(kb(pages | others)).lint() == ["MEM/b.md:1:1 duplicate-page"]


def test_repeated_glossary_entries(repo):
    meaning = "the list of goods that a customer means to buy"
    terms = f"- **Cart**: {meaning}\n- **SKU**: a code\n- **Basket**: {meaning}.\n"
    repo.write(kb({"glossary/a.md": terms, "glossary/b.md": "# More\n\n## SKU\n\nStock unit.\n"}))
    assert [f["subject"] for f in repo.findings()] == ["Basket", "SKU"]


def test_duplicate_topic(repo):
    page = "---\ntopic: {}\n---\n".format
    repo.write(
        kb({"a.md": page("ttl"), "b.md": page("TTL"), "c.md": page("ttl\nstatus: obsolete")})
    )
    assert repo.lint() == ["MEM/b.md:2:8 duplicate-topic"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("We poll, as [decided](old.md).", 1),
        ("We used to do what [this](old.md) says.", 0),
        ("See [this](old.md) and then [that](new.md).", 0),
    ],
)
def test_citing_a_superseded_page_names_the_last_successor(repo, text, count):
    chain = {"old.md": "Status: Superseded by [[mid]]", "mid.md": "Status: Superseded by [[new]]"}
    repo.write(kb({"a.md": text, "new.md": "New", **chain}))
    assert [f["message"] for f in repo.findings()] == [
        "MEM/old.md is superseded; see MEM/new.md"
    ] * count
