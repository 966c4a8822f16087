"""Which page replaced which, however it is written, and what follows from it."""

import pytest

from mem.kb.store import PageStore

OLD, NEW, THIRD = (f"docs/adr/{name}.md" for name in ("0001-poll", "0002-push", "0003-stream"))
BODY = "\n\n## Context\n\nOrders arrive late.\n\n## Decision\n\nChange the feed.\n"
ACCEPTED = "# A\n\nStatus: Accepted"
POLL, PUSH, STREAM = "[1. Poll](0001-poll.md)", "[2. Push](0002-push.md)", "[3](0003-stream.md)"


def write(repo, old=ACCEPTED, new=ACCEPTED, third=ACCEPTED):
    return repo.write({OLD: old + BODY, NEW: new + BODY, THIRD: third + BODY})


def shown(repo, path=OLD):
    page = repo.mem("--kb", "docs", "show", path, "--json").json
    return page["status"], page["warnings"]


@pytest.mark.parametrize(
    "old",
    [
        f"# A\n\n> Superseded by {PUSH}",
        f"# A\n\n> [!WARNING]\n> **Superseded** on 2026-03-01 by {PUSH}.",
        f"# A\n\nStatus: Accepted\n\n> **Update (2026-03-01):** superseded by {PUSH}",
        f"# A\n\nStatus: ~~Accepted~~ Superseded by {PUSH}",
        f"# A\n\nStatus: Accepted, superseded by {PUSH}",
        f"# A\n\n- Status: Accepted\n- Superseded by: {PUSH}",
        f"# A\n\n**Status:** Accepted\n**Superseded by:** {PUSH}",
        f"# A\n\n| | |\n|---|---|\n| Status | Accepted |\n| Replaced by | {PUSH} |",
        f"# A\n\n## Status\n\nAccepted\n\nSuperceded by {PUSH}",
        f"# A\n\n## Superseded by\n\n- {PUSH}",
        f"# A\n\n## Notes\n\nIt was slow. This decision has been replaced by {PUSH}.",
        "# A\n\nSuperseded by [the next one][2]\n\n[2]: 0002-push.md",
        "# A\n\nSuperseded by `0002-push.md`",
        "# A\n\n* Status: superseded by 0002",
        "---\nstatus: superseded by ADR-0002\n---",
        '---\nstatus: "superseded by [ADR-0002](0002-push.md)"\n---',
        "---\nstatus: accepted\nsuperseded-by: 0002-push\n---",
    ],
)
def test_the_older_page_says_so(repo, old):
    assert shown(write(repo, old=old)) == ("Superseded", [f"superseded by {NEW}"])
    assert shown(repo, NEW) == ("Accepted", [])


@pytest.mark.parametrize(
    "new",
    [
        "---\nstatus: accepted\nsupersedes: [0001-poll]\n---",
        f"# B\n\nStatus: Accepted (supersedes {POLL})",
        f"# B\n\nStatus: Accepted. Supersedes {POLL}.",
        f"# B\n\n> Replaces the earlier decision {POLL}",
        f"# B\n\n## Status\n\nAccepted\n\nSupercedes {POLL}",
        f"# B\n\n## Links\n\n- Supersedes {POLL}",
        "# B\n\n## Why\n\nThis ADR supersedes ADR-1, which was slow.",
    ],
)
def test_the_newer_page_says_so(repo, new):
    assert shown(write(repo, new=new)) == ("Superseded", [f"superseded by {NEW}"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ACCEPTED, f"# B\n\nStatus: Proposed\n\nSupersedes {POLL}"),
        (ACCEPTED, f"# B\n\nStatus: In review\n\nSupersedes {POLL}"),
        (ACCEPTED, "---\nstatus: rejected\nsupersedes: 0001-poll\n---"),
        ("---\nstatus: accepted\nsuperseded_by: 0002-push\n---", "# B\n\nStatus: Proposed"),
        ("---\nstatus: accepted\nsuperseded_by: n/a\n---", ACCEPTED),
        (ACCEPTED, f"# B\n\nSupersedes the retry section of {POLL}"),
        (ACCEPTED, f"# B\n\nSupersedes {POLL} (in part)"),
        (ACCEPTED, f"# B\n\nPartially supersedes {POLL}"),
        (ACCEPTED, f"# B\n\nThis ADR supersedes {POLL}'s retries."),
        (ACCEPTED, "# B\n\nSupersedes [retries](0001-poll.md#decision)"),
        (ACCEPTED, f"# B\n\nSupersedes: none. See {POLL}."),
        (ACCEPTED, f"# B\n\n```\nSupersedes {POLL}\n```"),
        (f"# A\n\n## Status\n\nAmended by {PUSH}", f"# B\n\n## Status\n\nAmends {POLL}"),
        (f"# A\n\nStatus: Superseded in part by {PUSH}", ACCEPTED),
        (f"# A\n\nStatus: Partially superseded by {PUSH}", ACCEPTED),
        (f"# A\n\nStatus: Superseded by {PUSH} (partly)", ACCEPTED),
        (f"{ACCEPTED}\n\nThe old timer was\nsuperseded by {PUSH}.", ACCEPTED),
        (f"{ACCEPTED}\n\n## Retries\n\n> Superseded by {PUSH}", ACCEPTED),
    ],
)
def test_what_retires_nothing(repo, old, new):
    assert shown(write(repo, old, new)) == ("Accepted", [])


