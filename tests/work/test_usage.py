from samples import kb

from mem.work import usage


def test_usage_feeds_the_review(repo):
    repo.write(kb({"drafts/a.md": "# Apples", "b.md": "# Pears"}))
    for _ in range(5):
        repo.mem("show", "a")
        repo.mem("search", "Plums")
    seen = repo.mem("usage", "--json").json
    assert seen["most_used"] == [{"path": "MEM/drafts/a.md", "count": 5}]
    assert [row["path"] for row in seen["never_used"]] == ["MEM/b.md"]
    assert "     5  plums\n" in repo.mem("usage").out
    review = repo.mem("review").out
    assert (
        "MEM/drafts/a.md: used 5 times: promote" in review and '"plums" found nothing 5' in review
    )


def test_the_log_is_bounded_and_can_be_turned_off(repo, monkeypatch):
    monkeypatch.setattr(usage, "MAX_BYTES", 200)
    repo.write(kb({"a.md": "A"}, "memory:\n  usage_log: false")).mem("search", "x")
    assert not list((repo.root / ".git/mem").glob("usage*"))
    repo.write({"MEM/MEM.config.md": None})
    for _ in range(30):
        repo.mem("search", "x")
    assert 0 < sum(path.stat().st_size for path in (repo.root / ".git/mem").glob("usage*")) < 500


def test_a_query_is_not_repeated_once_it_names_a_withheld_page(repo):
    repo.write(kb({"a.md": "# Apples"}))
    for query in ("MEM/docs/merger.md", "Docs/Merger.md", "plums") * 2:
        repo.mem("search", query, "--kind", "task")
    repo.write({"MEM/docs/merger.md": "---\nvisibility: private\n---\n# Plan\n"})
    assert repo.mem("usage", "--json").json["unanswered"] == [{"query": "plums", "count": 2}]
    assert "merger" not in repo.mem("review").out
