"""Claims from each part of a page, and how they are tied to this project."""

import pytest
from drift_pages import after_change, drift, in_a_guide
from samples import kb

PROJECT = {"pyproject.toml": '[project]\nname = "shop"\n', "shop/__init__.py": ""}
CART = "class OrderBook:\n    def total_due(self):\n        return 1\n"
TAX = {"shop/tax.py": "RATE = 1\n", "shop/cart.py": "A = 1\n"}


@pytest.mark.parametrize(
    "page",
    [
        "The **OrderBook** holds them.",
        "### OrderBook",
        "| Type |\n|---|\n| OrderBook |",
        "See [`OrderBook`](https://example.org/api).",
        "It returns `list[OrderBook] | None`.",
        "```python\nbook = OrderBook()\n```",
        "```\nbook = OrderBook()\n```",
        "```mermaid\ngraph LR\n  A --> OrderBook\n```",
    ],
)
def test_a_type_is_found_anywhere(repo, page):
    [found] = after_change(repo, page, {"a.py": CART}, {"a.py": ("OrderBook", "Ledger")})
    assert found.endswith("warning missing-symbol: OrderBook is no longer in the source")


@pytest.mark.parametrize(
    "page",
    [
        "Rates are in shop/tax.py today.",
        "---\nsources:\n  - shop/tax.py\n---\n",
        '```json\n{"args": ["./shop/tax.py"]}\n```',
        "```python\n# shop/tax.py\n```",
        "```\nshop/\n├── cart.py\n└── tax.py  # rates\n```",
        "```text\nmy-clone/\n`-- shop/\n    |-- cart.py\n    `-- tax.py\n```",
        "```\nshop/\n  cart.py\n  tax.py\n```",
        "[Rates](https://github.com/someone/shop/blob/main/shop/tax.py#L1)",
    ],
)
def test_a_path_is_found_anywhere(repo, page):
    assert [f[-52:].partition(" missing")[2] for f in after_change(
        repo, page, PROJECT | TAX, {"shop/tax.py": None}
    )] == ["-path: shop/tax.py no longer exists"]  # fmt: skip


@pytest.mark.parametrize(
    "page",
    [
        "```\nyours/\n├── app.py\n├── views.py\n├── urls.py\n└── shop/tax.py\n```",
        "[Theirs](https://github.com/someone/else/blob/main/shop/tax.py)",
        "[As it was](https://github.com/someone/shop/blob/v1.0/shop/tax.py)",
        "```diff\n- shop/tax.py\n```",
    ],
)
def test_a_path_of_another_project_or_time_is_not(repo, page):
    assert after_change(repo, page, PROJECT | TAX, {"shop/tax.py": None}) == []


def test_a_folder_in_a_diagram_is_one_finding(repo):
    page = "```\nshop/\n├── jobs/\n│   ├── a.py\n│   └── b.py\n└── cart.py\n```\n"
    jobs = {"shop/jobs/a.py": "A = 1\n", "shop/jobs/b.py": "B = 1\n"}
    [found] = after_change(repo, page, TAX | jobs, dict.fromkeys(jobs))
    assert found == "3 warning missing-path: shop/jobs no longer exists"


def test_a_path_in_a_packages_page_is_about_that_package(repo):
    files = {f"{name}/{file}": "{}" for name in "ab" for file in ("package.json", "src/cart.js")}
    repo.commit(files | {f"{name}/docs/a.md": "See `src/cart.js`.\n" for name in "ab"})
    repo.commit({"a/src/cart.js": None})
    assert [f["path"] for f in repo.findings("--repo", "--select=missing-path")] == ["a/docs/a.md"]


def test_a_variable_has_the_type_of_its_constructor(repo):
    code = CART + CART.replace("OrderBook", "Invoice")
    page = "```python\na = OrderBook()\nb = Invoice()\nb.total_due()\na.total_due()\n```\n"
    assert after_change(repo, page, {"a.py": code}, {"a.py": ("total_due", "balance")}) == [
        "5 warning missing-symbol: total_due is no longer in OrderBook"
    ]


