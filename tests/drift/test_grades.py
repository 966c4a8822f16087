"""What a page is for, and when its line was written, decide how far a drift is trusted."""

import pytest
from drift_pages import after_change, drift, in_a_guide
from samples import kb

CODE = "def charge_card(order):\n    return order.pay()\n"
GONE = "missing-symbol: charge_card is no longer in the source"
LINE = "Orders are paid through `charge_card()`, which tries three times.\n"


def grades(found):
    return [finding.split()[1] for finding in found]


@pytest.mark.parametrize(
    ("path", "expected"),
    [("docs/usage.md", []), ("CONTRIBUTING.md", ["warning"]), ("AGENTS.md", ["warning"])],
)
def test_a_guides_file_is_its_readers(repo, path, expected):
    before = {"requirements.txt": "click\n"}
    page = "Install from `requirements.txt`.\n"
    assert grades(in_a_guide(repo, page, before, {"requirements.txt": None}, path)) == expected


def test_a_readme_has_a_part_for_contributors(repo):
    page = "# Shop\n\n## Usage\n\nSee `tox.ini`.\n\n## Development\n\nSee `tox.ini`.\n"
    found = in_a_guide(repo, page, {"tox.ini": "[tox]\n"}, {"tox.ini": None}, "README.md")
    assert found == ["9 warning missing-path: tox.ini no longer exists"]


@pytest.mark.parametrize(
    ("home", "example", "expected"),
    [
        ("shop/a.py", "charge_card(order)", ["warning"]),
        ("examples/a.py", "charge_card(order)", []),
        ("shop/a.py", "def charge_card(order):\n    pass\n\ncharge_card(1)", []),
    ],
)
def test_a_guide_means_only_what_the_project_offers(repo, home, example, expected):
    page = f"```python\n{example}\n```\n"
    assert grades(in_a_guide(repo, page, {home: CODE}, {home: "A = 1\n"})) == expected


@pytest.mark.parametrize(
    "opening",
    [
        "# Payments: implementation plan",
        "# Phase 2",
        "# Payments\n\n**Date:** 2026-03-01",
        "# Payments\n\n" + "- [x] one more of the many things that were to be done\n" * 50,
    ],
)
def test_a_record_is_known_by_its_content_unless_the_config_says_otherwise(repo, opening):
    page = f"{opening}\n\n{LINE}"
    assert in_a_guide(repo, page, {"a.py": CODE}, {"a.py": "A = 1\n"}) == []
    settings = "```yaml\nfolders:\n  docs: present\n```\n"
    repo.commit({"MEM.config.md": settings})
    assert grades(drift(repo, "--repo")) == ["warning"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Hoy cobramos directo, en lugar de `charge_card()`.", [f"1 suspect {GONE}"]),
        ("Payment was done by `charge_card()`.", []),
    ],
)
def test_a_line_written_afterwards_gets_no_warning(repo, line, expected):
    repo.commit({"a.py": CODE})
    repo.commit({"a.py": "A = 1\n"} | kb({"a.md": line}))
    assert drift(repo) == expected


def test_past_tense_does_not_excuse_a_line_that_is_older_than_the_change(repo):
    page = "If the card was refused, `charge_card()` tries again.\n"
    assert after_change(repo, page, {"a.py": CODE}, {"a.py": "A = 1\n"}) == [f"1 warning {GONE}"]


@pytest.mark.parametrize(
    "pages",
    [
        {"a.md": LINE.replace("three", "3")},
        {"a.md": LINE.replace(" through ", " through\n").replace(", ", ",\n")},
        {"a.md": "# A\n", "b.md": f"# B\n\n{LINE}"},
    ],
    ids=["edited", "wrapped", "moved"],
)
def test_a_line_is_followed_through_small_edits(repo, pages):
    after_change(repo, LINE, {"a.py": CODE}, {"a.py": "A = 1\n"})
    repo.commit(kb(pages))
    assert grades(drift(repo)) == ["warning"]


@pytest.mark.parametrize(("is_written_first", "is_fixed"), [(False, True), (True, False)])
def test_only_a_line_that_held_when_written_is_fixed(repo, is_written_first, is_fixed):
    page = kb({"a.md": "The README cites `lib/old.py`.\n"})
    steps = [{"lib/old.py": CODE}, page]
    for files in reversed(steps) if is_written_first else steps:
        repo.commit(files)
    repo.commit({"lib/old.py": None, "lib/new.py": CODE})
    repo.mem("lint", "--fix")
    assert ("lib/new.py" in repo.read("MEM/a.md")) == is_fixed


