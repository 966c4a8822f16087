"""Real temporary git repositories, and the real command line run inside them."""

import contextlib
import io
import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from mem.cli.main import run

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                indented = content.startswith("\n ")
                content = (textwrap.dedent(content[1:]) if indented else content).encode()
            path.write_bytes(content)
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def snapshot(self):
        paths = (path for path in self.root.rglob("*") if ".git" not in path.parts)
        return {p.relative_to(self.root).as_posix(): p.read_bytes() for p in paths if p.is_file()}

    def git(self, *arguments, **environment):
        done = subprocess.run(
            ["git", *arguments], cwd=self.root, env=os.environ | environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def init(self):
        self.git("init", "-q", "-b", "main")
        return self

    def commit(self, files=None, *, day=None, message="Change"):
        """Write `files`, commit everything, and return the commit's short id."""
        self.write(files or {})
        when = f"{day}T12:00:00Z"
        dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when} if day else {}
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, **dates)
        return self.git("rev-parse", "HEAD")[:7]

    def clone(self, destination, *options):
        self.git("clone", "-q", *options, self.root.as_uri(), str(destination))
        return Project(destination)

    def mem(self, *arguments, stdin="", cwd=""):
        """Run `mem` in this process."""
        out, err, real_stdin = io.StringIO(), io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(os.fsencode(stdin)), encoding="utf-8")
        try:
            with (
                contextlib.chdir(self.root / cwd),
                contextlib.redirect_stdout(out),
                contextlib.redirect_stderr(err),
            ):
                code = run([str(argument) for argument in arguments])
        finally:
            sys.stdin = real_stdin
        assert code != 3, err.getvalue()
        return Result(code, out.getvalue(), err.getvalue())

    def write_with(self, *arguments, **options):
        """Run a writing command that must succeed, and return the path that it reports."""
        result = self.mem(*arguments, "--json", **options)
        assert result.code == 0, result.out
        return result.json["path"]

    def refusal(self, *arguments, **options):
        """Run a command that must be refused and change nothing, and return the error's code."""
        before = self.snapshot()
        result = self.mem(*arguments, "--json", **options)
        assert (result.code, self.snapshot()) == (1, before), result.out
        return result.json["error"]["code"]

    def findings(self, *arguments):
        result = self.mem("lint", "--json", *arguments)
        assert result.code in (0, 1), result.out
        return result.json["findings"]

    def lint(self, *arguments):
        """Each finding as `path:line:column rule`."""
        found = self.findings(*arguments)
        return [f"{f['path']}:{f['line']}:{f['column']} {f['rule']}" for f in found]


@pytest.fixture(autouse=True, scope="session")
def isolated(tmp_path_factory):
    """No test sees the developer's git settings, caches or knowledge bases."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in [
            name for name in os.environ if name.startswith(("GIT_", "MEM_", "CLAUDE_PROJECT_DIR"))
        ]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
        # The search model is the one thing worth keeping between runs.
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface")))
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        # Some tests kill `mem`, which then cannot remove its temporary folders.
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("temporary")))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        yield


@pytest.fixture
def folder(tmp_path):
    """An empty folder outside git."""
    return Project(tmp_path / "shop")


@pytest.fixture
def repo(folder):
    """An empty git repository."""
    return folder.init()


@pytest.fixture
def started(repo):
    """A repository with a committed `mem init`."""
    repo.mem("init")
    repo.commit()
    return repo
