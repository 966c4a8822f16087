"""Each kind of drift in each language that has it, beside a decoy that must stay quiet."""

import pytest
from drift_pages import after_change

# `Basket` and `Invoice` both have `total_due`.
TYPES = {
    "a.py": "class Basket:\n    def total_due(self):\n        return 1\n\nclass Invoice:\n    def total_due(self):\n        return 2\n",
    "a.js": "class Basket {\n  total_due() { return 1; }\n}\nclass Invoice {\n  total_due() { return 2; }\n}\n",
    "a.ts": "class Basket {\n  total_due(): number { return 1; }\n}\nclass Invoice {\n  total_due(): number { return 2; }\n}\n",
    "a.go": "package a\ntype Basket struct{}\nfunc (b Basket) total_due() int { return 1 }\ntype Invoice struct{}\nfunc (i Invoice) total_due() int { return 2 }\n",
    "a.rs": "struct Basket;\nimpl Basket {\n    fn total_due(&self) -> u8 { 1 }\n}\nstruct Invoice;\nimpl Invoice {\n    fn total_due(&self) -> u8 { 2 }\n}\n",
    "A.java": "class Basket {\n  int total_due() { return 1; }\n}\nclass Invoice {\n  int total_due() { return 2; }\n}\n",
    "a.kt": "class Basket {\n    fun total_due(): Int { return 1 }\n}\nclass Invoice {\n    fun total_due(): Int { return 2 }\n}\n",
    "A.cs": "class Basket {\n  int total_due() { return 1; }\n}\nclass Invoice {\n  int total_due() { return 2; }\n}\n",
    "a.c": "struct Basket {\n  int total_due;\n};\nstruct Invoice {\n  int total_due;\n};\n",
    "a.cpp": "class Basket {\n  int total_due() { return 1; }\n};\nclass Invoice {\n  int total_due() { return 2; }\n};\n",
    "a.php": "<?php\nclass Basket {\n  function total_due() { return 1; }\n}\nclass Invoice {\n  function total_due() { return 2; }\n}\n",
}  # fmt: skip
FUNCTIONS = {
    "a.py": "def ship_parcel(parcel, express_mode=False):\n    pass\n",
    "a.js": "function ship_parcel(parcel, express_mode) {}\n",
    "a.ts": "function ship_parcel(parcel: string, express_mode: boolean) {}\n",
    "a.go": "package a\nfunc ship_parcel(parcel string, express_mode bool) {}\n",
    "a.rs": "fn ship_parcel(parcel: u8, express_mode: bool) {}\n",
    "A.java": "class A {\n  void ship_parcel(int parcel, boolean express_mode) {}\n}\n",
    "a.kt": "fun ship_parcel(parcel: Int, express_mode: Boolean) {}\n",
    "A.cs": "class A {\n  void ship_parcel(int parcel, bool express_mode) {}\n}\n",
    "a.c": "void ship_parcel(int parcel, int express_mode) {}\n",
    "a.cpp": "void ship_parcel(int parcel, bool express_mode) {}\n",
    "a.rb": "def ship_parcel(parcel, express_mode: false)\nend\n",
    "a.php": "<?php\nfunction ship_parcel($parcel, $express_mode) {}\n",
}  # fmt: skip
# A function, and what a comment looks like.
NAMES = {
    "a.py": ("def load_all():\n    pass\n", "#"),
    "a.js": ("const trim = /\\/*$/;\nfunction load_all() {}\n", "//"),
    "a.ts": ("export function load_all(): void {}\n", "//"),
    "a.go": ("package a\nfunc load_all() {}\n", "//"),
    "a.rs": ("fn load_all() {}\n", "//"),
    "A.java": ("class A {\n  void load_all() {}\n}\n", "//"),
    "a.kt": ("fun load_all() {}\n", "//"),
    "A.cs": ("class A {\n  void load_all() {}\n}\n", "//"),
    "a.c": ("void load_all(void) {}\n", "//"),
    "a.cpp": ("void load_all() {}\n", "//"),
    "a.rb": ("def load_all\nend\n", "#"),
    "a.php": ("<?php\nfunction load_all() {}\n", "//"),
    "a.sh": ("load_all() {\n  true\n}\n", "#"),
}
FLAGS = {
    "a.py": 'parser.add_argument("--dry-run")\nparser.add_argument("--keep-going")\n',
    "b.py": "@app.command()\ndef go(dry_run: bool = False, keep_going: bool = False):\n    pass\n",
    "a.js": 'program.option("--dry-run", "Look").option("--keep-going", "Go on");\n',
    "a.ts": 'program.option("--dry-run", "Look").option("--keep-going", "Go on");\n',
    "a.go": 'package a\nfunc init() {\n\tflag.Bool("dry-run", false, "Look")\n\tflag.Bool("keep-going", false, "Go on")\n}\n',
    "a.rs": "#[derive(Parser)]\nstruct Cli {\n    #[arg(long)]\n    dry_run: bool,\n    #[arg(long)]\n    keep_going: bool,\n}\n",
    "A.java": 'class A {\n  @Option(names = "--dry-run") boolean a;\n  @Option(names = "--keep-going") boolean b;\n}\n',
    "a.kt": 'class Go : CliktCommand() {\n    val a by option("--dry-run").flag()\n    val b by option("--keep-going").flag()\n}\n',
    "A.cs": 'class A {\n  void F() {\n    var a = new Option<bool>("--dry-run");\n    var b = new Option<bool>("--keep-going");\n  }\n}\n',
    "a.c": 'struct option all[] = {\n  {"dry-run", no_argument, 0, 1},\n  {"keep-going", no_argument, 0, 2},\n};\n',
    "a.cpp": 'void f() {\n  app.add_flag("--dry-run", a);\n  app.add_flag("--keep-going", b);\n}\n',
    "a.rb": 'opts.on("--dry-run", "Look")\nopts.on("--keep-going", "Go on")\n',
    "a.php": "<?php\nclass A extends Command { function f() {\n$this->addOption('dry-run');\n$this->addOption('keep-going');\n} }\n",
    "a.sh": 'case "$1" in\n  --dry-run) a=1 ;;\n  --keep-going) b=1 ;;\nesac\n',
}  # fmt: skip
SUBCOMMANDS = {
    "a.py": 'commands.add_parser("publish")\ncommands.add_parser("serve")\n',
    "a.js": 'program.command("publish");\nprogram.command("serve");\n',
    "a.ts": 'program.command("publish");\nprogram.command("serve");\n',
    "a.go": 'package a\nvar a = &cobra.Command{Use: "publish"}\nvar b = &cobra.Command{Use: "serve"}\n',
    "a.rs": "#[derive(Subcommand)]\nenum Verb {\n    Publish,\n    Serve,\n}\n",
    "A.java": '@Command(name = "publish") class A {}\n@Command(name = "serve") class B {}\n',
    "a.kt": 'class A : CliktCommand(name = "publish")\nclass B : CliktCommand(name = "serve")\n',
    "A.cs": 'class A {\n  void F() {\n    var a = new Command("publish");\n    var b = new Command("serve");\n  }\n}\n',
    "a.cpp": 'void f() {\n  app.add_subcommand("publish");\n  app.add_subcommand("serve");\n}\n',
    "a.rb": 'desc "publish DIR", "Send"\ndesc "serve DIR", "Show"\n',
    "a.php": "<?php\n#[AsCommand(name: 'publish')] class A {}\n#[AsCommand(name: 'serve')] class B {}\n",
    "a.sh": 'case "$1" in\n  publish) a ;;\n  serve) b ;;\nesac\n',
}  # fmt: skip
# Each reads the variable `{}`.
VARIABLES = {
    "a.py": 'os.getenv("{}")\n',
    "a.js": "use(process.env.{});\n",
    "a.ts": "use(process.env.{});\n",
    "a.go": 'var _ = os.Getenv("{}")\n',
    "a.rs": 'fn f() {{ std::env::var("{}"); }}\n',
    "A.java": 'class A {{ void f() {{ System.getenv("{}"); }} }}\n',
    "a.kt": 'fun f() {{ System.getenv("{}") }}\n',
    "A.cs": 'class A {{ void F() {{ Environment.GetEnvironmentVariable("{}"); }} }}\n',
    "a.c": 'void f(void) {{ getenv("{}"); }}\n',
    "a.cpp": 'void f() {{ std::getenv("{}"); }}\n',
    "a.rb": 'ENV["{}"]\n',
    "a.php": "<?php getenv('{}'); ?>\n",
    "a.sh": 'echo "${{{}:-1}}"\n',
}
# Each has the settings `keep_alive` and `max_size`, in its own spelling.
KEYS = {
    "a.py": 'DEFAULTS = {"keep_alive": 5, "max_size": 9}\n',
    "a.js": "export const DEFAULTS = { keep_alive: 5, max_size: 9 };\n",
    "a.ts": "export interface Config {\n  keepAlive: number;\n  maxSize: number;\n}\n",
    "a.go": 'package a\ntype Config struct {\n\tA int `yaml:"keep_alive"`\n\tB int `yaml:"max_size"`\n}\n',
    "a.rs": "#[derive(Deserialize)]\nstruct Config {\n    keep_alive: u8,\n    max_size: u8,\n}\n",
    "A.java": "class Config {\n  int keepAlive;\n  int maxSize;\n}\n",
    "a.kt": "data class Config(val keepAlive: Int, val maxSize: Int)\n",
    "A.cs": "class Config {\n  public int KeepAlive { get; set; }\n  public int MaxSize { get; set; }\n}\n",
    "a.c": "struct config {\n  int keep_alive;\n  int max_size;\n};\n",
    "a.cpp": "struct Config {\n  int keep_alive;\n  int max_size;\n};\n",
    "a.rb": "DEFAULTS = { keep_alive: 5, max_size: 9 }\n",
    "a.php": "<?php\nreturn ['keep_alive' => 5, 'max_size' => 9];\n",
}  # fmt: skip
# Each gives `{}` the value 3.
VALUES = {
    "a.py": "{} = 3\n",
    "a.js": "export const {} = 3;\n",
    "a.ts": "export const {}: number = 3;\n",
    "a.go": "const {} = 3\n",
    "a.rs": "const {}: u8 = 3;\n",
    "A.java": "class A {{ static final int {} = 3; }}\n",
    "a.kt": "const val {} = 3\n",
    "A.cs": "class A {{ const int {} = 3; }}\n",
    "a.c": "#define {} 3\n",
    "a.cpp": "constexpr int {} = 3;\n",
    "a.rb": "{} = 3\n",
    "a.php": "<?php const {} = 3; ?>\n",
    "a.sh": "readonly {}=3\n",
}
# A function, and how to mark it.
DEPRECATIONS = {
    "a.py": ("def load_all():\n    pass\n", '@deprecated("no")\ndef'),
    "a.js": ("function load_all() {}\n", "/** @deprecated */\nfunction"),
    "a.ts": ("function load_all(): void {}\n", "/**\n * @deprecated Use another.\n */\nfunction"),
    "a.go": ("func load_all() {}\n", "// Deprecated: use another.\nfunc"),
    "a.rs": ("fn load_all() {}\n", "#[deprecated]\nfn"),
    "A.java": ("void load_all() {}\n", "@Deprecated\nvoid"),
    "a.kt": ("fun load_all() {}\n", '@Deprecated("no")\nfun'),
    "A.cs": ("void load_all() {}\n", "[Obsolete]\nvoid"),
    "a.cpp": ("void load_all() {}\n", "[[deprecated]]\nvoid"),
    "a.rb": ("def load_all\nend\n", "# @deprecated\ndef"),
    "a.php": ("function load_all() {}\n", "/** @deprecated */\nfunction"),
}
PROGRAM = {"pyproject.toml": '[project]\nname = "shop"\n'}


