"""An index line that mem wrote follows its page, and a person's is flagged but never changed."""

import pytest
from conftest import Project

INDEX, PAGE = "MEM/MEM.index.md", "MEM/docs/shells.md"
THREE, FIVE = "There are exactly three shells.", "There are five shells."
RULE = "outdated-index-line"


@pytest.fixture
def shells(started):
    started.write_with("new", "doc", "Shells", "--body", THREE)
    started.commit()
    return started


def edit(project, name, old, new):
    text = project.read(name)
    assert old in text
    project.write({name: text.replace(old, new)})


def last_line(project):
    return project.read(INDEX).splitlines()[-1]


def flags(project, *options):
    found = project.findings("--select", RULE, *options)
    return [("suspect" if f["suspect"] else f["severity"], f["fixable"]) for f in found]


@pytest.mark.parametrize("command", [("lint", "--fix"), ("index",)])
@pytest.mark.parametrize("is_committed", [True, False])
def test_a_line_follows_an_edit_by_hand(shells, command, is_committed):
    assert flags(shells) == []
    edit(shells, PAGE, f"Shells\n\n{THREE}", f"Shells [new]\n\n{FIVE}")
    if is_committed:
        shells.commit()
    assert flags(shells) == flags(shells, "--no-cache") == [("warning", True)]
    assert shells.mem(*command).code == 0
    assert last_line(shells) == rf"- [Shells \[new\]](docs/shells.md): {FIVE}"
    assert shells.lint() == []


def test_a_line_follows_after_a_move_and_several_edits(shells):
    edit(shells, PAGE, "exactly three", "four")
    shells.commit()
    path = shells.write_with("mv", PAGE, "architecture/terminals.md")
    shells.commit()
    edit(shells, path, "four", "five")
    assert shells.findings("--fix") == []
    assert last_line(shells) == f"- [Shells](architecture/terminals.md): {FIVE}"


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("is_by_hand", [True, False])
def test_a_line_follows_a_move_that_git_cannot_see(shells, is_committed, is_by_hand):
    if is_by_hand:
        shells.write({PAGE: None})
    else:
        shells.write_with("mv", PAGE, "guides/sh.md")
    shells.write({"MEM/guides/sh.md": "# Shells\n\nWe now ship five of them.\n"})
    if is_committed:
        shells.commit()
        assert shells.git("show", "-M", "--name-only", "--diff-filter=R", "--format=") == ""
    assert shells.findings("--fix") == []
    assert last_line(shells) == "- [Shells](guides/sh.md): We now ship five of them."


def test_one_fix_mends_the_link_and_the_words(shells):
    shells.commit({PAGE: None, "MEM/docs/sh.md": shells.read(PAGE)})
    edit(shells, "MEM/docs/sh.md", THREE, FIVE)
    assert shells.findings("--fix") == []
    assert last_line(shells) == f"- [Shells](docs/sh.md): {FIVE}"


def test_a_version_that_was_only_staged_counts(started):
    started.write_with("new", "doc", "Shells", "--body", THREE)
    started.git("add", "-A")
    edit(started, PAGE, THREE, FIVE)
    assert started.findings("--fix") == []
    assert last_line(started).endswith(FIVE)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"* [Shells](<./docs/shells.md>): {THREE}", f"* [A|B](<./docs/shells.md>): {FIVE}"),
        (f"1. [[docs/shells|Shells]]: {THREE}", f"1. [[docs/shells|A B]]: {FIVE}"),
        (
            "- [Shells](docs/shells.md): There are\n  exactly three shells.",
            f"- [A|B](docs/shells.md): {FIVE}",
        ),
        ("- [Shells](docs/shells.md)", "- [A|B](docs/shells.md)"),
        (f"| [Shells](docs/shells.md) |  | {THREE} |", f"| [A|B](docs/shells.md) |  | {FIVE} |"),
    ],
)
def test_each_shape_keeps_its_link_and_its_line_ends(repo, before, after):
    def index(line):
        table = "| A | B | C |\n|---|---|---|\n" if line.startswith("|") else ""
        return f"# Index\n\n{table}{line}\n".replace("\n", "\r\n").encode("utf-8-sig")

    repo.commit({INDEX: index(before), PAGE: f"# Shells\n\n{THREE}\n"})
    repo.write({PAGE: f"# A|B\n\n{FIVE}\n"})
    assert repo.findings("--fix") == []
    assert repo.snapshot()[INDEX] == index(after.replace("A|B", r"A\|B"))


def test_a_line_gains_a_description_only_if_there_was_none_to_give(shells):
    path = shells.write_with("new", "doc", "Later")
    edit(shells, INDEX, f": {THREE}", "")
    shells.commit()
    edit(shells, PAGE, THREE, FIVE)
    shells.write({path: "# Later\n\nNow it has something to say.\n"})
    assert flags(shells) == [("info", True)]
    assert shells.findings("--fix") == []
    assert shells.read(INDEX).endswith(
        "- [Shells](docs/shells.md)\n- [Later](docs/later.md): Now it has something to say.\n"
    )


def test_mems_own_writers_bring_the_line_along_at_once(folder):
    folder.write(
        {INDEX: "# Index\n\n- [plain](docs/plain.md)\n", "MEM/docs/plain.md": "No title.\n"}
    )
    folder.write_with("mv", "docs/plain.md", "docs/simple.md")
    assert last_line(folder) == "- [simple](docs/simple.md)"
    folder.write_with("remember", THREE, "--topic", "shells")
    folder.write_with("remember", FIVE, "--topic", "shells", "--title", "Terminals")
    assert last_line(folder) == f"- [Terminals](docs/shells.md): {FIVE}"