def test_an_inherited_member_is_still_there(repo):
    moved = CART.replace("OrderBook", "Base") + "class OrderBook(Base):\n    pass\n"
    assert after_change(repo, "`OrderBook.total_due()`", {"a.py": CART}, {"a.py": moved}) == []


def test_a_name_imported_from_elsewhere_is_not_ours(repo):
    page = "```python\nfrom exchange import OrderBook\n\nOrderBook()\n```\n"
    assert after_change(repo, page, PROJECT | {"shop/a.py": CART}, {"shop/a.py": "A = 1\n"}) == []


def test_a_module_that_moved(repo):
    page = "```python\nfrom shop.cart import OrderBook\n```\n"
    after = {"shop/cart.py": None, "shop/orders.py": CART}
    assert after_change(repo, page, PROJECT | {"shop/cart.py": CART}, after) == [
        "2 warning missing-symbol: the module shop.cart no longer exists"
    ]


def test_a_printed_definition(repo):
    code = "struct Entry {\n    agent_id: u8,\n}\nstruct Run {\n    agent_id: u8,\n}\n"
    page = "```rust\nstruct Entry {\n    agent_id: u8,\n}\n```\n"
    assert after_change(repo, page, {"a.rs": code}, {"a.rs": ("agent_id", "owner")}) == [
        "3 warning missing-symbol: agent_id is no longer in Entry"
    ]


@pytest.mark.parametrize(("signature", "count"), [("fast=False", 1), ("**options", 0)])
def test_a_keyword_is_gone_unless_any_is_taken(repo, signature, count):
    code = "def ship(parcel, express=False):\n    pass\n"
    page = "```python\nship(box, express=True)\n```\n"
    found = after_change(repo, page, {"a.py": code}, {"a.py": ("express=False", signature)})
    assert found == ["2 warning missing-parameter: ship no longer takes express"] * count


@pytest.mark.parametrize(
    ("page", "count"),
    [
        ("```\n$ shop --help\nOptions:\n  -n, --dry-run   Only look\n```", 1),
        ("```console\n$ uv run shop sync \\\n    --dry-run\n```", 1),
        ("- `--dry-run`: only look", 1),
        ("```sh\nshop sync -- --dry-run\n```", 0),
        ("```sh\nshop list | rsync --dry-run\n```", 0),
    ],
)
def test_a_flag_belongs_to_its_program(repo, page, count):
    code = {"shop/a.py": 'parser.add_argument("--dry-run")\n'}
    assert len(after_change(repo, page, PROJECT | code, {"shop/a.py": "A = 1\n"})) == count


def test_an_alias_keeps_a_subcommand(repo):
    code = 'package a\nvar a = &cobra.Command{Use: "publish"}\n'
    change = '"publish"', '"build", Aliases: []string{"publish"}'
    assert after_change(repo, "`shop publish`", PROJECT | {"a.go": code}, {"a.go": change}) == []