def test_a_chain_leads_to_the_page_that_holds_now(repo):
    middle = f"# B\n\n## Status\n\nSupercedes {POLL}\n\nSuperceded by {STREAM}"
    write(repo, f"# A\n\n## Status\n\nSuperceded by {PUSH}", middle)
    assert shown(repo) == shown(repo, NEW) == ("Superseded", [f"superseded by {THIRD}"])


def test_several_successors_are_all_named_and_published(repo, tmp_path):
    write(repo, f"# Poll\n\nSuperseded by {PUSH}", "# Push", f"# Stream\n\nSupersedes {POLL}")
    assert shown(repo) == ("Superseded", [f"superseded by {NEW} and {THIRD}"])
    assert repo.mem("--kb", "docs", "site", "build", "--out", tmp_path / "site").code == 0
    page = (tmp_path / "site/adr/0001-poll.html").read_text("utf-8")
    assert 'by <a href="0002-push.html">Push</a> and <a href="0003-stream.html">Stream</a>.' in page
    timeline = (tmp_path / "site/_views/decisions.html").read_text("utf-8")
    assert (timeline.count("Replaces <a"), timeline.count("Push</a>, <a")) == (2, 1)


def test_an_edit_of_the_successor_alone_changes_rank_filters_and_tense(repo):
    pages = {
        "docs/a.md": "# Feed\n\nThe feed is in `src/feed.py`.\n",
        "docs/b.md": "# B\n\nA feed.\n",
    }
    repo.commit(pages | {"src/feed.py": "x = 1\n", "src/other.py": "y = 2\n"})
    repo.commit({"src/feed.py": None})

    def seen():
        hits = repo.mem("--kb", "docs", "search", "feed", "--json").json["hits"]
        gone = repo.mem("--kb", "docs", "search", "--status", "superseded", "--json").json["hits"]
        drift = repo.lint("--kb", "docs", "--select", "missing-path")
        return [hit["path"] for hit in hits], [hit["path"] for hit in gone], len(drift)

    assert seen() == (["docs/a.md", "docs/b.md"], [], 1)
    repo.write({"docs/b.md": "---\nsupersedes: a\n---\n# B\n\nA feed.\n"})
    assert seen() == (["docs/b.md", "docs/a.md"], ["docs/a.md"], 0)
    repo.write(pages)
    assert seen() == (["docs/a.md", "docs/b.md"], [], 1)


def test_a_warm_search_does_not_load_every_page(repo, monkeypatch):
    write(repo, new=f"# B\n\nSupersedes {POLL}").commit()
    cold = repo.mem("--kb", "docs", "search", "feed")
    monkeypatch.delattr(PageStore, "all")
    assert repo.mem("--kb", "docs", "search", "feed") == cold


def test_a_withheld_successor_counts_but_is_not_named(repo):
    write(repo, new="---\nvisibility: private\nsupersedes: 0001-poll\n---")
    assert shown(repo) == ("Superseded", ["superseded by a withheld page"])


def test_supersede_still_marks_a_page_that_only_its_successor_named(repo):
    write(repo, new=f"# B\n\nSupersedes {POLL}").write_with("--kb", "docs", "supersede", OLD, NEW)
    assert repo.read(OLD).startswith("# A\n\nStatus: Superseded\n")
