"""Short names for content. Pages and stamps store them, so they can never change."""

import hashlib


def digest(data: bytes | str) -> str:
    raw = data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data
    return hashlib.sha1(raw, usedforsecurity=False).hexdigest()[:20]
