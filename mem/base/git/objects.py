"""A repository's objects, read through an empty bare repository that borrows them.

No option turns off attributes such as `-diff` and `diff=python`, and each release of git brings
new settings. The empty repository has none of either, and no remote to fetch from.
"""

import hashlib
import re
import weakref
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from subprocess import Popen

from mem.base.git.process import Git, GitFailed, fields, joined, temporary_folder, text
from mem.base.git.records import SUBMODULE

_CONFIG = """
[core]
    repositoryFormatVersion = 1
    bare = true
    bigFileThreshold = 1m  # larger files count as binary
    deltaBaseCacheLimit = 32m  # filling the usual 96 makes diffs a fifth slower
"""


class Objects:
    def __init__(self, git: Git, folder: Path, hash_name: str, shallow_boundary: str) -> None:
        self.folder = folder
        self._own_git = git
        self._hash_name = hash_name
        self._empty_tree = hashlib.new(hash_name, b"tree 0\0").hexdigest()
        self._shallow_boundary = shallow_boundary

    @cached_property
    def git(self) -> Git:
        """Git in the empty repository, which knows commits only by id."""
        config = _CONFIG
        if self._hash_name != "sha1":  # older gits refuse the key
            config += f"[extensions]\nobjectFormat = {self._hash_name}\n"
        bare = temporary_folder(self)
        (bare / "refs").mkdir()
        (bare / "HEAD").write_bytes(b"ref: refs/heads/none\n")
        (bare / "config").write_bytes(config.encode())
        (bare / "shallow").write_bytes(self._shallow_boundary.encode())
        inherited = self._own_git.environment.items()
        kept = {name: value for name, value in inherited if not name.startswith("GIT_CONFIG_")}
        kept.pop("GIT_INDEX_FILE", None)
        return Git(bare, kept).using(
            GIT_DIR=str(bare),
            GIT_OBJECT_DIRECTORY=str(self.folder),
            GIT_CONFIG_NOSYSTEM="1",
            GIT_ATTR_NOSYSTEM="1",
            HOME=str(bare),
            XDG_CONFIG_HOME=str(bare),
            # glibc would hand back the memory of each large file, which makes diffs a fifth slower.
            MALLOC_MMAP_THRESHOLD_=str(32 << 20),
            MALLOC_TRIM_THRESHOLD_=str(64 << 20),
        )

    @cached_property
    def writable(self) -> Git:
        """The same git, which may add objects."""
        return self.git.using(GIT_OBJECT_DIRECTORY=str(self.overlay()))

    def overlay(self) -> Path:
        """A temporary folder that has all these objects, and keeps new ones to itself."""
        folder = temporary_folder(self)
        (folder / "info").mkdir()
        (folder / "info/alternates").write_bytes(joined([str(self.folder)], "\n"))
        return folder

    def stock(self) -> str:
        """A text that changes when objects arrive. Empty where git does not count them all."""
        counts = text(self._own_git.run("count-objects", "-v"))
        return "" if "alternate:" in counts else counts

    def missing(self, names: Iterable[str]) -> set[str]:
        questions = joined(set(names), "\n")
        if not questions:
            return set()
        answers = self.git.run("cat-file", "--batch-check=found", "--buffer", stdin=questions)
        return set(re.findall(r"(?m)^(\S+) missing$", text(answers)))

    def blob_at(self, commit: str, path: str) -> str:
        """The file's id; empty if the commit has no such file."""
        git = self.git.using(GIT_LITERAL_PATHSPECS="1")
        # Unlike `ls-tree`, this names a tree that it lacks, and fails for it at any depth.
        options = ("-z", "--raw", "-r", self._empty_tree, commit, "--", path)
        rows = fields(git.run("diff-tree", *options))
        for details, found in zip(rows[::2], rows[1::2], strict=True):
            _, mode, _, blob, _ = details.split()
            if found == path and mode != SUBMODULE:
                return blob
        return ""

    def read(self, name: str) -> bytes | None:
        """A blob by its id, or as `commit:path`. None if git finds none."""
        kind, data = self._object(name)
        return data if kind == b"blob" else None

    def has(self, commit: str, path: str) -> bool:
        """Whether the commit has that file or folder."""
        return path.isprintable() and bool(self._object(f"{commit}:{path}")[0])

    def _object(self, name: str) -> tuple[bytes, bytes]:
        """Its kind and its content."""
        questions, answers = self._reader.stdin, self._reader.stdout
        assert questions and answers
        try:
            questions.write(joined([name], "\n"))
            questions.flush()
            line = answers.readline()
        except BrokenPipeError:
            line = b""
        if line.endswith(b" missing\n"):
            return b"", b""
        if header := re.fullmatch(rb"[0-9a-f]+ (?P<kind>\w+) (?P<size>\d+)\n", line):
            data = answers.read(int(header["size"]) + 1)
            if len(data) > int(header["size"]):
                return header["kind"], data[:-1]
        del self._reader
        raise GitFailed("cat-file", "it stopped early; `git fsck` shows any damage")

    @cached_property
    def _reader(self) -> Popen[bytes]:
        """One process serves every file that a run asks for."""
        process = self.git.start("cat-file", "--batch")
        weakref.finalize(self, process.communicate)
        return process
