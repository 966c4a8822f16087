"""What should never be in a page, or is better left out."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.base.scanning import lines_holding
from mem.base.secrets import Secret
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.lint.finding import Finding, Severity, Tag, Tidy
from mem.lint.rule import rule
from mem.markdown.conflicts import conflict_markers
from mem.markdown.document import Document, Span
from mem.markdown.text import line_bounds

MAX_CODE_LINES = 60

_HOME = r"(?<![\w.~])(?:/Users/|/home/|[A-Za-z]:[\\/]{1,2}Users[\\/]{1,2})([\w.-]+)[\\/][^\s`'\")]*"
# Stand-ins, and the accounts of containers and CI runners: the same for every reader.
_NOBODY = (
    r"(?i)user(name)?\d?|you|your.*|me|my.*|name|foo|example|test|dev|app(user)?|\.+|shared|public|"
    r"runner|ubuntu|node|vscode|vagrant|ec2-user|linuxbrew|git|admin|jovyan|kali"
)
_RELATIVE = (
    r"(?i)(?<![\"'“/-])(?<!today, )(?<!yesterday, )\b"
    r"(?:yesterday|tomorrow|this morning|(?<!the )(?:last|next) "
    r"(?:night|week|month|year|quarter|sprint)|(?:\d+|a few|two|three|several) "
    r"(?:days|weeks|months) ago)\b(?![\"”'’])"
)
# `@localhost:6379`, `@db.example.com/shop`
_LOCAL_HOST = regex(
    r"""@(?: localhost | 127(?:\.\d+){3} | 0\.0\.0\.0 | host\.docker\.internal
           | (?:[\w-]+\.)* example\.(?:com|org|net)
           | (?:[\w-]+\.)+ (?:example|test|invalid|localhost)
           | (?:my|your|some)?[-_]?(?:host|hostname|server)
        )(?![\w-]|\.\w)""",
    re.IGNORECASE | re.VERBOSE,
)
# `qwerty123`, `P@ssw0rd!`, `minioadmin`
_WELL_KNOWN = regex(
    r"""(?: qwerty(?:uiop)? | hunter | letmein | welcome | foobar | abc | p[a@]ssw[o0]rd
          | s[e3]cr[e3]t | admin | test | postgres | mysql | mariadb | mongo | redis | rabbitmq
          | minio(?:admin)? | neo4j | elastic | grafana | keycloak | airflow | oracle | tiger
          | raspberry | vagrant | mysecretpassword | (?:open)?sesame
        )(?:\d|12|123|1234|12345)?!?""",
    re.IGNORECASE | re.VERBOSE,
)
# `@db.shop.io`, `@10.0.0.5`, and not a container's name such as `@db`
_REMOTE_HOST = regex(r"@[\w-]+\.\w")
_MADE_UP = regex(r"(?i)p[a@4][s$5]{2}|pwd|s[e3]c(?:r[e3]t|ure)|token|123")
_COUNTED_OFF = regex(r"(?i)12345|abcde|abc123|a1b2c3|fake|dummy")
# The words, and not `.env.example` or `examples/`.
_SAYS_EXAMPLE = regex(r"(?i)(?<![\w./@-])(?:examples?(?![\w/-]|\.\w)|e\.g\b|for instance\b)")
_RELATIVE_CLUES = ("yesterday", "tomorrow", "this morning", "last ", "next ", " ago")


@rule("secret", Severity.ERROR, Tag.REPO)
def secret(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """The page holds what looks like a key, token or password, in a code block or not.

    Pages are committed, published and pasted into prompts. The value is never printed.
    Placeholders, variable names and commit hashes pass. A password that is plainly an example or
    a local default is a warning. Outside a knowledge base, the only errors are a token in its
    issuer's own shape, and a strong password in the URL of a remote host.

    Bad: a database URL with its real password.
    Good: `postgres://shop:$DB_PASSWORD@db/shop`
    """
    for found in page.secrets:
        document = kb.pages.document(page.path)
        is_example = _is_example(found, document) or _is_shown_to_users(found, page, kb)
        minor = is_example and not found.has_issuers_shape  # real tokens get into examples too
        if not kb.owns(page.path):
            minor = minor or not _is_surely_real(found, document.text)
        hint = "name the variable that holds it instead; if it was ever real, revoke it"
        yield Finding(
            f"possible secret: {found.kind}",
            hint=hint,
            span=Span(found.start, found.end),
            minor=minor,
        )


def _is_surely_real(found: Secret, text: str) -> bool:
    """In a project's documentation, most of what looks like a secret was made up to show one."""
    value = text[found.start : found.end]
    if found.has_issuers_shape:
        return not _COUNTED_OFF.search(value)
    is_strong = len(value) >= 10 and re.search(r"\d", value) and not _MADE_UP.search(value)
    return bool(is_strong and _REMOTE_HOST.match(text, found.end))


