"""Which of a repository's files are the project's own Markdown."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection

from mem.base.errors import Unreadable
from mem.base.patterns import regex
from mem.base.trees import Tree, is_document
from mem.base.wording import counted, listed
from mem.kb.config import matcher
from mem.kb.layout import OWN_FOLDER, TECHNICAL_FILES

# What agents' clients load, though it has no Markdown ending.
_RULES_FILE = regex(r"(?:^|/)\.(?:cursor|windsurf|cline|roo)rules(?:/[^/.]+(?:\.txt)?)?$")
_NOT_OURS = regex(
    r"""(?:^|/)(?:
        # other people's
        node_modules | bower_components | site-packages | \.?venv | \.yarn | Pods
      | (?:\w+[-_])?_?vendor(?:ed)? | vendor(?:ed)?[-_](?:internal|libs?|src) | github\.com
      | (?:third|3rd)[-_]?party | externals? | extern | deps | \.terraform | themes
        # generated
      | dist | _site | _build | \.?generated | __generated__ | \.changeset | \.docusaurus
        # data for tests, and text that is shown somewhere else
      | _*(?:[\w-]*[-_])?fixtures?_* | _*snapshots_* | test[-_]?(?:data|files|cases) | golden
      | (?:ISSUE|PULL_REQUEST|DISCUSSION)_TEMPLATE | (?:issue|merge_request)_templates | archetypes
    )/
    | (?:^|/)(?:issue|pull_request)_template\.md$
    | (?:^|/)_*(?:tests?|e2e)_*/(?!(?:[^/]+/)?(?:README|AGENTS|CLAUDE)\.md$)""",
    re.IGNORECASE | re.VERBOSE,
)
# In a folder of documentation, `themes/` or `tests/` is a subject.
_DOCUMENTATION = regex(r"(?i)^(?:.*/)?(?:docs?|documentation|wiki|guides?|content)/")
_NEVER_OURS = regex(r"(?:^|/)(?:node_modules|_?vendor|third_party|_build|_site|dist)/")
_MARKED = regex(r"(?m)^(\S+)\s.*(?<![-!])\blinguist-(?:vendored|generated)\b(?!=false)")


def is_instructions_or_document(path: str) -> bool:
    return is_document(path) or (".md" not in path and bool(_RULES_FILE.search(path)))


def documents(tree: Tree) -> list[str]:
    """Without vendored, generated and fixture files, and with each file under only one name."""
    is_marked = _marked_in_attributes(tree)
    found = {
        path
        for path in tree.files
        if is_instructions_or_document(path) and is_ours(path) and not is_marked(path)
    }
    # CLAUDE.md is often a symlink to AGENTS.md.
    return sorted(path for path in found if not os.path.islink(tree.root / path))


def described(paths: Collection[str]) -> str:
    """`41 files (README.md, 38 in docs/ and 2 more)`"""
    tops = Counter(path.partition("/")[0] + "/" if "/" in path else path for path in paths)
    first = sorted(tops, key=lambda top: (top != "README.md", -tops[top], top))[:4]
    names = [f"{tops[top]:,} in {top}" if top.endswith("/") else top for top in first]
    if rest := len(paths) - sum(tops[top] for top in first):
        names.append(f"{rest:,} more")
    return f"{counted(len(paths), 'file')} ({listed(names)})"


def is_ours(path: str) -> bool:
    if f"/{OWN_FOLDER}/" in f"/{path}" or path.rpartition("/")[2] in TECHNICAL_FILES:
        return False
    in_docs = _DOCUMENTATION.match(path)
    above_docs = in_docs[0] if in_docs else path
    return not _NOT_OURS.search(above_docs) and not _NEVER_OURS.search(path)


def _marked_in_attributes(tree: Tree) -> Callable[[str], bool]:
    """GitHub's way to say that files are vendored or generated."""
    try:
        text = tree.text(".gitattributes") if ".gitattributes" in tree.files else ""
    except Unreadable:
        text = ""
    # Projects often mark all their docs so, only to keep them out of the language statistics.
    patterns = [
        p for p in _MARKED.findall(text) if not re.match(r"(?i)#|/?(docs?|website)/\*|\*", p)
    ]
    return matcher(patterns)
