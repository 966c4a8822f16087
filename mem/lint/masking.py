"""Keeps what findings quote short, and free of secrets."""

from functools import lru_cache

from mem.base.secrets import mask
from mem.lint.finding import Finding


def masked(finding: Finding) -> Finding:
    """No finding repeats a secret, or more than a few lines, of the text that it quotes."""
    texts = finding.message, finding.hint, finding.subject
    message, hint, subject = safe = tuple(map(_safe, texts))
    return (
        finding if safe == texts else finding._replace(message=message, hint=hint, subject=subject)
    )


@lru_cache(maxsize=4096)
def _safe(text: str) -> str:
    return mask(text[:2000])[:600].replace("\r", "").replace("\n", " ")
