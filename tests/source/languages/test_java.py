from source_facts import facts, listed


def test_definitions():
    found = facts(
        "A.java",
        """
        class Cart<T> extends shop.Base<T> implements Priced, Named {
            static final int LIMIT = 1_000, SPARE; // int old;
            Cart(String owner) {}
            Cart(String owner, int size) {}
            void add(T item) { class Local {} new Runnable() { public void run() {} }; }
            @Override
            void add(final T... items) {}
            enum Size { SMALL(1); int grams; }
        }
        record Line(String sku) implements Priced {}
        interface Priced extends Named { int ZERO = 0; }
        @interface Retry { int times() default 3; }
        class Parcel { @lombok.Getter int weight; }
        """,
    )
    assert listed(found) == [
        "type Cart(owner, size) < Base, Priced, Named",
        "member Cart.LIMIT = 1000",
        "member Cart.SPARE",
        "function Cart.add(item)",
        "function Cart.add(items)",
        "type Cart.Size",
        "member Size.SMALL",
        "member Size.grams",
        "type Line(sku) < Priced",
        "member Line.sku",
        "type Priced < Named",
        "member Priced.ZERO = 0",
        "type Retry(times=3)",
        "member Retry.times = 3",
        "type Parcel(...)",
        "member Parcel.weight",
    ]
    assert [fact.line for fact in found.named("add")] == [5, 7]


def test_command_lines_and_settings():
    found = facts(
        "A.java",
        """
        @Command(name = "sync", aliases = {"pull"})
        class Sync {
            @Option(names = {"-t", "--tries"}, description = "--force is unlike it") int tries = 3;
            @Option(names = "--color", negatable = true) boolean color;
            @Parameter(names = "--host") String host;
            Sync(@Value("${shop.port:80}") int port, @Value("${SHOP_URL}") String url) {
                System.getenv().getOrDefault("SHOP_MODE", "fast"); // System.getenv("OLD");
                System.getProperty("debug", "false");
                headers.get("NOT_ONE");
            }
        }
        @ConfigurationProperties(prefix = "shop.cache")
        class Cache { static final int MAX = 9; int maxSize = 5; static class Disk { String path; } }
        class SyncTest { @Parameters(name = "{0}") static void cases() {} }
        """,
    )
    assert listed(found, "flag", "subcommand", "variable", "key") == [
        "flag --tries = 3",
        "flag --color",
        "flag --no-color",
        "flag --host",
        "key shop",
        "key shop.port = 80",
        "variable SHOP_URL",
        "subcommand sync",
        "subcommand pull",
        "key cache.max-size = 5",
        "key path",
        "variable SHOP_MODE = fast",
        "key debug = false",
    ]


def test_comments_and_strings_are_no_code():
    found = facts(
        "A.java", '/** in_doc */ class A { String b = """\n "in_block" // too\\n""" + \'"\' + c; }'
    )
    assert found.identifiers == {"class", "A", "String", "b", "c"}
    assert found.quoted == {"inblock", "too"}