@pytest.mark.parametrize(
    "now", ['PREFIX = "SHOP_"\nget(PREFIX + "TEMP_DIR")\n', 'get(program + "_TEMP_DIR")\n']
)
def test_a_variable_that_is_put_together_is_still_read(repo, now):
    before = {"a.py": 'os.getenv("SHOP_TEMP_DIR")\n'}
    assert after_change(repo, "`SHOP_TEMP_DIR`", before, {"a.py": now}) == []


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("Taskfile.yml", "tasks:\n  lint:\n    cmds: [ruff]\n", "task lint"),
        ("Rakefile", "task :lint do\n  sh 'rubocop'\nend\n", "rake lint"),
        ("tox.ini", "[testenv:lint]\ncommands = ruff\n", "tox -e lint"),
        ("composer.json", '{"scripts": {"lint": "phpcs"}}', "composer lint"),
    ],
)
def test_other_runners(repo, name, text, command):
    [found] = after_change(repo, f"`{command}`", {name: text}, {name: ("lint", "style")})
    assert found.startswith("1 warning missing-command: ")


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("- `--tries <n>`: How often. Default: `3`", ["1 warning changed-value: --tries is 5 now, not 3"]),
        ("`retry_limit` defaults to 3.", ["1 warning changed-value: retry_limit is 5 now, not 3"]),
        ("Set `retry_limit=3` for a slow host.", ["1 suspect changed-value: retry_limit is 5 now, not 3"]),
    ],
)  # fmt: skip
def test_defaults(repo, page, expected):
    code = (
        'p.add_argument(\n    "--tries",\n    default=3,\n)\ndef ship(retry_limit=3):\n    pass\n'
    )
    assert after_change(repo, page, {"a.py": code}, {"a.py": code.replace("3", "5")}) == expected


RUNTIMES = [
    ("pyproject.toml", '[project]\nrequires-python = ">=3.9"\n', "3.9", "3.11", "Python"),
    ("package.json", '{"engines": {"node": ">=18"}}', "18", "20", "Node.js"),
    ("go.mod", "module a.org/a\n\ngo 1.21\n", "1.21", "1.24", "Go"),
    ("Cargo.toml", '[package]\nname = "a"\nrust-version = "1.75"\n', "1.75", "1.85", "Rust"),
    ("pom.xml", "<project><properties><java.version>17</java.version></properties></project>", "17", "21", "JDK"),
    ("a.gemspec", 'Gem::Specification.new do |s|\n  s.required_ruby_version = ">= 2.7"\nend\n', "2.7", "3.1", "Ruby"),
    ("composer.json", '{"require": {"php": "^7.4"}}', "7.4", "8.1", "PHP"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "text", "old", "new", "word"), RUNTIMES)
def test_runtimes(repo, name, text, old, new, word):
    page = f"It needs {word}\N{NO-BREAK SPACE}{old} or later.\n\nSince {word} {old} it is quick.\n\nTry {word} 99.\n"
    [found] = after_change(repo, page, {name: text}, {name: (old, new)})
    assert found.startswith("1 warning changed-version: ") and found.endswith(
        f"{new} or later now, not {old}"
    )


def test_dependencies(repo):
    manifest = '{"dependencies": {"react": "^18.2.0", "vite": "^5.0.0", "left-pad": "^1.0.0"}}'
    now = '{"dependencies": {"react": "^19.0.0", "vite": "^5.4.0"}}'
    page = "- React 18\n- Vite 5\n- `left-pad`\n"
    assert after_change(repo, page, {"package.json": manifest}, {"package.json": now}) == [
        "1 warning changed-version: react is 19.0.0 now, not 18",
        "3 warning missing-package: left-pad is no longer a dependency",
    ]


@pytest.mark.parametrize(("version", "count"), [("1.3.0", 1), ("1.3.0.dev0", 0)])
def test_the_projects_own_version_counts_once_it_is_released(repo, version, count):
    page = '```toml\nshop = "1.2.0"\n```\n\nshop 1.2.0 brought carts.\n'
    manifest = {"pyproject.toml": '[project]\nname = "shop"\nversion = "1.2.0"\n'}
    found = in_a_guide(repo, page, manifest, {"pyproject.toml": ("1.2.0", version)}, "README.md")
    assert found == ["2 warning changed-version: shop is 1.3.0 now, not 1.2.0"] * count


@pytest.mark.parametrize("change", [("old", "new"), ("shop", "shop/v2")])
def test_a_package_under_its_old_name(repo, change):
    page = "```sh\ngo get example.org/old/shop\n```\n"
    manifest = {"go.mod": "module example.org/old/shop\n"}
    assert in_a_guide(repo, page, manifest, {"go.mod": change}) == [
        "2 warning missing-package: the package example.org/old/shop no longer exists"
    ]


