from source_facts import facts, listed

from mem.source.facts import Parameter


def test_definitions():
    found = facts(
        "a.py",
        """
        from shop.tax import RATE, vat as tax
        LIMIT: int = 1_000

        class Basket(Base, shop.Priced[T]):
            size = Field(3)

            def __init__(self, owner, express=False):
                self.owner = owner

            @property
            async def total_due(self, **extras):
                local = 1

        if WINDOWS:
            def ship(parcel, *, tries: int = 3): ...
        """,
    )
    assert listed(found) == [
        "import RATE",
        "import tax",
        "constant LIMIT = 1000",
        "type Basket(owner, express=false) < Base, Priced",
        "member Basket.size = 3",
        "function Basket.__init__(owner, express=false)",
        "function Basket.total_due(extras, ...)",
        "function ship(parcel, tries=3)",
        "member Basket.owner",
    ]
    [ship] = found.named("ship")
    assert (ship.line, ship.parameters[1]) == (15, Parameter("tries", "3"))


def test_command_lines_and_settings():
    found = facts(
        "a.py",
        """
        parser.add_argument("-n", "--dry-run", default=3, help="unlike --force")
        commands.add_parser("sync")
        subprocess.run(["git", "--no-pager"])
        os.environ.get("SHOP_PORT", "80"), os.environ["SHOP_URL"], {"keepAlive": 5}

        @app.command()
        def clear_cache(older_than: int = typer.Option(7), name: str = typer.Argument("")): ...
        """,
    )
    assert listed(found, "flag", "subcommand", "variable", "key") == [
        "subcommand clear-cache",
        "flag --older-than = 7",
        "flag --dry-run = 3",
        "subcommand sync",
        "variable SHOP_PORT = 80",
        "variable SHOP_URL",
        "key keepAlive = 5",
    ]


def test_comments_and_strings_are_no_code():
    found = facts("a.py", '"""in_doc"""\nx = "in_text" + f"{in_code} # not"  # in_comment\n')
    assert found.identifiers == {"x", "f", "in_code"}
    assert (found.literals, found.quoted) == ({"in_text"}, {"intext", "not"})
