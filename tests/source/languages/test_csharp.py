from source_facts import facts, listed


def test_definitions():
    found = facts(
        "A.cs",
        """
        namespace Shop;

        partial class Cart<T>(int size = 3) : Shop.Base<T>(size), IPriced
        {
            const int Limit = 1_000; // int Old;
            public Cart(string owner) : this(1) { }
            public bool Express { get; set; } = true;
            public event Handler Changed;
        #if NET
            void Add(T item, int count = 1) { int Local() => 1; }
        #else
            void Add(params T[] items) { }
        #endif
        }
        enum Size { Small = 1 }
        record Line(string Sku);
        static class Extensions
        {
            static int Total(this Cart<int> cart, bool net) => 0;
            extension(Line line) { public int Price => 2; }
        }
        """,
    )
    assert listed(found) == [
        "type Cart(size=3, owner, ...) < Base, IPriced",
        "member Cart.Limit = 1000",
        "member Cart.Express = true",
        "member Cart.Changed",
        "function Cart.Add(item, count=1)",
        "function Cart.Add(items)",
        "type Size",
        "member Size.Small = 1",
        "type Line(Sku)",
        "member Line.Sku",
        "type Extensions",
        "function Extensions.Total(cart, net)",
        "function Cart.Total(net)",
        "member Line.Price = 2",
        "member Extensions.Price = 2",
    ]


def test_command_lines_and_settings():
    found = facts(
        "A.cs",
        """
        [Verb("sync", HelpText = "Pulls")]
        class Options
        {
            [Option('t', "tries", Default = 3, HelpText = "--force is unlike it")]
            public int MaxTries { get; set; }
            [CommandOption("-c|--color <WHEN>"), DefaultValue("auto")]
            public string Paint { get; set; }

            void Build()
            {
                Environment.GetEnvironmentVariable("SHOP_URL"); // GetEnvironmentVariable("OLD")
                app.AddCommand<Add>("add");
                settings.GetValue<int>("Shop:Port");
                var wait = new Option<int>("--wait", () => 5, "Seconds");
                Command clear = new("clear", "Empties it");
                var child = new Process("--not-one");
            }
        }
        """,
    )
    assert listed(found, "flag", "subcommand", "variable", "key") == [
        "flag --tries = 3",
        "flag --color = auto",
        "subcommand sync",
        "variable SHOP_URL",
        "subcommand add",
        "key Shop.Port",
        "flag --wait = 5",
        "subcommand clear",
    ]


def test_comments_and_strings_are_no_code():
    found = facts(
        "A.cs", '/// in_doc\nvar x = $"in_text {y}\\n" + @"verbatim\\" + """raw "// too" """;'
    )
    assert found.identifiers == {"var", "x", "y"}
    assert found.quoted == {"intext", "verbatim", "raw", "too"}


def test_a_body_may_be_a_keyword_alone():
    found = facts("A.cs", "class Cart { public Cart Self => this; }")
    assert listed(found) == ["type Cart", "member Cart.Self"]
