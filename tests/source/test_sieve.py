import pytest
from source_facts import facts

from mem.source.deprecations import may_deprecate
from mem.source.facts import Kind
from mem.source.sieve import may_define

DECLARED = (Kind.TYPE, Kind.FUNCTION, Kind.CONSTANT, Kind.MEMBER)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "from cart import total\n"),
        ("a.py", "due = total(cart)\nprint(cart.total)\n"),
        ("a.py", "subtotal = total_due = 1\n"),
        ("a.go", 'package a\nvar help = "the total is due"\n'),
        ("a.rs", "fn due() { pay(Cart::total); }\n"),
        ("a.ts", "function due() { return total }\n"),
    ],
)
def test_a_use_is_no_reason_to_parse(path, text):
    assert not may_define(path, text, "total", DECLARED)


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.py", "# the total\n"), ("a.rs", "/// The total.\n"), ("a.java", "/**\n * A total.\n */")],
)
def test_a_comment_is_no_reason_to_parse_for_anything(path, text):
    assert not may_define(path, text, "total", [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.go", "package a\ntype Cart struct {\n\tmoney.total\n}\n"),
        ("a.js", "class Cart {\n  * total () {}\n}\n"),
        ("a.js", "/* in cents */ const total = 1\n"),
        ("a.js", "exports.total = () => 1\n"),
        ("a.js", "const { price, ...total } = cart\n"),
        ("a.js", 'class Cart { "total"() {} }\n'),
        ("a.js", "const quote = '\"', " + "a = 1, " * 40 + "total = 1\n"),
        ("a.js", "function Cart() {}\nCart.prototype.total    = function () {}\n"),
        ("a.go", "package a\nconst (total, due = 1, 2)\n"),
        ("a.java", "enum Mark { QUOTE('\"'), total(','); }\n"),
        ("a.cs", "class Cart {\n  int ICart.total() { return 1; }\n}\n"),
        ("a.kt", "fun Cart.total() = 1\n"),
        ("a.php", "<?php\n/**\n * @method int total()\n */\nclass Cart {}\n"),
        ("a.py", "class Cart:\n    def empty(self):\n        self.total: int = 0\n"),
        ("a.rb", "class Cart\n  def self.total; end\nend\n"),
    ],
)
def test_a_definition_that_looks_like_a_use_passes(path, text):
    assert facts(path, text).named("total", *DECLARED)


def test_code_in_a_string_that_looks_like_a_comment_passes():
    assert "year" in facts("a.js", "const banner = `\n * (c) ${year}\n`\n").identifiers
    assert "title" in facts("a.py", 'page = f"""\n# {title}\n"""\n').identifiers


def test_only_a_name_near_a_mark_may_be_deprecated():
    text = "// Deprecated: use Sum.\nfunc Total() {}\n" + "\n" * 40 + "func Sum() {}\n"
    assert may_deprecate("a.go", text, "Total")
    assert not may_deprecate("a.go", text, "Sum")


@pytest.mark.parametrize(("field", "key"), [("BaseURL", "baseURL"), ("offset_y", "offsetY")])
def test_a_key_may_be_spelt_in_any_style(field, key):
    assert may_define("a.go", f"package a\ntype Site struct {{\n\t{field} int\n}}\n", key, [])
