"""Which files a site takes along."""

import os
import stat

import pytest
from conftest import Project
from samples import kb

from mem.audience.view import Audience, View
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.whole_repository import WholeRepository

PRIVATE = "---\nvisibility: private\n---\n# Plan\n"
IMAGE = b"\x89PNG\0"


def published(project):
    """The pages and attachments of the built site."""
    site = project.root.parent / "site"
    result = project.mem("site", "build", "--out", site)
    assert result.code == 0, result.err
    names = (path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())
    frame = ("_views/", "assets/", "search/", "sitemap", ".mem", "index.html", "MEM.")
    return sorted(name for name in names if not name.startswith(frame))


def test_no_page_from_outside_the_knowledge_base(repo):
    repo.commit(kb({"a.md": "# A\n"}, "scope: repo") | {"notes/zebra.md": "# Zebra\n"})
    assert published(repo) == ["a.html"]
    everything = WholeRepository.around(KnowledgeBase.open(repo.root / "MEM"))
    assert "notes/zebra.md" in View(everything, Audience.AGENTS).pages
    assert "notes/zebra.md" not in View(everything, Audience.PUBLIC).pages


def test_no_symlink_in_a_hidden_folder(repo):
    repo.write(kb({"a.md": "![a](a.png) ![b](old/.zebra.png)\n", "a.png": IMAGE, "old/b.txt": ""}))
    (repo.root / "MEM/old/.zebra.png").symlink_to("../a.png")
    assert published(repo) == ["a.html", "a.png"]


def test_no_symlink_or_submodule_that_a_sparse_checkout_leaves_out(repo):
    text = "![a](far/a.png) ![b](far/link.png) [c](far/module.zip)\n"
    repo.write(kb({"a.md": text, "far/a.png": IMAGE, "far/zebra.md": PRIVATE}))
    (repo.root / "MEM/far/link.png").symlink_to("zebra.md")
    repo.commit()
    entry = f"160000,{repo.git('rev-parse', 'HEAD')},MEM/far/module.zip"
    repo.git("update-index", "--add", "--cacheinfo", entry)
    repo.git("commit", "-q", "-m", "Add a submodule")
    repo.git("sparse-checkout", "set", "MEM/near")
    assert published(repo) == ["a.html", "far/a.png"]
    # Asked for a submodule's content, git would find none, and the run would count as incomplete.
    view = View(KnowledgeBase.open(repo.root / "MEM"), Audience.PUBLIC)
    assert (view.attachment("MEM/far/module.zip"), view.tree.gaps) == (None, set())


def test_no_repository_that_lies_among_the_pages(repo):
    repo.write(kb({"a.md": "[b](inner)\n"}))
    Project(repo.root / "MEM/inner").init().commit({"b.txt": "Zebra\n"})
    assert published(repo) == ["a.html"]


@pytest.mark.skipif(not hasattr(os, "geteuid"), reason="needs POSIX permissions")
def test_no_file_that_may_not_be_read(repo, monkeypatch):
    repo.write(kb({"a.md": "![a](a.png) ![b](b.png)\n", "a.png": IMAGE, "b.png": IMAGE}))
    closed = repo.root / "MEM/b.png"
    closed.chmod(stat.S_IWUSR)
    if os.geteuid() == 0:  # root may read anything, so give the answer that others get
        access = os.access
        monkeypatch.setattr(os, "access", lambda path, mode: path != closed and access(path, mode))
    assert published(repo) == ["a.html", "a.png"]
