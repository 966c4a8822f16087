"""The files that a release wrote: how they are kept, and how they become a repository again."""

import codecs
import contextlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"
RELEASES = sorted(path.parent.name for path in FIXTURES.glob("*/interface.json"))

# The day on which every fixture is written.
DAY = "2026-03-02"

SOURCE = "src/cart.py"
CODE_BEFORE = "def total_cents(lines):\n    return sum(lines)\n"
CODE_VERIFIED = "def total_cents(lines):\n    return sum(price * n for price, n in lines)\n"

# For each page of MEM/docs/: its byte order mark, codec and line end.
FORMS = {
    "utf8": (b"", "utf-8", "\n"),
    "utf8crlf": (b"", "utf-8", "\r\n"),
    "utf8cr": (b"", "utf-8", "\r"),
    "utf8mark": (codecs.BOM_UTF8, "utf-8", "\n"),
    "utf16le": (b"", "utf-16-le", "\n"),
    "utf16be": (b"", "utf-16-be", "\n"),
    "utf16lemark": (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
    "utf16bemark": (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
    "utf32lemark": (codecs.BOM_UTF32_LE, "utf-32-le", "\n"),
    "utf32bemark": (codecs.BOM_UTF32_BE, "utf-32-be", "\n"),
    "cp1252": (b"", "cp1252", "\r\n"),
}


def encoded(form, text):
    mark, codec, newline = FORMS[form]
    return mark + text.replace("\n", newline).encode(codec)


def store(files, folder):
    """Keep `.mem/fetched` as `dot-mem/fetched.stored`, so that no tool acts on it here."""
    for name, data in files.items():
        path = folder / f"/{name}.stored".replace("/.", "/dot-")[1:]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def load(folder):
    files = {}
    for path in folder.rglob("*.stored"):
        name = f"/{path.relative_to(folder).as_posix()}".replace("/dot-", "/.")
        files[name[1:].removesuffix(".stored")] = path.read_bytes()
    return files


def restore(project, release):
    """Commit the release's files, and then the change of code that `mem verify` vouched for."""
    files = load(FIXTURES / release / "shop")
    project.init().commit(files | {SOURCE: CODE_BEFORE}, day=DAY)
    project.commit({SOURCE: files[SOURCE]}, day="2026-03-03")
    return project


def configure(project, settings):
    """Add a block of YAML, which overrides the earlier ones."""
    config = project.read("MEM/MEM.config.md")
    project.write({"MEM/MEM.config.md": f"{config}\n```yaml\n{settings}\n```\n"})


@contextlib.contextmanager
def serving(text):
    """The address of a local server that answers with `text`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/markdown")
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/MEM.md"
        finally:
            server.shutdown()
