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

from mem.audience.view import View
from mem.base.cache import despite_damage
from mem.base.errors import MemError
from mem.base.trees import is_hidden
from mem.site import output
from mem.site.content import Progress, Site, assemble, silently
from mem.site.plugin import MemPlugin, published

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
    kb: View,
    port: int,
    on_ready: Callable[[str, Site], None],
    on_failure: Callable[[MemError], object],
    progress: Progress = silently,
) -> None:
    """Serve until interrupted. A rebuild that fails leaves the last site in place."""
    with tempfile.TemporaryDirectory(prefix="mem-site-") as folder:

        def rebuild() -> None:
            try:
                build(despite_damage(lambda: assemble(published(kb.home))), Path(folder))
            except MemError as error:
                on_failure(error)

        site = assemble(kb, progress)
        server = _Server(
            folder,
            port,
            first_build=lambda: build(site, Path(folder), progress),
            rebuild=rebuild,
            announce=lambda address: on_ready(address, site),
        )
        try:
            server.watch(str(kb.root))
            server.serve()  # type: ignore[no-untyped-call]
        finally:
            server.shutdown()


class _Server(LiveReloadServer):
    """`serve` binds, activates, starts to watch and then serves. We add to those steps."""

    def __init__(
        self,
        folder: str,
        port: int,
        first_build: Callable[[], None],
        rebuild: Callable[[], None],
        announce: Callable[[str], None],
    ) -> None:
        super().__init__(rebuild, HOST, port, folder)
        self._first_build, self._announce = first_build, announce
        # At a repository's root, the stock observer would also poll `.git` and `node_modules`.
        self.observer = PollingObserverVFS(os.lstat, _visible)  # type: ignore[assignment]

    def server_bind(self) -> None:
        try:
            super().server_bind()
        except OSError as error:
            message = f"cannot listen on port {self.server_address[1]}: {error.strerror}"
            raise MemError("port", message, "choose another with `--port`") from None

    def server_activate(self) -> None:
        super().server_activate()
        self._first_build()  # only now, so that a port in use is reported without that wait

    def serve_forever(self, poll_interval: float = 0.5) -> None:
        self._announce(f"http://{HOST}:{self.server_port}/")
        super().serve_forever(poll_interval)

    def serve_request(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        # A web page can point its own host name at loopback, and would then read the site.
        if environ.get("HTTP_HOST", HOST).partition(":")[0] not in (HOST, "localhost"):
            start_response("403 Forbidden", [("Content-Type", "text/plain")])
            return [b"This site is served to localhost only.\n"]
        return super().serve_request(environ, start_response)


def _visible(folder: str | None) -> Iterator[os.DirEntry[str]]:
    return (entry for entry in os.scandir(folder) if not is_hidden(entry.name))
