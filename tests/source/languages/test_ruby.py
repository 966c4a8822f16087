import pytest
from source_facts import facts, listed


def test_definitions():
    found = facts(
        "a.rb",
        """
        LIMIT = 1_000
        module Shop
          DEFAULTS = { mode: :fast, "server" => { port: 80 } }.freeze
          Point = Struct.new(:x) do
            def moved; end
          end

          class Basket < Base::Record
            include Priced, Shop::Taxed
            attr_accessor :owner, :size
            delegate :total, to: :bill
            # def in_comment; define_method(name); end
            def initialize(owner, express: false)
              local = { inner: 1 }
            end
            class << self
              def find(id, **filters); end
            end
            private def empty? = true
            def note=(text); end
            alias blank? empty?
          end
        end
        """,
    )
    assert listed(found) == [
        "constant LIMIT = 1000",
        "type Shop",
        "member Shop.DEFAULTS",
        "key mode = fast",
        "key server",
        "key server.port = 80",
        "type Shop.Point(x)",
        "member Point.x",
        "function Point.moved",
        "type Shop.Basket(owner, express=false) < Record, Priced, Taxed",
        "member Basket.owner",
        "member Basket.size",
        "member Basket.total",
        "function Basket.initialize(owner, express=false)",
        "function Basket.find(id, filters, ...)",
        "function Basket.empty?",
        "member Basket.note",
        "member Basket.blank?",
    ]


@pytest.mark.parametrize(
    "body",
    [
        "def method_missing(name); end",
        'NAMES.each { |name| define_method("#{name}?") {} }',
        "attr_accessor(*NAMES)",
    ],
)
def test_members_made_at_run_time(body):
    found = facts("a.rb", f"module Shop\nclass Open\n{body}\nend\nend")
    assert listed(found, "type") == ["type Shop", "type Shop.Open(...)"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('opts.on("-c", "--[no-]color", "unlike --force"); system("git", "--no-pager")', ["flag --color", "flag --no-color"]),
        ('desc "sync DIR", "Copy"\noption :max_age, default: 3', ["subcommand sync", "flag --max-age = 3"]),
        ('desc "run the tests"\noption :of_another_library', []),
        ('ENV["SHOP_URL"] || "a"; ENV.fetch("SHOP_PORT", 80); ENV.fetch("SHOP_SIZE") { 5 } # ENV["IN_COMMENT"]', ["variable SHOP_URL = a", "variable SHOP_PORT = 80", "variable SHOP_SIZE = 5"]),
    ],
)  # fmt: skip
def test_command_lines_and_variables(source, expected):
    assert listed(facts("a.rb", source), "flag", "subcommand", "variable") == expected


def test_comments_and_strings_are_no_code():
    found = facts(
        "a.rb",
        """
        f(:a_symbol, "in_text", /#not/, <<~TEXT) # in_comment
          it's #{in_code}
        TEXT
        =begin
        in_block
        =end
        """,
    )
    assert found.identifiers == {"f", "a_symbol", "in_code"}
    assert (found.literals, found.quoted) == ({"in_text"}, {"intext", "not", "it"})
