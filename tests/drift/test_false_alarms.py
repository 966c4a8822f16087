"""Things that look like drift and are none, each beside the nearest thing that is."""

import pytest
from drift_pages import after_change, drift, in_a_guide
from samples import kb

CODE = "def charge_card(order):\n    return order.pay()\n"
COMPOSER = '{"name": "shop/cart"}\n'


def php(namespace):
    return f"<?php\n\nnamespace {namespace};\n\nclass Basket\n{{\n}}\n"


@pytest.mark.parametrize(("namespace", "count"), [("Shop\\Cart", 0), ("Shop\\Cart\\Model", 1)])
def test_a_type_is_in_the_namespace_that_its_file_states(repo, namespace, count):
    before = {"composer.json": COMPOSER, "src/Shop/Cart/Basket.php": php("Shop\\Cart")}
    after = {"src/Shop/Cart/Basket.php": None, "src/Basket.php": php(namespace)}
    assert len(in_a_guide(repo, "```php\nuse Shop\\Cart\\Basket;\n```\n", before, after)) == count


@pytest.mark.parametrize(
    ("session", "count"),
    [("$ shop find pay\nsrc/pay/card.py:2: pay\n", 0), ("$ shop check src/pay/card.py\nok\n", 1)],
)
def test_what_a_command_printed_is_no_claim(repo, session, count):
    files = {"src/pay/card.py": CODE}
    assert len(after_change(repo, f"```\n{session}```\n", files, dict.fromkeys(files))) == count


@pytest.mark.parametrize(("revision", "count"), [("3f2a91c", 0), ("v1.2", 0), ("main", 1)])
def test_a_line_number_at_a_commit_cannot_slip(repo, revision, count):
    page = f"See [src/a.py:1](https://github.com/x/shop/blob/{revision}/src/a.py#L1).\n"
    after = {"src/a.py": "import os\n" * 20 + CODE}
    assert len(after_change(repo, page, {"src/a.py": CODE}, after)) == count


@pytest.mark.parametrize(
    ("page", "count"),
    [
        ("# Shop\n\n# Changelog\n\n`charge_card()` is quicker.\n", 0),
        ("# Shop\n\n## What's new\n\n`charge_card()` is quicker.\n", 0),
        ("# Code\n\n**Review date:** 2026-03-01\n\n`charge_card()` is slow.\n", 0),
        ("# Shop\n\nThe cart does not call `charge_card()`.\n", 0),
        ("# History\n\n`charge_card()` writes an order's history.\n", 1),
    ],
)
def test_news_reviews_and_denials(repo, page, count):
    assert len(in_a_guide(repo, page, {"a.py": CODE}, {"a.py": "A = 1\n"})) == count


@pytest.mark.parametrize(("path", "count"), [("docs/usage.md", 0), ("CONTRIBUTING.md", 1)])
def test_users_know_a_file_by_its_installed_path(repo, path, count):
    before, after = {"shop/pay/card.py": CODE}, {"src/shop/pay/card.py": CODE}
    found = in_a_guide(
        repo, "See `shop/pay/card.py`.\n", before, dict.fromkeys(before) | after, path
    )
    assert len(found) == count


@pytest.mark.parametrize(("manifest", "grade"), [(None, "suspect"), ("[project]\n", "warning")])
def test_a_whole_package_may_have_moved_to_its_own_repository(repo, manifest, grade):
    before = {"cards/pyproject.toml": "[project]\n", "cards/src/a.py": CODE}
    after = {"cards/pyproject.toml": manifest, "cards/src/a.py": None}
    [found] = in_a_guide(repo, "Call `charge_card()`.\n", before, after)
    assert found.split()[1] == grade


@pytest.mark.parametrize(("now", "count"), [("sort_?by", 0), ("sort[-_]by", 0), ("order", 1)])
def test_a_name_may_live_on_in_a_pattern(repo, now, count):
    before = {"a.py": 'WORDS = ["sort_by"]\n'}
    after = {"a.py": "WORDS = []\n", "b.py": f'LEXER = r"{now}"\n'}
    assert len(after_change(repo, "Use `sort_by`.\n", before, after)) == count


