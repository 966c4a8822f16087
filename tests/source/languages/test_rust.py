from source_facts import facts, listed


def test_definitions():
    found = facts(
        "a.rs",
        """
        use std::io::Read;
        pub use tax::{self, rates::*, vat as levy};
        mod tax;
        pub const LIMIT: u32 = 1_000; // const OLD: u32 = 1;

        #[derive(Clone, serde::Serialize)]
        pub struct Cart<T> { pub r#type: T }
        enum Size { Small = 1, Custom { width: u8 } }
        trait Priced: Named + 'static { fn price(&self); }

        impl<T> Cart<T> {
            const MAX: u8 = 9;
            pub fn add(&mut self, mut item: T) { const LOCAL: u8 = 1; fn inner() {} }
        }
        impl<T> Deref for Cart<T> { type Target = Vec<T>; }
        impl<'a> Priced for &'a mut Parcel { fn price(&self) {} }
        impl<T: Priced> Taxed for T { fn tax(&self) {} }
        mod inline { pub fn ship() {} }
        macro_rules! cart { () => {} }
        """,
    )
    assert listed(found) == [
        "import tax",
        "import *",
        "import levy",
        "import tax",
        "constant LIMIT = 1000",
        "type Cart(type) < Clone, Serialize, Deref, Vec",
        "member Cart.type",
        "type Size",
        "member Size.Small = 1",
        "member Size.Custom",
        "member Custom.width",
        "type Priced < Named",
        "function Priced.price",
        "member Cart.MAX = 9",
        "function Cart.add(item)",
        "type Cart.Target < Vec",
        "type Parcel < Priced",
        "function Parcel.price",
        "function Taxed.tax",
        "type inline",
        "function ship",
        "function cart",
    ]


def test_items_inside_macros():
    found = facts(
        "a.rs",
        """
        cfg_if! { if #[cfg(unix)] { fn fork() {} } else { fn spawn() {} } }
        lazy_static! { static ref POOL: Pool = Pool::new(); }
        bitflags! {
            pub struct Mode: u8 { const READ = 1; }
        }
        impl Cart { getters!(size); }
        """,
    )
    assert listed(found) == [
        "function fork",
        "function spawn",
        "constant POOL",
        "type Mode",
        "member Mode.READ = 1",
        "type Cart(...)",
    ]
    assert found.named("READ")[0].line == 4


def test_tests_are_left_out():
    found = facts(
        "a.rs",
        """
        #[cfg(all(unix, test))]
        mod tests { fn fixture() { env::var("IN_MODULE"); } }
        #[tokio::test]
        // a comment between
        async fn adds() { env::var("IN_TEST"); }
        #[cfg(not(test))]
        fn live() { env::var("SHOP_URL"); }
        #[cfg(any(test, feature = "mock"))]
        fn mock() {}
        """,
    )
    assert listed(found) == ["function live", "function mock", "variable SHOP_URL"]


def test_derived_names():
    found = facts(
        "a.rs",
        """
        #[derive(Parser)]
        struct Cli {
            /// Unlike --force.
            #[arg(short, long, env = "SHOP_TRIES", default_value_t = 3, help = "a, long")]
            max_tries: u8,
            #[clap(long("colour"), alias = "color", alias = "hue", env)]
            paint: bool,
            path: PathBuf,
        }
        #[derive(clap::Subcommand)]
        enum Action {
            ClearHTTPCache { #[arg(long)] dry_run: bool },
            #[command(name = "ls", alias = "dir")]
            List,
            #[command(flatten)]
            Other(Other),
        }
        #[cfg_attr(feature = "serde", derive(Deserialize), serde(rename_all = "camelCase"))]
        struct Settings {
            keep_alive: u8,
            #[serde(rename(deserialize = "ttl"), alias = "age")]
            lifetime: u8,
            #[serde(skip)]
            cache: u8,
        }
        """,
    )
    assert listed(found, "flag", "subcommand", "variable", "key") == [
        "flag --max-tries = 3",
        "variable SHOP_TRIES = 3",
        "flag --colour",
        "flag --color",
        "flag --hue",
        "variable PAINT",
        "subcommand clear-http-cache",
        "flag --dry-run",
        "subcommand ls",
        "subcommand dir",
        "key keepAlive",
        "key ttl",
        "key age",
    ]


def test_builders():
    found = facts(
        "a.rs",
        """
        fn cli() {
            Command::new("shop").version("1").about("Sells")
                .arg(Arg::new("n").long("tries").env("SHOP_TRIES").default_value("3"))
                .arg(arg!(-c --config <FILE> "unlike --force"))
                .subcommand(Command::new("sync").alias("pull"));
            Command::new("git").env("GIT_DIR", ".").arg("--no-pager").spawn();
            std::env::var_os("SHOP_HOME");
            option_env!("SHOP_BUILD");
        }
        """,
    )
    assert sorted(listed(found, "flag", "subcommand", "variable")) == [
        "flag --config",
        "flag --tries = 3",
        "subcommand pull",
        "subcommand sync",
        "variable SHOP_BUILD",
        "variable SHOP_HOME",
        "variable SHOP_TRIES = 3",
    ]


def test_comments_and_strings_are_no_code():
    found = facts(
        "a.rs",
        """/* a /* in_nested */ */ m!(r#"raw "// text"#, '"', "in_text\\n", x); //! in_doc""",
    )
    assert found.identifiers - {"r"} == {"m", "x"}
    assert found.quoted == {"raw", "text", "intext"}
