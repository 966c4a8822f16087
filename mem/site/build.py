"""Runs MkDocs, which writes a site into a folder."""

import io
import tempfile
from html import escape
from pathlib import Path

from mkdocs.commands.build import build as run_mkdocs
from mkdocs.config import load_config

from mem.site import output
from mem.site.content import Progress, Website, silently
from mem.site.plugin import MemPlugin


def build(site: Website, folder: Path, progress: Progress = silently) -> None:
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