@pytest.mark.parametrize("name", NAMES)
def test_a_function_is_gone_though_a_comment_names_it_and_not_if_it_only_moved(repo, name):
    code, comment = NAMES[name]
    kept = code.replace("load_all", "save_all")
    before = {name: code, f"old/{name}": kept + "\n" * 9}
    after = {name: kept + f"{comment} load_all is gone\n", f"old/{name}": None}
    assert after_change(repo, "`load_all()`\n\n`save_all()`\n", before, after) == [
        "1 warning missing-symbol: load_all is no longer in the source"
    ]


@pytest.mark.parametrize("name", TYPES)
def test_a_member_belongs_to_its_type(repo, name):
    page = "`Basket.total_due`\n\n`Invoice.total_due`\n"
    assert after_change(repo, page, {name: TYPES[name]}, {name: ("total_due", "balance")}) == [
        "1 warning missing-symbol: total_due is no longer in Basket"
    ]


def test_a_ruby_class_may_get_a_member_from_any_module(repo):
    code = "class Basket\n  def total_due\n  end\nend\n"
    after = {"a.rb": "class Basket\nend\n", "b.rb": code.replace("class Basket", "module Totals")}
    assert after_change(repo, "`Basket#total_due`\n", {"a.rb": code}, after) == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_parameter_belongs_to_its_function(repo, name):
    page = "`ship_parcel(parcel, express_mode)`\n\n`recall(express_mode)`\n"
    before = {
        name: FUNCTIONS[name],
        f"other/{name}": FUNCTIONS[name].replace("ship_parcel", "recall"),
    }
    assert after_change(repo, page, before, {name: ("express_mode", "fast")}) == [
        "1 warning missing-parameter: ship_parcel no longer takes express_mode"
    ]


