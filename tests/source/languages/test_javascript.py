import pytest
from source_facts import facts, listed

EVERY_GRAMMAR = pytest.mark.parametrize("path", ["a.js", "a.ts", "a.tsx"])


@EVERY_GRAMMAR
def test_definitions(path):
    found = facts(
        path,
        """
        import { taken } from "./other";
        export { rate, vat as tax } from "./tax";
        export * from "./more";
        export * as units from "./units";
        // function inComment() {}
        export const LIMIT = 1_000, NAME = `shop`, { left, right: east = 2 } = sides;

        export default class Basket extends shop.Base {
          static size = 3;
          #secret;
          onAdd = (item) => {};
          constructor(owner, { express = false } = {}) { this.owner = owner; }
          get total() { const local = 1; }
          async pay({ card: number = 4, ...rest }) {}
        }
        export function ship(parcel, options) {
          class Local { constructor() { this.inner = 1; } }
        }
        const twice = n => 2 * n;
        class Mixed extends mix(Priced, Taxed) {}
        """,
    )
    assert listed(found) == [
        "import rate",
        "import tax",
        "import *",
        "import units",
        "constant LIMIT = 1000",
        "constant NAME = shop",
        "constant left",
        "constant east",
        "type Basket(owner, express=false) < Base",
        "member Basket.size = 3",
        "member Basket.secret",
        "function Basket.onAdd(item)",
        "function Basket.constructor(owner, express=false)",
        "member Basket.total",
        "function Basket.pay(card=4, rest, ...)",
        "function ship(parcel, options, ...)",
        "function twice(n)",
        "type Mixed(...) < Priced, Taxed",
        "member Basket.owner",
    ]
    assert [fact.line for fact in found.named("pay")] == [14]


def test_commonjs_and_prototypes():
    found = facts(
        "a.cjs",
        """
        const { join } = require("path");
        function Cart(size) { this.size = size; }
        Cart.prototype.add = Cart.prototype.put = function (item) {};
        Object.defineProperty(Cart.prototype, "total", { get() {} });
        Object.assign(Cart.prototype, { clear() {} });
        exports.LIMIT = 3;
        exports.tax = require("./tax");
        module.exports = { Cart, open(name) {}, ...require("./more") };
        """,
    )
    assert listed(found, "constant", "function", "member", "import") == [
        "function Cart(size)",
        "function Cart.add(item)",
        "function Cart.put(item)",
        "member Cart.total",
        "function Cart.clear",
        "constant LIMIT = 3",
        "import tax",
        "import Cart",
        "function open(name)",
        "import *",
        "member Cart.size",
    ]


def test_objects_have_members_and_keys():
    found = facts(
        "a.js",
        """
        const DEFAULTS = Object.freeze({ "max-age": 5, server: { port: 80 }, [computed]: 1 });
        export default defineConfig({ plugins: [{ strict: true }] });
        function start() { return { local: config.get("cache.size", 9) }; }
        """,
    )
    assert listed(found, "member", "key") == [
        "member DEFAULTS.max-age = 5",
        "member DEFAULTS.server",
        "key max-age = 5",
        "key server",
        "key server.port = 80",
        "key plugins",
        "key plugins.strict = true",
        "key cache",
        "key cache.size = 9",
    ]


@EVERY_GRAMMAR
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('cli.command("sync <dir>").alias("up").option("-n, --tries <n>", "unlike --force", 3)', ["subcommand sync", "subcommand up", "flag --tries = 3"]),
        ('cli.addOption(new Option("--port <n>").default(80).env("SHOP_PORT"))', ["flag --port = 80", "variable SHOP_PORT = 80"]),
        ('cli.option("--port <n>", "help", { default: 80 })', ["flag --port = 80"]),
        ('yargs.option("dryRun", { alias: ["n", "pretend"] })', ["flag --dryRun", "flag --dry-run", "flag --pretend"]),
        ("yargs.options({ port: { default: 80 } })", ["flag --port = 80"]),
        ('yargs.command({ command: "sync [dir]", handler() {} }); run({ command: "git" })', ["subcommand sync"]),
        ("class A { static flags = { force: Flags.boolean({ default: false }) } }", ["flag --force = false"]),
        ('parseArgs({ options: { all: { type: "boolean" }, other: { size: 1 } } })', ["flag --all"]),
        ('if (argv.includes("--all") || arg === "--none") spawn("git", ["--no-pager"])', ["flag --all", "flag --none"]),
        ('process.env.SHOP_PORT ?? 80; import.meta.env["SHOP_URL"]; other.NOT_READ', ["variable SHOP_PORT = 80", "variable SHOP_URL"]),
        ('const NAME = "SHOP_URL"; process.env[NAME]; process.env[UNKNOWN]', ["variable SHOP_URL"]),
        ('class A extends Command { constructor(n) { super(n || "sync") } } class B extends Error { constructor() { super("oops") } }', ["subcommand sync"]),
        ('const { SHOP_PORT = 80 } = process.env; // process.env.IN_COMMENT', ["variable SHOP_PORT = 80"]),
    ],
)  # fmt: skip
def test_command_lines_and_variables(path, source, expected):
    assert listed(facts(path, source), "flag", "subcommand", "variable") == expected


@pytest.mark.parametrize("path", ["a.jsx", "a.tsx"])
def test_comments_and_strings_are_no_code(path):
    found = facts(
        path,
        r"""
        #!/usr/bin/env node
        a(/[/*]inRegex/g, kept, `in_template\n${inCode("in-text")} // not`); /* inComment */
        <b>it's {shown} // here</b>;
        """,
    )
    assert found.identifiers == {"a", "kept", "inCode", "b", "shown"}
    assert found.literals == {"in_template", "in-text"}
    assert found.quoted == {"inregex", "intemplate", "intext", "not", "it", "here"}
