import pytest
from source_facts import facts, listed


def test_definitions():
    found = facts(
        "a.go",
        """
        package shop

        // func InComment() {}
        const (
            Limit, Name = 1_000, `shop`
            Small Size = iota
            Large
        )
        var defaults = map[string]any{"server": map[string]int{"port": 80}}
        var _ Payer = (*Basket)(nil)

        type Basket[T any] struct {
            *base.Priced
            Owner, note string
        }
        type Payer interface {
            io.Closer
            Pay(amount int) error
        }
        type Cart = Basket[int]

        func (b *Basket[T]) Add(item, spare T, more ...T) {
            const local = 1
            type inner struct{ Field int }
        }
        """,
    )
    assert listed(found) == [
        "constant Limit = 1000",
        "constant Name = shop",
        "constant Small",
        "constant Large",
        "constant defaults",
        "key server",
        "key server.port = 80",
        "type Basket(Priced, Owner, note) < Priced",
        "member Basket.Priced",
        "member Basket.Owner",
        "member Basket.note",
        "type Payer < Closer",
        "function Payer.Pay(amount)",
        "type Cart < Basket",
        "function Basket.Add(item, spare, more)",
    ]


def test_struct_tags():
    found = facts(
        "a.go",
        """
        package shop
        type Config struct {
            Server struct {
                Port int `yaml:"port,omitempty" env:"SHOP_PORT" default:"80"`
            } `yaml:"server"`
            Hidden string `json:"-"`
            DryRun bool   `help:"Only say it." negatable:""`
            Path   string `arg:"" help:"Where."`
            Sync   Sync   `cmd:"" help:"Copy."`
        }
        """,
    )
    assert listed(found, "key", "variable", "flag", "subcommand") == [
        "key server",
        "key server.port = 80",
        "variable SHOP_PORT = 80",
        "flag --dry-run",
        "flag --no-dry-run",
        "subcommand sync",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('flag.Int("tries", 3, "unlike --force"); zap.String("logged", x)', ["flag --tries = 3"]),
        ('c.Flags().StringVarP(&out, named, "o", "json", "help")', ["flag --output = json"]),
        ('fs.Var(&level, "level", "help"); fs.CountP("verbose", "v", "help")', ["flag --level", "flag --verbose"]),
        ('_ = &cobra.Command{Use: "sync [dir]", Aliases: []string{"up"}}; _ = User{Name: "ann"}', ["subcommand sync", "subcommand up"]),
        ('_ = []*cli.Command{{Name: "sync"}}; exec.Command("git", "--no-pager")', ["subcommand sync"]),
        ('_ = &cli.IntFlag{Name: "port", Value: 80, EnvVars: []string{"SHOP_PORT"}}', ["flag --port = 80", "variable SHOP_PORT = 80"]),
        ('os.Getenv("SHOP_URL"); envOr("SHOP_PORT", "80"); os.Setenv("WRITTEN", "1")', ["variable SHOP_URL", "variable SHOP_PORT = 80"]),
        ('viper.SetDefault("cache.size", 9); header.Get("Accept")', ["key cache", "key cache.size = 9"]),
    ],
)  # fmt: skip
def test_command_lines_and_settings(source, expected):
    found = facts("a.go", f'package a\nconst named = "output"\nfunc main() {{\n{source}\n}}\n')
    assert listed(found, "flag", "subcommand", "variable", "key") == expected


def test_comments_and_strings_are_no_code():
    found = facts(
        "a.go", 'package a\nvar x = f("in_text\\n", `/* raw`, \'"\', kept) // inComment\n'
    )
    assert found.identifiers == {"package", "a", "var", "x", "f", "kept"}
    assert (found.literals, found.quoted) == ({"in_text"}, {"intext", "raw"})