@pytest.mark.parametrize("name", FLAGS)
def test_flags(repo, name):
    page = "Run `shop --dry-run --keep-going`.\n\nOr `rsync --dry-run`.\n"
    old = "dry_run" if "dry_run" in FLAGS[name] else "dry-run"
    assert after_change(repo, page, PROGRAM | {name: FLAGS[name]}, {name: (old, "preview")}) == [
        "1 warning missing-option: the flag --dry-run no longer exists"
    ]


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_subcommands(repo, name):
    page = "```sh\nshop publish\nshop serve\nnpm publish\n```\n"
    change = ("Publish", "Ship") if name == "a.rs" else ("publish", "ship")
    assert after_change(repo, page, PROGRAM | {name: SUBCOMMANDS[name]}, {name: change}) == [
        "2 warning missing-option: the subcommand publish no longer exists"
    ]


@pytest.mark.parametrize("name", VARIABLES)
def test_variables(repo, name):
    code = "".join(map(VARIABLES[name].format, ("SHOP_URL", "SHOP_PORT")))
    page = "```sh\nexport SHOP_URL=x\nexport SHOP_PORT=1 OTHER_URL=y\n```\n"
    assert after_change(repo, page, PROGRAM | {name: code}, {name: ("SHOP_URL", "SHOP_DSN")}) == [
        "2 warning missing-symbol: SHOP_URL is no longer in the source"
    ]


