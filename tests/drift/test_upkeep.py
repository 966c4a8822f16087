"""What counts as having checked a passage, and which code is a passage's own."""

import pytest
from samples import kb

SHELLS = """\
MAX_AGE = 900


def list_shells():
    return [{shells}]


class Alpha:
    def start_up(self):
        return {alpha}


class Beta(Alpha):
    def start_up(self):
        return {beta}


class Gamma(Alpha):
    pass
"""
PAGE = """\
# Shells

## Listing

`list_shells()` returns only bash, see `lib/old.py` and [notes](notes.md).

## Starting

- `Beta.start_up()` gives two.
- `Alpha.start_up()` gives one.
"""


def code(shells='"bash"', alpha=1, beta=2):
    return {"lib/shells.py": SHELLS.format(shells=shells, alpha=alpha, beta=beta)}


@pytest.fixture
def shop(repo):
    repo.commit(code() | {"lib/old.py": "X = 1\n"} | kb({"p.md": PAGE, "notes.md": "# Notes\n"}))
    return repo


def changed(project):
    found = project.findings("--select=changed-code")
    return [each["subject"].removesuffix("()") for each in found]


def edit(project, old, new, path="MEM/p.md"):
    text = project.read(path)
    assert old in text
    return project.write({path: text.replace(old, new)})


def test_an_edit_vouches_for_its_own_passage_alone(shop):
    shop.commit(code(shells='"bash", "zsh"', beta=3))
    assert changed(shop) == ["list_shells", "Beta.start_up"]
    edit(shop, "gives one", "gives just one")
    assert changed(shop) == ["list_shells", "Beta.start_up"]
    edit(shop, "gives two", "gives three")
    assert changed(shop) == ["list_shells"]
    shop.commit()
    assert changed(shop) == ["list_shells"]
    shop.commit(code(shells='"bash", "zsh"', beta=4))
    assert changed(shop) == ["list_shells", "Beta.start_up"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("only bash, see", "only\nbash,   see"),
        ("only bash", "only **bash**"),
        ("`lib/old.py`", "`src/lib/new.py`"),
        ("(notes.md)", "(./notes.md#notes)"),
        ("\n", "\r\n"),
        ("# Shells\n", "---\ntags: [a]\n---\n# All shells\n\nA new paragraph.\n"),
        ("## Listing", "## The list"),
        ("only bash,", "only bash <!-- is it still? -->,"),
        ("`list_shells()` returns", "- `list_shells()` returns"),
    ],
)
def test_a_mechanical_edit_vouches_for_nothing(shop, old, new):
    shop.commit(code(shells='"zsh"'))
    edit(shop, old, new).commit()
    assert changed(shop) == ["list_shells"]


def test_nor_do_mems_own_fixes_and_moves(shop):
    shop.git("mv", "lib/old.py", "lib/new.py")
    shop.commit(code(shells='"zsh"'))
    shop.mem("lint", "--fix")
    shop.write_with("mv", "notes", "docs/notes.md")
    shop.commit()
    shop.write_with("mv", "p", "docs/shells.md")
    assert "lib/new.py" in shop.read("MEM/docs/shells.md")
    assert changed(shop) == ["list_shells"]
    shop.commit()
    assert changed(shop) == ["list_shells"]


def test_a_symbols_new_name_is_no_change_and_no_check(shop):
    edit(shop, "list_shells", "known_shells", "lib/shells.py").commit()
    shop.mem("lint", "--unsafe-fixes")
    shop.commit()
    assert changed(shop) == []
    edit(shop, '"bash"', '"zsh"', "lib/shells.py").commit()
    edit(shop, "known_shells", "all_shells", "lib/shells.py").commit()
    shop.mem("lint", "--unsafe-fixes")
    shop.commit()
    assert changed(shop) == ["all_shells"]


def test_a_new_value_vouches_only_for_what_has_it(shop):
    edit(shop, "only bash,", "only bash while `MAX_AGE` is 900,").commit()
    shop.write(code(shells='"zsh"'))
    edit(shop, "900", "600", "lib/shells.py").commit()
    shop.mem("lint", "--unsafe-fixes")
    assert "600" in shop.read("MEM/p.md")
    assert changed(shop) == ["list_shells"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`Beta.start_up()` gives two.", []),
        ("`Alpha.start_up()` gives one.", ["Alpha.start_up"]),
        ("`Gamma.start_up()` gives one.", ["Gamma.start_up"]),
        ("`Other.start_up()` is another project's.", []),
        ("In a `Beta`, `start_up()` gives two.", []),
        ("`beta.start_up()` gives two.", []),
        ("`start_up()` gives a number.", ["start_up"]),
    ],
)
def test_a_method_belongs_to_its_own_class(repo, text, expected):
    repo.commit(code() | kb({"p.md": f"# P\n\n{text}\n"}))
    repo.commit(code(alpha=7))
    assert changed(repo) == expected