@pytest.mark.parametrize(
    ("message", "count"),
    [("Giving a list to 'max-age' is deprecated", 0), ("'max-age' is deprecated", 1)],
)
def test_only_one_use_of_a_key_may_be_deprecated(repo, message, count):
    before = {"a.py": 'age = config["max-age"]\n'}
    after = {"a.py": f'age = config["max-age"]\nwarn("{message}")\n'}
    assert len(after_change(repo, "Set `max-age`.\n", before, after)) == count


@pytest.mark.parametrize(("pattern", "count"), [("`mcp__<serverName>`", 0), ("its tools", 1)])
def test_a_placeholder_is_no_key(repo, pattern, count):
    before = {"a.rs": "struct Config {\n    server_name: String,\n}\n"}
    page = f"For {pattern}, `serverName` is the server's key.\n"
    assert len(after_change(repo, page, before, {"a.rs": "struct Config {}\n"})) == count


def test_a_lost_functions_parameters_go_without_saying(repo):
    before = {"a.py": "def charge_card(card_holder):\n    pass\n"}
    assert after_change(repo, "`charge_card(card_holder=1)`", before, {"a.py": "A = 1\n"}) == [
        "1 warning missing-symbol: charge_card is no longer in the source"
    ]


@pytest.mark.parametrize(("tail", "grade"), [("", "error"), (", which was slow", "warning")])
def test_a_line_that_speaks_of_another_time_stops_no_commit(repo, tail, grade):
    repo.commit({"a.py": CODE} | kb({"a.md": f"Orders go to `charge_card()`{tail}.\n"}))
    repo.commit({"a.py": "A = 1\n"})
    assert [found.split()[1] for found in drift(repo, "--since", "HEAD~")] == [grade]


@pytest.mark.parametrize(
    ("path", "opening", "count"),
    [
        ("docs/a.md", "# Cards\n\n> This feature has been removed in v1.0.", 0),
        ("docs/a.md", "# Cards\n\nThis page describes the old API.", 0),
        ("docs/a.md", "# Cards\n\n## Fees\n\nThis fee was removed.\n\n## Paying", 1),
        ("docs/a.md", "# Cartões\n\n**Data**: 21 de outubro de 2025", 0),
        ("docs/a.md", "# Cards\n\n> **Version:** 2 | **Status:** ✅", 0),
        ("docs/a.md", "# Cards\n\n## 4.0.0 Release", 0),
        ("docs/a.md", "# Cards\n\n## 4.1.2 Paying", 1),
        ("work/archived-epics/cards/a.md", "# Cards", 0),
        ("BreakingChanges.md", "# Cards", 0),
        ("site/snapshot/docs/a.md", "# Cards", 1),
    ],
)
def test_more_signs_of_a_record(repo, path, opening, count):
    repo.commit({"README.md": "# Shop\n"})
    page = f"{opening}\n\nCall `charge_card()`.\n"
    assert len(in_a_guide(repo, page, {"a.py": CODE}, {"a.py": "A = 1\n"}, path)) == count


@pytest.mark.parametrize(("place", "count"), [("__fixtures__", 0), ("dist-old", 0), ("lib", 1)])
def test_fixtures_and_builds_are_no_source(repo, place, count):
    files = {f"{place}/a.py": CODE}
    assert len(after_change(repo, "`charge_card()`", files, dict.fromkeys(files))) == count


@pytest.mark.parametrize(("now", "count"), [('NAME = "SHOP_OPTS"\n', 0), ("A = 1\n", 1)])
def test_a_variable_may_be_read_through_a_constant(repo, now, count):
    before = {"a.py": 'os.getenv("SHOP_OPTS")\n', "ci.sh": "export SHOP_OPTS=3\n"}
    assert len(after_change(repo, "`SHOP_OPTS`", before, {"a.py": now})) == count