def _is_shown_to_users(found: Secret, page: Page, kb: KnowledgeBase) -> bool:
    """The code in a manual shows what a setting or an output looks like."""
    if kb.is_mem and kb.owns(page.path):
        return False
    is_manual = stem(page.path).lower().startswith("readme") or kb.publications.of(page.path)
    block = kb.pages.document(page.path).block_at(found.start)
    return bool(is_manual and block and block.kind == "code")


def _is_example(found: Secret, document: Document) -> bool:
    text, value = document.text, document.text[found.start : found.end]
    if found.kind == "key or token":
        return value.endswith("/aws4_request")  # the public part of a signed request
    if not found.kind.startswith("password"):
        return False
    is_short_word = len(value) < 7 and value.isalpha() and value.islower()  # `koala`
    if is_short_word or _WELL_KNOWN.fullmatch(value) or _LOCAL_HOST.match(text, found.end):
        return True
    beside = text[slice(*line_bounds(text, found.start, found.end))]
    block = document.block_at(found.start)
    if block and block.kind == "code" and (position := document.blocks.index(block)):
        beside += f" {document.blocks[position - 1].text[-200:]}"  # what introduces the code
    return bool(_SAYS_EXAMPLE.search(beside))


@rule("conflict-marker", Severity.ERROR, Tag.ALSO)
def conflict_marker(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """A merge conflict was left in the page.

    The page now says two things. A whole conflict inside one code block is taken as an example.
    `--fix` settles one that lies in mem's own bookkeeping, and never one in people's words.
    Outside the knowledge base, where `mem verify` also writes, only the first kind is reported.

    Bad: lines from `<<<<<<< HEAD` to `>>>>>>> main`.
    Good: the one version that is true.
    """
    if not page.has_conflict:
        return
    from mem.bookkeeping.settling import settled  # late: it needs the parsers

    markers = conflict_markers(kb.pages.document(page.path))
    after = settled(kb, page.path)
    # Those of the frontmatter come first, and may be settled where the rest cannot.
    fixable = 0 if after is None else max(len(markers) - after.count("\n<<<<<<<"), 1)
    for number, span in enumerate(markers if kb.owns(page.path) else markers[:fixable]):
        hint, fix = "keep the true version and delete the markers", None
        if number < fixable:
            hint, fix = "it lies in mem's own bookkeeping", Tidy.SETTLE
        yield Finding("unresolved merge conflict", hint=hint, span=span, fix=fix)


@rule("code-dump", Severity.INFO)
def code_dump(page: Page, document: Document) -> Iterator[Finding]:
    """A code block is longer than 60 lines.

    A copy of code goes out of date unseen, and costs tokens at every reading.

    Bad: a whole class, pasted.
    Good: `src/shop/cart.py::Cart`, and the few lines that matter.
    """
    if page.role == "core":
        return
    for block in document.blocks:
        is_code = block.kind == "code" and block.language != "mermaid"
        if is_code and (lines := block.text.count("\n")) > MAX_CODE_LINES:
            hint = "name the file and symbol, and keep only the lines that matter"
            yield Finding(
                f"a code block of {lines:,} lines", hint=hint, span=Span(block.start, block.start)
            )


@rule("host-path", Severity.INFO)
def host_path(page: Page, document: Document) -> Iterator[Finding]:
    """The page names a path in somebody's home folder.

    It is wrong on every other machine. Each account is reported once a page.

    Bad: `/Users/<account>/code/shop/src/cart.py`
    Good: `src/cart.py`
    """
    text, seen = document.text, set()
    lines = lines_holding(text, ("/Users", "\\Users", "/home/"))
    for found in (each for line in lines for each in re.compile(_HOME).finditer(text, *line)):
        if found[1] not in seen and not re.fullmatch(_NOBODY, found[1]):
            seen.add(found[1])
            hint = "give it from the repository root, or start it with `~`"
            yield Finding(
                f"{found[0]} is one machine's path",
                hint=hint,
                span=Span(*found.span()),
                subject=found[0],
            )


@rule("relative-date", Severity.INFO)
def relative_date(page: Page, document: Document) -> Iterator[Finding]:
    """The page dates something from the day of writing.

    The reader does not know which day that was. Logs are exempt, being named for theirs.

    Bad: `We moved to Postgres last week.`
    Good: `We moved to Postgres on 2026-03-02.`
    """
    if page.kind == "log" or page.role == "core":
        return
    for line in lines_holding(document.lowered, _RELATIVE_CLUES):
        for found in re.compile(_RELATIVE).finditer(document.text, *line):
            if document.in_prose(found.start()):
                message = f'"{found[0]}" will not stay true'
                yield Finding(
                    message, hint="write the date", span=Span(*found.span()), subject=found[0]
                )
