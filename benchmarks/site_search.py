"""The site's search in real Chromium: whether it agrees with `mem search`, and what it downloads.

agreement KB...   Derives queries of each sort from the pages, with a fixed seed, and types them.
download KB       Counts the bytes that a first query loads, each time in a new browser profile.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, sync_playwright
from playwright.sync_api import Page as Tab
from search import altered

from mem.audience.view import View
from mem.kb.page import Page
from mem.markdown.fields import as_texts
from mem.recall.index import SearchIndex, page_weight
from mem.recall.search import Request, find
from mem.recall.words import folded
from mem.site.catalog import Catalog
from mem.site.plugin import published

EACH_SORT, ERRORS = 6, 25  # at most, of one knowledge base
FAILURE = re.compile(
    r"(?i)(?:error|exception|panic|fatal)\b.{0,30}: \S"
    r"|\b(?:cannot|could not|unable to|failed|not found|refused|denied|timed out)\b"
)
OUTPUT = ("", "text", "txt", "log", "console", "plaintext")
TRACEBACKS = (
    'Traceback (most recent call last):\n  File "/srv/app/main.py", line 41, in <module>\n'
    '    run(settings)\n  File "/srv/app/jobs/worker.py", line 208, in run\n'
    "    result = handler.process(request)\nRuntimeError: {}",
    "Error: {}\n    at Worker.process (/srv/app/jobs/worker.js:208:17)\n"
    "    at async Server.handleRequest (/srv/app/server.js:41:5)",
    "{}\n\tat com.acme.jobs.Worker.process(Worker.java:208)\n"
    "\tat java.base/java.lang.Thread.run(Thread.java:833)",
)


class Trial(NamedTuple):
    sort: str
    text: str
    page: str = ""  # the one that quotes the error


def typed_queries(kb: View, page: Page, rng: random.Random) -> Iterator[Trial]:
    """One of each sort that the page allows."""
    document = kb.pages.document(page.path)
    prose = " ".join(block.text for block in document.blocks if block.kind != "code")
    heading = rng.choice([page.title, *(each.text for each in page.headings)])
    if words := re.findall(r"\b[a-z]{5,}\b", heading.lower())[:2]:
        *others, last = words
        at = rng.randrange(len(last) - 1)
        start, here, following, rest = last[:at], last[at], last[at + 1], last[at + 2 :]
        slip = rng.choice([following + here, following, here * 2 + following, "x" + following])
        plural = re.sub(r"(?<=[^aeiou])y$", "ie", last) + "s"
        yield Trial("question", f"how do we {' '.join(words)}")
        yield Trial("plural", " ".join([*others, last[:-1] if last.endswith("s") else plural]))
        yield Trial("typo", " ".join([*others, start + slip + rest]))
        yield Trial("unfinished", " ".join([*others, last[:-2]]))
    if names := [s.text for s in document.code if re.fullmatch(r"\S*[-.+#_/]\S*\w", s.text)]:
        yield Trial("name", rng.choice(names))
    if accented := re.findall(r"\b[a-z]*[à-öø-ž][a-zà-ž]+", prose):
        yield Trial("no accents", folded(rng.choice(accented)))
    if runs := re.findall("[\u3041-\u30ff\u4e00-\u9fff]{4,8}", prose):
        yield Trial("Chinese or Japanese", f"如何{rng.choice(runs)}？")


def error_queries(kb: View, pages: list[Page], rng: random.Random) -> Iterator[Trial]:
    """Lines of output that tell of a failure, and that only one page holds."""
    found = []
    for page in pages:
        document = kb.pages.document(page.path)
        blocks = (b for b in document.blocks if b.kind == "code" and b.language in OUTPUT)
        lines = [line.strip() for block in blocks for line in block.text.splitlines()]
        lines += as_texts(document.frontmatter.data.get("symptoms"))
        lines += (span.text for span in document.code)
        for line in dict.fromkeys(lines):
            is_error = FAILURE.search(line) and len(line.split()) > 3
            if is_error and not any(line in kb.pages.text(p.path) for p in pages if p != page):
                found.append((line, page.path))
    for line, path in rng.sample(found, min(len(found), ERRORS)):
        error = re.sub(r"\blocalhost\b|\b[\w.-]+\.(?:com|org|net|io)\b", "db.corp.example", line)
        error = altered(error, rng)
        yield Trial("changed error", f"2031-04-05T06:07:08Z web-{rng.randrange(99)} {error}", path)
        yield Trial("traceback", rng.choice(TRACEBACKS).format(error), path)


def trials(kb: View) -> list[Trial]:
    rng, by_sort = random.Random(0), defaultdict(list)
    pages = [page for page in kb.pages.all() if page_weight(page)]
    for page in rng.sample(pages, len(pages)):
        for trial in typed_queries(kb, page, rng):
            by_sort[trial.sort].append(trial)
    chosen = [t for each in by_sort.values() for t in rng.sample(each, min(len(each), EACH_SORT))]
    return [*chosen, *error_queries(kb, pages, rng)]


def first_hit(tab: Tab, text: str) -> str:
    """Its file, or nothing."""
    tab.get_by_role("textbox", name="Search").fill(text)
    tab.wait_for_selector(".md-search-result__list[aria-busy=false]", state="attached")
    href = tab.evaluate("document.querySelector('.md-search-result__link')?.href ?? ''")
    return unquote(urlsplit(href).path)


def build(folder: Path, site: Path) -> None:
    command = [sys.executable, "-m", "mem", "site", "build", "--kb", folder, "--out", site]
    subprocess.run(command, check=True, capture_output=True)


def agreement(browser: Browser, folders: list[Path], site: Path, show_misses: bool) -> None:
    asked, same, right = Counter[str](), Counter[str](), Counter[str]()
    for folder in folders:
        build(folder, site)
        kb, tab = published(folder), browser.new_page()
        index = SearchIndex(kb)
        paths = {(site / to).as_posix(): path for path, to in Catalog(kb).addresses.items()}
        tab.goto((site / "index.html").as_uri())
        for sort, text, page in trials(kb):
            shown = paths.get(first_hit(tab, text), "")
            found = find(index, Request(text, limit=1, mode="keyword"))
            expected = found[0].page.path if found else ""
            asked[sort] += 1
            same[sort] += bool(shown) and shown == expected  # two empty answers do not count
            right[sort] += bool(page) and shown == page
            if show_misses and (not shown or shown != expected or page not in ("", shown)):
                print(f"{sort} {text!r}\n  site {shown}\n  mem  {expected}\n  page {page}")
    for sort, count in asked.items():
        ending = f"; its page is first for {right[sort]}" if right[sort] else ""
        print(f"{sort:20} {count:4} queries; the same first hit for {same[sort]}{ending}")
    errors = asked["changed error"] + asked["traceback"]
    print(f"The same first hit: {same.total()} of {asked.total()}")
    print(f"An error's page first: {right.total()} of {errors}")


def download(browser: Browser, folder: Path, site: Path) -> None:
    build(folder, site)
    kb, rng = published(folder), random.Random(0)
    sizes = defaultdict(list)
    for page in rng.sample([page for page in kb.pages.all() if page.role == "page"], 5):
        blocks = kb.pages.document(page.path).blocks
        words = " ".join(block.text for block in blocks if block.kind == "paragraph").split()
        queries = {
            "a title": page.title,
            "a typo": max(words, key=len).strip(".")[:-1] + "xa",
            "15 words in a traceback": TRACEBACKS[0].format(" ".join(words[:15])),
            "40 words": " ".join(words[:40]),
        }
        for sort, text in queries.items():
            with browser.new_context() as context:
                tab, urls = context.new_page(), list[str]()
                tab.goto((site / "index.html").as_uri())
                tab.on("request", lambda request, urls=urls: urls.append(request.url))
                first_hit(tab, text)
            sizes[sort].append(sum(Path(unquote(urlsplit(u).path)).stat().st_size for u in urls))
    total = sum(file.stat().st_size for file in (site / "search").rglob("*.js"))
    print(f"{total / 1e6:.1f} MB of search data")
    for sort, each in sizes.items():
        print(f"{sort:24} {min(each) / 1e6:.2f} to {max(each) / 1e6:.2f} MB, not compressed")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("test", choices=["agreement", "download"])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="print each query that misses")
    options = parser.parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        site = Path(scratch).resolve() / "site"
        if options.test == "download":
            download(browser, options.folders[0], site)
        else:
            agreement(browser, options.folders, site, options.misses)


if __name__ == "__main__":
    main()