@pytest.mark.parametrize(("now", "count"), [('parse("no-intro")\n', 0), ("A = 1\n", 1)])
def test_a_flags_own_parser_may_move(repo, now, count):
    before, after = (
        {"a.py": 'parse("no-intro")\n'},
        {"a.py": "B = 1\n", "b.py": f"import os\n{now}"},
    )
    assert len(after_change(repo, "Give `--no-intro`.", before, after)) == count


@pytest.mark.parametrize(("rest", "count"), [(', "bin": {"till": "a.js"}', 0), ("", 1)])
def test_yarn_runs_a_program_too(repo, rest, count):
    before = {"package.json": '{"scripts": {"till": "node a.js"}' + rest + "}\n"}
    after = {"package.json": '{"scripts": {}' + rest + "}\n"}
    assert len(after_change(repo, "`yarn till`", before, after)) == count


def test_cargo_runs_another_project_where_there_is_no_crate(repo):
    before = {"a.py": 'parser.add_argument("--server")\n'}
    assert after_change(repo, "`cargo run -- --server x`", before, {"a.py": "A = 1\n"}) == []


@pytest.mark.parametrize(
    ("named", "now", "grade"),
    [
        ("charge_card", "A = 1\n", "warning"),
        ("charge_card()", "A = 1\n", "error"),
        ("charge_card", CODE.replace("charge", "bill"), "error"),
    ],
)
def test_a_bare_name_stops_a_commit_only_if_it_was_renamed(repo, named, now, grade):
    repo.commit({"a.py": CODE} | kb({"a.md": f"Orders go to `{named}`.\n"}))
    repo.commit({"a.py": now})
    assert [found.split()[1] for found in drift(repo, "--since", "HEAD~")] == [grade]


@pytest.mark.parametrize(("kept", "count"), [(CODE, 0), ("", 1)])
def test_a_name_may_be_in_a_file_that_is_too_large_to_parse(repo, kept, count):
    after = {"a.py": "A = 1\n", "all.py": "B = 1\n" * 200_000 + kept}
    assert len(after_change(repo, "Call `charge_card()`.\n", {"a.py": CODE}, after)) == count


@pytest.mark.parametrize(("path", "count"), [("src/pay/AGENTS.md", 0), ("AGENTS.md", 1)])
def test_a_path_may_start_at_the_folder_of_its_page(repo, path, count):
    before, after = {"pay/card.py": CODE}, {"pay/card.py": None, "src/pay/card.py": CODE}
    assert len(in_a_guide(repo, "See `pay/card.py`.\n", before, after, path)) == count


@pytest.mark.parametrize(("included", "count"), [("local/*.mk", 0), ("rules.mk", 1)])
def test_a_target_may_have_moved_to_a_file_that_git_lacks(repo, included, count):
    before = {"Makefile": "release:\n\ttwine upload\n", "rules.mk": "clean:\n\trm -r build\n"}
    after = {"Makefile": f"-include {included}\n"}
    assert len(after_change(repo, "Run `make release`.\n", before, after)) == count


@pytest.mark.parametrize(("place", "count"), [("Vendored/pay", 0), ("src/pay", 1)])
def test_vendored_code_was_never_the_projects(repo, place, count):
    files = {f"{place}/card.py": CODE}
    assert len(after_change(repo, "Call `charge_card()`.\n", files, dict.fromkeys(files))) == count


def test_a_folder_that_became_a_submodule_may_still_have_its_names(repo):
    files = {"libs/pay/card.py": CODE}
    assert len(after_change(repo, "Call `charge_card()`.\n", files, dict.fromkeys(files))) == 1
    (repo.root / "libs/pay").mkdir(parents=True, exist_ok=True)
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},libs/pay")
    repo.git("commit", "-qm", "Take pay as a submodule")
    assert drift(repo) == []