@pytest.mark.parametrize("name", KEYS)
def test_keys(repo, name):
    code = KEYS[name]
    old = next(word for word in ("keep_alive", "keepAlive", "KeepAlive") if word in code)
    page = "```yaml\nkeep_alive: 1\nmax_size: 2\nanother_tools: 3\n```\n"
    assert after_change(repo, page, {name: code}, {name: (old, "idle")}) == [
        "2 warning missing-key: the key keep_alive is no longer in the source"
    ]


@pytest.mark.parametrize("name", VALUES)
def test_values(repo, name):
    code = "".join(map(VALUES[name].format, ("RETRY_LIMIT", "PAGE_SIZE")))
    page = "`RETRY_LIMIT` is 3.\n\n`PAGE_SIZE` is 3.\n"
    assert after_change(repo, page, {name: code}, {name: ("3", "5")}) == [
        "1 warning changed-value: RETRY_LIMIT is 5 now, not 3"
    ]


@pytest.mark.parametrize("name", DEPRECATIONS)
def test_deprecations(repo, name):
    function, marked = DEPRECATIONS[name]
    code = function + function.replace("load_all", "save_all")
    code = {"java": "class A {\n%s}\n", "cs": "class A {\n%s}\n", "php": "<?php\n%s"}.get(
        name.partition(".")[2], "%s"
    ) % code
    change = function.split()[0], marked
    assert after_change(repo, "`load_all()`\n\n`save_all()`\n", {name: code}, {name: change}) == [
        "1 suspect changed-to-deprecated: load_all is deprecated"
    ]


IMPORTS = {
    "python": ("shop/cart.py", "shop/orders.py", "class Basket:\n    pass\n", "from shop.cart import Basket\nfrom other.cart import Basket as B"),
    "rust": ("src/cart.rs", "src/orders.rs", "pub struct Basket;\n", "use shop::cart::Basket;\nuse other::cart::Basket;"),
    "java": ("src/org/shop/cart/Basket.java", "src/org/shop/orders/Basket.java", "class Basket {}\n", "import org.shop.cart.Basket;\nimport org.other.trolley.Basket;"),
    "kotlin": ("src/org/shop/cart/Basket.kt", "src/org/shop/orders/Basket.kt", "class Basket\n", "import org.shop.cart.Basket\nimport org.other.trolley.Basket"),
    "php": ("src/Cart/Basket.php", "src/Orders/Basket.php", "<?php\nclass Basket {}\n", "use Shop\\Cart\\Basket;\nuse Other\\Cart\\Basket;"),
    "go": ("cart/a.go", "orders/a.go", "package a\ntype Basket struct{}\n", "b := cart.Basket{}\nc := other.Basket{}"),
}  # fmt: skip


@pytest.mark.parametrize("language", IMPORTS)
def test_a_name_that_left_its_module(repo, language):
    old, new, code, example = IMPORTS[language]
    rest = code.replace("Basket", "Shelf")
    has_one_type = "Basket" in old
    before = PROGRAM | {old: code if has_one_type else rest + code.removeprefix("package a")}
    before[old.replace("Basket", "Shelf") if has_one_type else "x.txt"] = rest
    after = {old: None if has_one_type else rest, new: code}
    [found] = after_change(repo, f"```{language}\n{example}\n```\n", before, after)
    assert found.startswith("2 warning missing-symbol: Basket is no longer in ")


def test_a_language_without_a_parser_gives_no_warning_on_a_guess(repo):
    basket = "class Basket {\n  func total_due() {\n  }\n}\n"
    before = {"a.swift": basket + "func load_all() {\n}\n", "b.vue": "function join_url() {\n}\n"}
    after = {
        "a.swift": "class Basket {\n}\n" + basket.replace("Basket", "Invoice"),
        "b.vue": "const slashes = /\\/*$/;\nuse(join_url);\n",
    }
    page = "`Basket.total_due()`\n\n`join_url()`\n\n`load_all()`\n"
    assert after_change(repo, page, before, after) == [
        "5 warning missing-symbol: load_all is no longer in the source"
    ]