@pytest.mark.parametrize(("added", "grade"), [(2, ""), (6, "suspect"), (20, "warning")])
def test_line_numbers(repo, added, grade):
    after = {"a.py": "A = 1\n" * added + CART}
    found = after_change(repo, "See `a.py:2`.\n", {"a.py": CART}, after)
    message = f"1 {grade} changed-line: what stood at a.py:2 is at line {2 + added} now"
    assert found == [message] * bool(grade)


@pytest.mark.parametrize(("rest", "count"), [("", 1), (" It is deprecated.", 0)])
def test_a_page_may_say_that_a_flag_is_deprecated(repo, rest, count):
    code = 'parser.add_argument("--dry-run")\n'
    after = {"a.py": code + 'warn("--dry-run is deprecated")\n'}
    found = after_change(repo, f"Pass `--dry-run`.{rest}", {"a.py": code}, after)
    assert found == ["1 suspect changed-to-deprecated: --dry-run is deprecated"] * count


def test_uncommitted_changes_count_for_every_kind(repo):
    code = CART + 'parser.add_argument("--dry-run")\n'
    manifest = '[project]\nrequires-python = ">=3.9"\n'
    page = "`OrderBook.total_due`\n\n`--dry-run`\n\nIt needs Python 3.9+.\n"
    repo.commit({"a.py": code, "pyproject.toml": manifest} | kb({"a.md": page}))
    repo.write(
        {"a.py": "class OrderBook:\n    pass\n", "pyproject.toml": manifest.replace("9", "12")}
    )
    uncommitted = drift(repo)
    repo.commit()
    assert (len(uncommitted), drift(repo)) == (3, uncommitted)


@pytest.mark.parametrize(
    ("page", "count"),
    [
        ("## Installing\n\nIt requires Python 3.9+.", 1),
        ("## Markers\n\nThat one requires Python 3.9+.", 0),
        ("## Installing\n\nIf you use Python 3.9+, it is quicker.", 0),
        ('## Installing\n\n```toml\npython = ">=3.9"\n```', 0),
    ],
)
def test_a_guides_version_may_be_its_readers(repo, page, count):
    manifest = {"pyproject.toml": '[project]\nrequires-python = ">=3.9"\n'}
    assert len(in_a_guide(repo, page, manifest, {"pyproject.toml": ("3.9", "3.11")})) == count


def test_a_line_number_in_a_traceback_is_no_claim(repo):
    page = "```\npanicked at a.py:2\n```\n"
    assert after_change(repo, page, {"a.py": CART}, {"a.py": "A = 1\n" * 20 + CART}) == []


def test_a_tool_goes_by_its_string(repo):
    after = {"a.py": "A = 1\n", "Tools.java": 'class Tools { @Tool("/list_all") void list() {} }\n'}
    assert after_change(repo, "`list_all()`", {"a.py": "def list_all():\n    pass\n"}, after) == []


def test_a_key_that_a_test_still_gives_is_read_by_something(repo):
    before = {"a.py": 'A = {"max_age": 1}\n', "tests/test_a.py": 'run({"max_age": 2})\n'}
    assert after_change(repo, "```yaml\nmax_age: 3\n```", before, {"a.py": "A = {}\n"}) == []


@pytest.mark.parametrize("now", ["%: common-% ;\ncommon-run-web:\n\tgo\n", "run-%:\n\tgo $*\n"])
def test_a_pattern_rule_keeps_a_target(repo, now):
    before = {"Makefile": "run-web:\n\tgo\n"}
    assert after_change(repo, "`make run-web`", before, {"Makefile": now}) == []


def test_a_file_gives_its_name_to_what_it_registers(repo):
    before = {"tools/price_curve.rs": 'fn name() -> Name { Name("price_curve") }\n'}
    assert after_change(repo, "`price_curve`", before, dict.fromkeys(before)) == [
        "1 warning missing-symbol: price_curve is no longer in the source"
    ]


