"""What `merge=union` leaves in an index, a log or a page of learnings."""

import pytest
from branches import fork, join

INDEX, LOG = "MEM/MEM.index.md", "MEM/logs/2026-03-02.md"
LEARNINGS = "MEM/references/learnings-helm.md"
ways = pytest.mark.parametrize("way", ["merge", "rebase"])


def joined(project, way, on_first, on_second):
    """Git puts the first one's lines first."""
    fork(project, *((on_first, on_second) if way == "merge" else (on_second, on_first)))
    join(project, way, "topic")


def log(project, text, *options):
    project.write_with("log", text, "--today", "2026-03-02", *options)


def left(project, *options):
    found = project.findings("--select", "merge-leftover,duplicate-learning", *options)
    return [(f["rule"], f["fixable"]) for f in found]


@ways
def test_an_index_line_goes_back_under_its_heading_once(started, way):
    started.write_with("new", "doc", "First")
    joined(
        started,
        way,
        lambda: started.write_with("new", "glossary", "Cart"),
        lambda: started.write_with("new", "doc", "Second"),
    )
    docs, glossary = (
        "## Docs\n\n- [First](docs/first.md)\n",
        "## Glossary\n\n- [Cart](glossary/cart.md)\n",
    )
    second = "- [Second](docs/second.md)\n"
    assert started.read(INDEX).endswith(glossary + second)
    started.git("commit", "-q", "--amend", "-m", "Reworded")
    assert left(started) == left(started, "--no-cache") == [("merge-leftover", True)]
    assert started.findings("--fix") == []
    assert started.read(INDEX).endswith(f"{docs}{second}\n{glossary}")


def test_a_line_that_a_person_put_under_another_heading_stays(started):
    def misfile():
        started.write_with("new", "doc", "Mine")
        text = started.read(INDEX).partition("\n## Docs")[0]
        started.write({INDEX: text.replace("\n## Tasks", "- [Mine](docs/mine.md)\n\n## Tasks")})

    joined(started, "merge", lambda: started.write_with("new", "glossary", "Cart"), misfile)
    assert started.mem("lint", "--fix", "--json").json["changed"] == []


@ways
def test_a_persons_wording_outlasts_the_line_that_came_back(started, way):
    started.write_with("new", "doc", "First")
    mine = "- [First](docs/first.md), in my words"
    joined(
        started,
        way,
        lambda: started.write_with("new", "doc", "Second"),
        lambda: started.write(
            {INDEX: started.read(INDEX).replace("- [First](docs/first.md)", mine)}
        ),
    )
    assert started.findings("--fix") == []
    assert [line for line in started.read(INDEX).splitlines() if "First" in line] == [mine]


@ways
def test_log_lines_keep_their_sections_and_come_once(started, way):
    def first():
        started.write_with("mv", "first", "docs/one.md")
        log(started, "B", "--section", "Fixes")
        log(started, "C", "--section", "Ideas")

    def second():
        log(started, "D")
        log(started, "E", "--section", "Fixes")

    log(started, "A", "--ref", started.write_with("new", "doc", "First"))
    joined(started, way, first, second)
    assert started.findings("--fix") == []
    assert started.read(LOG) == (
        "# 2026-03-02\n\n- A ([First](../docs/one.md))\n- D\n\n"
        "## Fixes\n\n- B\n- E\n\n## Ideas\n\n- C\n"
    )


def learn(project, text, *options):
    project.write_with("remember", text, "--kind", "learning", "--topic", "helm", *options)


def reword(project, old, new):
    project.write({LEARNINGS: project.read(LEARNINGS).replace(old, new)})


@ways
def test_two_learnings_keep_the_ending_that_they_share(started, way):
    learn(started, "Pin charts.")
    joined(
        started,
        way,
        lambda: learn(started, "Float versions.", "--conflicts-with", "1", "--tags", "a"),
        lambda: learn(started, "Vendor all of it.", "--conflicts-with", "1", "--tags", "b"),
    )
    assert started.findings("--fix") == []
    doubt = "\n\n   > Needs confirmation: this conflicts with [learnings-helm.md#1].\n"
    for fact in ("Float versions.", "Vendor all of it."):
        assert fact + doubt in started.read(LEARNINGS)
    assert started.read(LEARNINGS).startswith("---\nlast_learning: 3\ntags: [a, b]\n---\n")


@ways
def test_a_reworded_learning_does_not_come_back_under_a_new_number(started, way):
    learn(started, "Pin charts.")
    joined(started, way, lambda: learn(started, "Wait."), lambda: reword(started, "Pin", "Lock"))
    assert started.findings("--fix") == []
    items = [line for line in started.read(LEARNINGS).splitlines() if line[:1].isdigit()]
    assert items == ["1. Lock charts.", "2. Wait."]


@ways
def test_two_wordings_of_one_learning_are_left_to_a_person(started, way):
    learn(started, "Pin charts.")
    joined(
        started,
        way,
        lambda: reword(started, "Pin charts.", "Never use a lock file."),
        lambda: reword(started, "Pin charts.", "Versions must be exact."),
    )
    before = started.snapshot()
    assert left(started, "--fix") == [("merge-leftover", False), ("duplicate-learning", False)]
    assert started.snapshot() == before


def test_a_deleted_learning_that_came_back_is_reported(started):
    learn(started, "Pin charts.")
    learn(started, "Be wrong.")
    joined(
        started,
        "merge",
        lambda: learn(started, "Wait."),
        lambda: reword(started, "\n2. Be wrong.\n", ""),
    )
    assert left(started, "--fix") == [("merge-leftover", False)]


@ways
def test_a_page_that_both_started_is_one_page(started, way):
    def work(fact):
        learn(started, fact, "--tags", fact[:3].lower())
        log(started, fact)

    started.git("config", "merge.conflictStyle", "diff3")  # so git keeps each file whole
    joined(started, way, lambda: work("Pin charts."), lambda: work("Wait for hooks."))
    assert started.read(LEARNINGS).count("# Learnings") == 2
    assert started.findings("--fix") == []
    assert started.read(LOG) == "# 2026-03-02\n\n- Pin charts.\n- Wait for hooks.\n"
    head, _, items = started.read(LEARNINGS).partition("cited by number.\n")
    assert head.startswith("---\nlast_learning: 2\ntags: [pin, wai]\n---\n")
    assert sorted(items.split()) == sorted(["1.", "Pin", "charts.", "2.", "Wait", "for", "hooks."])
