"""The review inbox."""

from datetime import datetime

import pytest

from mem.edit import creating, lifecycle
from mem.edit.changes import change
from mem.kb.knowledge_base import KnowledgeBase
from mem.work import inbox

NOW = datetime.now().astimezone()


def propose(project, plan):
    def routed(draft):
        return inbox.routed(draft, plan(draft), NOW, title="Change", force=True)

    return change(KnowledgeBase.open(start=project.root), routed).path


def test_proposals_are_withheld_until_accepted_in_any_order(started):
    first = started.write_with("remember", "Zebras use ```x```.", "--topic", "zebra", "--propose")
    second = started.write_with("remember", "Prices are cents.", "--topic", "price", "--propose")
    started.write({first: started.read(first).replace("---\n", "---\nvisibility: ai-pinned\n", 1)})
    assert started.mem("show", first).code == 2
    assert started.lint("--strict") == []
    assert "+Zebras use ```x```." in started.mem("inbox", "show", first).out
    assert started.write_with("inbox", "accept", second) == "MEM/docs/price.md"
    assert started.write_with("inbox", "accept", first) == "MEM/docs/zebra.md"
    assert started.mem("inbox", "list").out == "The inbox is empty.\n"
    assert started.lint("--strict") == []


def test_risky_holds_revisions_and_a_changed_target_is_refused(started):
    started.write({"MEM/MEM.config.md": "```yaml\nmemory:\n  review: risky\n```\n"})
    page = started.write_with("remember", "Prices are cents.", "--topic", "price")
    one, two = (started.write_with("remember", t, "--topic", "price") for t in ("Euros.", "Yen."))
    assert "cents" in started.read(page)
    assert started.write_with("inbox", "accept", one) == page
    assert started.refusal("inbox", "accept", two) == "stale-proposal"
    assert started.mem("inbox", "reject", two, "--json").json["action"] == "deleted"


def test_two_lines_for_one_log_are_both_accepted(started):
    day = NOW.date().replace(year=2024)
    waiting = [propose(started, lambda d, t=t: creating.log(d, t, day, "Done")) for t in "AB"]
    (log,) = {started.write_with("inbox", "accept", path) for path in waiting}
    assert started.read(log) == f"# {day}\n\n## Done\n\n- A\n- B\n"


def test_two_moves_in_one_index_are_both_accepted(started):
    tasks = [started.write_with("new", "task", t, "--section", "Goal=Do it.") for t in "AB"]
    waiting = [
        propose(started, lambda d, t=t: lifecycle.close(d, d.kb.pages[t], NOW.date()))
        for t in tasks
    ]
    done = [started.write_with("inbox", "accept", path) for path in waiting]
    assert done == [task.replace("current", "done") for task in tasks]
    assert started.lint("--strict") == []


@pytest.mark.parametrize("path", ["../README.md", "run.sh", ".mem/a.md", "MEM.config.md", "/a.md"])
def test_a_proposal_reaches_only_pages(started, path):
    proposal = started.write_with("remember", "Prices are cents.", "--topic", "price", "--propose")
    started.write({proposal: started.read(proposal).replace("docs/price.md", path)})
    assert started.refusal("inbox", "accept", proposal) == "outside"


def test_archiving_keeps_its_reason_when_the_index_has_changed(started):
    pages = [started.write_with("remember", f"About {t}.", "--topic", t) for t in ("cats", "tax")]
    waiting = [
        propose(
            started,
            lambda d, p=p: lifecycle.archive(
                d, d.kb.pages[p], reason="Gone for good", today=NOW.date()
            ),
        )
        for p in pages
    ]
    for path in waiting:
        started.write_with("inbox", "accept", path)
    assert started.read("MEM/archive/index.md").count("Gone for good") == 2
    assert "tax.md" not in started.read("MEM/MEM.index.md")
    assert started.lint("--strict") == []
