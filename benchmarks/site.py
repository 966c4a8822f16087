"""What a site costs to build, beside stock MkDocs with Material.

Usage: python benchmarks/site.py [--stock] KB...

Each KB is the `kb` folder that `make_kb.py` writes. The first build has an empty cache.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mem.base.state import state_folder
from mem.kb.knowledge_base import KnowledgeBase


def cost(folder: Path, *arguments: str | Path) -> tuple[float, float]:
    """CPU seconds, those of git included, and megabytes written to `folder`."""
    before = os.times()
    subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True)
    after = os.times()
    seconds = sum(after[2:4]) - sum(before[2:4])
    return seconds, sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def measure(kb: Path, scratch: Path, with_stock: bool) -> None:
    tree = KnowledgeBase.open(kb, use_cache=False).tree
    shutil.copytree(tree.root, scratch / "project", symlinks=True)
    copy, out = scratch / "project" / kb.relative_to(tree.root), scratch / "ours"
    shutil.rmtree(state_folder(KnowledgeBase.open(copy, use_cache=False).tree), ignore_errors=True)
    command = ("mem", "site", "build", "--kb", copy, "--out", out)
    (seconds, size), (again, _) = cost(out, *command), cost(out, *command)
    print(f"{kb}\n  mem: {seconds:.1f} CPU s, {size:.1f} MB; again: {again:.1f} CPU s")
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
