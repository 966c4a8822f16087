from source_facts import facts, listed


def test_definitions():
    found = facts(
        "a.kt",
        """
        const val LIMIT = 1_000 // val old = 1

        class Cart<T>(val size: Int = 3, owner: String) : shop.Base<T>(owner), Priced by prices {
            constructor(express: Boolean = false) : this(1, "")

            fun add(item: T, count: Int = 1) {
                val local = 1
            }

            companion object {
                fun empty() = Cart()
            }
        }

        enum class Size { SMALL, LARGE }
        typealias Basket = Cart<Item>
        fun Cart<Item>?.total(): Int = 0
        fun Cart.Companion.full() = Cart()
        fun <T> T.logged() = this
        val Cart.isEmpty: Boolean get() = size == 0
        """,
    )
    assert listed(found) == [
        "constant LIMIT = 1000",
        "type Cart(size=3, owner, express=false) < Base, Priced",
        "member Cart.size = 3",
        "function Cart.add(item, count=1)",
        "function Cart.empty",
        "type Size",
        "member Size.SMALL",
        "member Size.LARGE",
        "type Basket < Cart",
        "function Cart.total",
        "function Cart.full",
        "function logged",
        "member Cart.isEmpty",
    ]


def test_command_lines_and_settings():
    found = facts(
        "a.kt",
        r"""
        class ClearCacheCommand : CliktCommand() {
            val maxTries by option(help = "unlike --force", envvar = "SHOP_TRIES").int().default(3)
            val paint by option("-c", "--color").flag("--plain", default = true)
            val path by argument("--not-one")
        }

        abstract class Shared : CliktCommand()

        class Sync(@Value("\${shop.port:80}") val port: Int) : CliktCommand(name = "pull") {
            override fun run() = println(System.getenv("SHOP_URL"))
        }
        """,
    )
    assert listed(found, "flag", "subcommand", "variable", "key") == [
        "flag --max-tries = 3",
        "variable SHOP_TRIES = 3",
        "flag --color = true",
        "flag --plain",
        "subcommand clear-cache",
        "key shop",
        "key shop.port = 80",
        "subcommand pull",
        "variable SHOP_URL",
    ]


def test_comments_and_strings_are_no_code():
    found = facts(
        "a.kt", '/* a /* in_nested */ */\nval x = "in_text $short ${long}" + """// raw $y"""\n'
    )
    assert found.identifiers == {"val", "x", "short", "long", "y"}
    assert found.quoted == {"intext", "raw"}


def test_files_that_the_grammar_misreads():
    annotated = facts(
        "a.kt",
        "\n\n@Marker\nannotation class Dsl\n\n@Dsl\n@Tag(A::class)\nclass Cart\n\n@Dsl\nclass Line\n",
    )
    assert [(fact.name, fact.line) for fact in annotated.defined] == [
        ("Dsl", 3),
        ("Cart", 7),
        ("Line", 10),
    ]
    found = facts(
        "a.kt",
        """
        class Cart {
            @Option(names = ["--label"])
            var label = "{"

            fun clear() {
                val bit = 1
                set = set or bit
                in1.close()
            }

            fun total() = "<${size}>" // }
        }
        """,
    )
    assert found.has_errors
    assert listed(found, "type", "member", "function", "constant") == [
        "type Cart",
        "member Cart.label = {",
        "function Cart.clear",
        "function Cart.total",
    ]
