"""Where the repository's files can be read on the web."""

import re
from urllib.parse import quote

from mem.audience.view import View
from mem.base.patterns import regex

# `git@github.com:team/shop.git`, `https://token@git.example.com:8443/team/shop`.
# Whatever stands before the last `@` is a credential, and no group takes it.
_REMOTE = regex(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:.*@)?(?P<host>[\w.-]+)"
    r"(?(scheme)(?P<port>:\d+)?/|:/?)(?P<project>[\w.~/-]+?)(?:\.git)?/*(?:[?#].*)?"
)
# SSH settings often give these hosts a second name, such as `github.com-work`.
_PUBLIC = regex(r"(?:(?:alt)?ssh\.|www\.)?(git(?:hub|lab)\.com)(?:[-_][\w-]+)?")
_ROUTES = {"github": "blob", "gitlab": "-/blob"}


class Host:
    def __init__(self, kb: View) -> None:
        self._kb = kb
        repository = kb.tree.repository
        self._commit = (repository and repository.head) or "HEAD"
        self.pattern = re.sub(r"(?<=://)[^/]*@", "", kb.config["site.source_url"] or "")
        if repository and not self.pattern:
            self.pattern = pattern_for(repository.setting("remote.origin.url"))

    def url(self, path: str, line: int = 0) -> str:
        """Empty if the host is unknown, or the file was never added to git."""
        kb = self._kb
        if not self.pattern or path not in kb.tree or path in kb.pages:
            return ""
        if kb.tree.repository and path in kb.tree.files and path not in kb.tree.tracked:
            return ""
        pattern = self.pattern if line else re.sub(r"#.*\{line\}.*", "", self.pattern)
        pattern = pattern.replace("{commit}", self._commit).replace("{line}", str(line or 1))
        return pattern.replace("{path}", quote(path, errors="surrogateescape"))


def pattern_for(remote: str) -> str:
    """It names the default branch, since the commit at hand may not have been pushed."""
    found = _REMOTE.fullmatch(remote)
    if not found:
        return ""
    host = found["host"].lower()
    if public := _PUBLIC.fullmatch(host):
        host = public[1]
    route = next((_ROUTES[label] for label in host.split(".")[:-1] if label in _ROUTES), "")
    is_web = found["scheme"] in ("http", "https")
    origin = f"{found['scheme']}://{host}{found['port'] or ''}" if is_web else f"https://{host}"
    return f"{origin}/{found['project']}/{route}/HEAD/{{path}}#L{{line}}" if route else ""
