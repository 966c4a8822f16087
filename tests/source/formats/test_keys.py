import pytest
from source_facts import facts, listed

from mem.source import formats


def placed(found):
    return [f"{fact.line} {line}" for fact, line in zip(found.defined, listed(found), strict=True)]


def test_json_with_comments():
    found = facts(
        "tsconfig.json",
        r"""
        { // "ghost": 1
          "server": {"url": "http://a/*b", /* two
            lines */ "say \"hi\"": null,
            "port":
               8080, "tls": true},
          "rules": [1, "name", {"name": "x"},],
        }
        """,
    )
    assert placed(found) == [
        "2 key server",
        "2 key server.url = http://a/*b",
        '3 key server.say "hi"',
        "4 key server.port = 8080",
        "5 key server.tls = true",
        "6 key rules",
        "6 key rules.name = x",
    ]
    assert found.is_parsed
    assert "port" in found.literals and "ghost" not in found.quoted


def test_toml():
    found = facts(
        "a.toml",
        '''
        note = """
        port = 1
        [server]"""
        [server.tls] # port = 2
        port = 1_000
        [server]
        port = 80
        "a.b".c = [
          [1], {on = true},
          {on = false},
        ]
        [[rule]]
        name = 'x'
        [[rule]]
        name = 'y'
        [rule.when]
        name = 1.50
        ''',
    )
    assert placed(found) == [
        "1 key note = port = 1 [server]",
        "4 key server",
        "4 key server.tls",
        "5 key tls.port = 1000",
        "7 key server.port = 80",
        "8 key server.a.b",
        "8 key a.b.c",
        "9 key c.on = true",
        "10 key c.on = false",
        "12 key rule",
        "13 key rule.name = x",
        "15 key rule.name = y",
        "16 key rule.when",
        "17 key when.name = 1.5",
    ]


def test_toml_with_an_inline_table_of_several_lines():
    found = facts("a.toml", """a = { # why\n  "b'" = '#,}',\n  c = [1,\n2], # last\n}\nd = 1""")
    assert placed(found) == ["1 key a", "2 key a.b' = #,}", "3 key a.c", "6 key d = 1"]


def test_yaml_with_aliases_a_template_and_two_documents():
    found = facts(
        "config.yml.example",
        """
        base: &base {tries: 3, mode: no}
        jobs:
          - <<: *base
            tries: 5
        ---
        image: {{ name }}
        secret: !vault ~
        """,
    )
    assert placed(found) == [
        "1 key base",
        "1 key base.tries = 3",
        "1 key base.mode = no",
        "2 key jobs",
        "1 key jobs.mode = no",
        "4 key jobs.tries = 5",
        "6 key image",
        "7 key secret",
    ]


def test_ini_and_properties():
    ini = "root = True\n[DEFAULT]\nMaxAge: 5%\n[db]\nhosts =\n  a = 1\nbare\na = 2\n"
    assert placed(facts("a.ini", ini)) == [
        "1 key root = true",
        "2 key DEFAULT",
        "3 key DEFAULT.MaxAge = 5%",
        "4 key db",
        "5 key db.hosts",
        "7 key db.bare",
        "8 key db.a = 2",
    ]
    properties = "# a=1\r\nserver.url=http\\://a\\\r\n  b\r\nserver.port 80\r\n"
    assert placed(facts("a.properties", properties)) == [
        "2 key server.url = http://a b",
        "4 key server.port = 80",
    ]


def test_a_schema_gives_the_keys_that_it_describes():
    found = facts(
        "shop.json",
        """
        {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Shop",
         "properties": {
           "tries": {"type": "integer", "default": 3, "examples": [{"properties": {"no": 1}}]},
           "hosts": {"items": {"anyOf": [{"properties": {"properties": {"default": "x"}}}]}}},
         "$defs": {"Cache": {"properties": {"size": {}}}}}
        """,
    )
    assert listed(found) == [
        "key tries = 3",
        "key hosts",
        "key hosts.properties = x",
        "key Cache.size",
    ]
    assert listed(facts("a.json", '{"$schema": "shop.json", "tries": 5}'))[1] == "key tries = 5"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package-lock.json", '{"a": 1}'),
        ("pnpm-lock.yaml", "a: 1"),
        ("Cargo.lock", "a = 1"),
        ("data.json", '{"a": 1}' + " " * formats.MAX_SETTINGS),
    ],
    ids=lambda value: value[:20],
)
def test_generated_files_give_nothing_and_say_so(path, text):
    found = facts(path, text + "\n#")
    assert (found.defined, found.has_errors) == ((), True)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            ".env.example",
            'export PORT=80 # web\n# DEBUG=True\n# note: a=b\nKEY="a\nB=c"\nURL=${HOST}/a\nTAG="a #b"',
            ["1 PORT = 80", "2 DEBUG = true", "4 KEY", "6 URL", "7 TAG = a #b"],
        ),
        (".env", "PASSWORD=hunter2", ["1 PASSWORD"]),
        (
            "Dockerfile.dev",
            'ARG TAG\nENV A=1 \\\n# why\n  B="x y"\nenv C two words\nRUN a \\\n  ENV D=1',
            ["1 TAG", "2 A = 1", "4 B = x y", "5 C = two words"],
        ),
        (
            "docker-compose.dev.yml",
            "services:\n a:\n  environment: [A=1, B]\n b:\n  environment:\n   C: ${PORT:-80}",
            ["3 A = 1", "3 B", "6 C", "6 PORT = 80"],
        ),
    ],
)
def test_variables(path, text, expected):
    found = [line for line in placed(facts(path, text)) if " variable " in line]
    assert [line.replace(" variable", "") for line in found] == expected
