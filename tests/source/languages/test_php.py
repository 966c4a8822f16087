import pytest
from source_facts import facts, listed


def test_definitions():
    found = facts(
        "a.php",
        r"""
        <?php
        namespace Shop;
        const LIMIT = 1_000;
        // function inComment() {}

        /** @method static Basket find(int $id) */
        final class Basket extends \Base\Record implements Payable {
            use Priced { total as sum; }
            public const SIZE = 3;
            protected ?string $note;
            public function __construct(private string $owner, bool $express = false) { $local = 1; }
            public function __call($name, $arguments) {}
        }
        enum Size: string { case Small = 's'; }
        if (!function_exists('ship')) { function ship(&$parcel, ...$more) {} }
        define('OPEN', true);
        return ['server' => ['port' => 80], 'listed'];
        """,
    )
    assert listed(found) == [
        "constant LIMIT = 1000",
        "type Basket(owner, express=false, ...) < Record, Payable, Priced",
        "function Basket.find(...)",
        "member Basket.SIZE = 3",
        "member Basket.note",
        "function Basket.__construct(owner, express=false)",
        "member Basket.owner",
        "function Basket.__call(name, arguments)",
        "function Basket.sum(...)",
        "type Size",
        "member Size.Small = s",
        "function ship(parcel, more, ...)",
        "key server",
        "key server.port = 80",
        "constant OPEN = true",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#[AsCommand(name: 'cache:clear')] class A {}", ["subcommand cache:clear"]),
        ("class A extends Command { function f() { $this->setName('sync')->addOption('tries', 't', 4, 'unlike --force', 3); } }", ["subcommand sync", "flag --tries = 3"]),
        ("new InputOption('color', mode: InputOption::VALUE_NEGATABLE); $user->setName('ann');", ["flag --color", "flag --no-color"]),
        ("class A extends Command { protected $signature = 'mail:send {user} {--Q|queue=low}'; }", ["subcommand mail:send", "flag --queue = low"]),
        ("env('SHOP_PORT', 80); getenv('SHOP_URL') ?: 'a'; $_ENV['SHOP_SIZE'] ?? 5; $row['NOT_READ'];", ["variable SHOP_PORT = 80", "variable SHOP_URL = a", "variable SHOP_SIZE = 5"]),
        ("config('cache.size', 9); $root->booleanNode('strict');", ["key cache", "key cache.size = 9", "key strict"]),
    ],
)  # fmt: skip
def test_command_lines_and_settings(source, expected):
    found = facts("a.php", f"<?php {source}")
    assert listed(found, "flag", "subcommand", "variable", "key") == expected


def test_comments_and_strings_are_no_code():
    found = facts(
        "a.php",
        """
        <p>markup</p><?php f('in_text', <<<TEXT
          it's {$in_code} // not
          TEXT); # in_comment
        """,
    )
    assert found.identifiers == {"php", "f", "in_code"}
    assert (found.literals, found.quoted) == ({"in_text"}, {"markup", "intext", "it", "not"})