@pytest.mark.parametrize(("trait", "count"), [("BasketExt", 0), ("Invoice", 1)])
def test_a_member_may_come_from_an_extension(repo, trait, count):
    before = {"src/cart.rs": "pub struct Basket;\nimpl Basket {\n    pub fn total_due() {}\n}\n"}
    after = {
        "src/cart.rs": "pub struct Basket;\n",
        "src/sums.rs": f"pub trait {trait} {{\n    fn total_due(&self) -> u32;\n}}\n",
    }
    assert len(after_change(repo, "Call `Basket::total_due()`.\n", before, after)) == count


@pytest.mark.parametrize(
    ("path", "sections", "count"),
    [
        ("docs/cards.md", "## Problem statement\n\nSlow.\n\n## 2. Files modified\n", 0),
        ("docs/runs/20260424T230127Z-tidy/board.md", "", 0),
        ("docs/cards.md", "## Open questions\n", 1),
    ],
)
def test_a_record_is_known_by_its_sections_or_a_time_stamp(repo, path, sections, count):
    page = f"# Cards\n\nCall `charge_card()`.\n\n{sections}"
    assert len(in_a_guide(repo, page, {"a.py": CODE}, {"a.py": "A = 1\n"}, path)) == count


@pytest.mark.parametrize(
    ("path", "code", "day", "grade"),
    [
        ("docs/usage.md", "A = 1\n", "2026-03-01", "warning"),
        ("docs/usage.md", "A = 1\n", "2026-06-01", "suspect"),
        ("docs/usage.md", CODE.replace("charge_card", "bill_card"), "2026-06-01", "warning"),
        ("AGENTS.md", "A = 1\n", "2026-06-01", "warning"),
    ],
)
def test_a_name_that_left_no_trace_fades_to_a_suspect_in_a_guide(repo, path, code, day, grade):
    repo.commit({"a.py": CODE, path: "Call `charge_card()`.\n"}, day="2026-01-01")
    repo.commit({"a.py": code}, day="2026-02-01")
    repo.commit({"b.py": "B = 1\n"}, day=day)
    assert [found.split()[1] for found in drift(repo, "--repo")] == [grade]


@pytest.mark.parametrize(
    ("path", "severity"),
    [
        ("docs/development.md", "error"),
        ("docs/development/a.md", "warning"),
        ("docs/cache-architecture.md", "warning"),
    ],
)
def test_a_word_in_a_pages_path_is_not_enough_to_fail_a_change(repo, path, severity):
    repo.commit({"a.py": CODE, path: "Call `charge_card()`.\n"})
    repo.commit({"a.py": "A = 1\n"})
    assert [found.split()[1] for found in drift(repo, "--repo", "--since=HEAD~")] == [severity]


@pytest.mark.parametrize(("mark", "grade"), [("`", "warning"), ("", "suspect")])
def test_a_path_in_the_prose_of_a_guide_is_a_suspect(repo, mark, grade):
    files = {"src/pay/card.py": CODE}
    found = in_a_guide(repo, f"See {mark}src/pay/card.py{mark} too.\n", files, dict.fromkeys(files))
    assert [each.split()[1] for each in found] == [grade]


@pytest.mark.parametrize(("flag", "count"), [("dry-run", 0), ("verbose", 1)])
def test_a_flag_may_be_declared_through_a_helper(repo, flag, count):
    before = {"cli.py": 'import argparse\nargparse.ArgumentParser().add_argument("--dry-run")\n'}
    after = {"cli.py": "import argparse\n", "sync.py": f'add_switch(command, "{flag}")\n'}
    assert len(after_change(repo, "Pass `--dry-run`.\n", before, after)) == count


@pytest.mark.parametrize(("package", "count"), [("@types/react", 0), ("react", 1)])
def test_a_package_of_types_does_not_give_the_version(repo, package, count):
    before = {"package.json": f'{{"name": "shop", "dependencies": {{"{package}": "^18.0.0"}}}}\n'}
    after = {"package.json": ("^18", "^19")}
    assert len(after_change(repo, "It uses React 18.\n", before, after)) == count