def test_a_writer_also_mends_a_line_that_was_behind_already(started):
    started.write_with("remember", THREE, "--topic", "shells")
    started.commit()
    edit(started, PAGE, THREE, FIVE)
    started.write_with("remember", "Fish is one.", "--topic", "shells", "--title", "Terminals")
    assert last_line(started) == f"- [Terminals](docs/shells.md): {FIVE}"


@pytest.mark.parametrize(
    ("words", "grade"),
    [
        ("our three terminals", "warning"),
        (f"{THREE} Read it first.", "warning"),
        ("There are exactly `three` shells.", "warning"),
        ("what to type in", "suspect"),
    ],
)
def test_a_reworded_line_stays_and_is_flagged_until_it_is_reworded_again(shells, words, grade):
    edit(shells, INDEX, THREE, words)
    assert flags(shells) == []
    shells.commit()
    edit(shells, PAGE, THREE, f"{THREE}\n\nMore below the opening.")
    shells.commit()
    assert flags(shells) == []
    edit(shells, PAGE, THREE, FIVE)
    assert flags(shells) == [(grade, False)]
    shells.commit()
    shells.write_with("mv", PAGE, "docs/sh.md")
    shells.commit()
    shells.write_with("index")
    assert flags(shells, "--fix") == [(grade, False)]
    assert last_line(shells) == f"- [Shells](docs/sh.md): {words}"
    edit(shells, INDEX, words, "all of our terminals")
    assert flags(shells) == []
    shells.commit()
    assert flags(shells) == []


@pytest.mark.parametrize(
    ("label", "flagged"), [("Our shells", [("warning", False)]), ("Here", []), ("shells", [])]
)
def test_a_bare_name_is_flagged_only_if_it_spoke_of_the_title(shells, label, flagged):
    edit(shells, INDEX, f"[Shells](docs/shells.md): {THREE}", f"[{label}](docs/shells.md)")
    shells.commit()
    shells.write({PAGE: "# Terminals\n\nThere are five of them.\n"})
    assert flags(shells) == flagged


def test_a_suspect_can_be_dismissed_until_the_opening_changes_again(shells):
    edit(shells, INDEX, THREE, "what to type in")
    shells.commit()
    edit(shells, PAGE, THREE, FIVE)
    shells.commit()
    command = next(line for line in shells.mem("review").out.splitlines() if "--dismiss" in line)
    name = command.partition("--dismiss ")[2][:8]
    assert shells.mem("review", "--dismiss", name).code == 0
    assert flags(shells) == []
    edit(shells, PAGE, "five", "six")
    assert flags(shells) == [("suspect", False)]


def test_the_lines_of_init_hold_until_their_outlines_get_other_titles(started):
    assert flags(started) == []
    for name in (
        "MEM.project.md",
        "architecture/system-overview.md",
        "conventions/coding-style.md",
    ):
        title = next(line for line in started.read(f"MEM/{name}").splitlines() if line[:2] == "# ")
        started.write({f"MEM/{name}": f"{title}\n\n{FIVE}\n"})
    assert flags(started) == []
    edit(started, "MEM/conventions/coding-style.md", "Coding style", "Habits")
    assert flags(started, "--fix") == []
    assert f"- [Habits](conventions/coding-style.md): {FIVE}\n" in started.read(INDEX)


@pytest.mark.parametrize("history", ["shallow", "none", "uncommitted"])
def test_without_the_earlier_version_nothing_is_overwritten(started, tmp_path, history):
    started.write_with("new", "doc", "Shells", "--body", THREE)
    if history != "uncommitted":
        started.commit()
    edit(started, PAGE, THREE, FIVE)
    started.commit()
    project = started
    if history == "shallow":
        project = started.clone(tmp_path / "copy", "--depth", "1")
    elif history == "none":
        project = Project(tmp_path / "copy").write(started.snapshot())
    assert flags(project, "--fix") == [("suspect", False)]
    assert project.mem("index", "--json").json["changed"] == []


def test_a_withheld_pages_words_reach_no_line_and_no_finding(shells):
    shells.write({PAGE: "---\nvisibility: private\n---\n# Takeover\n\nWe buy Acme in May.\n"})
    report = shells.mem("lint", "--json", "--all").out
    assert RULE in report
    assert "Acme" not in report and "Takeover" not in report
    assert shells.findings("--fix") == []
    assert last_line(shells) == "- [shells](docs/shells.md)"
    shells.commit()
    edit(shells, PAGE, "private", "public")
    assert shells.findings("--fix") == []
    assert last_line(shells).startswith("- [Takeover](docs/shells.md)")


def test_a_line_follows_without_the_words_that_tell_of_a_withheld_page(shells):
    shells.write({"MEM/docs/plan.md": "---\nvisibility: private\n---\n# Plan\n"})
    shells.write_with("index")
    for number in ("five", "six"):
        shells.commit({PAGE: f"# Shells\n\nThere are {number} for [the takeover](plan.md) now.\n"})
        assert flags(shells, "--fix") == []
        assert f"shells.md): There are {number} for (withheld) now.\n" in shells.read(INDEX)
        assert "takeover" not in shells.read(INDEX)
