"""Real Chromium. Import both fixtures: `from browser import chromium, tab`."""

import contextlib
import functools
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest


@pytest.fixture(scope="module")
def chromium():
    stop = pytest.fail if os.environ.get("MEM_REQUIRE_BROWSER") == "1" else pytest.skip
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        stop("the browser tests need `chromium` on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        stop("the browser tests need `pip install playwright`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(chromium):
    """A Playwright page. The test fails if `tab.problems` is not empty at its end.

    A problem is a console error, an exception, a dialog, or an outside request, which is blocked.
    """
    context = chromium.new_context(viewport={"width": 1400, "height": 900})
    page = context.new_page()
    problems = page.problems = []

    def block(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def dismiss(dialog):
        problems.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    context.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), block)
    page.on("console", lambda line: problems.append(line.text) if line.type == "error" else None)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", dismiss)
    yield page
    context.close()
    assert problems == []


@contextlib.contextmanager
def hosted(folder):
    """The URL of `folder` on a local server, under a sub-path."""
    handler = functools.partial(_Quiet, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}"
        finally:
            server.shutdown()


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass
