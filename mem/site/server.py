"""Serves a built site to this computer, or the reason why there is none."""

import mimetypes
import os
import posixpath
import re
import socketserver
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from string import Template
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from mem.base.errors import MemError
from mem.base.patterns import regex
from mem.site.content import Website
from mem.site.text import html_text

HOST = "127.0.0.1"
_HERE = Path(__file__).parent
_POLL = regex(r"/livereload/(?P<edition>\d{1,20})(?:/\d+)?")
_POLL_SECONDS = 50
_MAX_SUGGESTED = 10


class Answer(NamedTuple):
    status: HTTPStatus
    body: bytes
    content_type: str = "text/html"
    location: str = ""


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = sys.platform != "win32"  # there, it would let two share a port
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, folder: Path, port: int) -> None:
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            message = f"cannot listen on port {port}: {error.strerror}"
            raise MemError("port", message, "choose another with `--port`") from None
        self.url = f"http://{HOST}:{self.server_address[1]}/"
        self.failure = ""  # why there is no site; while it is set, no file is served
        self._folder = folder
        self._titles: dict[str, str] = {}
        self._turn = threading.Condition()
        # From the clock, so that a tab that outlived an earlier server reloads too.
        self._edition = time.time_ns() // 1_000_000
        self._script = (_HERE / "static/reload.js").read_text(encoding="utf-8")
        self._notice = (_HERE / "templates/notice.html").read_text(encoding="utf-8")

    @contextmanager
    def replacing(self) -> Iterator[None]:
        """Requests wait meanwhile: the old site may hold what is now private. Then tabs reload."""
        with self._turn:
            yield
            self._edition += 1
            self._turn.notify_all()

    def show(self, site: Website) -> None:
        self.failure = ""
        self._titles = {page.address: page.title for page in site.pages}

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab that was closed
            super().handle_error(request, client_address)

    def answer(self, path: str) -> Answer:
        with self._turn:
            if poll := _POLL.fullmatch(path):
                self._turn.wait_for(lambda: self._edition != int(poll["edition"]), _POLL_SECONDS)
                return Answer(HTTPStatus.OK, str(self._edition).encode(), "text/plain")
            answer = self._failed() if self.failure else self._file(path)
            if answer.content_type != "text/html":
                return answer
            script = f"<script>{self._script}livereload({self._edition}, 0)</script>"
        before, end, after = answer.body.rpartition(b"</body>")
        return answer._replace(body=before + script.encode() + end + after)

    def _file(self, path: str) -> Answer:
        address = posixpath.normpath(f"/{unquote(path)}").lstrip("/")
        if path.endswith("/"):
            address = posixpath.join(address, "index.html")
        elif (index := posixpath.join(address, "index.html")) in self._titles:
            return Answer(HTTPStatus.FOUND, b"", "text/plain", location=f"/{quote(index)}")
        try:
            file = Path(os.path.realpath(self._folder / address))
            if file.is_relative_to(self._folder):
                content_type = mimetypes.guess_type(file)[0] or "application/octet-stream"
                return Answer(HTTPStatus.OK, file.read_bytes(), content_type)
        except (OSError, ValueError):
            pass
        return self._missing(address)

    def _missing(self, address: str) -> Answer:
        """Offers the pages of that name, as one that was moved keeps it, and the folders above."""
        name = posixpath.splitext(posixpath.basename(address.removesuffix("/index.html")))[0]
        ending = f"/{name}.html".casefold()
        alike = [each for each in self._titles if f"/{each}".casefold().endswith(ending)]
        above = [f"{address[: slash.start()]}/index.html" for slash in re.finditer("/", address)]
        ways = {
            each: self._titles[each]
            for each in (*alike[:_MAX_SUGGESTED], *reversed(above))
            if each in self._titles
        }
        links = "".join(
            f'<li><a href="/{quote(each)}">{escape(title)}</a></li>'
            for each, title in (ways | {"index.html": "Home"}).items()
        )
        text = f"<p>There is no <code>{html_text(address)}</code>. Go on to:</p><ul>{links}</ul>"
        return self._told(HTTPStatus.NOT_FOUND, "No page at this address", text)

    def _failed(self) -> Answer:
        cause = html_text(self.failure)
        text = f"<pre>{cause}</pre><p>This page reloads by itself once that is mended.</p>"
        return self._told(HTTPStatus.INTERNAL_SERVER_ERROR, "The site cannot be built", text)

    def _told(self, status: HTTPStatus, title: str, html: str) -> Answer:
        return Answer(status, Template(self._notice).substitute(title=title, html=html).encode())


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        self.wfile.write(self._begin())

    def do_HEAD(self) -> None:
        self._begin()

    def _begin(self) -> bytes:
        """Sends the headers, and gives the body."""
        # A web page can point its own host name at loopback, and would then read the site.
        if self.headers.get("Host", HOST).partition(":")[0] in (HOST, "localhost"):
            answer = self.server.answer(self.path.partition("?")[0])
        else:
            text = b"This site is served to localhost only.\n"
            answer = Answer(HTTPStatus.FORBIDDEN, text, "text/plain")
        charset = "; charset=utf-8" if answer.content_type.startswith("text/") else ""
        self.send_response(answer.status)
        self.send_header("Content-Type", answer.content_type + charset)
        self.send_header("Content-Length", str(len(answer.body)))
        # Or Back would show a page that is private by now.
        self.send_header("Cache-Control", "no-store")
        if answer.location:
            self.send_header("Location", answer.location)
        self.end_headers()
        return answer.body

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
