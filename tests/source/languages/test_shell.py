import pytest
from source_facts import facts, listed


def test_definitions_and_variables():
    found = facts(
        "a.sh",
        """
        readonly LIMIT=3
        PORT="${SHOP_PORT:-80}"
        export SHOP_MODE=fast
        # in_comment() { echo $IN_COMMENT; }
        ship() {
          local TRIES=1
          for ITEM in a b; do LANG=C send "$ITEM" $TRIES $LIMIT "$SHOP_URL" '$QUOTED'; done
        }
        """,
    )
    assert listed(found) == [
        "function ship",
        "constant LIMIT = 3",
        "constant PORT",
        "constant SHOP_MODE = fast",
        "variable SHOP_MODE = fast",
        "variable SHOP_PORT = 80",
        "variable SHOP_URL",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('case "$1" in -n|--dry-run) git --no-pager;; --level=*) ;; "sync") ;; *) ;; esac', ["flag -n", "flag --dry-run", "flag --level", "subcommand sync"]),
        ("main() { case $1 in sync) ;; esac; }; paint() { case $1 in red) ;; esac; }", ["subcommand sync"]),
        ('case "$(uname)" in linux) ;; esac', []),
        ('[ "$1" = "--all" ] || [[ $1 == --none ]]', ["flag --all", "flag --none"]),
        ('getopts ":v-:" c; case $c in -) case $OPTARG in level=*) ;; esac;; esac', ["flag --level", "flag -v"]),
        ('getopt -o a --long all,level: -- "$@"', ["flag --all", "flag --level"]),
    ],
)  # fmt: skip
def test_command_lines(source, expected):
    assert listed(facts("a.sh", source), "flag", "subcommand") == expected


def test_comments_and_strings_are_no_code():
    found = facts(
        "a.sh",
        """
        say "in_text" "$in_code # not" ${#size} # in_comment
        cat <<TEXT
        it's here
        TEXT
        """,
    )
    assert found.identifiers == {"say", "in_code", "size", "cat"}
    assert (found.literals, found.quoted) == ({"in_text"}, {"intext", "not", "it", "here"})
