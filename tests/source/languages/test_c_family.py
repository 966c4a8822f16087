import pytest
from source_facts import facts, listed


@pytest.mark.parametrize("path", ["a.c", "a.h"])
def test_c(path):
    found = facts(
        path,
        """
        #define LIMIT (1000) /* #define OLD 1 */
        #define NAME "shop" // its name
        #define MAX(a, b) \\
            ((a) > (b) ? (a) : (b))
        struct elsewhere;
        typedef struct { int size, *items[2]; union { int id; }; void (*on_add)(int); } cart;
        typedef struct line { int sku; } line_t;
        enum size { SMALL = 1 };
        static const int tries = 3;
        SHOP_API cart *cart_new(const char *owner);
        #ifdef WIDE
        int total(long net) {
        #else
        int total(int net) {
        #endif
            int local = 1;
        }
        """,
    )
    assert listed(found) == [
        "constant LIMIT = 1000",
        "constant NAME = shop",
        "function MAX(a, b)",
        "type cart",
        "member cart.size",
        "member cart.items",
        "member cart.id",
        "member cart.on_add",
        "type line",
        "member line.sku",
        "type line_t < line",
        "type size",
        "member size.SMALL = 1",
        "constant SMALL = 1",
        "constant tries = 3",
        "function cart_new(owner)",
        "function total(net)",
    ]
    assert [found.named(name)[0].line for name in ("MAX", "total")] == [3, 12]
    assert not found.has_errors


def test_cpp():
    found = facts(
        "a.cc",
        """
        namespace shop {
        template <class T>
        class SHOP_API Cart final : public base::Priced<T> {
          Q_OBJECT
         public:
          explicit Cart(int size = 3);
          ~Cart();
          T& add(const T& item, int count = 1) SHOP_LOCKS(mutex_);
          enum class Size { kSmall };
          int limit_{9};
        };
        using Basket = Cart<int>;
        }
        int* shop::Cart<int>::total(bool net) const { struct Local {}; }
        TEST(Cart, Adds) { int local; }
        """,
    )
    assert listed(found) == [
        "type shop(...)",
        "type Cart(size=3) < Priced",
        "function Cart.add(item, count=1)",
        "type Cart.Size",
        "member Size.kSmall",
        "member Cart.limit_ = 9",
        "type Basket < Cart",
        "function Cart.total(net)",
    ]
    assert not found.has_errors


@pytest.mark.parametrize(
    "source",
    [
        "SHOP_API(int) total(int net);",
        "SHOP_RESULT\ntotal(int net);",
        "int SHOP_CALL total(int net);",
        "extern int total(int net) __THROW __attribute__((nonnull(1)));",
        "SHOP_DECLARE(cart)\nint total(int net);",
        "typedef void (SHOP_CALL *handler)(int);\nint total(int net);",
        "namespace shop SHOP_VISIBLE(default) { int total(int net); }",
        '#ifdef __cplusplus\nextern "C" {\n#endif\nint total(int net);\n#ifdef __cplusplus\n}\n#endif',
    ],
)
def test_macros_around_a_prototype(source):
    found = facts("a.h", source)
    assert listed(found, "function") == ["function total(net)"]
    assert not found.has_errors


def test_command_lines_and_variables():
    found = facts(
        "a.cc",
        """
        DEFINE_int32(max_tries, 3, "unlike --force");
        ABSL_FLAG(bool, color, true, "");
        int main() {
          static struct option options[] = {{"dry-run", no_argument, 0, 'n'}, /* {"old"}, */ {0}};
          struct word words[] = {{"not-one", 1}};
          app.add_option("-w,--wait", wait, "Seconds")->default_val(5)->envname("SHOP_WAIT");
          app.add_subcommand("sync", "Pulls");
          std::getenv("SHOP_URL");  // getenv("OLD")
        }
        """,
    )
    assert listed(found, "flag", "subcommand", "variable") == [
        "flag --dry-run",
        "flag --max_tries = 3",
        "flag --color = true",
        "flag --wait = 5",
        "variable SHOP_WAIT",
        "subcommand sync",
        "variable SHOP_URL",
    ]


def test_comments_and_strings_are_no_code():
    found = facts(
        "a.cc",
        """#define A "in_macro" // in_comment\nint x = f(1'0'0, '"', R"z(raw )" /*)z", y);""",
    )
    assert found.identifiers == {"define", "A", "int", "x", "f", "y"}
    assert found.quoted == {"inmacro", "raw"}
