"""A site's config that does not parse is named, and fails no run by itself."""

import pytest

PAGES = {"docs/index.md": "# Home\n\nSee [a](a.md).\n", "docs/a.md": "# A\n"}
BROKEN = {
    "mkdocs.yml": ("site_name: Shop\nnav: [a.md\n", ":2 cannot be read (this `[` is not closed"),
    "book.toml": ("[book]\nsrc = docs\n", ":2 cannot be read (it is not TOML: invalid value)"),
    "hugo.json": ('{"title": "Shop}', ":1 cannot be read (this quote is never closed)"),
    "config/_default/config.toml": ("baseURL = '/'\ntitle =\n", ":2 cannot be read"),
    "docs/_config.yml": ("title: a: b\n", ":1 cannot be read (a value that holds `: ` needs"),
    "mkdocs.base.yml": (bytes(range(256)), " cannot be read"),
    "mkdocs.yaml": ("site_name = Shop\n", " cannot be read (it holds no `key: value`)"),
}


def notices(repo, *options):
    result = repo.mem("lint", "--kb", "docs", "--strict", "--json", *options)
    assert result.code == 0, result.out
    return result.json["summary"]["notices"]


@pytest.mark.parametrize("config", BROKEN)
def test_the_cause_is_told_on_every_run(repo, config):
    text, cause = BROKEN[config]
    repo.commit(PAGES | {config: text})
    for options in ([], [], ["--repo"]):
        [notice] = notices(repo, *options)
        assert config + cause in notice
    assert config + cause in repo.mem("lint", "--kb", "docs").out


def test_other_files_are_not_spoken_of(repo):
    others = {"config.toml": "=", "examples/mkdocs.yml": "[", "mkdocs.yml": "a: 1\na: 2\n"}
    others |= {
        "docs/deal/mkdocs.yml": "[",
        "docs/deal/a.md": "---\nvisibility: private\n---\n# Deal\n",
    }
    repo.commit(PAGES | others | {"_config.yml": "", "book.toml": b"[book]\rsrc = 'docs'\r"})
    assert notices(repo) == []


def test_the_notice_goes_once_the_file_is_mended(repo):
    repo.commit(PAGES | {"mkdocs.yml": "site_name: [Shop\n"})
    assert notices(repo) and not notices(repo, "--ignore", "broken-link")
    assert not notices(repo.write({"mkdocs.yml": "site_name: Shop\n"}))
