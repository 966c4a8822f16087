"""`mem site serve` and `mkdocs serve` as real processes, read in real Chromium."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import contextlib
import re
import shutil
import socket
import subprocess
import sys

import pytest
from browser import chromium, tab
from playwright.sync_api import expect
from test_site import PRIVATE

PATIENCE = 120_000  # ms. Nothing waits this long unless it fails
FAILED = "The site cannot be built"
MISSING = "No page at this address"
KB = {
    "MEM/MEM.index.md": "# Shop\n\n- [Cart](architecture/cart.md)\n- [Deal](deal.md)",
    "MEM/architecture/cart.md": "# Cart\n\nTotals are in `src/cart.py`.",
    "MEM/deal.md": "# Deal\n\nWe buy Acme.",
    "src/cart.py": "def total():\n    return 1\n",
}


@contextlib.contextmanager
def running(folder, *arguments, ready=r"(http://127\.0\.0\.1:\d+/)"):
    """The URL that the program announces. It must still run at the end."""
    with subprocess.Popen(
        [sys.executable, "-m", *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            yield next(found[1] for line in server.stdout if (found := re.search(ready, line)))
            assert server.poll() is None
        finally:
            server.terminate()
            said = server.communicate()[0]
    assert "Traceback" not in said


@contextlib.contextmanager
def served(tab, folder, *options):
    with running(folder, "mem", "site", "serve", "--port", "0", *options) as url:
        tab.set_default_timeout(PATIENCE)
        yield url
        leave(tab)


def leave(tab):
    tab.goto("about:blank")
    # The browser logs each error status, and these tests ask for some.
    tab.problems[:] = [each for each in tab.problems if not re.search("of (404|500) ", each)]


def shows(tab, text, where="h1"):
    """The tab gets there by itself."""
    expect(tab.locator(where).first).to_contain_text(text, timeout=PATIENCE)


def test_drift_follows_the_source_and_its_commits(tab, repo):
    repo.commit(KB)
    with served(tab, repo.root) as url:
        tab.goto(f"{url}architecture/cart.html")
        expect(tab.locator(".mem-finding")).to_have_count(0)
        repo.git("mv", "src/cart.py", "src/basket.py")
        shows(tab, "src/cart.py no longer exists", "article")
        shows(tab, repo.commit(), "article")
        repo.git("reset", "-q", "--hard", "HEAD~")
        expect(tab.locator("article:not(:has(.mem-finding))")).to_be_visible(timeout=PATIENCE)


@pytest.mark.parametrize("start", ["", "MEM"])
def test_the_folder_may_go_and_come_back(tab, repo, start):
    repo.commit({"src/cart.py": ""})
    repo.git("switch", "-qc", "docs")
    repo.commit(KB)
    with served(tab, repo.root / start) as url:
        tab.goto(f"{url}deal.html")
        repo.git("switch", "-q", "main")
        shows(tab, FAILED)
        repo.git("switch", "-q", "docs")
        shows(tab, "Deal")
        repo.write({"MEM/deal.md": "# No deal"})
        shows(tab, "No deal")


def test_a_folder_outside_git_is_watched_too(tab, folder):
    with served(tab, folder.write(KB).root) as url:
        tab.goto(f"{url}deal.html")
        shutil.rmtree(folder.root / "MEM")
        shows(tab, FAILED)
        folder.write(KB | {"MEM/deal.md": "# No deal"})
        shows(tab, "No deal")


def test_a_broken_config_shows_its_error_and_no_old_page(tab, repo):
    repo.commit(KB)
    with served(tab, repo.root) as url:
        tab.goto(f"{url}deal.html")
        shows(tab, "Acme", "article")
        tab.goto(url)
        repo.write({"MEM/MEM.config.md": "```yaml\nmemory:\n  withhold: [deal.md\n```"})
        shows(tab, FAILED)
        shows(tab, "MEM/MEM.config.md", "pre")
        tab.go_back()
        shows(tab, FAILED)
        assert tab.request.get(f"{url}sitemap.xml").status == 500
        repo.write({"MEM/MEM.config.md": "```yaml\nmemory:\n  withhold: [deal.md]\n```"})
        shows(tab, MISSING)
        assert "Deal" not in tab.content()


def test_a_build_error_is_shown_as_text_until_it_is_mended(tab, repo):
    repo.commit(KB)
    with served(tab, repo.root) as url:
        tab.goto(f"{url}deal.html")
        config = "```yaml\nsite:\n  mermaid: <img src=x onerror=alert(1)>.js\n```"
        repo.write({"MEM/MEM.config.md": config, "MEM/deal.md": PRIVATE})
        shows(tab, "`site.mermaid` names <img src=x onerror=alert(1)>.js", "body")
        repo.write({"MEM/MEM.config.md": None})
        shows(tab, MISSING)


def test_a_missing_page_has_a_way_back(tab, repo):
    repo.commit(KB)
    with served(tab, repo.root) as url:
        assert tab.goto(f"{url}architecture/<b>/deal.md").status == 404
        shows(tab, "architecture/<b>/deal.md", "code")
        assert tab.get_by_role("link").all_inner_texts() == ["Deal", "Architecture", "Home"]
        tab.get_by_role("link", name="Deal").click()
        shows(tab, "Acme", "article")
        tab.goto(f"{url}architecture")
        shows(tab, "Cart", ".mem-listing")
        tab.goto(f"{url}new.html")
        repo.write({"MEM/new.md": "# Written since"})
        shows(tab, "Written since")


@pytest.mark.parametrize("nav", ["", "nav: [MEM.index.md, Terms: deal.md, architecture/cart.md]"])
def test_the_plugin_works_under_mkdocs_serve(tab, repo, nav):
    config = f"site_name: Shop\ndocs_dir: MEM\ntheme: material\nplugins: [mem]\n{nav}"
    repo.commit(KB | {"mkdocs.yml": config})
    with socket.create_server(("127.0.0.1", 0)) as free:  # MkDocs does not say which port 0 became
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = ["mkdocs", "serve", "--dev-addr", address]
    with running(repo.root, *command, ready=r"Serving on (http\S+)") as url:
        tab.goto(f"{url}gone/page.html")
        shows(tab, MISSING)
        tab.locator(".md-nav--primary").get_by_text("Terms" if nav else "Deal").click()
        shows(tab, "Acme", "article")
        shows(tab, "Home", ".mem-trail")
        repo.write({"MEM/deal.md": PRIVATE})
        shows(tab, MISSING)
        tab.get_by_role("link", name="home page").click()
        shows(tab, "Shop")
        leave(tab)
