"""Keeps a served site in step with the repository."""

import os
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from mem.audience.view import View
from mem.base.cache import despite_damage
from mem.base.errors import MemError
from mem.base.state import state_folder
from mem.site.build import build
from mem.site.content import Progress, Website, assemble, silently
from mem.site.plugin import published
from mem.site.server import Server
from mem.site.watching import Watch

_PAUSE = 0.4  # seconds between two looks
_IDLE_SHARE = 0.1  # of one core, in a repository so large that looking takes a while
_SETTLING_PAUSE, _SETTLING_LOOKS = 0.1, 20


def serve(
    kb: View,
    port: int,
    on_ready: Callable[[str, Website], None],
    on_failure: Callable[[MemError], object],
    progress: Progress = silently,
) -> None:
    """Serve until interrupted. While a rebuild fails, its error is all that is served."""
    with tempfile.TemporaryDirectory(prefix="mem-site-") as temporary:
        folder = Path(temporary).resolve()
        # The port first, so that one in use is reported without the wait for a build.
        with Server(folder, port) as server:
            watch = Watch(kb.tree.root, kb.home, kb.root, own=[folder, state_folder(kb.tree)])
            built = watch.state()
            # Opened anew, or an edit since `kb` was opened would be in neither site nor state.
            site = assemble(kb.reopened(), progress)
            build(site, folder, progress)
            server.show(site)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                on_ready(server.url, site)
                while True:
                    _await_change(watch, built)
                    with server.replacing():
                        built = _settled(watch)
                        _rebuild(kb, folder, server, on_failure)
            finally:
                server.shutdown()


def _await_change(watch: Watch, built: object) -> None:
    while True:
        start = time.monotonic()
        if watch.state() != built:
            return
        time.sleep(max(_PAUSE, (time.monotonic() - start) / _IDLE_SHARE))


def _settled(watch: Watch) -> object:
    """Halfway through a branch switch, pages may lie there without the config that hides them."""
    state = watch.state()
    for _ in range(_SETTLING_LOOKS):
        time.sleep(_SETTLING_PAUSE)
        earlier, state = state, watch.state()
        if state == earlier:
            break
    return state


def _rebuild(
    kb: View, folder: Path, server: Server, on_failure: Callable[[MemError], object]
) -> None:
    try:
        _leave_deleted_folder(kb.home)
        site = despite_damage(lambda: assemble(published(kb.home)))
        build(site, folder)
    except Exception as error:  # whatever it is, the next edit may mend it
        earlier, failure = server.failure, _as_failure(error)
        server.failure = kb.told(f"{failure.message}\n{failure.hint}".strip())
        # Only once: the output may go to a watched file, and would then call for the next build.
        if server.failure != earlier:
            on_failure(failure)
    else:
        server.show(site)


def _leave_deleted_folder(home: Path) -> None:
    """The server may have been started in a folder that a branch switch has removed since."""
    try:
        os.getcwd()
    except FileNotFoundError:
        os.chdir(home.anchor)


def _as_failure(error: Exception) -> MemError:
    if isinstance(error, MemError):
        return error
    if isinstance(error, OSError):
        return MemError("system", str(error))
    return MemError("bug", f"a bug in mem: {error!r}", "`mem site build` shows the traceback")
