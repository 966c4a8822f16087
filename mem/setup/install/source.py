"""Where another machine can get `mem` from."""

import contextlib
import json
import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from mem.base.errors import MemError

DISTRIBUTION = "mem-kb"  # anyone could take the name on PyPI, so nothing is installed by it
_SCP_HOST = r"^(?P<host>[\w.-]+@[\w.-]+):/?"  # `git@example.com:`
# `https://example.com/team/mem.git@v1`
_URL = r"(?P<url>(?:https?|ssh|git|file)://[^/\s]*/[^@\s]+)(?:@(?P<revision>[\w./+-]+))?"


class GitSource(NamedTuple):
    url: str  # of a git repository, without credentials
    revision: str

    @property
    def requirement(self) -> str:
        return f"git+{self.url}@{self.revision}" if self.revision else f"git+{self.url}"


def installed_source() -> GitSource | None:
    """The repository and commit that this copy came from, if it came from git (PEP 610)."""
    try:
        record = json.loads(metadata.distribution(DISTRIBUTION).read_text("direct_url.json") or "")
        if record["vcs_info"]["vcs"] == "git":
            return GitSource(_public(record["url"]), record["vcs_info"]["commit_id"])
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        pass
    return None


def parse_source(typed: str, start: Path) -> GitSource:
    """A git URL or a local clone, with an optional `@REVISION`."""
    url = re.sub(_SCP_HOST, r"ssh://\g<host>/", typed.removeprefix("git+"))
    if "://" not in url:
        for folder, _, revision in ((url, "", ""), url.rpartition("@")):
            if folder and (start / folder).is_dir():
                return GitSource((start / folder).resolve().as_uri(), revision)
    if found := re.fullmatch(_URL, url):
        with contextlib.suppress(ValueError):
            return GitSource(_public(found["url"]), found["revision"] or "")
    # The value is not repeated: it may hold a password.
    raise MemError("usage", "--source is not a git URL", "write it as https://HOST/PATH@REVISION")


def reach_notes(url: str) -> list[str]:
    if url.startswith("file:"):
        return [f"{url} exists only on this machine; others need a URL they can reach"]
    return []


def _public(url: str) -> str:
    parts = urlsplit(url)
    # Over SSH the user is part of the address; over HTTP it may be a token.
    user = f"{parts.username}@" if parts.scheme == "ssh" and parts.username else ""
    return f"{parts.scheme}://{user}{parts.netloc.rpartition('@')[2]}{parts.path}"