def test_code_is_followed_to_another_file_and_from_an_older_branch(repo):
    repo.commit(code())
    repo.git("switch", "-qc", "side")
    repo.commit(code(shells='"zsh"'), day="2026-01-01")
    repo.git("switch", "-q", "main")
    repo.commit({"other.txt": ""})
    repo.commit(kb({"p.md": "# P\n\n`list_shells()` returns only bash.\n"}))
    repo.git("merge", "-q", "side", "-m", "Merge")
    assert changed(repo) == ["list_shells"]
    repo.commit(
        {"lib/shells.py": "MAX_AGE = 1\n", "lib/a.py": "def list_shells():\n    return []\n"}
    )
    assert changed(repo) == ["list_shells"]


def test_an_edit_on_a_parallel_branch_vouches_for_nothing_here(shop):
    shop.git("switch", "-qc", "side")
    for number in range(3):
        edit(shop, "# Shells\n", f"# Shells\n\nNote {number}.\n").commit()
    shop.git("switch", "-q", "main")
    edit(shop, "gives one", "always gives one").commit()
    shop.commit(code(alpha=7))
    shop.git("merge", "-q", "side", "-m", "Merge")
    assert changed(shop) == ["Alpha.start_up"]


def test_a_section_is_verified_alone(shop):
    shop.commit(code(shells='"zsh"', beta=3))
    shop.write_with("verify", "p#listing")
    assert "verified:" not in shop.read("MEM/p.md")
    assert changed(shop) == ["Beta.start_up"]
    shop.commit()
    edit(shop, "# Shells\n", "# Shells\n\nAn introduction.\n").commit()
    assert changed(shop) == ["Beta.start_up"]
    shop.write_with("verify", "MEM/p.md#Starting")
    assert changed(shop) == []
    shop.commit(code(shells='"fish"', beta=3))  # with the stamp, as in a squash
    assert changed(shop) == ["list_shells"]
    shop.write_with("verify", "p")
    assert changed(shop) == []
    assert "@" not in shop.read("MEM/p.md")
    assert shop.mem("verify", "p#nowhere", "--json").json["error"]["code"] == "no-such-section"


def test_each_part_of_a_page_can_be_verified_by_itself(repo):
    says = "`list_shells()` gives bash"
    parts = ["# P", "## Example", "## Example", "## 🐚"]
    repo.commit(code() | kb({"p.md": "".join(f"{part}\n\n{says}.\n\n" for part in parts)}))
    repo.commit(code(shells='"zsh"'))
    for left in (4, 3, 2, 1):
        [items] = (s["items"] for s in repo.mem("review", "--json").json["sections"] if s["items"])
        assert len(items) == left
        repo.write_with("verify", items[-1]["passage"]["verify"].split()[-1].strip("'"))
    assert changed(repo) == []
    assert repo.mem("verify", "p#").code == 2


def test_a_verified_section_may_be_renamed_but_gains_no_passage(shop):
    shop.commit(code(shells='"zsh"', beta=3))
    shop.write_with("verify", "p#listing")
    shop.commit()
    edit(shop, "## Listing", "## The list")
    edit(shop, "## Starting\n", "").commit()
    assert changed(shop) == ["Beta.start_up"]


def test_a_stamp_outlives_edits_elsewhere_and_yields_to_its_passages_own(shop):
    shop.write_with("verify", "p")
    shop.commit(code(shells='"zsh"', beta=3))
    edit(shop, "gives two", "gives three").commit()
    assert changed(shop) == ["list_shells"]


def test_a_verified_day_that_is_set_by_hand_counts(shop):
    shop.commit(code(shells='"zsh"'))
    edit(shop, "# Shells\n", "---\nverified: 2026-03-02\n---\n# Shells\n")
    assert changed(shop) == []
    shop.commit()
    assert changed(shop) == []
    shop.commit(code(shells='"fish"'))
    assert changed(shop) == ["list_shells"]


def test_agents_instructions_can_be_verified(shop):
    shop.commit({"AGENTS.md": "# Agents\n\nCall `Beta.start_up()` first.\n"})
    shop.commit(code(beta=3))
    shop.write_with("verify", "AGENTS.md", "p")
    assert changed(shop) == []


def stale(project):
    found = project.findings("--select=stale-page")
    return [each["message"].partition("; check")[0] for each in found]


def test_a_page_is_as_old_as_most_of_its_text(repo):
    repo.commit(code() | {"lib/old.py": "X = 1\n"} | kb({"p.md": PAGE}), day="2020-01-01")
    [message] = stale(repo)
    assert message.startswith("not changed or verified for ")
    assert message.endswith("since 2020-01-01; none of its code has changed since")
    repo.commit(code(beta=3))
    edit(repo, "gives one", "gives just one").commit()
    [message] = stale(repo)
    assert message.startswith("mostly not changed or verified for ")
    assert message.endswith("changed since: 1 of its 3 symbols and 0 of its 1 file")
    repo.write_with("verify", "p#listing")
    assert stale(repo) == []
