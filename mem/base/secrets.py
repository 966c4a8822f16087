"""Finds credentials in text, by the shape of the value or by what it is assigned to."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mem.base.scanning import lines_holding, lowered


class Secret(NamedTuple):
    start: int
    end: int
    kind: str

    @property
    def has_issuers_shape(self) -> bool:
        """Anybody can make a JSON web token, so its shape names no issuer."""
        return self.kind != _WEB_TOKEN and any(self.kind == shape.kind for shape in _SHAPES)


class _Shape(NamedTuple):
    kind: str
    clues: tuple[str, ...]  # one of these is in any text that matches; far cheaper than a search
    pattern: str


_WEB_TOKEN = "JSON web token"
_SHAPES = (
    _Shape("AWS access key", ("AKIA", "ASIA"), r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![^\W_])"),
    _Shape("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{30,}"),
    _Shape("GitHub token", ("github_pat_",), r"github_pat_\w{40,}"),
    _Shape("GitLab token", ("glpat-",), r"glpat-[\w-]{20,}"),
    _Shape("Slack token", ("xox", "xapp-"), r"(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{18,}"),
    _Shape("Slack webhook", ("hooks.slack",), r"(?<=hooks\.slack\.com/services/)T\w+/B\w+/\w{20,}"),
    _Shape("Stripe key", ("k_live_", "whsec_"), r"(?:[sr]k_live|whsec)_[A-Za-z0-9]{20,}"),
    _Shape(
        "API key", ("sk-",), r"sk-(?:[a-z0-9]{2,8}-){0,2}(?=[\w-]{0,99}?[A-Za-z0-9]{16})[\w-]{30,}"
    ),
    _Shape("Google API key", ("AIza",), r"AIza[\w-]{35}"),
    _Shape("npm token", ("npm_",), r"npm_[A-Za-z0-9]{36}(?![^\W_])"),
    _Shape("PyPI token", ("pypi-Ag",), r"pypi-Ag[\w-]{50,}"),
    _Shape("Hugging Face token", ("hf_",), r"hf_[A-Za-z0-9]{34,}"),
    _Shape("SendGrid key", ("SG.",), r"SG\.[\w-]{22}\.[\w-]{43}"),
    _Shape(_WEB_TOKEN, ("eyJ",), r"eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,}"),
)
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:\s{1,200}[\w-]{1,20}: [^\n]{0,200}){0,4}(?:[\s>]|\\n){0,200}"
    r"([A-Za-z0-9+/]{20}[A-Za-z0-9+/=\s\\>]*)"
)
_IN_URL = r"://[^\s/:@]{0,100}:([^\s/@]{3,200})@([\w.-]+)"
_AUTHORIZATION = r"\b(?:Bearer|Basic) ([\w.~+/-]{20,}=*)"
_KEY_WORDS = ("pass", "pwd", "secret", "token", "key", "credential")
# A quote within a value does not end it: `it's`, or YAML's `it''s`.
_IN_VALUE = r"""(?:[^\s"'`]|(?<=[^\s"'`:=])(?:''(?=[^\s"'`,.)])|'(?=\w)))"""
_ASSIGNED = (
    r"(?i)(passw(?:or)?d|passphrase|pwd|secret|token|credentials?|"
    r"(?:api|access|secret|private|auth|signing|encryption|account|master|license)[ _-]?key)"
    r"""["'`*_]{0,3}[ \t]{0,20}(?::=|=>|[:=]|\bis\b(?= ["'`]))\*{0,2}[ \t]{0,20}"""
    rf"""(?:(''|["'`]|\*\*)({_IN_VALUE}{{6,300}})\2|({_IN_VALUE}{{6,300}}))"""
)
_PLACEHOLDER = (
    r"(?i)^[$%@:/~.-]|[<>{}\[\]()…]|\.\.\.|\*\*|xxx|(.)\1{5}|123456|abcdef|example|sample|dummy|fake|"
    r"placeholder|redacted|change.?(?:me|this|it)|replace|your|^my[_-]|[_-]here$|todo|^env[:.]|"
    r"(?:^|[_-])(?:test|dev|demo|mock|local)(?:[_-]|\d*$)|://|^(?:vault|ssm|arn|op):"
)
_STAND_INS = (
    r"(?i)(?:my|super|top)?[_-]?(?:pass(?:w(?:or)?d)?|pwd|secret|token|key|admin|root|guest)\d{0,3}"
)
_ESCAPE = r"""(?x) (?=[\\%&]) (?:                                         # halves the time
    \\(?P<itself>[!-/:-@\[-`{-~])                                        # Markdown: \_
  | (?:\\x|\\u00|\\U000000|%)(?P<code>[2-7][0-9A-Fa-f])                  # YAML and URLs: \x5f, %5F
  | (?P<entity>&\#?\w{2,12};)                                            # HTML: &#95;
  | (?P<space>\\[nrt])
  | \\\r?\n[ \t]*                                                        # YAML: the line goes on
)"""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def find_secrets(text: str) -> list[Secret]:
    """In order of position, none overlapping."""
    found: list[Secret] = []
    for secret in sorted([*_candidates(text), *_escaped(text)], key=lambda secret: secret.start):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
        elif secret.end > found[-1].end:
            found[-1] = found[-1]._replace(end=secret.end)
    return found


def mask(text: str) -> str:
    """`text` with each secret starred out. No offset or line moves."""
    pieces: list[str] = []
    position = 0
    for start, end, _ in find_secrets(text):
        pieces += text[position:start], re.sub(r"\S", "•", text[start:end])
        position = end
    return "".join(pieces) + text[position:]


def _candidates(text: str) -> Iterator[Secret]:
    for kind, clues, pattern in _SHAPES:
        for clue in clues:
            if clue in text:
                for found in _compiled(rf"(?<![A-Za-z0-9]){pattern}").finditer(text):
                    if not re.search(r"(?i)example|xxxx|your|redacted|(.)\1{7}", found[0]):
                        yield Secret(*found.span(), kind)
                break
    if "PRIVATE KEY" in text:
        for found in _compiled(_PRIVATE_KEY).finditer(text):
            yield Secret(found.start(1), found.start(1) + len(found[1].rstrip()), "private key")
    if "@" in text:
        for found in _compiled(_IN_URL).finditer(text):
            user = found[0][3:].partition(":")[0]
            if found[1] != user and not _is_placeholder(found[1]) and not _is_name(found[1], True):
                yield Secret(*found.span(1), "password in a URL")
    for line in lines_holding(text, ("Bearer ", "Basic ")):
        for found in _compiled(_AUTHORIZATION).finditer(text, *line):
            if _is_random(found[1]) and not _is_placeholder(found[1]):
                yield Secret(*found.span(1), "authorization token")
    for start, end in lines_holding(lowered(text), _KEY_WORDS):
        yield from _assigned(text, start, end)


def _escaped(text: str) -> Iterator[Secret]:
    """Those that show only once a parser has undone the escapes in them."""
    shifts = [(0, 0)]  # from this offset of the plain text on, how much longer `text` is

    def undo(escape: re.Match[str]) -> str:
        meant = _meaning(escape)
        shift = shifts[-1][1] + len(escape[0]) - len(meant)
        shifts.append((escape.end() - shift, shift))
        return meant

    def as_typed(offset: int) -> int:
        return offset + shifts[bisect_right(shifts, offset, key=lambda pair: pair[0]) - 1][1]

    if ("\\" in text or "%" in text or "&" in text) and _may_hide_one(text):
        for start, end, kind in _candidates(_compiled(_ESCAPE).sub(undo, text)):
            yield Secret(as_typed(start), as_typed(end), kind)


def _may_hide_one(text: str) -> bool:
    """Judged by the few lines that have an escape. Only a private key reaches beyond its line."""
    unbroken = text.replace("\\\n", "\\ ").replace("\\\r\n", "\\  ")
    lines = "\n".join(text[start:end] for start, end in lines_holding(unbroken, "\\%&"))
    plain = _compiled(_ESCAPE).sub(_meaning, lines)
    return "PRIVATE KEY" in text or "PRIVATE KEY" in plain or any(_candidates(plain))


def _meaning(escape: re.Match[str]) -> str:
    if escape["code"]:
        return chr(int(escape["code"], 16))
    if escape["entity"]:
        return html.unescape(escape["entity"])
    if escape["space"]:
        return "\n"
    return escape["itself"] or ""


def _assigned(text: str, first: int, last: int) -> Iterator[Secret]:
    for found in _compiled(_ASSIGNED).finditer(text, first, last):
        group = 3 if found[3] else 4
        value = found[group]
        if group == 4:
            value = re.split(r"[,;&](?=\w+=|$)", value)[0].rstrip(".,;:)\\")
        if _is_placeholder(value) or _is_name(value, False) or not value.isascii():
            continue
        is_password = found[1].lower().startswith("p") and "key" not in found[1].lower()
        if _is_password(value, quoted=group == 3) if is_password else _is_random(value):
            start = found.start(group)
            yield Secret(start, start + len(value), "password" if is_password else "key or token")


def _is_placeholder(value: str) -> bool:
    return bool(_compiled(_PLACEHOLDER).search(value) or _compiled(_STAND_INS).fullmatch(value))


def _is_name(value: str, in_url: bool) -> bool:
    """A variable, an attribute or a path: it says where the secret is, and is not one."""
    variable = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[A-Z]+|[a-z]+(?:_[a-z]+)+"
    in_code = r"[A-Za-z_]\w*(?:(?:\.|::|->|/)[A-Za-z_][A-Za-z_-]*\d?)+|[a-z]+(?:[A-Z][a-z]+)+"
    return bool(re.fullmatch(variable if in_url else f"{variable}|{in_code}", value))


def _is_password(value: str, quoted: bool) -> bool:
    """Not a plain word, which after `password:` is usually prose or a type."""
    has_letter, has_other = re.search("[A-Za-z]", value), re.search(r"[\d!@#$%^&*+]", value)
    phrase = quoted and len(re.findall("[a-z]{3,}", value)) >= 4
    return len(value) >= 7 and bool(has_letter) and (bool(has_other) or phrase)


def _is_random(value: str) -> bool:
    """Long, and switching between digits and letter cases more often than a name does."""
    switches = len(re.findall(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z](?![a-z]{2}))", value))
    return len(value) >= 12 and len(set(value)) >= 8 and switches >= max(3, len(value) / 10)
