"""What a site costs to build, beside stock MkDocs with Material, and to search in a browser.

Usage: python benchmarks/site.py [--stock] KB...

Each KB is the `kb` folder that `make_kb.py` writes. Builds start with an empty cache.
Needs Chromium on PATH.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from mem.base.state import state_folder
from mem.kb.knowledge_base import KnowledgeBase

QUERIES = ("src/pkg1/mod77.py", "related files", "no such error: cannot open the file at line 12")
# Milliseconds until the results change, the pause for further keys included.
TIMED = """(query) => new Promise((done) => {
    const input = document.querySelector(".md-search__input"), start = performance.now();
    const meta = document.querySelector(".md-search-result__meta");
    const check = () => meta.textContent === "Loading…" || done(performance.now() - start);
    new MutationObserver(check).observe(meta, { childList: true });
    input.value = query;
    query ? input.dispatchEvent(new Event("input")) : input.focus();
})"""


def cost(folder: Path, *arguments: str | Path) -> tuple[float, float]:
    """CPU seconds, those of git included, and megabytes written to `folder`."""
    before = os.times()
    subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True)
    after = os.times()
    seconds = sum(after[2:4]) - sum(before[2:4])
    return seconds, sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def search_cost(folder: Path) -> str:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1400, "height": 900})
        tab.goto((folder / "MEM.project.html").as_uri())
        load, *queries = (tab.evaluate(TIMED, query) for query in ("", *QUERIES))
        session = tab.context.new_cdp_session(tab)
        session.send("HeapProfiler.collectGarbage")
        heap = session.send("Runtime.getHeapUsage")["usedSize"] / 1e6
    size = (folder / "search/pages.js").stat().st_size / 1e6
    return (
        f"{size:.1f} MB of data, loaded in {load:.0f} ms; {heap:.0f} MB of heap; "
        f"a query {min(queries):.0f} to {max(queries):.0f} ms"
    )


def measure(kb: Path, scratch: Path, with_stock: bool) -> None:
    tree = KnowledgeBase.open(kb, use_cache=False).tree
    shutil.copytree(tree.root, scratch / "project", symlinks=True)
    copy, out = scratch / "project" / kb.relative_to(tree.root), scratch / "ours"
    shutil.rmtree(state_folder(KnowledgeBase.open(copy, use_cache=False).tree), ignore_errors=True)
    seconds, size = cost(out, "mem", "site", "build", "--kb", copy, "--out", out)
    print(f"{kb}\n  mem: {seconds:.1f} CPU s, {size:.1f} MB\n  search: {search_cost(out)}")
    if with_stock:
        config = {"site_name": "Stock", "docs_dir": str(copy), "theme": "material"}
        (scratch / "mkdocs.yml").write_text(json.dumps(config))
        stock = cost(scratch / "site", "mkdocs", "build", "-f", scratch / "mkdocs.yml")
        print(f"  stock: {stock[0]:.1f} CPU s, {stock[1]:.1f} MB")
        print(f"  ratio: {seconds / stock[0]:.2f} of the time, {size / stock[1]:.3f} of the size")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kb", nargs="+", type=Path)
    parser.add_argument("--stock", action="store_true", help="also build with stock MkDocs")
    options = parser.parse_args()
    for folder in options.kb:
        with tempfile.TemporaryDirectory() as scratch:
            measure(folder.resolve(), Path(scratch), options.stock)
