"""Runs MkDocs: once into a folder, or again after every edit behind a local server."""

import io
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from html import escape
from pathlib import Path
from typing import Any

from mkdocs.commands.build import build as run_mkdocs
from mkdocs.config import load_config
from mkdocs.livereload import LiveReloadServer
from watchdog.observers.polling import PollingObserverVFS

from mem.base.cache import despite_damage
from mem.base.errors import MemError
from mem.base.trees import is_hidden
from mem.kb.knowledge_base import KnowledgeBase
from mem.site import output
from mem.site.content import Progress, Site, assemble, silently
from mem.site.plugin import MemPlugin

HOST = "127.0.0.1"


def build(site: Site, folder: Path, progress: Progress = silently) -> None:
    """Replace what `folder` holds with the site. `output.choose` says whether that is safe."""
    output.mark(folder)
    # MkDocs would walk a real `docs_dir`, symlinks and all.
    with tempfile.TemporaryDirectory(prefix="mem-") as nothing:
        config = load_config(
            io.StringIO("{theme: material, plugins: []}"),
            site_name=escape(site.settings.name),
            docs_dir=nothing,
            site_dir=str(folder),
        )
        config.plugins["mem"] = MemPlugin(site, progress)
        run_mkdocs(config)


def serve(
    kb: KnowledgeBase,
    port: int,
    on_ready: Callable[[str, Site], None],
    on_failure: Callable[[MemError], object],
    progress: Progress = silently,
) -> None:
    """Serve until interrupted. A rebuild that fails leaves the last site in place."""
    with tempfile.TemporaryDirectory(prefix="mem-site-") as folder:

        def rebuild() -> None:
            try:
                build(despite_damage(lambda: assemble(KnowledgeBase.open(kb.root))), Path(folder))
            except MemError as error:
                on_failure(error)

        site = assemble(kb, progress)
        server = _Server(rebuild, port, folder)
        try:
            server.listen()
            build(site, Path(folder), progress)
            server.watch(str(kb.root))
            server.run(lambda: on_ready(f"http://{HOST}:{server.server_port}/", site))
        finally:
            server.shutdown()


class _Server(LiveReloadServer):
    def __init__(self, rebuild: Callable[[], None], port: int, folder: str) -> None:
        super().__init__(rebuild, HOST, port, folder)
        # At a repository's root, the stock observer would also poll `.git` and `node_modules`.
        self.observer = PollingObserverVFS(os.lstat, _visible)  # type: ignore[assignment]

    def listen(self) -> None:
        try:
            self.server_bind()
        except OSError as error:
            message = f"cannot listen on port {self.server_address[1]}: {error.strerror}"
            raise MemError("port", message, "choose another with `--port`") from None
        self.server_activate()

    def run(self, on_ready: Callable[[], None]) -> None:
        self.observer.start()
        self.serve_thread.start()
        on_ready()
        self._build_loop()  # type: ignore[no-untyped-call]

    def serve_request(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        # A web page can point its own host name at loopback, and would then read the site.
        if environ.get("HTTP_HOST", HOST).partition(":")[0] not in (HOST, "localhost"):
            start_response("403 Forbidden", [("Content-Type", "text/plain")])
            return [b"This site is served to localhost only.\n"]
        return super().serve_request(environ, start_response)


def _visible(folder: str | None) -> Iterator[os.DirEntry[str]]:
    return (entry for entry in os.scandir(folder) if not is_hidden(entry.name))
