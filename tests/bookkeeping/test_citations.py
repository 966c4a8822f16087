"""When two branches give one number to two learnings, each citation follows the one it meant."""

import re

import pytest
from branches import fork, join, tries, without_union

PAGE = "MEM/references/learnings-helm.md"
HOOKS, VALUES = "Hooks run before the upgrade.", "Values are merged deeply."


@pytest.fixture
def helm(started):
    learn(started, "Charts need a lock file.")
    return started


def learn(project, text):
    project.write_with("remember", text, "--kind", "learning", "--topic", "helm")


def cite(project, name, citation="[learnings-helm.md#2]"):
    project.write({f"MEM/docs/{name}.md": f"# {name}\n\nSee {citation}.\n"})
    project.write_with("index")


def cited(project, name):
    [number] = set(re.findall(r"#(\d+)", project.read(f"MEM/docs/{name}.md")))
    return re.findall(rf"(?m)^{number}\. (.*)", project.read(PAGE))


def clash(project, *, apart=False, days=(None, None), citation="[learnings-helm.md#2]"):
    def work(fact, name, day):
        learn(project, fact)
        if apart or day:
            project.commit(day=day)
        cite(project, name, citation)

    fork(project, lambda: work(VALUES, "values", days[0]), lambda: work(HOOKS, "hooks", days[1]))


def assert_right(project):
    assert project.findings("--fix") == []
    assert (cited(project, "hooks"), cited(project, "values")) == ([HOOKS], [VALUES])


@pytest.mark.parametrize(
    "citation",
    [
        "[learnings-helm.md#2]",
        "[[learnings-helm#2]]",
        "[learnings-helm.md#2](../references/learnings-helm.md#2)",
    ],
)
def test_each_form_of_citation_follows(helm, citation):
    clash(helm, citation=citation)
    assert tries(helm, "merge", "topic")
    assert_right(helm)


@pytest.mark.parametrize(("here", "other"), [("main", "topic"), ("topic", "main")])
def test_the_later_one_gets_the_new_number_whichever_is_merged_into_which(helm, here, other):
    clash(helm, days=("2026-03-03", "2026-03-02"))
    helm.git("switch", "-q", here)
    join(helm, "merge", other)
    assert_right(helm)
    assert helm.read(PAGE).endswith(f"2. {HOOKS}\n\n3. {VALUES}\n")
    assert "last_learning: 3\n" in helm.read(PAGE)


@pytest.mark.parametrize("way", ["merge", "rebase"])
def test_a_citation_that_renumbering_by_hand_missed_is_an_error(helm, way):
    clash(helm, apart=True)
    join(helm, way, "topic")
    helm.commit({PAGE: helm.read(PAGE).replace(f"2. {HOOKS}", f"3. {HOOKS}")})
    found = helm.findings("--select", "wrong-citation")
    assert [(f["path"], f["severity"]) for f in found] == [("MEM/docs/hooks.md", "error")]
    assert_right(helm)


def test_renumbering_all_by_hand_is_left_as_it_is(helm):
    def two_more():
        learn(helm, HOOKS)
        learn(helm, "Tests run last.")
        cite(helm, "hooks", "this:\n\n- [learnings-helm.md#2]\n- [learnings-helm.md#3]\n\nEnd")

    fork(helm, lambda: learn(helm, VALUES), two_more)
    join(helm, "merge", "topic")
    helm.mem("lint", "--fix", "--select", "invalid-frontmatter")
    text = helm.read(PAGE).replace("3. Tests", "4. Tests").replace(f"2. {HOOKS}", f"3. {HOOKS}")
    citing = helm.read("MEM/docs/hooks.md").replace("#3", "#4").replace("#2", "#3")
    helm.commit({PAGE: text, "MEM/docs/hooks.md": citing})
    assert helm.lint() == []


def test_a_rebase_keeps_the_numbers_until_its_last_citation_has_come(helm):
    clash(helm, apart=True)
    without_union(helm)
    assert not tries(helm, "rebase", "topic")
    [waiting] = helm.findings("--fix")
    assert (waiting["rule"], waiting["severity"]) == ("duplicate-learning", "warning")
    helm.git("add", "-A")
    if not tries(helm, "rebase", "--continue"):
        helm.mem("lint", "--fix")
        helm.git("add", "-A")
        assert tries(helm, "rebase", "--continue")
    assert_right(helm)


