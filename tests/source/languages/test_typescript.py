import pytest
from source_facts import facts, listed


@pytest.mark.parametrize("path", ["a.ts", "a.tsx"])
def test_types(path):
    found = facts(
        path,
        """
        export interface Options extends Base<Item>, shop.Priced {
          // inComment: string
          server?: false | { port: number };
          onAdd: (item: string) => void;
          close(force?: boolean): void;
        }
        type Loose = Omit<Options, "server"> & { extra: 1; [name: string]: unknown };
        type Parsed = z.infer<typeof schema>;
        export const enum Size { Small, Large = "l" }
        export abstract class Basket<T> extends Base<T> implements Closable {
          constructor(private readonly owner: string, tries = 3) { type Local = {}; }
          abstract pay(given: { card: string }): void;
          send(given: Delivery) {}
        }
        namespace Shop { export const OPEN = true as const; }
        declare module "shop" { export function open(name: string): void; }
        export type { Item } from "./item";
        """,
    )
    assert listed(found) == [
        "type Options < Base, Priced",
        "member Options.server",
        "key server.port",
        "function Options.onAdd(item)",
        "function Options.close(force)",
        "type Loose(...) < Options",
        "member Loose.extra",
        "type Parsed(...) < infer",
        "type Size",
        "member Size.Small",
        "member Size.Large = l",
        "type Basket(owner, tries=3) < Base",
        "function Basket.constructor(owner, tries=3)",
        "member Basket.owner",
        "function Basket.pay(given, card)",
        "function Basket.send(given, ...)",
        "type Shop",
        "member Shop.OPEN = true",
        "function open(name)",
        "import Item",
    ]


def test_angle_brackets_are_a_cast_outside_tsx():
    found = facts("a.ts", "const size = <Count>given;\nexport function after() {}")
    assert (listed(found), found.has_errors) == (["constant size", "function after"], False)
