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
