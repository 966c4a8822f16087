"""Lines and pages that git put in the wrong place, however the two sides came together."""

import pytest
from branches import fork, join, tries

INDEX = "MEM/MEM.index.md"
FIRST, SECOND = "- [First](docs/first.md)\n", "- [Second](docs/second.md)\n"
GLOSSARY = "\n## Glossary\n\n- [Cart](glossary/cart.md)\n"


def new(project, kind, title, *options):
    return project.write_with("new", kind, title, *options)


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write({path: project.read(path).replace(old, new)})


def assert_mended(project):
    assert project.findings("--fix") == []
    assert project.mem("lint", "--fix", "--json").json["changed"] == []


def leave_no_trace(project, way):
    if way == "cherry-pick":
        project.git("cherry-pick", "topic")
    else:
        project.git("merge", "--squash", "topic")
    if way == "squash":
        project.commit()
    elif way == "unstaged":  # as a stash leaves it
        project.git("reset", "-q")
    project.git("branch", "-D", "topic")


@pytest.mark.parametrize("way", ["cherry-pick", "squash", "unstaged"])
def test_a_line_goes_back_under_its_heading_without_the_other_side(started, way):
    new(started, "doc", "First")
    fork(started, lambda: new(started, "glossary", "Cart"), lambda: new(started, "doc", "Second"))
    leave_no_trace(started, way)
    assert started.read(INDEX).endswith(GLOSSARY + SECOND)
    assert_mended(started)
    assert started.read(INDEX).endswith(FIRST + SECOND + GLOSSARY)


def test_a_section_that_both_sides_added_is_one_without_the_other_side(started):
    new(started, "doc", "First")
    new(started, "glossary", "Cart")
    started.write({"MEM/docs/second.md": "# Second\n"})
    started.write({INDEX: f"{started.read(INDEX)}\n## Docs\n\n{SECOND}"})
    assert_mended(started)
    assert started.read(INDEX).endswith(FIRST + SECOND + GLOSSARY)


@pytest.fixture
def sections(started):
    new(started, "doc", "First")
    new(started, "glossary", "Cart")
    started.commit()
    new(started, "doc", "Second")
    return started


def test_a_line_that_a_person_moved_stays_also_when_it_follows_its_page(sections):
    sections.commit()
    edit(sections, INDEX, SECOND + GLOSSARY, GLOSSARY + SECOND)
    assert sections.findings() == []
    sections.commit()
    edit(sections, "MEM/docs/second.md", "# Second", "# Other")
    assert_mended(sections)
    assert sections.read(INDEX).endswith(f"{GLOSSARY}- [Other](docs/second.md)\n")


def test_a_line_in_a_persons_words_stays(sections):
    edit(sections, INDEX, SECOND + GLOSSARY, f"{GLOSSARY}- [Second](docs/second.md): more terms\n")
    assert sections.findings() == []


def test_moving_a_new_page_leaves_no_stray(started):
    new(started, "doc", "First")
    new(started, "glossary", "Cart")
    started.commit()
    started.write_with("mv", new(started, "glossary", "Second"), "MEM/docs/second.md")
    assert started.read(INDEX).endswith(FIRST + SECOND + GLOSSARY)


def test_a_log_line_keeps_its_section_in_a_squash(started):
    def log(text, *options):
        return started.write_with("log", text, "--today", "2026-03-02", *options)

    path = log("A")
    fork(started, lambda: log("B", "--section", "Fixes"), lambda: log("C"))
    join(started, "squash", "topic")
    assert_mended(started)
    assert started.read(path) == "# 2026-03-02\n\n- A\n- C\n\n## Fixes\n\n- B\n"


def join_as_git_guesses(project, way):
    if way == "committed":
        assert not tries(project, "merge", "topic")
        project.commit()
    else:
        join(project, way, "topic")


guesses = pytest.mark.parametrize("way", ["merge", "squash", "committed"])


@guesses
def test_a_moved_page_does_not_follow_its_new_neighbour_into_the_archive(started, way):
    new(started, "doc", "First", "--body", "It is old.")
    steps = new(started, "reference", "Steps", "--body", "Tag, then push.")
    fork(
        started,
        lambda: started.write_with("mv", steps, "MEM/docs/release.md"),
        lambda: started.write_with("archive", "first", "--reason", "It is over."),
    )
    join_as_git_guesses(started, way)
    assert_mended(started)
    assert "- [Steps](docs/release.md): Tag, then push.\n" in started.read(INDEX)
    assert "Steps" not in started.read("MEM/archive/index.md")


@guesses
def test_a_closed_task_does_not_come_back_with_a_comment(started, way):
    task = new(started, "task", "Paint")
    new(started, "task", "Plaster")
    fork(
        started,
        lambda: started.write_with("close", task, "--reason", "It took longer than we planned."),
        lambda: started.write_with("task", "comment", task, "Mind the floor."),
    )
    join_as_git_guesses(started, way)
    assert_mended(started)
    assert not (started.root / task).exists()
    assert "Mind the floor." in started.read(task.replace("current", "done"))


def test_a_status_that_the_merge_empties_loses_its_heading(started):
    task = new(started, "task", "Paint")
    fork(
        started,
        lambda: started.write_with("task", "claim", task),
        lambda: started.write_with("close", task),
    )
    join(started, "merge", "topic")
    assert_mended(started)
    assert "In progress" not in started.read("MEM/tasks/index.md")


def test_a_new_link_follows_a_page_that_the_other_side_archived(started):
    new(started, "doc", "First", "--body", "It is old.")
    fork(
        started,
        lambda: new(started, "convention", "Errors", "--body", "See [it](../docs/first.md)."),
        lambda: started.write_with("archive", "first", "--reason", "It is over."),
    )
    join(started, "merge", "topic")
    assert [each["rule"] for each in started.findings("--fix")] == ["cites-superseded"]
    assert "(../archive/docs/first.md)" in started.read("MEM/conventions/errors.md")


@pytest.mark.parametrize("way", ["merge", "rebase", "squash"])
@pytest.mark.parametrize("rewords_on_main", [True, False])
def test_a_reworded_line_is_flagged_if_the_other_side_changed_the_opening(
    started, way, rewords_on_main
):
    def correct():
        edit(started, page, "three", "four")
        started.write_with("index")

    def reword():
        edit(started, INDEX, "There are three shells.", "Why three shells.")

    page = new(started, "doc", "Shells", "--body", "There are three shells.")
    fork(started, *((reword, correct) if rewords_on_main else (correct, reword)))
    join(started, way, "topic")
    found = [(each["rule"], each["severity"]) for each in started.findings("--fix")]
    assert found == [("outdated-index-line", "warning")]
    edit(started, INDEX, "Why three shells.", "Which shells work.")
    assert started.findings() == []
