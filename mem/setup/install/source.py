"""Where another machine can get `mem` from."""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from mem.base.errors import MemError

DISTRIBUTION = "mem-kb"


class Source(NamedTuple):
    url: str  # of a git repository, without credentials
    revision: str

    @property
    def requirement(self) -> str:
        return f"git+{self.url}@{self.revision}" if self.revision else f"git+{self.url}"


def installed_source() -> Source | None:
    """The repository and commit that this copy came from, if it came from git (PEP 610)."""
    try:
        record = json.loads(metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "")
        if record["vcs_info"]["vcs"] == "git":
            return Source(_public(record["url"]), record["vcs_info"]["commit_id"])
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        pass
    return None


def parse_source(typed: str, start: Path) -> Source:
    """A git URL or a local clone, with an optional `@REVISION`."""
    url = re.sub(r"^([\w.-]+@[\w.-]+):/?", r"ssh://\1/", typed.removeprefix("git+"))
    if "://" not in url:
        folder, _, revision = (url, "", "") if (start / url).is_dir() else url.rpartition("@")
        if folder and (start / folder).is_dir():
            return Source((start / folder).resolve().as_uri(), revision)
    found = re.fullmatch(r"((?:https?|ssh|git|file)://[^/\s]*/[^@\s]+)(?:@([\w./+-]+))?", url)
    try:
        if found:
            return Source(_public(found[1]), found[2] or "")
    except ValueError:
        pass
    # The value is not repeated: it may hold a password.
    raise MemError("usage", "--source is not a git URL", "write it as https://HOST/PATH@REVISION")


def _public(url: str) -> str:
    parts = urlsplit(url)
    # Over SSH the user is part of the address; over HTTP it may be a token.
    user = f"{parts.username}@" if parts.scheme == "ssh" and parts.username else ""
    return f"{parts.scheme}://{user}{parts.netloc.rpartition('@')[2]}{parts.path}"