@pytest.mark.parametrize(
    ("name", "code", "signature"),
    [
        ("a.go", "package a\nfunc %s {}\n", "Ship(parcel string, express bool)"),
        ("A.java", "class A { void %s {} }\n", "ship(Parcel parcel, boolean express)"),
        ("a.cpp", "void %s {}\n", "ship(const Parcel &parcel, bool express)"),
        ("a.php", "<?php function %s {}\n", "ship($parcel, bool $express)"),
    ],
)
def test_a_signature_with_a_parameter_too_many(repo, name, code, signature):
    shorter = signature.partition(",")[0] + ")"
    [found] = after_change(repo, f"`{signature}`", {name: code % signature}, {name: code % shorter})
    assert found.startswith("1 warning missing-parameter: ") and found.endswith("takes express")


def test_a_variable_that_only_a_script_still_sets(repo):
    before = {"a.py": 'os.getenv("SHOP_WORKERS")\n', "ci.sh": "export SHOP_WORKERS=3\n"}
    assert after_change(repo, "`SHOP_WORKERS`", before, {"a.py": ("WORKERS", "JOBS")}) == [
        "1 suspect missing-symbol: SHOP_WORKERS is no longer in the source"
    ]


@pytest.mark.parametrize(
    ("page", "name", "text", "change", "message"),
    [
        ("`keep_alive`", "a.go", 'package a\ntype C struct {\n\tKeepAlive int `yaml:"keep_alive"`\n}\n', ("keep_alive", "persist"), "the key keep_alive is"),
        ("`Basket#is_empty?`", "a.rb", "class Basket\n  def is_empty?\n  end\nend\nclass Box\n  def is_empty?\n  end\nend\n", ("is_empty?", "full?"), "is_empty is no longer in Basket"),
        ("`serde_yaml`", "Cargo.toml", '[dependencies]\nserde_yaml = "1"\n', ("serde_yaml", "toml"), "serde_yaml is no longer a dependency"),
        ("`shop-admin list`", "pyproject.toml", '[project.scripts]\nshop-admin = "a:b"\n', ("shop-admin", "till"), "the program shop-admin no"),
        ("The minimum Rust version is 1.70.", "Cargo.toml", '[package]\nrust-version = "1.70"\n', ("70", "80"), "rust is 1.80 or later now"),
    ],
)  # fmt: skip
def test_less_usual_spellings(repo, page, name, text, change, message):
    [found] = after_change(repo, page, {name: text}, {name: change})
    assert found.startswith("1 warning ") and message in found


def test_a_pattern_names_its_folder(repo):
    files = {"src/jobs/a.py": "A = 1\n"}
    assert after_change(repo, "`src/jobs/*.py`", files, dict.fromkeys(files)) == [
        "1 warning missing-path: src/jobs/ no longer exists"
    ]


@pytest.mark.parametrize(
    "after",
    [
        {"Makefile": "include Makefile.shared.in\n", "Makefile.shared.in": "lint:\n\truff\n"},
        {"Makefile": "jobs = \\\n\tlint \\\n\ttest\n$(jobs):\n\trun $@\n"},
    ],
)
def test_a_target_may_be_included_or_listed(repo, after):
    assert after_change(repo, "`make lint`", {"Makefile": "lint:\n\truff\n"}, after) == []


@pytest.mark.parametrize(
    "page",
    [
        "```sh\npip install shop-books\n```\n\nThen use `OrderBook`.\n",
        "Like [`OrderBook`](https://github.com/someone/else/blob/main/a.py).\n",
    ],
)
def test_a_name_may_live_on_in_another_package(repo, page):
    assert in_a_guide(repo, page, PROJECT | {"shop/a.py": CART}, {"shop/a.py": "A = 1\n"}) == []
