import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from source_facts import facts, listed

from mem.source.facts import Kind
from mem.source.manifests import detect
from mem.source.reading import read_facts
from mem.source.versions import source_text

ALIASES = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
NAMES = "a0 = ['x']\n" + "".join(f"a{n + 1} = a{n} + a{n}\n" for n in range(60))
UNREADABLE = {
    "aliases.yml": ALIASES,
    "cycle.yml": "a: &a [*a]",
    "deep.yml": "- " * 50_000,
    "control.yml": "a: \x00",
    "surrogate.yml": "a: \ud800",
    "deep.json": "[" * 100_000,
    "empty.json": "",
    "deep.toml": "a." * 50_000 + "a = 1",
    "keyless.ini": "=\n" * 50_000,
    "indented.ini": "[a]\nbare\n  more",
    "pom.xml": '<!DOCTYPE a [<!ENTITY b SYSTEM "secret.txt">]><project>&b;</project>',
    "a.csproj": "<Project>",
}


@pytest.mark.parametrize("path", UNREADABLE)
def test_what_cannot_be_parsed_is_marked(path):
    assert not facts(path, UNREADABLE[path]).is_parsed


def test_a_template_is_read_by_the_shapes_of_its_lines():
    found = facts("values.yaml", "{{- if .on }}\nport: 80\n{{- end }}")
    assert (listed(found), found.is_parsed) == (["key port = 80"], False)


@pytest.mark.parametrize("text", ["print 'a'\nsetup(name='a')", NAMES + "setup(name='a', b=a60)"])
def test_a_setup_script_that_cannot_be_read_may_lack_facts(text):
    found = facts("setup.py", text)
    assert (listed(found, Kind.PACKAGE), found.has_errors) == ([], True)


KEYS = "name version bin scripts engines node require php tasks imports services environment properties type"
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "object", "npm:", ">="]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
)


@given(VALUES)
def test_values_of_any_type(value):
    for path in ("package.json", "composer.json", "deno.json", "Taskfile.yml", "compose.yml"):
        found = facts(path, json.dumps(value))
        assert found.is_parsed
        assert all(fact.name and fact.line == 1 for fact in found.defined)


SAVED = {
    "pyproject.toml": "[project]\nname = 'till'  # ours\n\n[project.scripts]\ntill = 'till:main'\n",
    "setup.cfg": "[metadata]\nname = till\n\n[flake8]\nignore = E1\n",
    "Makefile": "build:\n\tcc a.c\n\ntest: build\n\t./a.out\n",
    "a.py": "# Prices\nRATE = 1\n\ndef total():\n    pass\n",
    "a.lua": "-- Prices\nfunction total()\nend\n",
}


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
@pytest.mark.parametrize("path", SAVED)
def test_line_ends_change_no_fact(path, ending):
    text = source_text(path, SAVED[path].replace("\n", ending).encode())
    assert read_facts(path, text) == read_facts(path, SAVED[path])
    assert read_facts(path, text).defined


def test_line_ends_do_not_hide_a_projects_name(folder):
    folder.write({"pyproject.toml": SAVED["pyproject.toml"].replace("\n", "\r").encode()})
    assert detect(folder.root).name == "till"
