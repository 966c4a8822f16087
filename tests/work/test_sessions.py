"""Work sessions."""

from datetime import UTC, date, datetime

from mem.edit.changes import change
from mem.kb.knowledge_base import KnowledgeBase
from mem.work import sessions
from mem.work.session_changes import checkpoint
from mem.work.session_page import Checkpoint


def listed(project):
    return project.mem("session", "list", "--json").json["sessions"]


def test_a_session_carries_its_open_ends_forward(started):
    task = started.write_with("new", "task", "Cards", "--section", "Goal=Sell cards.")
    path = started.write_with("session", "start", "Add: [cards] to a.md", "--task", task)
    first = "--next", "Buy", "--blocker", "No sandbox", "--files", "a.py"
    started.write_with("session", "checkpoint", "One [x](gone.md).", *first)
    started.write_with(
        "session", "checkpoint", "Two.", "--next", "Update GONE.md", "--files", "gone_b.md"
    )
    started.write_with("close", task)
    started.write_with("session", "close")
    (only,) = listed(started)
    assert (only["summary"], only["touched_files"]) == (
        "One [x](gone.md); Two.",
        ["a.py", "gone_b.md"],
    )
    ends = [
        f"From {path} (closed): Add: [cards] to a.md",
        "- So far: One [x](gone.md); Two.",
        "- Blocked: No sandbox",
        "- Next: Update GONE.md",
    ]
    assert "\n".join(ends) in started.mem("prime").out
    assert started.mem("session", "start", "More", "--json").json["left_open"] == ends
    assert path.removeprefix("MEM/logs/") in started.read(f"MEM/logs/{date.today()}.md")
    assert started.lint("--strict") == []
    assert started.git("check-attr", "merge", path).endswith("unspecified")


def test_starting_closes_a_session_of_an_earlier_day(started):
    kb, then = KnowledgeBase.open(start=started.root), datetime(2024, 3, 2, 12, tzinfo=UTC)
    old = change(kb, lambda d: checkpoint(d, then, Checkpoint("x" * 5000), or_start=True))
    assert 400 < len(sessions.latest_checkpoint(sessions.checkpointed(kb.reopened()))) <= 1500
    assert started.mem("session", "start", "New", "--json").json["closed"] == [old.path]
    closed = listed(started)[1]
    assert closed["close_reason"] == "left active on an earlier day"
    assert closed["last_activity"] == "2024-03-02T12:00:00.000+00:00"
    assert "**Session:**" in started.read("MEM/logs/2024-03-02.md")


def test_a_session_belongs_to_its_agent_and_branch(started, monkeypatch):
    first = started.write_with("session", "start", "Same")
    monkeypatch.setenv("MEM_AGENT", "other")
    assert started.refusal("session", "checkpoint", "Done.") == "no-session"
    assert started.write_with("session", "start", "Same") != first
    assert started.lint("--strict") == []
    started.git("switch", "-qc", "side")
    assert started.refusal("session", "close") == "no-session"
    assert started.write_with("session", "close", "--session", first) == first
    assert started.refusal("session", "close", "--session", first) == "session-closed"


def test_an_empty_value_clears_the_earlier_ones(started):
    started.write_with("session", "start", "Goal")
    started.write_with(
        "session", "checkpoint", "--next", "A", "--blocker", "B", "-", stdin="- Next: no step"
    )
    started.write_with("session", "close", "--next", "")
    (only,) = listed(started)
    assert (only["summary"], only["next_steps"], only["blockers"]) == ("- Next: no step", [], ["B"])
