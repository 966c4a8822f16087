"""A program written against a release keeps working. Additions pass, and losses fail."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from release_files import FIXTURES, RELEASES, configure, restore
from release_interface import OBSERVERS, lost


@pytest.mark.parametrize("part", OBSERVERS)
@pytest.mark.parametrize("release", RELEASES)
def test_nothing_recorded_is_lost(folder, release, part):
    recorded = json.loads((FIXTURES / release / "interface.json").read_text("utf-8"))
    observed = OBSERVERS[part](restore(folder, release), [sys.executable, "-m", "mem"])
    losses = list(lost(recorded.get(part, {}), observed))
    assert not losses, "\n".join(losses)


def test_the_first_release_is_pinned():
    assert "0.1.0" in RELEASES


@pytest.mark.parametrize(
    ("change", "losses"),
    [
        ({"fields": ["a", "b"], "new": 1, "required": []}, []),
        ({"fields": ["b"]}, ["/fields lost a"]),
        ({"flags": {}}, ["/flags/--all is gone"]),
        ({"exit": 2}, ["/exit was 1, and is 2"]),
        ({"required": ["page", "reason"]}, ["/required gained reason"]),
    ],
)
def test_what_counts_as_a_loss(change, losses):
    recorded = {"fields": ["a"], "flags": {"--all": "switch"}, "exit": 1, "required": ["page"]}
    assert list(lost(recorded, recorded | change)) == losses


def test_the_config_takes_any_key_with_a_prefix_of_the_specification(started):
    configure(started, "mem_other: 1\nagent_other: 1\nextensions_other: 1")
    assert started.findings("--select", "bad-config") == []


def test_the_published_pre_commit_hook_keeps_its_id():
    manifest = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
    assert "mem-lint" in [hook["id"] for hook in yaml.safe_load(manifest.read_text("utf-8"))]


@pytest.mark.parametrize("release", RELEASES)
def test_mkdocs_finds_the_plugin_by_its_name(folder, release):
    config = "site_name: Shop\ndocs_dir: MEM\ntheme: material\nplugins: [mem]\n"
    shop = restore(folder, release).write({"mkdocs.yml": config})
    command = [sys.executable, "-m", "mkdocs", "build"]
    done = subprocess.run(command, cwd=shop.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "A café crème costs 3 €" in shop.read("site/docs/utf16be.html")
    assert not list(shop.root.glob("site/docs/margins*"))
