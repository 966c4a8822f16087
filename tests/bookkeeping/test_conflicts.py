"""`--fix` settles a conflict in mem's own bookkeeping, and leaves one in people's words."""

import pytest
from branches import fork, join, tries, without_union
from samples import kb

PAGE, INDEX, LOG = "MEM/docs/a.md", "MEM/MEM.index.md", "MEM/logs/2026-03-02.md"
LEARNINGS = "MEM/references/learnings-helm.md"
BODY = "# A\n\nIt opens so.\n\nOne.\n\nTwo.\n\nIt ends so.\n"


def conflict(repo, base, ours, theirs, path=PAGE, style="merge"):
    repo.git("config", "merge.conflictStyle", style)
    repo.write(kb({"docs/a.md": BODY, "docs/b.md": "# B\n", "docs/c.md": "# C\n"}) | {path: base})
    fork(repo, lambda: repo.write({path: ours}), lambda: repo.write({path: theirs}))
    assert not tries(repo, "merge", "topic")


def page(fields):
    return f"---\n{fields}\n---\n{BODY}" if fields else BODY


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize(
    ("base", "ours", "theirs", "settled"),
    [
        ("", "verified: 2026-03-02", "verified: 2026-03-01", "verified: 2026-03-02"),
        (
            "# why\nupdated: 2026-01-01\nverified_code: v00000 aa",
            "# why\nupdated: 2026-03-01\nverified_code: v22222 dd bb",
            "# why\nupdated: 2026-03-02\nverified_code: v11111 cc dd",
            "# why\nupdated: 2026-03-02\nverified_code: v11111 bb cc dd",
        ),
        (
            "remembered: [text-1-aa, fix-1-bb]",
            "remembered: [fix-1-bb, text-1-cc]",
            "remembered: [text-1-aa, fix-1-dd]",
            "remembered: [text-1-cc, fix-1-dd]",
        ),
        (
            "topic: 'a'",
            "topic: 'b'",
            "topic: 'a'\nverified: 2026-03-02",
            "topic: 'b'\nverified: 2026-03-02",
        ),
    ],
)
def test_fields_are_settled(repo, base, ours, theirs, settled, style):
    conflict(repo, page(base), page(ours), page(theirs), style=style)
    assert "`git add` it" in repo.mem("lint", "--fix").err
    assert repo.read(PAGE) == page(settled)


def test_settling_keeps_the_encoding_the_line_ends_and_toml(repo):
    def toml(day):
        text = f'+++\ntitle = "É"\nverified = {day}\nverified_code = "v1 {day}"\n+++\n{BODY}'
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    conflict(repo, toml("2026-03-01"), toml("2026-03-02"), toml("2026-03-03"))
    repo.mem("lint", "--fix")
    assert repo.snapshot()[PAGE] == toml("2026-03-03").replace(b"v1 ", b"v1 2026-03-02 ")


def test_a_date_in_the_text_is_settled_even_after_the_markers_were_committed(repo):
    conflict(repo, *(f"# A\n\n**Last verified:** 2026-03-0{day}\n" for day in (1, 3, 2)))
    repo.commit()
    repo.mem("lint", "--fix")
    assert repo.read(PAGE) == "# A\n\n**Last verified:** 2026-03-03\n"


def test_a_stamp_outside_the_knowledge_base_is_settled(repo):
    conflict(
        repo, page(""), page("verified: 2026-03-01"), page("verified: 2026-03-02"), "AGENTS.md"
    )
    repo.mem("lint", "--fix")
    assert repo.read("AGENTS.md") == page("verified: 2026-03-02")


