"""Patterns for a publication's `made`."""

import re
from collections.abc import Iterator

from mem.base.trees import Tree
from mem.dialects.publication import text_of

# Any address may exist, but a link to a Markdown file still needs the file.
ANY_ADDRESS = ("*", "!*.md", "!*.mdx")


def literal(path: str) -> str:
    return re.sub(r"[\[\]*?\\]", r"\\\g<0>", path)


def ignored_addresses(tree: Tree, root: str, route: str = "") -> Iterator[str]:
    """Pages that git ignores are written by a script before the build, as an API's often are."""
    for path in sorted(path for path in tree.files if path.endswith(".gitignore")):
        folder = path.removesuffix(".gitignore")
        if not root.startswith(folder) and not folder.startswith(root):
            continue
        for line in map(str.strip, text_of(tree, path).splitlines()):
            ignored = folder + line.removeprefix("**/").lstrip("/")
            if re.fullmatch(r"[\w./*@-]+", line) and ignored.startswith(root):
                address = re.sub(r"\.mdx?$|/$", "", ignored.removeprefix(root))
                endings = ("", ".html", "/**") if address else ()
                yield from (f"/{route}{address}{ending}" for ending in endings)