def test_after_a_squash_the_order_of_commits_tells(helm):
    clash(helm, apart=True)
    helm.git("merge", "-q", "--squash", "topic")
    helm.commit()
    assert_right(helm)


def assert_unclear(project, name):
    before = project.read(PAGE)
    [found] = [f for f in project.findings("--fix") if f["severity"] == "error"]
    assert (found["rule"], found["fixable"]) == ("duplicate-learning", False)
    assert [each["path"] for each in found["related"]] == [f"MEM/docs/{name}.md"]
    assert project.read(PAGE) == before


def test_a_citation_that_was_written_when_both_were_there_is_left_to_a_person(helm):
    clash(helm)
    join(helm, "merge", "topic")
    cite(helm, "later")
    assert_unclear(helm, "later")


def test_another_clone_cannot_tell_what_a_rebased_citation_meant(helm, tmp_path):
    clash(helm, apart=True)
    join(helm, "rebase", "topic")
    assert_unclear(helm.clone(tmp_path / "copy"), "values")


def test_a_shallow_clone_renumbers_nothing(helm, tmp_path):
    clash(helm)
    join(helm, "merge", "topic")
    copy = helm.clone(tmp_path / "copy", "--depth", "1")
    assert [f["rule"] for f in copy.findings("--fix", "--select", "duplicate-learning")] == [
        "duplicate-learning"
    ]


def test_three_branches_and_a_wider_number(helm):
    helm.commit({PAGE: helm.read(PAGE).replace("last_learning: 1", "last_learning: 8")})
    facts = {"a": HOOKS, "b": VALUES, "c": "Secrets outlast a rollback."}
    for name, fact in facts.items():
        helm.git("switch", "-qc", name, "main")
        learn(helm, f"{fact}\n\n```\nhelm {name}\n```")
        cite(helm, name, "[learnings-helm.md#9]")
        helm.commit()
    for name in ("a", "b"):
        join(helm, "merge", name)
    assert helm.findings("--fix") == []
    for name, fact in facts.items():
        assert cited(helm, name) == [fact]
        number = re.findall(r"#(\d+)", helm.read(f"MEM/docs/{name}.md"))[0]
        shown = helm.mem("show", f"learnings-helm.md#{number}").out
        assert (f"helm {name}" in shown, shown.count("```")) == (True, 2)


def test_a_refused_citation_leaves_the_number_too(helm):
    clash(helm, days=("2026-03-02", "2026-03-03"))
    join(helm, "merge", "topic")
    (helm.root / "MEM/docs/hooks.md").chmod(0o444)
    before = helm.read(PAGE)
    result = helm.mem("lint", "--fix")
    assert (result.code, "read-only" in result.err, helm.read(PAGE)) == (1, True, before)


def test_a_branch_that_goes_on_after_its_merge_keeps_its_citations(helm):
    clash(helm, days=("2026-03-02", "2026-03-03"))
    join(helm, "merge", "topic")
    assert_right(helm)
    helm.commit()
    helm.git("switch", "-q", "topic")  # where HOOKS is still number 2
    learn(helm, "Secrets stay outside.")
    cite(helm, "again")
    cite(helm, "secrets", "[learnings-helm.md#3]")
    helm.commit()
    helm.git("switch", "-q", "main")
    join(helm, "merge", "topic")
    assert_right(helm)
    assert (cited(helm, "again"), cited(helm, "secrets")) == ([HOOKS], ["Secrets stay outside."])


def test_one_fix_parts_three_learnings_that_were_picked_together(helm):
    clash(helm)
    helm.git("switch", "-q", "-c", "third", "main^")
    learn(helm, "Secrets stay outside.")
    cite(helm, "secrets")
    helm.commit()
    helm.git("switch", "-q", "main")
    helm.git("cherry-pick", "topic", "third")
    assert_right(helm)
    assert cited(helm, "secrets") == ["Secrets stay outside."]