@pytest.mark.parametrize(
    ("path", "base", "ours", "theirs"),
    [
        (PAGE, BODY, BODY + "\nMine.\n", BODY + "\nYours.\n"),
        (PAGE, BODY, BODY + "\n- mine\n", BODY + "\n- yours\n"),
        (PAGE, *(f"# A\n\nSee [it]({name}.md).\n" for name in "abc")),
        (PAGE, page(""), page("assignee: one"), page("assignee: two")),
        (PAGE, page(""), page("verified: 2026-03-01 # in part"), page("verified: 2026-03-02")),
        (PAGE, page(""), page("verified: never"), page("verified: 2026-03-02")),
        (
            PAGE,
            page("visibility: private"),
            page("tags: [a]"),
            page("visibility: private\ntags: [b]"),
        ),
        (INDEX, *(f"# Index\n\n- [A](docs/a.md): {words}\n" for words in ("old", "mine", "yours"))),
        (INDEX, *(f"# Index\n\n## {name}\n\n- [A](docs/a.md)\n" for name in ("X", "Y", "Z"))),
        (INDEX, "# Index\n", "# Index\n\nRead all.\n", "# Index\n\nRead none.\n"),
        (LOG, *(f"# Log\n\n- Shipped on {day}.\n" for day in ("Monday", "Friday", "Sunday"))),
        (LEARNINGS, *(f"# L\n\n1. {words}\n" for words in ("Pin it.", "Never so.", "Always."))),
        (LEARNINGS, "# L\n\n1. A.\n2. Pin it.\n", "# L\n\n1. A.\n", "# L\n\n1. A.\n2. Always.\n"),
    ],
)
def test_peoples_words_are_never_settled(repo, path, base, ours, theirs):
    conflict(repo, base, ours, theirs, path)
    before = repo.read(path)
    left = repo.findings("--fix", "--select", "conflict-marker")
    assert [(f["path"], f["fixable"]) for f in left] == [(path, False)]
    assert repo.read(path) == before


def test_the_fields_are_settled_where_the_text_is_not(repo):
    ours, theirs = page("updated: 2026-03-01") + "Mine.\n", page("updated: 2026-03-02") + "Yours.\n"
    conflict(repo, page("updated: 2026-01-01"), ours, theirs)
    result = repo.mem("lint", "--fix")
    assert (result.code, "the rest of its conflict is yours" in result.err) == (1, True)
    markers = "<<<<<<< HEAD\nMine.\n=======\nYours.\n>>>>>>> topic\n"
    assert repo.read(PAGE) == page("updated: 2026-03-02") + markers


def test_an_example_in_a_code_block_is_left_alone(repo):
    example = "<<<<<<< HEAD\nverified: 2026-03-01\n=======\nverified: 2026-03-02\n>>>>>>> topic\n"
    repo.commit(kb({"docs/a.md": f"# A\n\n```\n{example}```\n"}))
    assert repo.mem("lint", "--fix", "--json").json["changed"] == []


def test_links_that_each_side_mended_are_joined(repo):
    repo.write(kb({"a.md": "# A\n\n[b](b.md) and [[c]].\n", "b.md": "# B\n", "c.md": "# C\n"}))
    fork(repo, lambda: repo.mem("mv", "b.md", "bb.md"), lambda: repo.mem("mv", "c.md", "cc.md"))
    join(repo, "merge", "topic")
    assert repo.read("MEM/a.md") == "# A\n\n[b](bb.md) and [[cc]].\n"
    assert repo.lint() == []


@pytest.mark.parametrize("way", ["merge", "rebase", "cherry-pick"])
@pytest.mark.parametrize("reason", [(), ("--reason", "It took far longer than was planned." * 2)])
def test_a_task_that_was_claimed_and_closed_is_closed(started, way, reason):
    started.write_with("new", "task", "Paint")
    fork(
        started,
        lambda: started.write_with("task", "claim", "paint", "--assignee", "one"),
        lambda: started.write_with("close", "paint", *reason),
    )
    join(started, way, "topic")
    assert started.findings("--fix") == []
    [task] = started.mem("task", "list", "--closed", "--json").json["tasks"]
    assert (task["status"], task["assignee"], "/done/" in task["path"]) == (
        "Completed",
        "one",
        True,
    )
    assert started.read("MEM/tasks/index.md").count("[Paint]") == 1


@pytest.mark.parametrize("way", ["merge", "rebase"])
def test_a_new_page_does_not_follow_its_only_neighbour_into_the_archive(started, way):
    started.write_with("new", "doc", "Old", "--body", "It is long enough to be known again.")
    without_union(started)
    fork(
        started,
        lambda: started.write_with("archive", "old", "--reason", "Gone."),
        lambda: started.write_with("new", "doc", "Fresh"),
    )
    join(started, way, "topic")
    assert started.findings("--fix") == []
    assert started.read(INDEX).count("](docs/") == 1
    assert started.read("MEM/docs/fresh.md") == "# Fresh\n"
