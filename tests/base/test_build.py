"""A cache outlives an install, and never the code that wrote it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mem.base.resources import PACKAGE, SCHEMAS

# Prints how many runs the cache remembers.
COUNT = """
import sys
from pathlib import Path
from mem.base.cache import Cache
with Cache(Path(sys.argv[1])).open("runs", "CREATE TABLE runs (one)") as database:
    database.execute("INSERT INTO runs VALUES (1)")
    print(*database.execute("SELECT count(*) FROM runs").fetchone())
"""


def install(site):
    shutil.copytree(PACKAGE / "base", site / "mem/base", copy_function=shutil.copyfile)
    shutil.copytree(SCHEMAS, site / "mem/_data/schemas", copy_function=shutil.copyfile)
    (site / "mem/__init__.py").touch()
    record(site, "mem_kb", "1", "Requires-Dist: parser>=1\n")
    record(site, "parser", "1")
    return site


def record(site, name, version, more=""):
    for old in site.glob(f"{name}-*.dist-info"):
        shutil.rmtree(old)
    folder = site / f"{name}-{version}.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n{more}")


def runs(site):
    command = [sys.executable, "-S", "-B", "-c", COUNT, str(site.parent / "cache")]
    environment = os.environ | {"PYTHONPATH": str(site)}
    return int(subprocess.check_output(command, cwd=site, env=environment))


def edit_unseen(file: Path):
    """It keeps its size and, unless that is all that the system records, its time."""
    before = file.stat()
    file.write_bytes(file.read_bytes()[:-1] + b" ")
    if sys.platform != "win32":
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_cache_survives_a_new_install_and_an_unrelated_package(tmp_path):
    first, second = install(tmp_path / "first"), install(tmp_path / "second")
    assert [runs(first), runs(first), runs(second)] == [1, 2, 3]
    record(second, "unrelated", "1")
    assert runs(second) == 4


CHANGES = {
    "a module": lambda site: edit_unseen(site / "mem/base/wording.py"),
    "a new module": lambda site: (site / "mem/new.py").touch(),
    "a schema": lambda site: edit_unseen(min((site / "mem/_data/schemas").glob("*.json"))),
    "a library": lambda site: record(site, "parser", "2"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_other_code_starts_anew(tmp_path, change):
    site = install(tmp_path / "site")
    assert [runs(site), runs(site)] == [1, 2]
    CHANGES[change](site)
    assert runs(site) == 1


@pytest.mark.parametrize("damage", [lambda data: data[:-5], lambda data: b"\xff"])
def test_a_damaged_note_is_worked_out_again(tmp_path, damage):
    site, note = install(tmp_path / "site"), tmp_path / "cache/build"
    runs(site)
    note.write_bytes(damage(note.read_bytes()))
    assert runs(site) == 2