def test_only_the_surest_kinds_fail_the_change_that_causes_them(repo):
    code = CODE + 'class OrderBook:\n    pass\nparser.add_argument("--dry-run")\n'
    page = f"{LINE}\n`--dry-run`\n\nThe OrderBook holds them.\n"
    repo.commit({"a.py": code} | kb({"a.md": page}))
    repo.write({"a.py": "A = 1\n"})
    repo.git("add", "-A")
    assert grades(drift(repo, "--staged")) == ["error", "warning", "warning"]


def test_one_subject_is_one_finding_with_its_other_places(repo):
    page = f"{LINE}\n```python\ncharge_card(order)\n```\n"
    after_change(repo, page, {"a.py": CODE}, {"a.py": "A = 1\n"})
    [finding] = repo.findings("--select=missing-symbol")
    assert finding["related"] == [
        {"path": "MEM/a.md", "line": 4, "commit": None},
        {"path": "a.py", "line": 1, "commit": repo.git("rev-parse", "HEAD")},
    ]


@pytest.mark.parametrize(("status", "lines"), [("Accepted", [10]), ("Rejected", [])])
def test_only_what_a_decision_still_demands_is_checked(repo, status, lines):
    page = f"# Pay\n\nStatus: {status}\n\n## Context\n\n{LINE}## Decision\n\n{LINE}"
    repo.commit({"a.py": CODE} | kb({"decisions/2026-03-01-pay.md": page}))
    repo.commit({"a.py": "A = 1\n"})
    assert drift(repo) == [f"{line} suspect {GONE}" for line in lines]


def test_a_dismissal_outlasts_a_move_that_rewrites_a_link_on_its_line(repo):
    repo.commit({"a.py": CODE})
    repo.commit({"a.py": "A = 1\n"} | kb({"a.md": "[B](b.md): `charge_card()`\n", "b.md": "B"}))
    [item] = repo.mem("review", "--json").json["sections"][0]["items"]
    repo.mem("review", "--dismiss", item["suspect"]["id"])
    repo.write_with("mv", "MEM/a.md", "MEM/docs/a.md")
    assert "../b.md" in repo.read("MEM/docs/a.md") and drift(repo) == []


def test_a_link_to_a_page_that_a_build_makes_hides_no_finding(repo):
    page = "Pay with [`charge_card`](api/pay.md).\n"
    repo.commit({"a.py": CODE, "docs/api/pay.md": "# Pay\n", "docs/usage.md": page})
    repo.commit({"a.py": "A = 1\n", "docs/api/pay.md": None, ".gitignore": "docs/api/\n"})
    assert drift(repo, "--repo") == [f"1 warning {GONE}"]


@pytest.mark.parametrize(("length", "expected"), [(1, ["warning"]), (60, [])])
def test_a_title_such_as_notes_makes_a_record_only_of_a_long_page_left_alone(
    repo, length, expected
):
    page = "# Payment notes\n\n" + LINE * length
    assert grades(in_a_guide(repo, page, {"a.py": CODE}, {"a.py": "A = 1\n"})) == expected
    for number in range(2):
        repo.commit({"docs/usage.md": f"{page}\n{number}\n"})
    assert grades(drift(repo, "--repo")) == ["warning"]


