"""Fetches a Markdown file, within limits of size and time. Only `mem update` uses it."""

import http.client
import re
import threading
from urllib import request
from urllib.error import HTTPError
from urllib.parse import urlsplit

from mem.base.encodings import decode
from mem.base.errors import MemError, Unreadable
from mem.base.files import check_size

MAX_BYTES = 2**20
SECONDS = 10.0


def address(url: str) -> str:
    """Without the parts that may hold a credential."""
    return re.sub(r"(?<=//)[^/]*@", "", url).partition("?")[0]


def fetch(url: str) -> str:
    outcome: list[str | Exception] = []

    def work() -> None:
        try:
            outcome.append(_get(url))
        except (OSError, ValueError, http.client.HTTPException, Unreadable) as error:
            outcome.append(error)

    # A socket's own time-out starts again with every byte, so a slow drip would never meet it.
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(SECONDS)
    result = outcome[0] if outcome else TimeoutError(f"no full answer within {SECONDS:g} s")
    if isinstance(result, str):
        return result
    cause = str(result)
    if not isinstance(result, HTTPError):  # whose reason lacks the status code
        cause = str(getattr(result, "reason", result))
    cause = cause.replace(url, address(url))
    raise MemError("fetch", f"cannot fetch {address(url)}: {cause}", "MEM.md is as it was")


def _get(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or "@" in parts.netloc:
        raise ValueError("the address must be http or https, without a user or a password")
    # Only these handlers, so that no redirect leads to another protocol, or from https to http.
    opener = request.OpenerDirector()
    opener.add_handler(request.ProxyHandler())
    opener.add_handler(request.HTTPSHandler())
    if parts.scheme == "http":
        opener.add_handler(request.HTTPHandler())
    opener.add_handler(request.HTTPRedirectHandler())
    opener.add_handler(request.HTTPErrorProcessor())
    opener.add_handler(request.HTTPDefaultErrorHandler())
    opener.add_handler(request.UnknownHandler())
    with opener.open(url, timeout=SECONDS + 1) as reply:
        data = reply.read(MAX_BYTES + 1)
        check_size(max(len(data), int(reply.headers.get("Content-Length", 0))), MAX_BYTES)
        if reply.length:
            raise ValueError("the answer was cut short")
    text = decode(data)[0]
    if not text.strip() or re.match(r"(?i)\s*<(?:!doctype|html)", text):
        raise ValueError("the answer is empty, or a web page rather than Markdown")
    return text
