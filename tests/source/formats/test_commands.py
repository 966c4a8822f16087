import pytest
from source_facts import facts

from mem.source.facts import Kind

CASES = [
    (
        "Makefile",
        """
        PORT ?= 80
        URL := http://a:80
        .PHONY: test ghost
        lint test: $(SOURCES:.c=.o) ## level=high
        \techo a: b
        quiet: VERBOSE = 0
        define TEXT
        usage: none
        endef
        ifeq ($(A),b:c)
        docs\\:serve \\
          bin/shop:: ; a=b
        endif
        $(info note: this)
        """,
        "make lint@4, make test@4, make docs:serve@11, make bin/shop@11",
    ),
    ("a.mk", "-include b.mk\ntest-%:\n$(NAME): a", "make *@1, make *@2, make *@3"),
    (
        "justfile",
        """
        set shell := ["sh"]
        text := '''
        usage: none
        '''
        alias b := build
        [private]
        @build mode='a:=b' *flags: lint
            echo a: b
        import 'more.just'
        """,
        "just b@5, just *@9, just build@7",
    ),
    (
        "Taskfile.yml",
        "includes: {a: b}\ntasks:\n  test: {aliases: [t]}\n  run-*: go",
        "task *@1, task test@3, task t@3, task *@4",
    ),
    ("package.json", '{"scripts": {\n"test:unit": "jest"}}', "script test:unit@2"),
    ("deno.jsonc", '{"tasks": {"dev": {"command": "a"}}}', "script dev@1"),
    ("composer.json", '{"scripts": {"test": ["a", "b"]}}', "composer test@1"),
    (".cargo/config.toml", "[alias]\nxtask = 'run'", "cargo xtask@2"),
    (".mise.toml", "[tasks.build]\nalias = 'b'\nrun = 'a'", "mise build@1, mise b@2"),
    (
        "tox.ini",
        "[tox]\nenvlist =\n  py{311, 312}-a,docs\n  py3{9-11}\n[testenv:docs]\ncommands = a",
        "tox docs@5, tox py311-a@3, tox py312-a@3, tox *@4",
    ),
    ("tox.toml", "env_list = ['a', 'b']\n[env.b]", "tox b@2, tox a@1"),
    ("setup.cfg", "[tox:tox]\nenvlist = a", "tox a@2"),
    ("hatch.toml", "[envs.default.scripts]\ncov = 'a'", "hatch cov@2"),
    (
        "pyproject.toml",
        '''
        [tool.poe]
        include = "more.toml"
        tasks.test = "pytest"
        [tool.pdm.scripts]
        _.env_file = ".env"
        start = {cmd = "a"}
        [tool.hatch.envs.docs.scripts]
        serve = "a"
        [tool.tox]
        legacy_tox_ini = """
        [testenv:lint]
        """
        ''',
        "poe test@3, poe *@2, pdm start@6, hatch docs:serve@8, tox lint@11",
    ),
    (
        "noxfile.py",
        "@nox.session\ndef lint(s): ...\n@session(name='a-b')\ndef c(s): ...\ndef other(): ...",
        "nox lint@2, nox a-b@4",
    ),
    (
        "Rakefile",
        """
        require "bundler/gem_tasks"
        namespace :db do
          task :migrate, [:to] => :setup do
            YAML.load(a)
          end
        end
        task default: :test
        # task :ghost
        task "a:b"
        """,
        "rake *@1, rake db:migrate@3, rake default@7, rake a:b@9",
    ),
]


def commands(path, text):
    return [fact for fact in facts(path, text).defined if fact.kind is Kind.COMMAND]


@pytest.mark.parametrize(("path", "text", "expected"), CASES, ids=[case[0] for case in CASES])
def test_commands(path, text, expected):
    assert ", ".join(f"{fact.name}@{fact.line}" for fact in commands(path, text)) == expected


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("Makefile", "NAME:\n\tRECIPE"),
        ("justfile", "NAME:\n  RECIPE"),
        ("Taskfile.yml", "tasks: {NAME: {desc: NAME, cmds: [RECIPE]}}"),
        ("package.json", '{"scripts": {"NAME": "RECIPE"}}'),
        ("tox.ini", "[testenv:NAME]\ncommands = RECIPE"),
        ("noxfile.py", "@nox.session\ndef NAME(s): s.run('RECIPE')"),
        ("Rakefile", "task :NAME do\n  sh 'RECIPE'\nend"),
    ],
)
def test_a_renamed_command_keeps_its_digest(path, template):
    def digest(name, recipe):
        [fact] = commands(path, template.replace("NAME", name).replace("RECIPE", recipe))
        return fact.value

    assert digest("test", "run all") == digest("check", "run  all") != digest("test", "run some")