def test_a_line_written_on_another_branch_was_true_there(repo):
    repo.commit({"a.py": CODE} | kb({"a.md": "# A\n"}))
    repo.git("switch", "-qc", "work")
    repo.commit({"a.py": "A = 1\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"b.txt": ""})
    repo.commit(kb({"a.md": LINE}))
    repo.git("merge", "-q", "--no-edit", "work")
    assert drift(repo) == [f"1 warning {GONE}"]


@pytest.mark.parametrize(
    "line",
    [
        "We plan to rename `lib/old.py` soon.",
        "`lib/old.py` becomes `lib/new.py` in the next step.",
        "See [`lib/old.py`](https://example.org/a/b/blob/0123abc/lib/old.py).",
    ],
)
def test_a_line_about_the_move_or_about_an_old_commit_is_left_alone(repo, line):
    after = {"lib/old.py": None, "lib/new.py": CODE}
    assert after_change(repo, line, {"lib/old.py": CODE}, after) == []


def test_mending_a_path_does_not_vouch_for_its_line_number(repo):
    code = "".join(f"setting_number_{number} = 1\n" for number in range(90))
    after_change(repo, "See `a.py:2`.\n", {"a.py": code}, {"a.py": None, "b.py": "\n" * 20 + code})
    repo.commit(kb({"a.md": "See `b.py:2`.\n"}))
    assert drift(repo) == ["1 warning changed-line: what stood at b.py:2 is at line 22 now"]


@pytest.mark.parametrize(("day", "expected"), [("2026-03-20", ["suspect"]), ("2026-09-01", [])])
def test_in_a_guide_a_name_that_went_long_before_is_chance(repo, day, expected):
    repo.commit({"a.py": CODE}, day="2026-03-01")
    repo.commit({"a.py": "A = 1\n"}, day="2026-03-02")
    repo.commit({"docs/usage.md": LINE}, day=day)
    assert grades(drift(repo, "--repo")) == expected


@pytest.mark.parametrize(
    ("config", "page", "expected"),
    [
        ("docs_dir: MEM", "usage/install.md", []),
        ("docs_dir: MEM", "conventions/install.md", ["warning"]),
        ("docs_dir: MEM\nplugins: [mem]", "usage/install.md", ["warning"]),
        ("docs_dir: .", "usage/install.md", ["warning"]),
    ],
)
def test_a_manual_stays_a_guide_when_its_folder_becomes_the_memory(repo, config, page, expected):
    files = {"requirements.txt": "click\n", "mkdocs.yml": f"site_name: Shop\n{config}\n"}
    repo.commit(files | kb({page: "Install from `requirements.txt`.\n"}))
    repo.commit({"requirements.txt": None})
    assert grades(drift(repo)) == expected


@pytest.mark.parametrize(
    ("typed", "table"),
    [
        ("pdm run", "tool.pdm.scripts"),
        ("hatch run", "tool.hatch.envs.default.scripts"),
        ("uv run poe", "tool.poe.tasks"),
    ],
)
def test_a_script_of_a_python_project_is_renamed(repo, typed, table):
    manifest = f'[project]\nname = "shop"\n[{table}]\ntidy = "ruff check"\nother = "true"\n'
    page = f"Run `{typed} tidy`.\n\nOr `{typed} other`.\n"
    change = {"pyproject.toml": ("tidy", "check")}
    [found] = after_change(repo, page, {"pyproject.toml": manifest}, change)
    assert found.startswith("1 warning missing-command: ") and "tidy" in found


def test_pdm_still_runs_a_dependency_that_had_a_script(repo):
    manifest = '[project]\nname = "shop"\ndependencies = ["tox"]\n[tool.pdm.scripts]\ntox = "tox"\n'
    change = {"pyproject.toml": ('tox = "tox"', "")}
    assert after_change(repo, "Run `pdm run tox`.\n", {"pyproject.toml": manifest}, change) == []


@pytest.mark.parametrize(
    ("module", "count"),
    [("class Command:\n    pass\n", 0), ('commands.add_parser("about")\n', 1)],
    ids=["named after its file", "declared under another name"],
)
def test_a_subcommand_moves_to_a_module_of_its_name(repo, module, count):
    parser = "import argparse\ncommands = argparse.ArgumentParser().add_subparsers()\n"
    before = {
        "pyproject.toml": '[project]\nname = "shop"\n',
        "shop/cli.py": f'{parser}commands.add_parser("info")\n',
    }
    after = {"shop/cli.py": "A = 1\n", "shop/commands/info.py": parser + module}
    assert len(after_change(repo, "Run `shop info`.\n", before, after)) == count


def test_an_import_in_backticks_is_checked(repo):
    repo.commit({"shop/__init__.py": "", "shop/pay.py": CODE})
    repo.commit(kb({"a.md": "Use `from shop.pay import charge_card`, or `from bank import wire`."}))
    assert drift(repo) == []
    repo.commit({"shop/pay.py": CODE.replace("charge_card", "bill_card")})
    assert drift(repo, "--since=HEAD^") == [f"1 error {GONE}"]


def test_a_plain_word_with_its_type_has_a_value_and_keeps_its_spelling(repo):
    code = {
        "a.py": "class Theme:\n    fluid: bool = False\n\nclass Pipe:\n    fluid: bool = False\n"
    }
    page = "Themes are plain. `Theme.fluid` defaults to `False`.\n\n`Pipe.fluid` is `False`.\n"
    found = after_change(repo, page, code, {"a.py": ("False", "True")})
    assert found == ["1 warning changed-value: fluid is True now, not False"]
    repo.mem("lint", "--unsafe-fixes")
    assert repo.read("MEM/a.md") == page.replace("False", "True", 1)


def test_members_of_two_types_may_differ_in_value(repo):
    pages = {"a.md": "`Cart.limit` is 3.\n", "b.md": "`Queue.limit` is 9.\n"}
    assert repo.write(kb(pages)).findings("--select=conflicting-value") == []
    repo.write(kb(pages | {"b.md": "`Cart.limit` is 9.\n"}))
    assert len(repo.findings("--select=conflicting-value")) == 1


def test_a_passage_is_new_when_it_comes_out_of_a_comment(repo):
    page = f"# Pay\n\nFirst.\n\n<!--\n\n{LINE}\n-->\n\nLast.\n"
    repo.commit({"a.py": CODE} | kb({"a.md": page}))
    repo.commit({"a.py": CODE.replace("pay()", "pay(twice=True)")})
    repo.commit(kb({"a.md": page.replace("<!--", "").replace("-->", "")}))
    assert repo.findings("--select=changed-code") == []
