"""Builds folders of docs, and lists the dialect syntax that their sites still show outside code.

Usage: python benchmarks/site_syntax.py [--mem PROGRAM] [--keep FOLDER] DOCS...

It reads the built HTML, and shares no pattern with the renderer. Exits 1 if it finds any.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

# What each kind looks like in a page's visible text, with code taken out.
SIGNS = {
    "admonition": r"(?m)^\s*(?:!!!|\?\?\?\+?) *\w",
    "tab": r'===[+!]* *"',
    "container": r"(?m)(?:^|\s):::|^\s*///",
    "callout": r"\[![A-Za-z][\w-]*\]",
    "include": r"-8<-|(?m:^\s*<<<)|@include:|\{%-? *include|\{!.*!\}|!\[\[",
    "attributes": r"\{:? *[#.][A-Za-z][^{}\n]*\}|\{:? *(?:width|height|target|align|loading)=",
    "fence": r"```|~~~",
    "script": r"""(?m)^\s*(?:import .*['"];?$|export (?:const|default) )|</?(?:script|style)\b""",
    "component": r"</[A-Z]\w*>|<[A-Z][a-z]\w*(?:\s[^<>]*)?/>|<[A-Z]\w* +[\w:@-]+=|</?template\b",
    "comment": r"\{/\*|<!--",
    "template": r"\{\{.*?\}\}|\{%.*?%\}",
    "contents": r"(?i)\[\[toc\]\]|(?m:^\[TOC\]$)",
    "definition": r"(?m)^:\s+\S|^\*\[.+\]:",
    "keys": r"\+\+\w+(?:\+\w+)*\+\+",
    "emoji": r"(?<!\S):[a-z][a-z0-9_+-]+:(?![\w`\ufffc])",
    "math": r"\$\$.+\$\$|\$[^$\n]*\\[a-z]+[^$\n]*\$",
    "reference": r"\]\[\w+\.[\w.]+\]|\ufffc\]\[\]",
    "link": r"\]\([^()\s]+\)",
}
# A container's body that was taken for indented code would hide all of the above.
SIGNS_IN_CODE = {
    "fence as code": r"\A\s*```",
    "include in code": r"(?m)^\s*-+8<-+ ",
    "line mark": r"\[!code |highlight-(?:next-line|start)",
}
_SKIPPED = {"code", "pre", "math", "aside"}
_BLOCKS = {"p", "div", "li", "td", "th", "dd", "dt", "br", "summary", "h1", "h2", "h3", "h4"}


class Article(HTMLParser):
    """`text` has a placeholder for each piece of code. `plain_code` has the uncoloured blocks."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.text = ""
        self.plain_code: list[str] = []
        self._open: list[str] = []
        self._is_coloured = False
        self.feed(html.partition("<article")[2].partition(">")[2].rpartition("</article>")[0])

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _SKIPPED:
            self._open.append(tag)
            self.text += "\ufffc"
        elif tag in _BLOCKS:
            self.text += "\n"
        if tag == "pre":
            self.plain_code.append("")
            self._is_coloured = False
        elif tag == "span" and "pre" in self._open:
            self._is_coloured = True

    def handle_endtag(self, tag: str) -> None:
        if tag == "pre" and self._is_coloured:
            # Only a fence gives colours, and one that shows other fences is about Markdown.
            code = self.plain_code.pop()
            self.plain_code.append("" if "```" in code else code)
        if self._open[-1:] == [tag]:
            self._open.pop()
        elif tag in _BLOCKS:
            self.text += "\n"

    def handle_data(self, data: str) -> None:
        if not self._open:
            self.text += data
        elif "pre" in self._open:
            self.plain_code[-1] += data


def raw_syntax(html: str) -> Iterator[tuple[str, str]]:
    """Each kind that shows, with the line on which it does."""
    article = Article(html)
    for signs, texts in ((SIGNS, [article.text]), (SIGNS_IN_CODE, article.plain_code)):
        for text in texts:
            for kind, sign in signs.items():
                for found in re.finditer(sign, text):
                    yield (
                        kind,
                        " ".join(text[max(found.start() - 20, 0) : found.end() + 40].split()),
                    )


def meant_as_text(source: Path) -> Iterator[str]:
    """The kinds that the project's own site would show as they are typed."""
    if source.is_file() and b"````" in source.read_bytes():
        yield "fence as code"
    configs = [file for folder in source.parents if (file := folder / "mkdocs.yml").is_file()]
    if configs:
        # Of two `plugins` keys, MkDocs reads the last.
        plugins = configs[0].read_text(encoding="utf-8").rpartition("\nplugins:")[2]
        if not re.search("macros|extradata", plugins):
            yield "template"
        if not re.search("mkdocstrings|autorefs", plugins):
            yield "reference"


def check(program: list[str], docs: Path, out: Path) -> int:
    subprocess.run(
        [*program, "site", "build", "--kb", docs, "--out", out],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    pages = [path for path in sorted(out.rglob("*.html")) if "_views" not in path.parts]
    kinds, faulty, absent = Counter[str](), 0, 0
    for path in pages:
        html = path.read_text(encoding="utf-8")
        meant = set(meant_as_text(docs / path.relative_to(out).with_suffix(".md")))
        found = [(kind, line) for kind, line in raw_syntax(html) if kind not in meant]
        faulty += bool(found)
        absent += html.count('class="mem-absent"')
        kinds.update(kind for kind, _ in found)
        for kind, line in found:
            print(f"  {path.relative_to(out)}: {kind}: {line}")
    print(f"{docs}: {faulty} of {len(pages)} pages {dict(kinds)}; {absent} notes of absent content")
    return faulty


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("docs", nargs="+", type=Path)
    parser.add_argument("--mem", help="another build of mem to run")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the sites")
    options = parser.parse_args()
    mem = [options.mem] if options.mem else [sys.executable, "-m", "mem"]
    with tempfile.TemporaryDirectory() as scratch:
        counts = [
            check(mem, docs.resolve(), (options.keep or Path(scratch)) / "-".join(docs.parts[-3:]))
            for docs in options.docs
        ]
    sys.exit(any(counts))
