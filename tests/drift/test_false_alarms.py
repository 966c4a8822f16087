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
